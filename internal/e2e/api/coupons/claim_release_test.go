package coupons

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func watchStock(s api.Shop, id string) *kit.Watcher {
	return s.Anonymous().Watch(`subscription($id: ID!) { liveCoupon(id: $id) { leftCount } }`, vars{"id": id})
}

func TestAnUnredeemedClaimGoesBackToTheStock(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.StartClockedShop(t, site)
		api.AssertRefused(t, s.Admin().Do(api.CouponCreate, api.CouponInput(vars{"claimTtlSeconds": 0})), "INVALID", "input", "claimTtlSeconds")
		id, alice := s.Create(vars{"totalCount": 3, "claimTtlSeconds": 60}), s.As("alice")
		first := alice.Must(api.ClaimByCode, vars{"id": id, "key": "k"})
		assert.Equal(t, s.At(time.Minute), first.Text("it.claim.releasesAt"))
		spent, refunded := s.Claim(id, "bob"), s.Claim(id, "carol")
		s.Redeem(spent, "o", api.USD(50))
		s.Redeem(refunded, "o", api.USD(50))
		s.AdvanceClock(30 * time.Second)
		s.Refund(refunded, "o")
		releasesAt := func(user string) string {
			return s.As(user).Must(`{ claims { nodes { releasesAt } } }`).Text("claims.nodes.0.releasesAt")
		}
		assert.Equal(t, []string{"", s.At(90 * time.Second)}, []string{releasesAt("bob"), releasesAt("carol")})

		stock, wallet := watchStock(s.Shop, id), alice.Watch(`subscription { liveClaims { status } }`)
		stock.UntilIs("liveCoupon.leftCount", "0")
		s.AdvanceClock(30 * time.Second)
		stock.UntilIs("liveCoupon.leftCount", "1")
		wallet.UntilIs("liveClaims.0.status", `"RELEASED"`)

		released := api.Claim{ID: first.Text("it.claim.id"), User: "alice"}
		api.AssertRefused(t, s.Redeem(released, "o", api.USD(50)), "EXPIRED")
		assert.Equal(t, []string{released.ID, "RELEASED", ""}, alice.Must(api.ClaimByCode, vars{"id": id, "key": "k"}).Texts("it.claim.[id,status,releasesAt]"))
		assert.Equal(t, []string{released.ID}, alice.Must(api.WalletQuery, vars{"status": "RELEASED"}).Texts("claims.nodes.#.id"))
		assert.Empty(t, alice.Must(api.WalletQuery, vars{"status": "AVAILABLE"}).Texts("claims.nodes"))
		assert.Empty(t, alice.Must(api.QuotesQuery, vars{"subtotal": api.USD(50)}).Texts("couponQuotes"))
		assert.Equal(t, 1, alice.Must(api.CouponQuery, vars{"id": id}).Int("coupon.viewerClaimsLeft"))
		assert.NotEqual(t, released, s.Claim(id, "alice"))
		api.AssertVerified(t, site)

		site.FlushRedis()
		api.AssertRefused(t, alice.Do(api.CouponClaim, vars{"id": id}), "ALREADY_CLAIMED")
		assert.Equal(t, released.ID, alice.Must(api.ClaimByCode, vars{"id": id, "key": "k"}).Text("it.claim.id"))
		assert.Equal(t, []int{3, 0, 1}, s.Counts(id))
	})
}

func TestAReleaseFreesTheCodeAndTheGuestsBallot(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.StartClockedShop(t, site)
		poll, guest := api.CreatePoll(s.Server, vars{"allowGuests": true}), s.Guest()
		guest.Must(api.PollVote, poll.Ballot(0))
		terms := vars{"claimTtlSeconds": 60, "claimsPerUser": 2, "requiresPollId": poll.ID}
		withCodes, codes := s.CreateWithCodes(3, terms)
		plain := s.Create(terms)
		claimBoth := func(user string, code int) []string {
			claiming := vars{"key": fmt.Sprint(code), "guest": guest.Token}
			return []string{
				s.As(user).Do(api.ClaimByCode, claiming, vars{"id": plain}).Outcome(),
				s.As(user).Do(api.ClaimByCode, claiming, vars{"id": withCodes, "code": codes[code]}).Outcome(),
			}
		}
		advanceUntilLeft := func(left int) {
			s.AdvanceClock(30 * time.Second)
			kit.Eventually(t, "the claims are released", func() bool { return s.Counts(plain)[1] == left && s.Counts(withCodes)[1] == left })
		}
		accepted := []string{kit.OK, kit.OK}
		assert.Equal(t, accepted, claimBoth("alice", 0))
		s.AdvanceClock(30 * time.Second)
		assert.Equal(t, accepted, claimBoth("alice", 1))
		advanceUntilLeft(99)
		assert.Equal(t, []string{"NOT_ELIGIBLE", "NOT_ELIGIBLE"}, claimBoth("bob", 0), "her second claim still rests on that ballot")
		advanceUntilLeft(100)
		assert.Equal(t, accepted, claimBoth("bob", 0))
		assert.Equal(t, []string{"NOT_ELIGIBLE", "NOT_ELIGIBLE"}, claimBoth("alice", 2))
		api.AssertVerified(t, site)
	})
}

func TestAClaimIsNeverBothReleasedAndRedeemed(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.StartClockedShop(t, site)
	id := s.Create(vars{"claimTtlSeconds": 60})
	quick, slow := s.Claim(id, "quick"), s.Claim(id, "slow")
	// Without a claim that stays, the table's own check would stop a wrong release, for leaving more used than claimed.
	s.AdvanceClock(time.Second)
	s.Claim(id, "later")

	// The release has chosen both claims, and has yet to lock their coupon.
	holding, stock := s.Catch(kit.HoldScript), watchStock(s.Shop, id)
	s.AdvanceClock(time.Minute - time.Second)
	hold := holding()
	assert.Equal(t, kit.OK, s.Redeem(quick, "o", api.USD(50)).Outcome())
	hold.Pass()
	left := stock.Until(func(shown *kit.Reply) bool { return shown.Int("liveCoupon.leftCount") > 97 })
	assert.Equal(t, 98, left.Int("liveCoupon.leftCount"))
	api.AssertRefused(t, s.Redeem(slow, "o", api.USD(50)), "EXPIRED")
	assert.Equal(t, "REDEEMED", s.As("quick").Must(api.WalletQuery).Text("claims.nodes.0.status"))
	api.AssertVerified(t, site)
}

func TestAStopFinishesTheReleaseThatIsUnderWay(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.StartClockedShop(t, site)
	s.Claim(s.Create(vars{"claimTtlSeconds": 60}), "alice")
	holding := s.Catch(kit.HoldScript)
	s.AdvanceClock(time.Minute)
	hold, stopped := holding(), make(chan struct{})
	go func() {
		defer close(stopped)
		s.Stop()
	}()
	// The hints' subscription ends just before the features' work does.
	kit.Eventually(t, "the server is stopping", func() bool { return len(site.Redis().PubSubChannels(t.Context(), "*:hints").Val()) == 0 })
	hold.Pass()
	<-stopped
	assert.Equal(t, 1, site.Count("claims WHERE released_at IS NOT NULL"))
}

func TestARedeemSeesAReleaseThatCameAfterItsFirstRead(t *testing.T) {
	t.Parallel()
	var reads pauser
	s := api.StartClockedShop(t, kit.Embedded(t), reads.option(t))
	id := s.Create(vars{"claimTtlSeconds": 60})
	claim := s.Claim(id, "alice")
	read, resume := reads.pauseAfter("claims", "ON id = wanted.claim_id")
	redeemed := s.Checkout().Begin(api.CouponRedeem, vars{"claim": claim.ID, "user": claim.User, "order": "o", "subtotal": api.USD(50)})
	<-read
	s.AdvanceClock(time.Minute)
	watchStock(s.Shop, id).UntilIs("liveCoupon.leftCount", "100")
	close(resume)
	api.AssertRefused(t, redeemed(), "EXPIRED")
}

func TestMoreClaimsThanOneHoldTakesAreAllReleased(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.StartClockedShop(t, site)
		const each = 600
		var ids []string
		for i := range 2 {
			ids = append(ids, s.Create(vars{"totalCount": each, "claimTtlSeconds": 60}))
			site.Exec(`WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)
				INSERT INTO claims (id, coupon_id, user_id, slot, idempotency_key, claimed_at, releases_at)
				SELECT 1000000000 + 2 * n + ?, ?, 'user' || n, 0, '', 1, CAST(? AS BIGINT) + n FROM numbers`, each, i, ids[i], s.Began.UnixMilli())
		}
		site.Exec("UPDATE coupons SET claimed_count = total_count")
		s.AdvanceClock(time.Second)
		kit.Eventually(t, "all are released", func() bool { return site.Count("claims WHERE released_at IS NULL") == 0 })
		for _, id := range ids {
			s.Claim(id, "user1")
			assert.Equal(t, []int{each, each - 1, 0}, s.Counts(id))
		}
	})
}

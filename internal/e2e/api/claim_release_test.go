package api

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func (s shop) watchStock(id string) *kit.Watcher {
	return s.Anonymous().Watch(`subscription($id: ID!) { liveCoupon(id: $id) { leftCount } }`, vars{"id": id})
}

func TestAnUnredeemedClaimGoesBackToTheStock(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := startClockedShop(t, site)
		assertRefused(t, s.Admin().Do(couponCreate, couponInput(vars{"claimTtlSeconds": 0})), "INVALID", "input", "claimTtlSeconds")
		id, alice := s.create(vars{"totalCount": 3, "claimTtlSeconds": 60}), s.As("alice")
		first := alice.Must(claimByCode, vars{"id": id, "key": "k"})
		assert.Equal(t, s.at(time.Minute), first.Text("it.claim.releasesAt"))
		spent, refunded := s.claim(id, "bob"), s.claim(id, "carol")
		s.redeem(spent, "o", usd(50))
		s.redeem(refunded, "o", usd(50))
		s.AdvanceClock(30 * time.Second)
		s.refund(refunded, "o")
		releasesAt := func(user string) string {
			return s.As(user).Must(`{ claims { nodes { releasesAt } } }`).Text("claims.nodes.0.releasesAt")
		}
		assert.Equal(t, []string{"", s.at(90 * time.Second)}, []string{releasesAt("bob"), releasesAt("carol")})

		stock, wallet := s.watchStock(id), alice.Watch(`subscription { liveClaims { status } }`)
		stock.UntilIs("liveCoupon.leftCount", "0")
		s.AdvanceClock(30 * time.Second)
		stock.UntilIs("liveCoupon.leftCount", "1")
		wallet.UntilIs("liveClaims.0.status", `"RELEASED"`)

		released := ownedClaim{id: first.Text("it.claim.id"), user: "alice"}
		assertRefused(t, s.redeem(released, "o", usd(50)), "EXPIRED")
		assert.Equal(t, []string{released.id, "RELEASED", ""}, alice.Must(claimByCode, vars{"id": id, "key": "k"}).Texts("it.claim.[id,status,releasesAt]"))
		assert.Equal(t, []string{released.id}, alice.Must(walletQuery, vars{"status": "RELEASED"}).Texts("claims.nodes.#.id"))
		assert.Empty(t, alice.Must(walletQuery, vars{"status": "AVAILABLE"}).Texts("claims.nodes"))
		assert.Empty(t, alice.Must(quotesQuery, vars{"subtotal": usd(50)}).Texts("couponQuotes"))
		assert.Equal(t, 1, alice.Must(couponQuery, vars{"id": id}).Int("coupon.viewerClaimsLeft"))
		assert.NotEqual(t, released, s.claim(id, "alice"))
		assertVerified(t, site)

		site.FlushRedis()
		assertRefused(t, alice.Do(couponClaim, vars{"id": id}), "ALREADY_CLAIMED")
		assert.Equal(t, released.id, alice.Must(claimByCode, vars{"id": id, "key": "k"}).Text("it.claim.id"))
		assert.Equal(t, []int{3, 0, 1}, s.books(id))
	})
}

func TestAReleaseFreesTheCodeAndTheGuestsBallot(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := startClockedShop(t, site)
		poll, guest := createPoll(s.Server, vars{"allowGuests": true}), s.Guest()
		guest.Must(pollVote, poll.ballot(0))
		terms := vars{"claimTtlSeconds": 60, "claimsPerUser": 2, "requiresPollId": poll.id}
		withCodes, codes := s.createWithCodes(3, terms)
		plain := s.create(terms)
		claimBoth := func(user string, code int) []string {
			claiming := vars{"key": fmt.Sprint(code), "guest": guest.Token}
			return []string{
				s.As(user).Do(claimByCode, claiming, vars{"id": plain}).Outcome(),
				s.As(user).Do(claimByCode, claiming, vars{"id": withCodes, "code": codes[code]}).Outcome(),
			}
		}
		advanceUntilLeft := func(left int) {
			s.AdvanceClock(30 * time.Second)
			kit.Eventually(t, "the claims are released", func() bool { return s.books(plain)[1] == left && s.books(withCodes)[1] == left })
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
		assertVerified(t, site)
	})
}

func TestAClaimIsNeverBothReleasedAndRedeemed(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := startClockedShop(t, site)
	id := s.create(vars{"claimTtlSeconds": 60})
	quick, slow := s.claim(id, "quick"), s.claim(id, "slow")
	// Without a claim that stays, the table's own check would stop a wrong release, for leaving more used than claimed.
	s.AdvanceClock(time.Second)
	s.claim(id, "later")

	// The release has chosen both claims, and has yet to lock their coupon.
	holding, stock := s.Catch(kit.HoldScript), s.watchStock(id)
	s.AdvanceClock(time.Minute - time.Second)
	hold := holding()
	assert.Equal(t, kit.OK, s.redeem(quick, "o", usd(50)).Outcome())
	hold.Pass()
	left := stock.Until(func(shown *kit.Reply) bool { return shown.Int("liveCoupon.leftCount") > 97 })
	assert.Equal(t, 98, left.Int("liveCoupon.leftCount"))
	assertRefused(t, s.redeem(slow, "o", usd(50)), "EXPIRED")
	assert.Equal(t, "REDEEMED", s.As("quick").Must(walletQuery).Text("claims.nodes.0.status"))
	assertVerified(t, site)
}

func TestAStopFinishesTheReleaseThatIsUnderWay(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := startClockedShop(t, site)
	s.claim(s.create(vars{"claimTtlSeconds": 60}), "alice")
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
	s := startClockedShop(t, kit.Embedded(t))
	id := s.create(vars{"claimTtlSeconds": 60})
	claim := s.claim(id, "alice")
	read, resume := pauseAfterReading(t, s.Server, "claims", "ON id = wanted.claim_id")
	redeemed := s.checkout().Begin(couponRedeem, vars{"claim": claim.id, "user": claim.user, "order": "o", "subtotal": usd(50)})
	<-read
	s.AdvanceClock(time.Minute)
	s.watchStock(id).UntilIs("liveCoupon.leftCount", "100")
	close(resume)
	assertRefused(t, redeemed(), "EXPIRED")
}

func TestMoreClaimsThanOneHoldTakesAreAllReleased(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := startClockedShop(t, site)
		const each = 600
		var ids []string
		for i := range 2 {
			ids = append(ids, s.create(vars{"totalCount": each, "claimTtlSeconds": 60}))
			site.Exec(`WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)
				INSERT INTO claims (id, coupon_id, user_id, slot, idempotency_key, claimed_at, releases_at)
				SELECT 1000000000 + 2 * n + ?, ?, 'user' || n, 0, '', 1, CAST(? AS BIGINT) + n FROM numbers`, each, i, ids[i], s.began.UnixMilli())
		}
		site.Exec("UPDATE coupons SET claimed_count = total_count")
		s.AdvanceClock(time.Second)
		kit.Eventually(t, "all are released", func() bool { return site.Count("claims WHERE released_at IS NULL") == 0 })
		for _, id := range ids {
			s.claim(id, "user1")
			assert.Equal(t, []int{each, each - 1, 0}, s.books(id))
		}
	})
}

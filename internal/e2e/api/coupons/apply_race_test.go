package coupons

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// beginApply starts an apply, and stops it where it has its hold, has been judged and begins to write.
func beginApply(s api.Shop, gate kit.Gate, code, user, order string) (reply func() *kit.Reply) {
	reply = s.Checkout().Begin(api.CouponApply, api.Applying(code, user, order, api.USD(50)))
	gate.Await()
	return reply
}

func TestAnApplyThatIsCutOffHasDoneAllOrNothing(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.StartClockedShop(t, site)
	id := s.Create(vars{"code": "TEN", "totalCount": 2})
	gate := site.CloseGate("coupon_redemptions", "true")
	reply := beginApply(s.Shop, gate, "TEN", "gone", "o")
	gate.Fail()
	assert.Equal(t, kit.Unavailable, reply().Outcome())
	assert.Zero(t, site.Count("claims"))

	// This one commits, and Redis never hears of it.
	releasing := s.Catch(kit.ReleaseScript)
	reply = s.Checkout().Begin(api.CouponApply, api.Applying("TEN", "alice", "o", api.USD(50)))
	releasing().Lose()
	assert.Equal(t, reply().Body, s.Apply("TEN", "alice", "o", api.USD(50)).Body)
	s.AdvanceClock(2 * time.Second)
	api.AssertRefused(t, s.As("alice").Do(api.CouponClaim, vars{"id": id}), "ALREADY_CLAIMED")
	s.Claim(id, "bob")
	api.AssertRefused(t, s.As("carol").Do(api.CouponClaim, vars{"id": id}), "SOLD_OUT")
}

func TestAnApplyIsJudgedUnderItsHold(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.StartClockedShop(t, site)
	other := api.Shop{Server: site.Start(kit.WithHook(s.OnSameClock()))}
	id := s.Create(vars{"code": "TYPO", "totalCount": 1})
	refusalAfter := func(code, order string, meanwhile func()) string {
		holding := s.Catch(kit.HoldScript)
		reply := s.Checkout().Begin(api.CouponApply, api.Applying(code, "alice", order, api.USD(50)))
		hold := holding()
		meanwhile()
		hold.Pass()
		return reply().Outcome()
	}
	assert.Equal(t, "NOT_FOUND", refusalAfter("TYPO", "o1", func() { other.Update(id, vars{"code": "TEN"}) }))
	assert.Equal(t, "BELOW_MINIMUM", refusalAfter("TEN", "o2", func() { other.Update(id, vars{"minSubtotal": 60}) }))
	s.Update(id, vars{"minSubtotal": nil})
	assert.Equal(t, "REFUNDED", refusalAfter("TEN", "o3", func() { other.Cancel("alice", "o3") }))
	assert.Equal(t, "SOLD_OUT", refusalAfter("TEN", "o4", func() { other.Claim(id, "bob") }))
	assert.Equal(t, []int{1, 0, 0}, s.Counts(id))
}

func TestAnApplyThatLosesItsOrderToARedeemTakesNothing(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.StartClockedShop(t, site)
	id, other := s.Create(vars{"code": "TEN"}), s.Claim(s.Create(), "alice")
	gate := site.CloseGate("claims", "NEW.by_apply")
	reply := beginApply(s.Shop, gate, "TEN", "alice", "o")
	assert.Equal(t, kit.OK, s.Redeem(other, "o", api.USD(50)).Outcome())
	gate.Open()
	api.AssertRefused(t, reply(), "CONFLICT", "orderId")
	assert.Equal(t, []int{100, 100, 0}, s.Counts(id))
}

func TestARedeemThatLosesItsOrderJustAsItsCouponExpiresIsRefused(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.StartClockedShop(t, site)
	ending := s.Create(vars{"endsAt": s.At(time.Hour)})
	first, second := s.Claim(ending, "alice"), s.Claim(s.Create(), "alice")
	s.Catch(kit.SweepScript)()
	gate := site.CloseGate("coupon_redemptions", "NEW.claim_id = "+first.ID)
	reply := s.Checkout().Begin(api.CouponRedeem, vars{"claim": first.ID, "user": "alice", "order": "o", "subtotal": api.USD(50)})
	gate.Await()
	assert.Equal(t, kit.OK, s.Redeem(second, "o", api.USD(50)).Outcome())
	s.AdvanceClock(time.Hour)
	gate.Open()
	api.AssertRefused(t, reply(), "EXPIRED")
}

func TestARefundOfAnOrderFindsAnApplyThatIsBeingWritten(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.StartClockedShop(t, site)
	id := s.Create(vars{"code": "TEN"})
	gate := site.CloseGate("claims", "NEW.by_apply")
	applied := beginApply(s.Shop, gate, "TEN", "alice", "o")
	refunded := s.Checkout().Begin(api.OrderRefund, vars{"user": "alice", "order": "o"})
	kit.Eventually(t, "the refund waits, or has barred the order", func() bool { return api.WaitingForLocks(site)+site.Count("coupon_order_refunds") > 1 })
	gate.Open()

	assert.Equal(t, kit.OK, applied().Outcome())
	assert.NotEmpty(t, refunded().Text("it.redemption.refundedAt"))
	assert.Equal(t, []int{100, 100, 0}, s.Counts(id))
}

func TestAClaimGetsThroughHoldsThatLeaveNoGap(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.StartClockedShop(t, site)
	id := s.Create(vars{"code": "TEN"})
	claiming := api.ClockedShop{Tap: s.OnSameClock()}
	claiming.Shop = api.Shop{Server: site.Start(kit.WithHook(claiming.Tap))}
	sending := claiming.Catch(kit.BatchScript)
	claimed := claiming.As("alice").Begin(api.CouponClaim, vars{"id": id})
	for _, user := range []string{"first", "second", "third"} {
		// No hold is ever released, as when the next one always comes first.
		sent, releasing := sending(), s.Catch(kit.ReleaseScript)
		applied := s.Checkout().Begin(api.CouponApply, api.Applying("TEN", user, "o", api.USD(50)))
		releasing().Lose()
		assert.Equal(t, kit.OK, applied().Outcome())
		sending = claiming.Catch(kit.BatchScript)
		sent.Pass()
	}
	assert.Equal(t, kit.OK, claimed().Outcome())
	assert.Equal(t, []int{100, 96, 3}, s.Counts(id))
}

func TestARepeatACheckAndAnAdjustmentNeedOnlySQL(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.Shop{Server: site.Start()}
	s.Create(vars{"code": "TEN"})
	claim := s.Spend("TEN", "alice", "o", api.USD(50))
	site.RedisServer.Kill()
	assert.Equal(t, claim, s.Spend("TEN", "alice", "o", api.USD(50)))
	assert.Equal(t, kit.OK, s.Adjust(claim, "o", api.USD(40), "k").Outcome())
	assert.Equal(t, kit.Unavailable, s.Apply("TEN", "bob", "o", api.USD(50)).Outcome())
	assert.Equal(t, "40.00", s.Check("TEN", "bob", api.USD(50)).Text("it.total.amount"))
	api.AssertRefused(t, s.Check("TEN", "alice", api.USD(50)), "ALREADY_CLAIMED")
}

// Lua decides a plain claim, and Go one with a code. Both get the same random steps here, on two coupons that are alike.
func TestAClaimGetsTheSameAnswerWithItsCouponsCodeAsWithout(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.StartClockedShop(t, site)
		poll, guest := api.CreatePoll(s.Server, vars{"allowGuests": true}), s.Guest()
		guest.Must(api.PollVote, poll.Ballot(0))
		s.As("user0").Must(api.PollVote, poll.Ballot(0))
		dice, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
		for round := range 8 {
			code := fmt.Sprint("CODE", round)
			terms := vars{
				"totalCount": 3, "claimsPerUser": 1 + round%2, "requiresPollId": []any{nil, poll.ID}[round/2%2], "singleUseCodes": round == 7,
				"startsAt": s.At(time.Duration(round)*time.Hour + 2*time.Minute), "endsAt": s.At(time.Duration(round)*time.Hour + 22*time.Minute),
			}
			s.SetClock(s.Began.Add(time.Duration(round) * time.Hour))
			plain, typed := s.Create(terms), s.Create(terms, vars{"code": code})
			for step := range 24 {
				if step%6 < 2 && step > 1 {
					s.Update(plain, vars{"paused": step%6 == 0})
					s.Update(typed, vars{"paused": step%6 == 0})
				}
				user := s.As(fmt.Sprint("user", dice.IntN(4)))
				claim := vars{"key": []any{nil, "a", "b", "c"}[dice.IntN(4)], "guest": []any{nil, guest.Token}[dice.IntN(2)]}
				byLua, byGo := user.Do(api.ClaimByCode, claim, vars{"id": plain}), user.Do(api.ClaimByCode, claim, vars{"id": typed, "code": code})
				require.Equal(t, byLua.Get("it.userErrors").Raw, byGo.Get("it.userErrors").Raw, "round %d, step %d", round, step)
				seen[byLua.Outcome()] = true
				s.AdvanceClock(time.Minute)
			}
		}
		assert.ElementsMatch(t, []string{kit.OK, "ALREADY_CLAIMED", "EXPIRED", "PAUSED", "NOT_STARTED", "SOLD_OUT", "INVALID", "NOT_ELIGIBLE"}, slices.Collect(maps.Keys(seen)))
		api.AssertVerified(t, site)
	})
}

package api

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// beginApply starts an apply, and stops it where it has its hold, has been judged and begins to write.
func (s shop) beginApply(gate kit.Gate, code, user, order string) (reply func() *kit.Reply) {
	reply = s.checkout().Begin(couponApply, applying(code, user, order, usd(50)))
	gate.Await()
	return reply
}

func TestAnApplyThatIsCutOffHasDoneAllOrNothing(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := startClockedShop(t, site)
	id := s.create(vars{"code": "TEN", "totalCount": 2})
	gate := site.CloseGate("coupon_redemptions", "true")
	reply := s.beginApply(gate, "TEN", "gone", "o")
	gate.Fail()
	assert.Equal(t, kit.Unavailable, reply().Outcome())
	assert.Zero(t, site.Count("claims"))

	// This one commits, and Redis never hears of it.
	releasing := s.Catch(kit.ReleaseScript)
	reply = s.checkout().Begin(couponApply, applying("TEN", "alice", "o", usd(50)))
	releasing().Lose()
	assert.Equal(t, reply().Body, s.apply("TEN", "alice", "o", usd(50)).Body)
	s.AdvanceClock(2 * time.Second)
	assertRefused(t, s.As("alice").Do(couponClaim, vars{"id": id}), "ALREADY_CLAIMED")
	s.claim(id, "bob")
	assertRefused(t, s.As("carol").Do(couponClaim, vars{"id": id}), "SOLD_OUT")
}

func TestAnApplyIsJudgedUnderItsHold(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := startClockedShop(t, site)
	other := shop{site.Start(kit.WithHook(s.Twin()))}
	id := s.create(vars{"code": "TYPO", "totalCount": 1})
	refusalAfter := func(code, order string, meanwhile func()) string {
		holding := s.Catch(kit.HoldScript)
		reply := s.checkout().Begin(couponApply, applying(code, "alice", order, usd(50)))
		hold := holding()
		meanwhile()
		hold.Pass()
		return reply().Outcome()
	}
	assert.Equal(t, "NOT_FOUND", refusalAfter("TYPO", "o1", func() { other.update(id, vars{"code": "TEN"}) }))
	assert.Equal(t, "BELOW_MINIMUM", refusalAfter("TEN", "o2", func() { other.update(id, vars{"minSubtotal": 60}) }))
	s.update(id, vars{"minSubtotal": nil})
	assert.Equal(t, "REFUNDED", refusalAfter("TEN", "o3", func() { other.cancel("alice", "o3") }))
	assert.Equal(t, "SOLD_OUT", refusalAfter("TEN", "o4", func() { other.claim(id, "bob") }))
	assert.Equal(t, []int{1, 0, 0}, s.books(id))
}

func TestAnApplyThatLosesItsOrderToARedeemTakesNothing(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := startClockedShop(t, site)
	id, other := s.create(vars{"code": "TEN"}), s.claim(s.create(), "alice")
	gate := site.CloseGate("claims", "NEW.by_apply")
	reply := s.beginApply(gate, "TEN", "alice", "o")
	assert.Equal(t, kit.OK, s.redeem(other, "o", usd(50)).Outcome())
	gate.Open()
	assertRefused(t, reply(), "CONFLICT", "orderId")
	assert.Equal(t, []int{100, 100, 0}, s.books(id))
}

func TestARedeemThatLosesItsOrderJustAsItsCouponExpiresIsRefused(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := startClockedShop(t, site)
	ending := s.create(vars{"endsAt": s.at(time.Hour)})
	first, second := s.claim(ending, "alice"), s.claim(s.create(), "alice")
	s.Catch(kit.SweepScript)()
	gate := site.CloseGate("coupon_redemptions", "NEW.claim_id = "+first.id)
	reply := s.checkout().Begin(couponRedeem, vars{"claim": first.id, "user": "alice", "order": "o", "subtotal": usd(50)})
	gate.Await()
	assert.Equal(t, kit.OK, s.redeem(second, "o", usd(50)).Outcome())
	s.AdvanceClock(time.Hour)
	gate.Open()
	assertRefused(t, reply(), "EXPIRED")
}

func TestARefundOfAnOrderFindsAnApplyThatIsBeingWritten(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := startClockedShop(t, site)
	id := s.create(vars{"code": "TEN"})
	gate := site.CloseGate("claims", "NEW.by_apply")
	applied := s.beginApply(gate, "TEN", "alice", "o")
	refunded := s.checkout().Begin(orderRefund, vars{"user": "alice", "order": "o"})
	kit.Eventually(t, "the refund waits, or has barred the order", func() bool { return waitingForLocks(site)+site.Count("coupon_order_refunds") > 1 })
	gate.Open()

	assert.Equal(t, kit.OK, applied().Outcome())
	assert.NotEmpty(t, refunded().Text("it.redemption.refundedAt"))
	assert.Equal(t, []int{100, 100, 0}, s.books(id))
}

func TestAClaimGetsThroughHoldsThatLeaveNoGap(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := startClockedShop(t, site)
	id := s.create(vars{"code": "TEN"})
	claiming := clockedShop{Tap: s.Twin()}
	claiming.shop = shop{site.Start(kit.WithHook(claiming.Tap))}
	sending := claiming.Catch(kit.BatchScript)
	claimed := claiming.As("alice").Begin(couponClaim, vars{"id": id})
	for _, user := range []string{"first", "second", "third"} {
		// No hold is ever released, as when the next one always comes first.
		sent, releasing := sending(), s.Catch(kit.ReleaseScript)
		applied := s.checkout().Begin(couponApply, applying("TEN", user, "o", usd(50)))
		releasing().Lose()
		assert.Equal(t, kit.OK, applied().Outcome())
		sending = claiming.Catch(kit.BatchScript)
		sent.Pass()
	}
	assert.Equal(t, kit.OK, claimed().Outcome())
	assert.Equal(t, []int{100, 96, 3}, s.books(id))
}

func TestARepeatACheckAndAnAdjustmentNeedOnlySQL(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := shop{site.Start()}
	s.create(vars{"code": "TEN"})
	claim := s.spend("TEN", "alice", "o", usd(50))
	site.RedisServer.Kill()
	assert.Equal(t, claim, s.spend("TEN", "alice", "o", usd(50)))
	assert.Equal(t, kit.OK, s.adjust(claim, "o", usd(40), "k").Outcome())
	assert.Equal(t, kit.Unavailable, s.apply("TEN", "bob", "o", usd(50)).Outcome())
	assert.Equal(t, "40.00", s.check("TEN", "bob", usd(50)).Text("it.total.amount"))
	assertRefused(t, s.check("TEN", "alice", usd(50)), "ALREADY_CLAIMED")
}

// Lua decides a plain claim, and Go one with a code. Both get the same random steps here, on two coupons that are alike.
func TestAClaimGetsTheSameAnswerWithItsCouponsCodeAsWithout(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := startClockedShop(t, site)
		poll, guest := createPoll(s.Server, vars{"allowGuests": true}), s.Guest()
		guest.Must(pollVote, poll.ballot(0))
		s.As("user0").Must(pollVote, poll.ballot(0))
		dice, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
		for round := range 8 {
			code := fmt.Sprint("CODE", round)
			terms := vars{
				"totalCount": 3, "claimsPerUser": 1 + round%2, "requiresPollId": []any{nil, poll.id}[round/2%2], "singleUseCodes": round == 7,
				"startsAt": s.at(time.Duration(round)*time.Hour + 2*time.Minute), "endsAt": s.at(time.Duration(round)*time.Hour + 22*time.Minute),
			}
			s.SetClock(s.began.Add(time.Duration(round) * time.Hour))
			plain, typed := s.create(terms), s.create(terms, vars{"code": code})
			for step := range 24 {
				if step%6 < 2 && step > 1 {
					s.update(plain, vars{"paused": step%6 == 0})
					s.update(typed, vars{"paused": step%6 == 0})
				}
				user := s.As(fmt.Sprint("user", dice.IntN(4)))
				claim := vars{"key": []any{nil, "a", "b", "c"}[dice.IntN(4)], "guest": []any{nil, guest.Token}[dice.IntN(2)]}
				byLua, byGo := user.Do(claimByCode, claim, vars{"id": plain}), user.Do(claimByCode, claim, vars{"id": typed, "code": code})
				require.Equal(t, byLua.Get("it.userErrors").Raw, byGo.Get("it.userErrors").Raw, "round %d, step %d", round, step)
				seen[byLua.Outcome()] = true
				s.AdvanceClock(time.Minute)
			}
		}
		assert.ElementsMatch(t, []string{kit.OK, "ALREADY_CLAIMED", "EXPIRED", "PAUSED", "NOT_STARTED", "SOLD_OUT", "INVALID", "NOT_ELIGIBLE"}, slices.Collect(maps.Keys(seen)))
		assertVerified(t, site)
	})
}

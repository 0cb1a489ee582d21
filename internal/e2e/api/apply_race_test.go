package api

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// beginApply starts an apply, and stops it where it has its hold and has read its records.
func (s clockedShop) beginApply(code, user, order string) (judging *kit.ScriptCall, reply func() *kit.Reply) {
	holding := s.Catch(kit.HoldScript)
	reply = s.checkout().Begin(couponApply, applying(code, user, order, usd(50)))
	hold, judged := holding(), s.Catch(kit.JudgeScript)
	hold.Pass()
	return judged(), reply
}

// screenApply starts an apply, and stops it where its screening has read its records and has no lock.
func (s clockedShop) screenApply(code, user, order string) (judging *kit.ScriptCall, reply func() *kit.Reply) {
	judged := s.Catch(kit.JudgeScript)
	reply = s.checkout().Begin(couponApply, applying(code, user, order, usd(50)))
	return judged(), reply
}

func TestAnApplyThatIsCutOffHasDoneAllOrNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := startClockedShop(t, site)
		id := s.create(vars{"code": "TEN", "totalCount": 2})
		judging, reply := s.beginApply("TEN", "gone", "o")
		judging.Lose()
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
	})
}

func TestAnApplyIsJudgedAgainUnderItsHold(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := startClockedShop(t, site)
		// An apply is always screened if its coupon needs a ballot.
		poll := createPoll(s.Server)
		for _, user := range []string{"alice", "bob"} {
			s.As(user).Must(pollVote, poll.ballot(0))
		}
		id := s.create(vars{"code": "TYPO", "totalCount": 1, "requiresPollId": poll.id})
		refusalAfter := func(code, order string, meanwhile func()) string {
			judging, reply := s.screenApply(code, "alice", order)
			meanwhile()
			judging.Pass()
			return reply().Outcome()
		}
		assert.Equal(t, "NOT_FOUND", refusalAfter("TYPO", "o1", func() { s.update(id, vars{"code": "TEN"}) }))
		assert.Equal(t, "BELOW_MINIMUM", refusalAfter("TEN", "o2", func() { s.update(id, vars{"minSubtotal": 60}) }))
		s.update(id, vars{"minSubtotal": nil})
		assert.Equal(t, "REFUNDED", refusalAfter("TEN", "o3", func() { s.cancel("alice", "o3") }))
		assert.Equal(t, "SOLD_OUT", refusalAfter("TEN", "o4", func() { s.claim(id, "bob") }))
		assert.Equal(t, []int{1, 0, 0}, s.books(id))
	})
}

func TestAnApplyThatLosesItsOrderToARedeemTakesNothing(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := startClockedShop(t, site)
	id, other := s.create(vars{"code": "TEN"}), s.claim(s.create(), "alice")
	judging, reply := s.beginApply("TEN", "alice", "o")
	assert.Equal(t, kit.OK, s.redeem(other, "o", usd(50)).Outcome())
	judging.Pass()
	assertRefused(t, reply(), "CONFLICT", "orderId")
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

func TestARepeatAndAnAdjustmentNeedOnlySQL(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := shop{site.Start()}
	s.create(vars{"code": "TEN"})
	claim := s.spend("TEN", "alice", "o", usd(50))
	site.RedisServer.Kill()
	assert.Equal(t, claim, s.spend("TEN", "alice", "o", usd(50)))
	assert.Equal(t, kit.OK, s.adjust(claim, "o", usd(40), "k").Outcome())
	assert.Equal(t, kit.Unavailable, s.apply("TEN", "bob", "o", usd(50)).Outcome())
	assert.Equal(t, kit.Unavailable, s.checkout().Do(couponCheck, applying("TEN", "bob", "o", usd(50))).Outcome(), "only Redis has the rules")
}

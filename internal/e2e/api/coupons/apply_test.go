package coupons

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestACheckTakesNothingAndAnswersAsTheApplyDoes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id := s.Create(api.PercentOff(10), vars{"code": "TEN", "minSubtotal": 20, "totalCount": 2, "startsAt": api.FromNow(-time.Hour)})
		var orders int
		bothRefuse := func(code, user string, subtotal vars, refusal string, field ...string) {
			t.Helper()
			orders++
			api.AssertRefused(t, s.Check(code, user, subtotal), refusal, field...)
			api.AssertRefused(t, s.Apply(code, user, fmt.Sprint(orders), subtotal), refusal, field...)
		}
		checked := s.Check(" ten\n", "alice", api.USD("27.50"))
		assert.Equal(t, []string{id, "2.75", "24.75"}, checked.Texts("it.[coupon.id,discount.amount,total.amount]"))
		assert.Equal(t, checked.Body, s.As("alice").Must(api.CouponCheck, vars{"code": "TEN", "subtotal": api.USD(27.5)}).Body)
		api.AssertRefused(t, s.Checkout().Do(api.CouponCheck, vars{"code": "TEN", "subtotal": api.USD(50)}), "INVALID", "userId")
		api.AssertRefused(t, s.As("bob").Do(api.CouponCheck, vars{"code": "TEN", "subtotal": api.USD(50), "user": "alice"}), "FORBIDDEN")

		for _, unknown := range []string{"NINE", "", "not a code!", "\x00"} {
			bothRefuse(unknown, "typist", api.USD(50), "NOT_FOUND", "code")
		}
		bothRefuse("TEN", "", api.USD(50), "INVALID", "userId")
		bothRefuse("TEN", "alice", api.USD("1.234"), "INVALID", "subtotal", "amount")
		bothRefuse("TEN", "alice", api.USD(19), "BELOW_MINIMUM", "subtotal", "amount")
		bothRefuse("TEN", "alice", vars{"amount": 50, "currency": "EUR"}, "WRONG_CURRENCY")
		api.AssertRefused(t, s.Apply("TEN", "alice", " ", api.USD(50)), "INVALID", "orderId")
		assert.Equal(t, id, s.Check("TEN", "alice", api.USD(19)).Text("it.coupon.id"), "a shop can show the minimum")
		assert.Equal(t, []int{2, 2, 0}, s.Counts(id))

		assert.Equal(t, []string{"2.75", "24.75"}, api.Amounts(s.Apply("ｔｅｎ", "alice", "a", api.USD("27.50"))))
		bothRefuse("TEN", "alice", api.USD(19), "ALREADY_CLAIMED")
		api.AssertRefused(t, s.As("alice").Do(api.CouponClaim, vars{"id": id}), "ALREADY_CLAIMED")
		s.Claim(id, "bob")
		bothRefuse("TEN", "carol", api.USD(19), "SOLD_OUT")
		s.Update(id, vars{"paused": true})
		bothRefuse("TEN", "carol", api.USD(50), "PAUSED")
		bothRefuse("TEN", "bob", api.USD(50), "PAUSED")
		s.Update(id, vars{"paused": false, "startsAt": api.FromNow(time.Minute)})
		bothRefuse("TEN", "carol", api.USD(50), "NOT_STARTED")
		s.Update(id, vars{"startsAt": api.FromNow(-time.Hour), "endsAt": api.FromNow(-time.Minute)})
		bothRefuse("TEN", "carol", api.USD(50), "EXPIRED")
		assert.Equal(t, []int{2, 0, 1}, s.Counts(id))
	})
}

func TestAnApplyNeedsTheBallotThatAClaimNeeds(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		poll := api.CreatePoll(s.Server)
		s.Create(vars{"code": "VOTED", "requiresPollId": poll.ID})
		api.AssertRefused(t, s.Check("VOTED", "alice", api.USD(50)), "NOT_ELIGIBLE")
		api.AssertRefused(t, s.Apply("VOTED", "alice", "o", api.USD(50)), "NOT_ELIGIBLE")
		s.As("alice").Must(api.PollVote, poll.Ballot(0))
		s.Spend("VOTED", "alice", "o", api.USD(50))
	})
}

func TestAnApplyIsKnownByItsUserAndOrder(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id := s.Create(vars{"code": "TEN", "claimsPerUser": 3, "startsAt": api.FromNow(-time.Hour)})
		other := s.Create(vars{"code": "OTHER"})
		first := s.Apply("TEN", "alice", "o1", api.USD(50))
		api.AssertRefused(t, s.Apply("TEN", "alice", "o1", api.USD(51)), "CONFLICT", "subtotal")
		api.AssertRefused(t, s.Apply("OTHER", "alice", "o1", api.USD(50)), "CONFLICT")
		api.AssertRefused(t, s.Apply("UNKNOWN", "alice", "o1", api.USD(50)), "CONFLICT")
		api.AssertRefused(t, s.Redeem(s.Claim(other, "alice"), "o1", api.USD(50)), "CONFLICT")
		s.Spend("TEN", "bob", "o1", api.USD(50))
		s.Spend("TEN", "alice", "o2", api.USD(50))
		s.As("alice").Must(api.CouponClaim, vars{"id": id, "key": "third"})
		api.AssertRefused(t, s.As("alice").Do(api.CouponClaim, vars{"id": id, "key": "fourth"}), "ALREADY_CLAIMED")

		s.Update(id, vars{"endsAt": api.FromNow(-time.Minute)})
		site.FlushRedis()
		assert.Equal(t, first.Body, s.Apply("ten", "alice", "o1", api.USD("50.00")).Body)
		assert.Equal(t, []int{100, 96, 3}, s.Counts(id))
	})
}

func TestARefundGivesAClaimBackToWhereItCameFrom(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id := s.Create(vars{"code": "TEN", "totalCount": 2})
		own, taken := s.Claim(id, "alice"), s.Spend("TEN", "bob", "o1", api.USD(50))
		assert.Equal(t, kit.OK, s.Check("TEN", "alice", api.USD(50)).Outcome(), "sold out, but she has one")
		assert.Equal(t, own, s.Spend("TEN", "alice", "o1", api.USD(50)))
		assert.Equal(t, "AVAILABLE", s.Cancel("alice", "o1").Text("it.redemption.claim.status"))
		assert.Equal(t, []int{2, 0, 1}, s.Counts(id))

		assert.True(t, s.Refund(taken, "another order").IsNull("couponRefund.redemption"))
		assert.Equal(t, "RELEASED", s.Refund(taken, "o1").Text("couponRefund.redemption.claim.status"))
		assert.Equal(t, s.Refund(taken, "o1").Text("couponRefund.redemption.refundedAt"), s.Cancel("bob", "o1").Text("it.redemption.refundedAt"))
		assert.Equal(t, []int{2, 1, 0}, s.Counts(id))
		api.AssertRefused(t, s.Apply("TEN", "bob", "o1", api.USD(50)), "REFUNDED", "orderId")
		api.AssertRefused(t, s.Redeem(taken, "o2", api.USD(50)), "EXPIRED", "claimId")

		assert.NotEqual(t, taken, s.Spend("TEN", "bob", "o2", api.USD(50)))
		assert.Equal(t, "RELEASED", s.Cancel("bob", "o2").Text("it.redemption.claim.status"))
		s.Claim(id, "bob")
		s.Redeem(own, "by id", api.USD(50))
		assert.Equal(t, own.ID, s.Cancel("alice", "by id").Text("it.redemption.claim.id"))
		assert.Equal(t, []int{2, 0, 0}, s.Counts(id))
		api.AssertVerified(t, site)
	})
}

func TestARefundThatOvertakesItsApplyBarsIt(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		shops := []api.Shop{{Server: servers[0]}, {Server: servers[1]}}
		id := shops[0].Create(vars{"code": "TEN"})
		for range 2 {
			assert.True(t, shops[0].Cancel("alice", "o1").IsNull("it.redemption"))
		}
		api.AssertRefused(t, shops[1].Apply("TEN", "alice", "o1", api.USD(50)), "REFUNDED")
		shops[1].Spend("TEN", "bob", "o1", api.USD(50))

		// Whichever comes first, a cancelled order ends with nothing.
		outcomes := api.AtOnce(90, func(i int) *kit.Reply {
			user := fmt.Sprint("user", i/3)
			if i%3 > 0 {
				return shops[i%2].Checkout().Do(api.OrderRefund, vars{"user": user, "order": "o"})
			}
			return shops[i%2].Apply("TEN", user, "o", api.USD(50))
		})
		assert.Equal(t, 90, outcomes[kit.OK]+outcomes["REFUNDED"], outcomes)
		assert.Equal(t, []int{100, 99, 1}, shops[0].Counts(id))
	})
}

func TestAppliesAndClaimsAtOnceTakeExactlyTheStock(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		shops := []api.Shop{{Server: servers[0]}, {Server: servers[1]}}
		id := shops[0].Create(vars{"code": "TEN", "totalCount": 60})
		assert.Equal(t, map[string]int{kit.OK: 60, "SOLD_OUT": 90}, api.AtOnce(150, func(i int) *kit.Reply {
			if i%3 == 0 {
				return shops[i%2].As(fmt.Sprint("user", i)).Do(api.CouponClaim, vars{"id": id})
			}
			return shops[i%2].Apply("TEN", fmt.Sprint("user", i), "order", api.USD(50))
		}))
		assert.Equal(t, 60, site.Count("claims"))

		var codes []string
		for i := range 4 {
			codes = append(codes, fmt.Sprint("CODE", i))
			shops[0].Create(vars{"code": codes[i], "claimsPerUser": 2})
		}
		assert.Equal(t, map[string]int{kit.OK: 12}, api.AtOnce(12, func(i int) *kit.Reply { return shops[i%2].Apply("CODE0", "repeater", "o", api.USD(50)) }))
		assert.Equal(t, map[string]int{kit.OK: 1, "CONFLICT": 3}, api.AtOnce(4, func(i int) *kit.Reply { return shops[i/2].Apply(codes[i], "one cart", "o", api.USD(50)) }))
		assert.Equal(t, map[string]int{kit.OK: 2, "ALREADY_CLAIMED": 10}, api.AtOnce(12, func(i int) *kit.Reply {
			return shops[i%2].Apply("CODE1", "greedy", fmt.Sprint(i), api.USD(50))
		}))
		assert.Equal(t, 64, site.Count("claims"))
		api.AssertVerified(t, site)
	})
}

func TestGuessingCodesLocksOutOnlyTheGuesser(t *testing.T) {
	t.Parallel()
	s := api.Shop{Server: kit.Embedded(t).Start()}
	id, codes := s.CreateWithCodes(3, vars{"claimsPerUser": 3})
	first := s.Apply(codes[0], "guesser", "o1", api.USD(50))
	guesser := s.As("guesser")
	guesser.Must(api.ClaimByCode, vars{"id": id, "code": codes[1], "key": "k"})
	assert.Equal(t, map[string]int{"NOT_FOUND": 10, "RATE_LIMITED": 5}, api.AtOnce(15, func(i int) *kit.Reply {
		switch guess := fmt.Sprint("GUESS", i); i % 3 {
		case 0:
			return s.Check(guess, "guesser", api.USD(50))
		case 1:
			return s.Apply(guess, "guesser", guess, api.USD(50))
		default:
			return guesser.Do(api.ClaimByCode, vars{"id": id, "code": guess})
		}
	}))
	api.AssertRefused(t, s.Check(codes[2], "guesser", api.USD(50)), "RATE_LIMITED")
	api.AssertRefused(t, s.Apply(codes[2], "guesser", "o2", api.USD(50)), "RATE_LIMITED")
	api.AssertRefused(t, guesser.Do(api.ClaimByCode, vars{"id": id, "code": codes[2], "key": "k"}), "RATE_LIMITED")
	assert.Equal(t, first.Body, s.Apply(codes[0], "guesser", "o1", api.USD(50)).Body, "a repeat gets its answer")
	s.Spend(codes[2], "another customer", "o1", api.USD(50))
}

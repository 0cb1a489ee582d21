package api

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAnAdjustmentWorksTheDiscountOutAgain(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := shop{site.Start()}
		id := s.create(percentOff(10), vars{"code": "TEN", "minSubtotal": 10, "startsAt": fromNow(-time.Hour)})
		claim := s.spend("TEN", "alice", "o", usd("27.50"))
		assert.Equal(t, []string{"1.65", "14.85"}, amounts(s.adjust(claim, "o", usd("16.50"), "return")))
		assertRefused(t, s.adjust(claim, "o", usd("9.99"), "refused"), "BELOW_MINIMUM")
		assertRefused(t, s.adjust(claim, "o", vars{"amount": 12, "currency": "EUR"}, "refused"), "WRONG_CURRENCY")
		assertRefused(t, s.adjust(claim, "o", usd(12), "return"), "CONFLICT", "idempotencyKey")
		assertRefused(t, s.adjust(claim, "o", usd(12), ""), "INVALID", "idempotencyKey")
		assertRefused(t, s.adjust(claim, "another", usd(12), "k"), "NOT_FOUND", "orderId")
		assertRefused(t, s.adjust(ownedClaim{id: "77"}, "o", usd(12), "k"), "NOT_FOUND", "claimId")
		assert.Equal(t, []string{"4.00", "36.00"}, amounts(s.adjust(claim, "o", usd(40), "added")))

		s.update(id, vars{"endsAt": fromNow(-time.Minute)})
		assertRefused(t, s.adjust(claim, "o", usd(41), "late"), "EXPIRED")
		last := s.adjust(claim, "o", usd("39.50"), "late")
		assert.Equal(t, []string{"16.50", "40.00", "39.50"}, last.Texts("it.redemption.adjustments.#.subtotal.amount"))
		assert.Equal(t, []string{"-1.10", "2.35", "-0.05"}, last.Texts("it.redemption.adjustments.#.change.amount"))

		assert.Equal(t, last.Body, s.adjust(claim, "o", usd("16.5"), "return").Body)
		assert.Equal(t, last.Body, s.apply("TEN", "alice", "o", usd("27.50")).Body)
		assert.Equal(t, []string{"3.95", "35.55"}, paid(s.redeem(claim, "o", usd("27.50"))))
		assertRefused(t, s.apply("TEN", "alice", "o", usd("39.50")), "CONFLICT", "subtotal")

		assert.Equal(t, []string{"3.95", "35.55"}, amounts(s.cancel("alice", "o")))
		assertRefused(t, s.adjust(claim, "o", usd(12), "after"), "REFUNDED")
		assert.Equal(t, []int{100, 100, 0}, s.books(id))
	})
}

func TestAdjustmentsAtOnceEachCountOnceUpToTheLimit(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		shops := []shop{{servers[0]}, {servers[1]}}
		shops[0].create(percentOff(10), vars{"code": "TEN"})
		claim := shops[0].spend("TEN", "alice", "o", usd(50))
		assert.Equal(t, map[string]int{kit.OK: 20}, atOnce(20, func(i int) *kit.Reply {
			return shops[i%2].adjust(claim, "o", usd(10+i/2), fmt.Sprint(i/2))
		}))
		assert.Equal(t, 10, site.Count("coupon_adjustments"))
		assertVerified(t, site)

		site.Exec("UPDATE coupon_redemptions SET adjustment_count = 200")
		assertRefused(t, shops[0].adjust(claim, "o", usd(10), "one more"), "INVALID", "orderId")
	})
}

func TestALateCopyOfARefusedAdjustmentUndoesNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := shop{site.Start()}
		id := s.create(percentOff(10), vars{"code": "TEN"})
		claim := s.spend("TEN", "alice", "o", usd(100))
		s.update(id, vars{"paused": true})
		assertRefused(t, s.adjust(claim, "o", usd(150), "1"), "PAUSED")
		assert.Equal(t, []string{"4.00", "36.00"}, amounts(s.adjust(claim, "o", usd(40), "2")))
		assertRefused(t, s.adjust(claim, "o", usd(60), "3"), "PAUSED")
		s.update(id, vars{"paused": false})

		assertRefused(t, s.adjust(claim, "o", usd(150), "1"), "CONFLICT", "idempotencyKey")
		assert.Equal(t, []string{"4.00", "36.00"}, amounts(s.apply("TEN", "alice", "o", usd(100))))
		assert.Equal(t, []string{"6.00", "54.00"}, amounts(s.adjust(claim, "o", usd(60), "3")), "the latest one may be tried again")
	})
}

func TestARedemptionIsListedInEachPeriodThatMovedTheTotals(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := startClockedShop(t, site)
		s.create(percentOff(10), vars{"code": "TEN"})
		claim := s.spend("TEN", "alice", "adjusted", usd(100))
		s.spend("TEN", "bob", "untouched", usd(100))
		s.AdvanceClock(time.Minute)
		s.adjust(claim, "adjusted", usd(40), "1")
		orders := func(from, until time.Duration) []string {
			return s.checkout().Must(`query($from: Time, $until: Time) { redemptions(from: $from, until: $until) { nodes { orderId } } }`,
				vars{"from": s.at(from), "until": s.at(until)}).Texts("redemptions.nodes.#.orderId")
		}
		assert.Equal(t, []string{"adjusted"}, orders(time.Second, time.Hour))
		assert.Empty(t, orders(time.Second, time.Minute))
	})
}

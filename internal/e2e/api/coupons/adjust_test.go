package coupons

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAnAdjustmentWorksTheDiscountOutAgain(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id := s.Create(api.PercentOff(10), vars{"code": "TEN", "minSubtotal": 10, "startsAt": api.FromNow(-time.Hour)})
		claim := s.Spend("TEN", "alice", "o", api.USD("27.50"))
		assert.Equal(t, []string{"1.65", "14.85"}, api.Amounts(s.Adjust(claim, "o", api.USD("16.50"), "return")))
		api.AssertRefused(t, s.Adjust(claim, "o", api.USD("9.99"), "refused"), "BELOW_MINIMUM")
		api.AssertRefused(t, s.Adjust(claim, "o", vars{"amount": 12, "currency": "EUR"}, "refused"), "WRONG_CURRENCY")
		api.AssertRefused(t, s.Adjust(claim, "o", api.USD(12), "return"), "CONFLICT", "idempotencyKey")
		api.AssertRefused(t, s.Adjust(claim, "o", api.USD(12), ""), "INVALID", "idempotencyKey")
		api.AssertRefused(t, s.Adjust(claim, "another", api.USD(12), "k"), "NOT_FOUND", "orderId")
		api.AssertRefused(t, s.Adjust(api.Claim{ID: "77"}, "o", api.USD(12), "k"), "NOT_FOUND", "claimId")
		assert.Equal(t, []string{"4.00", "36.00"}, api.Amounts(s.Adjust(claim, "o", api.USD(40), "added")))

		s.Update(id, vars{"endsAt": api.FromNow(-time.Minute)})
		api.AssertRefused(t, s.Adjust(claim, "o", api.USD(41), "late"), "EXPIRED")
		last := s.Adjust(claim, "o", api.USD("39.50"), "late")
		assert.Equal(t, []string{"16.50", "40.00", "39.50"}, last.Texts("it.redemption.adjustments.#.subtotal.amount"))
		assert.Equal(t, []string{"-1.10", "2.35", "-0.05"}, last.Texts("it.redemption.adjustments.#.change.amount"))

		assert.Equal(t, last.Body, s.Adjust(claim, "o", api.USD("16.5"), "return").Body)
		assert.Equal(t, last.Body, s.Apply("TEN", "alice", "o", api.USD("27.50")).Body)
		assert.Equal(t, []string{"3.95", "35.55"}, api.Paid(s.Redeem(claim, "o", api.USD("27.50"))))
		api.AssertRefused(t, s.Apply("TEN", "alice", "o", api.USD("39.50")), "CONFLICT", "subtotal")

		assert.Equal(t, []string{"3.95", "35.55"}, api.Amounts(s.Cancel("alice", "o")))
		api.AssertRefused(t, s.Adjust(claim, "o", api.USD(12), "after"), "REFUNDED")
		assert.Equal(t, []int{100, 100, 0}, s.Counts(id))
	})
}

func TestAdjustmentsAtOnceEachCountOnceUpToTheLimit(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		shops := []api.Shop{{Server: servers[0]}, {Server: servers[1]}}
		shops[0].Create(api.PercentOff(10), vars{"code": "TEN"})
		claim := shops[0].Spend("TEN", "alice", "o", api.USD(50))
		assert.Equal(t, map[string]int{kit.OK: 20}, api.AtOnce(20, func(i int) *kit.Reply {
			return shops[i%2].Adjust(claim, "o", api.USD(10+i/2), fmt.Sprint(i/2))
		}))
		assert.Equal(t, 10, site.Count("coupon_adjustments"))
		api.AssertVerified(t, site)

		site.Exec("UPDATE coupon_redemptions SET adjustment_count = 200")
		api.AssertRefused(t, shops[0].Adjust(claim, "o", api.USD(10), "one more"), "INVALID", "orderId")
	})
}

func TestALateCopyOfARefusedAdjustmentUndoesNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id := s.Create(api.PercentOff(10), vars{"code": "TEN"})
		claim := s.Spend("TEN", "alice", "o", api.USD(100))
		s.Update(id, vars{"paused": true})
		api.AssertRefused(t, s.Adjust(claim, "o", api.USD(150), "1"), "PAUSED")
		assert.Equal(t, []string{"4.00", "36.00"}, api.Amounts(s.Adjust(claim, "o", api.USD(40), "2")))
		api.AssertRefused(t, s.Adjust(claim, "o", api.USD(60), "3"), "PAUSED")
		s.Update(id, vars{"paused": false})

		api.AssertRefused(t, s.Adjust(claim, "o", api.USD(150), "1"), "CONFLICT", "idempotencyKey")
		assert.Equal(t, []string{"4.00", "36.00"}, api.Amounts(s.Apply("TEN", "alice", "o", api.USD(100))))
		assert.Equal(t, []string{"6.00", "54.00"}, api.Amounts(s.Adjust(claim, "o", api.USD(60), "3")), "the latest one may be tried again")
	})
}

func TestARedemptionIsListedInEachPeriodThatMovedTheTotals(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.StartClockedShop(t, site)
		s.Create(api.PercentOff(10), vars{"code": "TEN"})
		claim := s.Spend("TEN", "alice", "adjusted", api.USD(100))
		s.Spend("TEN", "bob", "untouched", api.USD(100))
		s.AdvanceClock(time.Minute)
		s.Adjust(claim, "adjusted", api.USD(40), "1")
		orders := func(from, until time.Duration) []string {
			return s.Checkout().Must(`query($from: Time, $until: Time) { redemptions(from: $from, until: $until) { nodes { orderId } } }`,
				vars{"from": s.At(from), "until": s.At(until)}).Texts("redemptions.nodes.#.orderId")
		}
		assert.Equal(t, []string{"adjusted"}, orders(time.Second, time.Hour))
		assert.Empty(t, orders(time.Second, time.Minute))
	})
}

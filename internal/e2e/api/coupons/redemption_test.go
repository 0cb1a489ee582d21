package coupons

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAClaimIsSpentOnceAndAnOrderTakesOne(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		shops := []api.Shop{{Server: servers[0]}, {Server: servers[1]}}
		id := shops[0].Create()
		claim := shops[0].Claim(id, "alice")
		assert.Equal(t, map[string]int{kit.OK: 1, "ALREADY_REDEEMED": 9}, api.AtOnce(10, func(i int) *kit.Reply {
			return shops[i%2].Redeem(claim, fmt.Sprint("order", i), api.USD(50))
		}))
		assert.Equal(t, []int{100, 99, 1}, shops[1].Counts(id))

		var claims []api.Claim
		for range 6 {
			claims = append(claims, shops[0].Claim(shops[0].Create(), "bob"))
		}
		assert.Equal(t, map[string]int{kit.OK: 1, "CONFLICT": 5}, api.AtOnce(6, func(i int) *kit.Reply {
			return shops[i%2].Redeem(claims[i], "one order", api.USD(50))
		}))
		assert.Equal(t, 2, site.Count("coupon_redemptions"))
	})
}

func TestARepeatedRedeemReturnsTheFirstEvenAfterExpiry(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		id := shop.Create(vars{"startsAt": api.FromNow(-time.Hour)})
		claim, unspent := shop.Claim(id, "alice"), shop.Claim(id, "bob")
		first := shop.Redeem(claim, "o1", api.USD("50"))
		assert.Equal(t, "REDEEMED", first.Text("couponRedeem.redemption.claim.status"))
		api.AssertRefused(t, shop.Redeem(claim, "o1", api.USD("51")), "CONFLICT", "subtotal")

		shop.Update(id, vars{"paused": true})
		api.AssertRefused(t, shop.Redeem(unspent, "o1", api.USD("50")), "PAUSED")
		shop.Update(id, vars{"endsAt": api.FromNow(-time.Minute)})
		assert.Equal(t, first.Body, shop.Redeem(claim, "o1", api.USD("50.00")).Body)
		api.AssertRefused(t, shop.Redeem(unspent, "o1", api.USD("50")), "EXPIRED")
		assert.Equal(t, []string{"EXPIRED"}, shop.As("bob").Must(api.WalletQuery, vars{"status": "EXPIRED"}).Texts("claims.nodes.#.status"))

		shop.Update(id, vars{"endsAt": api.FromNow(time.Hour), "paused": false})
		assert.Equal(t, kit.OK, shop.Redeem(unspent, "o1", api.USD("50")).Outcome())
	})
}

func TestARefundUndoesOnlyItsOwnOrder(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		id := shop.Create()
		claim := shop.Claim(id, "alice")
		shop.Redeem(claim, "o1", api.USD(50))
		time.Sleep(2 * time.Millisecond)
		refundedAt := shop.Refund(claim, "o1").Text("couponRefund.redemption.refundedAt")
		api.AssertRefused(t, shop.Redeem(claim, "o1", api.USD(50)), "REFUNDED")

		assert.True(t, shop.Refund(claim, "overtaken").IsNull("couponRefund.redemption"))
		api.AssertRefused(t, shop.Redeem(claim, "overtaken", api.USD(50)), "REFUNDED")
		assert.Equal(t, kit.OK, shop.Redeem(claim, "o2", api.USD(50)).Outcome())
		assert.Equal(t, refundedAt, shop.Refund(claim, "o1").Text("couponRefund.redemption.refundedAt"))
		assert.Equal(t, "o2", shop.As("alice").Must(api.WalletQuery).Text("claims.nodes.0.redemption.orderId"))
		assert.Equal(t, []int{100, 99, 1}, shop.Counts(id))

		orders := func(filter vars) []string {
			return shop.Checkout().Must(`query($coupon: ID, $order: String, $from: Time, $until: Time) {
				redemptions(couponId: $coupon, orderId: $order, from: $from, until: $until) { nodes { `+api.RedemptionFields+` } } }`, filter).Texts("redemptions.nodes.#.orderId")
		}
		assert.Equal(t, []string{"o2", "o1"}, orders(vars{"coupon": id, "from": refundedAt}))
		assert.Equal(t, []string{"o1"}, orders(vars{"until": refundedAt}))
		assert.Equal(t, []string{"o2"}, orders(vars{"order": "o2"}))
		assert.Empty(t, orders(vars{"coupon": shop.Create()}))
	})
}

func TestOnlyItsOwnerBenefitsFromAClaim(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		shopOnly, own := shop.Claim(shop.Create(), "alice"), shop.Claim(shop.Create(vars{"allowSelfRedeem": true, "amountOff": 20}), "alice")
		alice, bob := shop.As("alice"), shop.As("bob")
		spend := func(claim api.Claim, user any) vars {
			return vars{"claim": claim.ID, "order": "o1", "subtotal": api.USD(50), "user": user}
		}
		assert.Equal(t, []string{own.ID, shopOnly.ID}, shop.Checkout().Must(api.QuotesQuery, vars{"subtotal": api.USD(50), "user": "alice"}).Texts("couponQuotes.#.claim.id"))
		assert.Empty(t, bob.Must(api.WalletQuery).Texts("claims.nodes"))
		api.AssertRefused(t, bob.Do(api.WalletQuery, vars{"user": "alice"}), "FORBIDDEN")
		api.AssertRefused(t, bob.Do(api.QuotesQuery, vars{"subtotal": api.USD(50), "user": "alice"}), "FORBIDDEN")
		api.AssertRefused(t, bob.Do(api.CouponRedeem, spend(own, nil)), "NOT_FOUND", "claimId")
		api.AssertRefused(t, bob.Do(api.CouponRedeem, spend(shopOnly, nil)), "NOT_FOUND", "claimId")
		api.AssertRefused(t, bob.Do(api.CouponRedeem, spend(own, "alice")), "FORBIDDEN")
		api.AssertRefused(t, shop.Checkout().Do(api.CouponRedeem, spend(own, "bob")), "NOT_FOUND", "claimId")
		api.AssertRefused(t, shop.Checkout().Do(api.CouponRedeem, spend(own, nil)), "INVALID", "userId")
		api.AssertRefused(t, alice.Do(api.CouponRedeem, spend(shopOnly, nil)), "FORBIDDEN")
		assert.Equal(t, []string{"20.00", "30.00"}, api.Paid(alice.Must(api.CouponRedeem, spend(own, nil))))
	})
}

func TestAWalletShowsAClaimWithTheStatusThatItWasChosenFor(t *testing.T) {
	t.Parallel()
	var reads pauser
	s := api.Shop{Server: kit.Embedded(t).Start(reads.option(t))}
	claim := s.Claim(s.Create(), "alice")
	chosen, redeemed := reads.pauseAfter("claims", "user_id =")
	wallet := s.As("alice").Begin(`{ claims(status: AVAILABLE) { nodes { status } } }`)
	<-chosen
	assert.Equal(t, kit.OK, s.Redeem(claim, "order", api.USD("50")).Outcome())
	close(redeemed)
	assert.Equal(t, []string{"AVAILABLE"}, wallet().Texts("claims.nodes.#.status"))
}

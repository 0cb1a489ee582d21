package api

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAClaimIsSpentOnceAndAnOrderTakesOne(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		shops := []shop{{servers[0]}, {servers[1]}}
		id := shops[0].create()
		claim := shops[0].claim(id, "alice")
		assert.Equal(t, map[string]int{kit.OK: 1, "ALREADY_REDEEMED": 9}, atOnce(10, func(i int) *kit.Reply {
			return shops[i%2].redeem(claim, fmt.Sprint("order", i), usd(50))
		}))
		assert.Equal(t, []int{100, 99, 1}, shops[1].books(id))

		var claims []ownedClaim
		for range 6 {
			claims = append(claims, shops[0].claim(shops[0].create(), "bob"))
		}
		assert.Equal(t, map[string]int{kit.OK: 1, "CONFLICT": 5}, atOnce(6, func(i int) *kit.Reply {
			return shops[i%2].redeem(claims[i], "one order", usd(50))
		}))
		assert.Equal(t, 2, site.Count("coupon_redemptions"))
	})
}

func TestARepeatedRedeemReturnsTheFirstEvenAfterExpiry(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := shop{site.Start()}
		id := shop.create(vars{"startsAt": fromNow(-time.Hour)})
		claim, unspent := shop.claim(id, "alice"), shop.claim(id, "bob")
		first := shop.redeem(claim, "o1", usd("50"))
		assert.Equal(t, "REDEEMED", first.Text("couponRedeem.redemption.claim.status"))
		assertRefused(t, shop.redeem(claim, "o1", usd("51")), "CONFLICT", "subtotal")

		shop.update(id, vars{"paused": true})
		assertRefused(t, shop.redeem(unspent, "o1", usd("50")), "PAUSED")
		shop.update(id, vars{"endsAt": fromNow(-time.Minute)})
		assert.Equal(t, first.Body, shop.redeem(claim, "o1", usd("50.00")).Body)
		assertRefused(t, shop.redeem(unspent, "o1", usd("50")), "EXPIRED")
		assert.Equal(t, []string{"EXPIRED"}, shop.As("bob").Must(walletQuery, vars{"status": "EXPIRED"}).Texts("claims.nodes.#.status"))

		shop.update(id, vars{"endsAt": fromNow(time.Hour), "paused": false})
		assert.Equal(t, kit.OK, shop.redeem(unspent, "o1", usd("50")).Outcome())
	})
}

func TestARefundUndoesOnlyItsOwnOrder(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := shop{site.Start()}
		id := shop.create()
		claim := shop.claim(id, "alice")
		shop.redeem(claim, "o1", usd(50))
		time.Sleep(2 * time.Millisecond)
		refundedAt := shop.refund(claim, "o1").Text("couponRefund.redemption.refundedAt")
		assertRefused(t, shop.redeem(claim, "o1", usd(50)), "REFUNDED")

		assert.True(t, shop.refund(claim, "overtaken").IsNull("couponRefund.redemption"))
		assertRefused(t, shop.redeem(claim, "overtaken", usd(50)), "REFUNDED")
		assert.Equal(t, kit.OK, shop.redeem(claim, "o2", usd(50)).Outcome())
		assert.Equal(t, refundedAt, shop.refund(claim, "o1").Text("couponRefund.redemption.refundedAt"))
		assert.Equal(t, "o2", shop.As("alice").Must(walletQuery).Text("claims.nodes.0.redemption.orderId"))
		assert.Equal(t, []int{100, 99, 1}, shop.books(id))

		orders := func(filter vars) []string {
			return shop.checkout().Must(`query($coupon: ID, $order: String, $from: Time, $until: Time) {
				redemptions(couponId: $coupon, orderId: $order, from: $from, until: $until) { nodes { `+redemptionFields+` } } }`, filter).Texts("redemptions.nodes.#.orderId")
		}
		assert.Equal(t, []string{"o2", "o1"}, orders(vars{"coupon": id, "from": refundedAt}))
		assert.Equal(t, []string{"o1"}, orders(vars{"until": refundedAt}))
		assert.Equal(t, []string{"o2"}, orders(vars{"order": "o2"}))
		assert.Empty(t, orders(vars{"coupon": shop.create()}))
	})
}

func TestOnlyItsOwnerBenefitsFromAClaim(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := shop{site.Start()}
		shopOnly, own := shop.claim(shop.create(), "alice"), shop.claim(shop.create(vars{"allowSelfRedeem": true, "amountOff": 20}), "alice")
		alice, bob := shop.As("alice"), shop.As("bob")
		spend := func(claim ownedClaim, user any) vars {
			return vars{"claim": claim.id, "order": "o1", "subtotal": usd(50), "user": user}
		}
		assert.Equal(t, []string{own.id, shopOnly.id}, shop.checkout().Must(quotesQuery, vars{"subtotal": usd(50), "user": "alice"}).Texts("couponQuotes.#.claim.id"))
		assert.Empty(t, bob.Must(walletQuery).Texts("claims.nodes"))
		assertRefused(t, bob.Do(walletQuery, vars{"user": "alice"}), "FORBIDDEN")
		assertRefused(t, bob.Do(quotesQuery, vars{"subtotal": usd(50), "user": "alice"}), "FORBIDDEN")
		assertRefused(t, bob.Do(couponRedeem, spend(own, nil)), "NOT_FOUND", "claimId")
		assertRefused(t, bob.Do(couponRedeem, spend(shopOnly, nil)), "NOT_FOUND", "claimId")
		assertRefused(t, bob.Do(couponRedeem, spend(own, "alice")), "FORBIDDEN")
		assertRefused(t, shop.checkout().Do(couponRedeem, spend(own, "bob")), "NOT_FOUND", "claimId")
		assertRefused(t, shop.checkout().Do(couponRedeem, spend(own, nil)), "INVALID", "userId")
		assertRefused(t, alice.Do(couponRedeem, spend(shopOnly, nil)), "FORBIDDEN")
		assert.Equal(t, []string{"20.00", "30.00"}, paid(alice.Must(couponRedeem, spend(own, nil))))
	})
}

func TestAWalletShowsAClaimWithTheStatusThatItWasChosenFor(t *testing.T) {
	t.Parallel()
	s := shop{kit.Embedded(t).Start()}
	claim := s.claim(s.create(), "alice")
	chosen, redeemed := pauseAfterReading(t, s.Server, "claims", "user_id =")
	wallet := s.As("alice").Begin(`{ claims(status: AVAILABLE) { nodes { status } } }`)
	<-chosen
	assert.Equal(t, kit.OK, s.redeem(claim, "order", usd("50")).Outcome())
	close(redeemed)
	assert.Equal(t, []string{"AVAILABLE"}, wallet().Texts("claims.nodes.#.status"))
}

// pauseAfterReading stops the server's next query of a table whose SQL has some text, until resume is closed.
func pauseAfterReading(t *testing.T, server *kit.Server, table, text string) (read, resume chan struct{}) {
	var paused atomic.Bool
	read, resume = make(chan struct{}), make(chan struct{})
	require.NoError(t, server.Stores.SQL.Read(t.Context(), func(db *gorm.DB) error {
		return db.Callback().Query().After("gorm:query").Register("pause "+random.ID(), func(query *gorm.DB) {
			if sql := query.Statement.SQL.String(); strings.Contains(sql, table) && strings.Contains(sql, text) && paused.CompareAndSwap(false, true) {
				close(read)
				<-resume
			}
		})
	}))
	return read, resume
}

package coupons

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestSpacesAroundAnIDGetNoSecondDiscount(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id := s.Create(vars{"code": "TEN", "claimsPerUser": 2})
		claim := s.Spend("TEN", "ann", "o", api.USD(50))
		for _, user := range []string{" ", "ann ", "\u00a0ann", "ann\n"} {
			refused := s.Apply("TEN", user, "o", api.USD(50))
			api.AssertRefused(t, refused, "INVALID", "userId")
			assert.Contains(t, refused.Body, "spaces")
			api.AssertRefused(t, s.Check("TEN", user, api.USD(50)), "INVALID", "userId")
			api.AssertRefused(t, s.Checkout().Do(api.OrderRefund, vars{"user": user, "order": "o"}), "INVALID", "userId")
		}
		api.AssertRefused(t, s.Apply("TEN", "ann", "o ", api.USD(50)), "INVALID", "orderId")
		api.AssertRefused(t, s.Checkout().Do(api.CouponRefund, vars{"claim": claim.ID, "order": "o "}), "INVALID", "orderId")
		assert.Equal(t, []int{100, 99, 1}, s.Counts(id))

		// An earlier release stored such ids, and their orders must still be repeated and refunded.
		site.Exec("UPDATE claims SET user_id = 'ann '")
		site.Exec("UPDATE coupon_redemptions SET user_id = 'ann ', order_id = 'o '")
		assert.Equal(t, claim.ID, s.Spend("TEN", "ann ", "o ", api.USD(50)).ID)
		s.Cancel("ann ", "o ")
		assert.Equal(t, []int{100, 100, 0}, s.Counts(id))
	})
}

func TestASingleUseCodeIsFoundWithDashesAndNewOnesCannotBeMisread(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id, codes := s.CreateWithCodes(200)
		assert.False(t, strings.ContainsAny(strings.Join(codes, ""), "0OQ1I2Z5S6G8BV"))
		site.Exec("UPDATE coupon_codes SET code = 'UCJHM8WY968GLBW6' WHERE code = ?", codes[0])

		for _, typed := range []string{"UCJH-M8WY-968G-LBW6", "ucjh – m8wy – 968g – lbw6"} {
			assert.Equal(t, id, s.Check(typed, "ann", api.USD(50)).Text("it.coupon.id"))
			assert.Equal(t, id, s.As("ann").Must(`query($code: String!) { couponByCode(code: $code) { id } }`, vars{"code": typed}).Text("couponByCode.id"))
		}
		claim := s.Spend("UCJH-M8WY-968G-LBW6", "ann", "o", api.USD(50))
		assert.Equal(t, claim, s.Spend("UCJHM8WY968GLBW6", "ann", "o", api.USD(50)))
		api.AssertRefused(t, s.Apply("UCJHM8WY-968GLBW6", "bob", "o", api.USD(50)), "CODE_USED", "code")

		own := s.Create(vars{"code": "SPRING-2027-SALE-NOW"})
		assert.Equal(t, own, s.Check("spring-2027-sale-now", "ann", api.USD(50)).Text("it.coupon.id"))
		api.AssertRefused(t, s.Check("SPRING2027SALENOW", "ann", api.USD(50)), "NOT_FOUND", "code")
	})
}

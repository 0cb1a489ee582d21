package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestSpacesAroundAnIDGetNoSecondDiscount(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := shop{site.Start()}
		id := s.create(vars{"code": "TEN", "claimsPerUser": 2})
		claim := s.spend("TEN", "ann", "o", usd(50))
		for _, user := range []string{" ", "ann ", "\u00a0ann", "ann\n"} {
			refused := s.apply("TEN", user, "o", usd(50))
			assertRefused(t, refused, "INVALID", "userId")
			assert.Contains(t, refused.Body, "spaces")
			assertRefused(t, s.check("TEN", user, usd(50)), "INVALID", "userId")
			assertRefused(t, s.checkout().Do(orderRefund, vars{"user": user, "order": "o"}), "INVALID", "userId")
		}
		assertRefused(t, s.apply("TEN", "ann", "o ", usd(50)), "INVALID", "orderId")
		assertRefused(t, s.checkout().Do(couponRefund, vars{"claim": claim.id, "order": "o "}), "INVALID", "orderId")
		assert.Equal(t, []int{100, 99, 1}, s.books(id))

		// An earlier release stored such ids, and their orders must still be repeated and refunded.
		site.Exec("UPDATE claims SET user_id = 'ann '")
		site.Exec("UPDATE coupon_redemptions SET user_id = 'ann ', order_id = 'o '")
		assert.Equal(t, claim.id, s.spend("TEN", "ann ", "o ", usd(50)).id)
		s.cancel("ann ", "o ")
		assert.Equal(t, []int{100, 100, 0}, s.books(id))
	})
}

func TestASingleUseCodeIsFoundWithDashesAndNewOnesCannotBeMisread(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := shop{site.Start()}
		id, codes := s.createWithCodes(200)
		assert.False(t, strings.ContainsAny(strings.Join(codes, ""), "0OQ1I2Z5S6G8BV"))
		site.Exec("UPDATE coupon_codes SET code = 'UCJHM8WY968GLBW6' WHERE code = ?", codes[0])

		for _, typed := range []string{"UCJH-M8WY-968G-LBW6", "ucjh – m8wy – 968g – lbw6"} {
			assert.Equal(t, id, s.check(typed, "ann", usd(50)).Text("it.coupon.id"))
			assert.Equal(t, id, s.As("ann").Must(`query($code: String!) { couponByCode(code: $code) { id } }`, vars{"code": typed}).Text("couponByCode.id"))
		}
		claim := s.spend("UCJH-M8WY-968G-LBW6", "ann", "o", usd(50))
		assert.Equal(t, claim, s.spend("UCJHM8WY968GLBW6", "ann", "o", usd(50)))
		assertRefused(t, s.apply("UCJHM8WY-968GLBW6", "bob", "o", usd(50)), "CODE_USED", "code")

		own := s.create(vars{"code": "SPRING-2027-SALE-NOW"})
		assert.Equal(t, own, s.check("spring-2027-sale-now", "ann", usd(50)).Text("it.coupon.id"))
		assertRefused(t, s.check("SPRING2027SALENOW", "ann", usd(50)), "NOT_FOUND", "code")
	})
}

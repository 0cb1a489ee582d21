package coupons

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestTermsCanBeCorrectedUntilTheFirstClaim(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id := s.Create(vars{"code": "TYPO", "minSubtotal": 100, "maxDiscount": 3})
		_, codes := s.CreateWithCodes(1, vars{"code": "OTHER"})
		for _, taken := range []string{"other", codes[0]} {
			api.AssertRefused(t, s.Update(id, vars{"code": taken}), "CODE_TAKEN", "input", "code")
		}
		api.AssertRefused(t, s.Update(id, vars{"code": "two words"}), "INVALID", "input", "code")
		api.AssertRefused(t, s.Update(id, vars{"amountOff": 1, "percentOff": 1}), "INVALID", "input", "amountOff")
		api.AssertRefused(t, s.Update(id, vars{"percentOff": 101}), "INVALID", "input", "percentOff")
		api.AssertRefused(t, s.Update(id, vars{"maxDiscount": 0}), "INVALID", "input", "maxDiscount")

		terms := vars{"code": "ten", "amountOff": nil, "percentOff": "10", "minSubtotal": nil}
		assert.Equal(t, `["TEN","PERCENT_OFF",null,{"amount":"3.00"},null]`,
			s.Update(id, terms).Get("couponUpdate.coupon.[code,type,amountOff,maxDiscount,minSubtotal]").Raw)
		s.Create(vars{"code": "TYPO"})
		locked := func() bool {
			return s.Anonymous().Must(`query($id: ID!) { coupon(id: $id) { termsLocked } }`, vars{"id": id}).Get("coupon.termsLocked").Bool()
		}
		assert.False(t, locked())
		assert.Equal(t, []string{"2.00", "18.00"}, api.Amounts(s.Apply("TEN", "alice", "o", api.USD(20))))

		// A claim that has been released was the first all the same: its redemption is on the books.
		s.Cancel("alice", "o")
		assert.True(t, locked())
		for field, value := range (vars{"code": "NEW", "amountOff": 1, "percentOff": 11, "maxDiscount": nil, "minSubtotal": 5}) {
			api.AssertRefused(t, s.Update(id, vars{field: value}), "LOCKED", "input", field)
		}
		assert.Equal(t, "Renamed", s.Update(id, api.Merged(terms, vars{"name": "Renamed", "maxDiscount": "3.0"})).Text("couponUpdate.coupon.name"))
	})
}

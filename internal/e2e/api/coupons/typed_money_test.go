package coupons

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAPointThatMayGroupThousandsIsRefusedInEveryAmount(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		claim := shop.Claim(shop.Create(), "alice")
		for _, example := range []struct {
			amount           any
			currency, advice string
		}{
			{"1.000", "EUR", "write 1000 or 1.00"},
			{"50.000", "VND", "write 50000 or 50"},
			{"1.500", "USD", "write 1500 or 1.50"},
			{" +250.000 ", "IDR", "write 250000 or 250.00"},
			{"2.990", "CLP", "write 2990, or an amount with at most 0 decimals"},
			{"1.000", "CLF", "write 1000 or 1.0000"},
			{"１．０００\u200e", "JPY", "write 1000 or 1"},
			{json.Number("1.000"), "EUR", "write 1000 or 1.00"},
		} {
			assertExplained := func(reply *kit.Reply, code string, field ...string) {
				t.Helper()
				api.AssertRefused(t, reply, code, field...)
				assert.Contains(t, reply.Message(), "the point may be a thousands separator; "+example.advice)
			}
			for _, field := range []string{"amountOff", "minSubtotal", "maxDiscount"} {
				terms := vars{"currency": example.currency, field: example.amount}
				assertExplained(shop.Admin().Do(api.CouponCreate, api.CouponInput(terms)), "INVALID", "input", field)
			}
			subtotal := vars{"amount": example.amount, "currency": example.currency}
			assertExplained(shop.Redeem(claim, "o1", subtotal), "INVALID", "subtotal", "amount")
			assertExplained(shop.As("alice").Do(api.QuotesQuery, vars{"subtotal": subtotal}), "BAD_USER_INPUT")
		}
		literal := shop.As("alice").Do(`{ couponQuotes(subtotal: {amount: 1.000, currency: "EUR"}) { total { amount } } }`)
		assert.Contains(t, literal.Message(), "thousands separator")
		assert.Equal(t, []int{1, 0}, []int{site.Count("coupons"), site.Count("coupon_redemptions")})
	})
}

func TestAnAmountWithOneReadingIsAccepted(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin := site.Start().Admin()
		for _, example := range []struct{ amount, currency, want string }{
			{"1.500", "KWD", "1.500"},
			{"120.0000", "USD", "120.00"},
			{"0.500", "EUR", "0.50"},
			{"1234.500", "EUR", "1234.50"},
			{"1.00", "EUR", "1.00"},
			{"50.00", "VND", "50"},
			{"１０．５", "ｃｎｙ", "10.50"},
			{"\u202a10\u202c", "USD\u200e", "10.00"},
			{"١٢٫٥", "EGP", "12.50"},
			{"۵۰۰۰", "IRR", "5000.00"},
			{"९९", "INR", "99.00"},
		} {
			created := admin.Must(api.CouponCreate, api.CouponInput(vars{"amountOff": example.amount, "currency": example.currency}))
			assert.Equal(t, example.want, created.Text("couponCreate.coupon.amountOff.amount"), example)
		}
		assert.Equal(t, "12.5", admin.Must(api.CouponCreate, api.CouponInput(api.PercentOff("12.500"))).Text("couponCreate.coupon.percentOff"))

		for _, amount := range []string{"1,000", "1.000,50", "1.000.000", "1 000", "1\u202f000", "1'000", "١٬٠٠٠", "10²", "½", "\u22125"} {
			api.AssertRefused(t, admin.Do(api.CouponCreate, api.CouponInput(vars{"amountOff": amount})), "INVALID", "input", "amountOff")
		}
	})
}

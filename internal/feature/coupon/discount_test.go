package coupon

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/money"
)

// tenOff returns an active coupon for $10 off, with a stock of two, after some changes.
func tenOff(changes ...func(*Row)) *Coupon {
	row := &Row{ID: "coupon", Code: "TEN", Currency: "USD", Decimals: 2, AmountOffMinor: new(int64(1000)), EndsAt: 200, TotalCount: 2, ClaimsPerUser: 1}
	for _, change := range changes {
		change(row)
	}
	return &Coupon{Row: row, At: 100}
}

func cents(minor int64) money.Money { return money.Money{Minor: minor, Currency: "USD", Decimals: 2} }

func expired(r *Row)   { r.Settled = true }
func paused(r *Row)    { r.Paused = true }
func scheduled(r *Row) { r.StartsAt = 101 }
func soldOut(r *Row)   { r.ClaimedCount = r.TotalCount }

func reasonOf(err error) fault.Reason {
	if err == nil {
		return ""
	}
	return fault.AsRefusal(err).Code
}

func TestADiscountKeepsToItsTerms(t *testing.T) {
	quarter := func(r *Row) { r.AmountOffMinor, r.MillionthsOff = nil, new(int64(250_000)) }
	capped := func(r *Row) { r.CapMinor = new(int64(300)) }
	fromFifty := func(r *Row) { r.MinimumMinor = new(int64(5000)) }
	for name, c := range map[string]struct {
		coupon   *Coupon
		subtotal money.Money
		want     int64
		refusal  fault.Reason
	}{
		"an amount":             {tenOff(), cents(5000), 1000, ""},
		"more than the order":   {tenOff(), cents(999), 999, ""},
		"a percentage":          {tenOff(quarter), cents(5000), 1250, ""},
		"over the cap":          {tenOff(quarter, capped), cents(5000), 300, ""},
		"under the cap":         {tenOff(quarter, capped), cents(400), 100, ""},
		"at the minimum":        {tenOff(fromFifty), cents(5000), 1000, ""},
		"below the minimum":     {tenOff(fromFifty), cents(4999), 0, fault.BelowMinimum},
		"another currency":      {tenOff(), money.Money{Minor: 5000, Currency: "EUR", Decimals: 2}, 0, fault.WrongCurrency},
		"a claim of a sold-out": {tenOff(soldOut), cents(5000), 1000, ""},
		"expired":               {tenOff(expired), cents(5000), 0, fault.Expired},
		"paused":                {tenOff(paused), cents(5000), 0, fault.Paused},
		"not started":           {tenOff(scheduled), cents(5000), 0, fault.NotStarted},
	} {
		discount, err := c.coupon.discountOn(c.subtotal)
		assert.Equal(t, c.want, discount, name)
		assert.Equal(t, c.refusal, reasonOf(err), name)
	}
}

func TestAnUnknownRefusalIsAnInternalError(t *testing.T) {
	err := tenOff().refusal("NEW_RULE")
	assert.ErrorContains(t, err, "NEW_RULE")
	assert.Nil(t, fault.AsRefusal(err))
}

package coupon

import (
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
)

// setTerms sets the code and the amounts. It rewrites the input in its clean form, so that a repeat is known however it is spelled.
func (r *Row) setTerms(check *input.Check, in field.Input) {
	if typed := field.Get[string](in, "code"); typed != nil {
		r.Code = check.Code("input.code", *typed)
		in["code"] = r.Code
	}
	if in.HasValue("amountOff") || in.HasValue("percentOff") {
		r.AmountOffMinor, r.MillionthsOff = r.cleanAmount(check, in, "amountOff", 1), cleanPercent(check, in)
	}
	if in.Has("maxDiscount") {
		r.CapMinor = r.cleanAmount(check, in, "maxDiscount", 1)
	}
	if in.Has("minSubtotal") {
		r.MinimumMinor = r.cleanAmount(check, in, "minSubtotal", 0)
	}
}

func (r *Row) cleanAmount(check *input.Check, in field.Input, name string, leastMinor int64) *int64 {
	amount := field.Get[money.Decimal](in, name)
	if amount == nil {
		return nil
	}
	minor := amount.Minor(check, "input."+name, r.Decimals)
	if minor < leastMinor {
		check.Fail("input."+name, "must be above 0")
	}
	in[name] = money.Format(minor, r.Decimals)
	return &minor
}

func cleanPercent(check *input.Check, in field.Input) *int64 {
	percent := field.Get[money.Decimal](in, "percentOff")
	if percent == nil {
		return nil
	}
	millionths := percent.Millionths(check, "input.percentOff")
	if millionths == 0 {
		check.Fail("input.percentOff", "must be above 0")
	}
	in["percentOff"] = money.Format(millionths, money.PercentPlaces)
	return &millionths
}

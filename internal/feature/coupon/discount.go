package coupon

import (
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/ledger"
)

// discountOn returns what a claim of the coupon takes off a subtotal, or why it cannot be spent on it.
// Quotes, checks and redemptions all come from here, so they cannot differ.
func (c *Coupon) discountOn(subtotal money.Money) (int64, error) {
	if status := c.Status(); status != Active && status != SoldOut {
		return 0, c.refusal(status)
	}
	return c.discountByTerms(subtotal)
}

// discountByTerms is discountOn whatever the coupon's status.
func (c *Coupon) discountByTerms(subtotal money.Money) (int64, error) {
	if subtotal.Currency != c.Currency || subtotal.Decimals != c.Decimals {
		return 0, fault.Refuse(fault.WrongCurrency, "this coupon is in %s", c.Currency).At("subtotal", "currency")
	}
	if c.MinimumMinor != nil && subtotal.Minor < *c.MinimumMinor {
		return 0, fault.Refuse(fault.BelowMinimum, "this coupon needs a subtotal of at least %s", c.MinSubtotal()).At("subtotal", "amount")
	}
	var discount int64
	if c.AmountOffMinor != nil {
		discount = *c.AmountOffMinor
	} else {
		discount = money.Share(subtotal.Minor, *c.MillionthsOff)
	}
	if c.CapMinor != nil {
		discount = min(discount, *c.CapMinor)
	}
	return min(discount, subtotal.Minor), nil
}

// refusal explains a status other than Active.
func (c *Coupon) refusal(status Status) error {
	switch status {
	case Expired:
		return fault.Refuse(fault.Expired, "this coupon expired at %s", c.EndsAt)
	case Paused:
		return fault.Refuse(fault.Paused, "this coupon is paused")
	case Scheduled:
		return fault.Refuse(fault.NotStarted, "this coupon starts at %s", c.StartsAt)
	case SoldOut:
		return errSoldOut
	}
	return ledger.UnknownRefusal(string(status))
}

var errSoldOut = fault.Refuse(fault.SoldOut, "this coupon is sold out")

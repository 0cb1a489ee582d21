package coupon

import (
	"cmp"
	"context"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/identity"
)

// maxAdjustments bounds a redemption's list of them, which has no pages.
const maxAdjustments = 200

// Adjustment is one recalculation of a redemption's discount.
type Adjustment struct {
	RedemptionID   int64
	Number         int
	CouponID       string
	IdempotencyKey string
	SubtotalMinor  int64
	DiscountMinor  int64
	ChangeMinor    int64
	At             clock.Time `gorm:"column:adjusted_at"`

	coupon *Row
}

func (Adjustment) TableName() string { return "coupon_adjustments" }

// Subtotal is what the order then came to.
func (a *Adjustment) Subtotal() *money.Money { return a.coupon.money(a.SubtotalMinor) }

// Discount is what the claim then took off.
func (a *Adjustment) Discount() *money.Money { return a.coupon.money(a.DiscountMinor) }

// Change is the discount less the one before it.
func (a *Adjustment) Change() *money.Money { return a.coupon.money(a.ChangeMinor) }

// refusedAdjustment records a refusal, so that a late repeat of the refused request cannot undo the adjustments made since.
type refusedAdjustment struct {
	RedemptionID    int64
	IdempotencyKey  string
	AdjustmentCount int
}

func (refusedAdjustment) TableName() string { return "coupon_refused_adjustments" }

// Adjust works a redemption's discount out again, and returns the redemption as it now stands.
func (s *Service) Adjust(ctx context.Context, actor *identity.Caller, claimID, orderID string, subtotal money.Input, key string) (*Redemption, error) {
	var check input.Check
	c := &call{orderID: orderID, subtotal: new(subtotal.Check(&check, "subtotal")), decide: (*checkout).adjust}
	c.Key, c.action = check.Key(&key), audit.Action{Actor: actor, Name: "redemptionAdjust", Detail: map[string]any{"claimId": claimID, "orderId": &c.orderID, "subtotal": subtotal}}
	return s.runOnClaim(ctx, claimID, c, &check)
}

func (out *checkout) adjust(c *call) (changed bool, err error) {
	used := c.redemption
	switch {
	case c.cancelled():
		return false, errRefunded
	case used == nil:
		return false, fault.Refuse(fault.NotFound, "this order has not redeemed this claim").At("orderId")
	case c.adjustment != nil && *c.coupon.money(c.adjustment.SubtotalMinor) != *c.subtotal:
		return false, feature.ErrKeyReused
	case c.adjustment != nil:
		return false, nil
	case c.refused != nil && c.refused.AdjustmentCount < used.AdjustmentCount:
		return false, fault.Refuse(fault.Conflict, "this adjustment was refused, and the order has had a later one since").At("idempotencyKey")
	case used.AdjustmentCount == maxAdjustments:
		return false, input.Invalid("orderId", "has been adjusted %d times, which is the limit", maxAdjustments)
	}
	// An item can be returned at any time. Only a larger subtotal needs a coupon that can still be spent.
	discountOn := c.coupon.discountByTerms
	if c.subtotal.Minor > used.SubtotalMinor {
		discountOn = c.coupon.discountOn
	}
	discount, err := discountOn(*c.subtotal)
	if err != nil {
		if c.refused == nil {
			out.refusedAdjustments = append(out.refusedAdjustments, refusedAdjustment{used.ID, c.Key, used.AdjustmentCount})
		}
		return false, err
	}
	used.AdjustmentCount++
	out.announce(event.RedemptionAdjusted, used, discount-used.DiscountMinor)
	out.adjustments, out.changedRedemptions = append(out.adjustments, &Adjustment{
		RedemptionID: used.ID, Number: used.AdjustmentCount, CouponID: c.Entity, IdempotencyKey: c.Key,
		SubtotalMinor: c.subtotal.Minor, DiscountMinor: discount, ChangeMinor: discount - used.DiscountMinor, At: out.now,
	}), append(out.changedRedemptions, used)
	used.FirstSubtotalMinor = cmp.Or(used.FirstSubtotalMinor, new(used.SubtotalMinor))
	used.FirstDiscountMinor = cmp.Or(used.FirstDiscountMinor, new(used.DiscountMinor))
	used.SubtotalMinor, used.DiscountMinor, c.claim.Redemption.RedemptionRow = c.subtotal.Minor, discount, used
	return true, nil
}

// Adjustments returns those that led to a redemption as it was read, oldest first.
func (s *Service) Adjustments(ctx context.Context, of *Redemption) (adjustments []*Adjustment, err error) {
	if of.AdjustmentCount == 0 {
		return nil, nil
	}
	err = s.sql.Scan(ctx, &adjustments, "SELECT * FROM coupon_adjustments WHERE redemption_id = ? AND number <= ? ORDER BY number", of.ID, of.AdjustmentCount)
	for _, adjustment := range adjustments {
		adjustment.coupon = of.Claim.Coupon.Row
	}
	return adjustments, err
}

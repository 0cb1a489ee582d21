package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/feature/coupon"
	"github.com/ovation/ovation/internal/identity"
)

// admit stops a banned user, and one who keeps guessing at codes. A shop's misses count against the customer whom
// it names, so that one guesser locks out nobody else.
func (r *resolver) admit(caller *identity.Caller, userID string) coupon.Admit {
	misses := r.codeMisses
	if userID == caller.ID {
		misses = limiterFor(caller, misses)
	}
	return func(missed bool) error {
		if err := r.services.Bans.Check(caller, userID); err != nil {
			return err
		}
		if missed {
			return misses.Take(userID)
		}
		// A hit is shown only while misses are left, or a guesser could tell it from the refusals.
		return misses.Check(userID)
	}
}

func (q query) CouponCheck(ctx context.Context, code string, subtotal money.Input, userID *string) (*generated.CouponCheckPayload, error) {
	checked, err := q.check(ctx, code, subtotal, userID)
	refusals, err := userErrors(err)
	return &generated.CouponCheckPayload{Coupon: checked.Coupon, Discount: checked.Discount, Total: checked.Total, UserErrors: refusals}, err
}

func (q query) check(ctx context.Context, code string, subtotal money.Input, userID *string) (coupon.Checked, error) {
	caller, err := identity.RequireUser(ctx)
	if err != nil {
		return coupon.Checked{}, err
	}
	if userID == nil && caller.Has(identity.Checkout) && !caller.Has(identity.Admin) {
		return coupon.Checked{}, input.Invalid("userId", "must name the customer")
	}
	customer, err := q.walletOwner(ctx, userID, identity.Checkout)
	if err != nil {
		return coupon.Checked{}, err
	}
	return q.services.Coupons.Check(ctx, coupon.Applying{Code: code, UserID: customer, Subtotal: subtotal}, q.admit(caller, customer))
}

// customerOf returns the caller, who must be a shop's checkout, and the user whom it names.
func (r *resolver) customerOf(ctx context.Context, userID string) (checkout *identity.Caller, customer string, err error) {
	if checkout, err = identity.RequireUser(ctx, identity.Checkout); err == nil {
		customer, err = r.userNamed(ctx, userID)
	}
	return checkout, customer, err
}

func (m mutation) CouponApply(ctx context.Context, code, userID, orderID string, subtotal money.Input) (*generated.RedemptionPayload, error) {
	checkout, customer, err := m.customerOf(ctx, userID)
	if err != nil {
		return nil, err
	}
	in := coupon.Applying{Code: code, UserID: customer, OrderID: orderID, Subtotal: subtotal}
	return redemptionPayload(m.services.Coupons.Apply(ctx, checkout, in, m.admit(checkout, customer)))
}

func (m mutation) OrderRefund(ctx context.Context, userID, orderID string) (*generated.RedemptionPayload, error) {
	checkout, customer, err := m.customerOf(ctx, userID)
	if err != nil {
		return nil, err
	}
	if m.services.Bans.CheckErased(customer) != nil {
		return redemptionPayload(nil, fault.Refuse(fault.Banned, "this user has been erased; refund their order with couponRefund, by the claim's id").At("userId"))
	}
	return redemptionPayload(m.services.Coupons.RefundOrder(ctx, checkout, customer, orderID))
}

func (m mutation) RedemptionAdjust(ctx context.Context, claimID, orderID string, subtotal money.Input, key string) (*generated.RedemptionPayload, error) {
	checkout, err := identity.RequireUser(ctx, identity.Checkout)
	if err != nil {
		return nil, err
	}
	return redemptionPayload(m.services.Coupons.Adjust(ctx, checkout, claimID, orderID, subtotal, key))
}

func (r redemptionFields) Adjustments(ctx context.Context, of *coupon.Redemption) ([]*coupon.Adjustment, error) {
	return r.services.Coupons.Adjustments(ctx, of)
}

func (q query) RedemptionTotals(ctx context.Context, from, until clock.Time, couponID *string) ([]*coupon.Total, error) {
	if _, err := identity.RequireUser(ctx, identity.Checkout, identity.Observer); err != nil {
		return nil, err
	}
	return q.services.Coupons.Totals(ctx, couponID, from, until)
}

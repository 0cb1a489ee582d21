package coupon

import (
	"context"
	"slices"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/identity"
)

// Spending is a request to redeem a claim.
type Spending struct {
	ClaimID  string      `json:"claimId"`
	OrderID  string      `json:"orderId"`
	Subtotal money.Input `json:"subtotal"`
	// UserID is whom the actor takes for the claim's owner.
	UserID string `json:"userId"`
}

// Redeem spends a claim on an order, or returns the redemption that the same request has made.
func (s *Service) Redeem(ctx context.Context, actor *identity.Caller, in Spending) (*Redemption, error) {
	var check input.Check
	c := &call{orderID: in.OrderID, subtotal: new(in.Subtotal.Check(&check, "subtotal")), decide: (*checkout).redeem}
	c.Voter.ID, c.action = in.UserID, audit.Action{Actor: actor, Name: "couponRedeem", Detail: in}
	return s.runOnClaim(ctx, in.ClaimID, c, &check)
}

// redeem decides a redeem, and the second half of an apply. It never refuses a claim that the apply has just taken.
func (out *checkout) redeem(c *call) (changed bool, err error) {
	claim := c.claim
	switch {
	case !c.coupon.AllowSelfRedeem && !c.action.Actor.Has(identity.Checkout):
		return false, fault.New(fault.Forbidden, "only the shop's checkout may redeem this coupon")
	case c.cancelled():
		return false, errRefunded
	case c.redemption != nil:
		return false, claim.Redemption.checkRepeat(*c.subtotal)
	case claim.Redemption != nil:
		return false, fault.Refuse(fault.AlreadyRedeemed, "this claim is spent on another order").At("claimId")
	case claim.ReleasedAt != nil:
		return false, fault.Refuse(fault.Expired, "this claim went back to the stock at %s", claim.ReleasedAt).At("claimId")
	}
	discount, err := c.coupon.discountOn(*c.subtotal)
	if err != nil {
		return false, err
	} else if last := c.lastRedemption(); last != nil && last.RefundedAt == nil {
		return false, errOrderTaken
	}
	c.redemption = &RedemptionRow{
		ClaimID: claim.ID, CouponID: c.Entity, UserID: claim.UserID, OrderID: c.orderID,
		SubtotalMinor: c.subtotal.Minor, DiscountMinor: discount, RedeemedAt: out.now,
	}
	claim.Redemption, out.newRedemptions = &Redemption{RedemptionRow: c.redemption, Claim: claim}, append(out.newRedemptions, c.redemption)
	out.announce(event.RedemptionCreated, c.redemption, discount)
	if c.coupon.Used++; claim.ReleasesAt != nil {
		claim.ReleasesAt, out.changedClaims = nil, append(out.changedClaims, claim.ClaimRow)
	}
	return true, nil
}

var (
	errRefunded   = fault.Refuse(fault.Refunded, "this order was cancelled and refunded").At("orderId")
	errOrderTaken = fault.Refuse(fault.Conflict, "this order has another claim spent on it").At("orderId")
)

// cancelled reports whether the call's order has been refunded for its claim.
func (c *call) cancelled() bool {
	return slices.Contains(c.refundedEarly, c.claim.ID) || (c.redemption != nil && c.redemption.RefundedAt != nil)
}

func (r *Redemption) checkRepeat(subtotal money.Money) error {
	if first := r.firstSubtotal(); first != subtotal {
		return fault.Refuse(fault.Conflict, "this order redeemed the claim on a subtotal of %s", first).At("subtotal")
	}
	return nil
}

package coupon

import (
	"context"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/identity"
)

// earlyRefund is a refund that overtook its redeem.
type earlyRefund struct {
	ClaimID    int64
	OrderID    string
	RefundedAt clock.Time
}

func (earlyRefund) TableName() string { return "coupon_early_refunds" }

// orderRefund is a refund of an order that had spent nothing. It bars an apply that is still on its way.
type orderRefund struct {
	UserID, OrderID string
	RefundedAt      clock.Time
}

func (orderRefund) TableName() string { return "coupon_order_refunds" }

// Refund gives a claim back and bars the order from redeeming it. It returns nil if that order never did.
func (s *Service) Refund(ctx context.Context, actor *identity.Caller, claimID, orderID string) (*Redemption, error) {
	c := &call{orderID: orderID, decide: (*checkout).refund, releases: true}
	c.action = audit.Action{Actor: actor, Name: "couponRefund", Detail: map[string]any{"claimId": claimID, "orderId": &c.orderID}}
	return s.runOnClaim(ctx, claimID, c, &input.Check{})
}

// RefundOrder refunds what an order has spent, and bars an apply for it. It returns nil if the order has spent nothing.
func (s *Service) RefundOrder(ctx context.Context, actor *identity.Caller, userID, orderID string) (*Redemption, error) {
	var check input.Check
	c := &call{decide: (*checkout).bar}
	if c.Voter.ID, c.orderID = check.Exact("userId", userID, input.MaxUserID), checkOrderID(&check, orderID); check.Err() != nil {
		return nil, check.Err()
	}
	c.action = audit.Action{Actor: actor, Name: "orderRefund", Detail: map[string]string{"userId": userID, "orderId": orderID}}
	if _, err := s.lookups.Do(ctx, "", c, s.locate); err != nil {
		return nil, err
	}
	// An apply may still commit first. The order is then not barred, and its redemption is refunded below.
	if !c.orderOnRecord() {
		if _, err := s.commitOne(ctx, c); err != nil {
			return nil, err
		}
	}
	last := c.lastRedemption()
	if last == nil {
		return nil, nil
	}
	c.Entity, c.claimID, c.decide, c.releases, c.done = last.CouponID, last.ClaimID, (*checkout).refund, true, false
	return s.commitOne(ctx, c)
}

func (out *checkout) bar(c *call) (changed bool, err error) {
	if changed = !c.orderOnRecord(); changed {
		out.bars = append(out.bars, orderRefund{UserID: c.Voter.ID, OrderID: c.orderID, RefundedAt: out.now})
	}
	return changed, nil
}

// refund gives a claim back to where it came from: its owner's wallet, or the stock if an apply took it.
func (out *checkout) refund(c *call) (changed bool, err error) {
	switch {
	case c.cancelled():
		return false, nil
	case c.redemption == nil:
		out.earlyRefunds = append(out.earlyRefunds, earlyRefund{ClaimID: c.claimID, OrderID: c.orderID, RefundedAt: out.now})
		return true, nil
	}
	c.redemption.RefundedAt, c.claim.Redemption, out.changedRedemptions = &out.now, nil, append(out.changedRedemptions, c.redemption)
	out.announce(event.RedemptionRefunded, c.redemption, -c.redemption.DiscountMinor)
	if c.coupon.Used--; c.claim.ByApply {
		out.release(c.claim.ClaimRow)
	} else if c.claim.ReleasesAt = releaseTime(c.coupon.ClaimTTLSeconds, out.now); c.claim.ReleasesAt != nil {
		out.changedClaims = append(out.changedClaims, c.claim.ClaimRow)
	}
	return true, nil
}

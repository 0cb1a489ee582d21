package coupon

import (
	"context"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

// earlyRefund is a refund that overtook its redeem.
type earlyRefund struct {
	ClaimID    int64
	OrderID    string
	RefundedAt clock.Time
}

func (earlyRefund) TableName() string { return "coupon_early_refunds" }

// Refund gives a claim back and bars the order from redeeming it. It returns nil if that order never did.
func (s *Service) Refund(ctx context.Context, actor *identity.Caller, claimID, orderID string) (*Redemption, error) {
	if standIn, err := s.erasedOwner(ctx, claimID); err != nil {
		return nil, err
	} else if standIn != "" {
		// An order that has spent nothing needs no bar, since no redeem can name an erased user.
		if orderID, err = s.storedAs(ctx, orderID, standIn, orderIDsOfClaim, claimID); orderID == "" {
			return nil, err
		}
	}
	action := audit.Action{Actor: actor, Name: "couponRefund", Detail: map[string]string{"claimId": claimID, "orderId": orderID}}
	return s.place(ctx, claimID, &order{id: orderID, action: action, decide: decideRefund, refunds: true})
}

func decideRefund(o *order) (change, error) {
	switch {
	case o.cancelled():
		return nothing, nil
	case o.redemption == nil:
		return refundEarly, nil
	}
	return refund, nil
}

// writeRefunds gives each claim back to where it came from: its owner's wallet, or the stock if an apply took it.
func (t *till) writeRefunds(orders []*order) error {
	if len(orders) == 0 {
		return nil
	}
	var ids []int64
	var toRelease []*ClaimRow
	for _, o := range orders {
		o.redemption.RefundedAt, o.claim.Redemption, ids = &t.now, nil, append(ids, o.redemption.ID)
		t.touch(o.claim.CouponID).Used--
		if o.claim.ByApply {
			toRelease = append(toRelease, o.claim.ClaimRow)
		}
	}
	if err := t.tx.Model(&RedemptionRow{}).Where("id IN ?", ids).Update("refunded_at", t.now).Error; err != nil {
		return err
	}
	return t.release(toRelease)
}

func (t *till) writeEarlyRefunds(orders []*order) error {
	if len(orders) == 0 {
		return nil
	}
	rows := make([]earlyRefund, len(orders))
	for i, o := range orders {
		rows[i] = earlyRefund{ClaimID: o.claim.ID, OrderID: o.id, RefundedAt: t.now}
	}
	return store.Insert(rows).Run(t.tx)
}

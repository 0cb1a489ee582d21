package main

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/bench/peer/generated"
)

// redemption is the only row that the plain design writes for an apply, where Ovation also writes a claim.
type redemption struct {
	ID                           int64
	UserID                       string `gorm:"uniqueIndex:redemptions_once,priority:1;uniqueIndex:redemptions_order,priority:1"`
	CouponID                     string `gorm:"uniqueIndex:redemptions_once,priority:2"`
	OrderID                      string `gorm:"uniqueIndex:redemptions_order,priority:2"`
	SubtotalCents, DiscountCents int64
	CreatedAt                    time.Time
}

// offer is a code's coupon, with the redemption that the order already has, if any.
type offer struct {
	ID                        string
	LeftCount, AmountOffCents int64
	EarlierID                 *int64
	EarlierDiscountCents      int64
}

// CouponApply reads before its transaction, so a repeat or a sold-out coupon costs one query and no lock.
func (p *plain) CouponApply(ctx context.Context, code, userID, orderID string, subtotal generated.MoneyInput) (*generated.RedemptionPayload, error) {
	amount := must(strconv.ParseFloat(subtotal.Amount, 64))
	var found offer
	err := p.db.WithContext(ctx).Raw(`SELECT c.id, c.left_count, c.amount_off_cents, r.id AS earlier_id, r.discount_cents AS earlier_discount_cents
		FROM coupons c LEFT JOIN redemptions r ON r.user_id = ? AND r.order_id = ? WHERE c.code = ?`,
		userID, orderID, strings.ToUpper(code)).Scan(&found).Error
	switch {
	case err != nil:
		return nil, err
	case found.ID == "":
		return &generated.RedemptionPayload{UserErrors: refusal("NOT_FOUND")}, nil
	case found.EarlierID != nil:
		return redeemed(*found.EarlierID, found.EarlierDiscountCents), nil
	case found.LeftCount == 0:
		return &generated.RedemptionPayload{UserErrors: refusal("SOLD_OUT")}, nil
	}

	row := redemption{UserID: userID, CouponID: found.ID, OrderID: orderID, SubtotalCents: int64(math.Round(amount * 100))}
	row.DiscountCents = min(found.AmountOffCents, row.SubtotalCents)
	refused, err := p.takeStock(ctx, found.ID, &row)
	if refused != nil {
		return &generated.RedemptionPayload{UserErrors: refused}, nil
	}
	return redeemed(row.ID, row.DiscountCents), err
}

// takeStock inserts row and takes one from a coupon's stock, in one transaction.
func (p *plain) takeStock(ctx context.Context, id string, row any) ([]*generated.UserError, error) {
	err := p.count(ctx, "coupon:"+id, row,
		"UPDATE coupons SET left_count = left_count - 1 WHERE id = ? AND left_count > 0 AND ends_at > now()", id)
	switch {
	case errors.Is(err, gorm.ErrDuplicatedKey):
		return refusal("ALREADY_CLAIMED"), nil
	case errors.Is(err, gorm.ErrRecordNotFound):
		return refusal("SOLD_OUT"), nil
	}
	return nil, err
}

func redeemed(id, discountCents int64) *generated.RedemptionPayload {
	discount := &generated.Money{Amount: strconv.FormatFloat(float64(discountCents)/100, 'f', 2, 64)}
	return &generated.RedemptionPayload{Redemption: &generated.Redemption{ID: strconv.FormatInt(id, 10), Discount: discount}}
}

package coupon

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

// ClaimStatus is a value of the schema's ClaimStatus.
type ClaimStatus string

const (
	ClaimAvailable ClaimStatus = "AVAILABLE"
	ClaimRedeemed  ClaimStatus = "REDEEMED"
	ClaimExpired   ClaimStatus = "EXPIRED"
	ClaimReleased  ClaimStatus = "RELEASED"
)

type ClaimRow struct {
	ID       int64 `gorm:"primaryKey;autoIncrement:false"`
	CouponID string
	UserID   string
	// Slot numbers a user's claims of the coupon, released ones too: from 0 where a user may claim one, else from 1.
	Slot           int
	IdempotencyKey string
	// GuestID is the guest whose ballot unlocked it, and GuestSlot numbers that guest's claims in the same way.
	GuestID       *string
	GuestSlot     int
	SingleUseCode *string
	// ByApply says that an apply took it from the stock, to which its refund gives it back.
	ByApply   bool
	ClaimedAt clock.Time
	// ReleasesAt is nil while it is redeemed, and once it is released.
	ReleasesAt, ReleasedAt *clock.Time
}

func (ClaimRow) TableName() string { return "claims" }

// Claim is a claim with its coupon, and the redemption that stands, if one does.
type Claim struct {
	*ClaimRow
	Coupon     *Coupon
	Redemption *Redemption
}

// Status says where the claim stands at its coupon's instant.
func (c *Claim) Status() ClaimStatus {
	switch {
	case c.ReleasedAt != nil:
		return ClaimReleased
	case c.Redemption != nil:
		return ClaimRedeemed
	case c.Coupon.Status() == Expired:
		return ClaimExpired
	}
	return ClaimAvailable
}

// RedemptionRow is one use of a claim as SQL holds it.
type RedemptionRow struct {
	ID            int64
	ClaimID       int64
	CouponID      string
	UserID        string
	OrderID       string
	SubtotalMinor int64
	DiscountMinor int64
	RedeemedAt    clock.Time
	RefundedAt    *clock.Time
	// Adjustments change the two amounts above. The first ones are then kept here, and are nil until then.
	AdjustmentCount                        int
	FirstSubtotalMinor, FirstDiscountMinor *int64
}

func (RedemptionRow) TableName() string { return "coupon_redemptions" }

// Redemption is one use of a claim, with that claim.
type Redemption struct {
	*RedemptionRow
	Claim *Claim
}

// Subtotal is what the order came to before the discount.
func (r *Redemption) Subtotal() *money.Money { return r.Claim.Coupon.money(r.SubtotalMinor) }

// Discount is what the claim took off.
func (r *Redemption) Discount() *money.Money { return r.Claim.Coupon.money(r.DiscountMinor) }

// Total is what was left to pay.
func (r *Redemption) Total() *money.Money {
	return r.Claim.Coupon.money(r.SubtotalMinor - r.DiscountMinor)
}

// firstSubtotal is what a repeat of the redeem or the apply has to send, whatever adjustments have followed.
func (r *Redemption) firstSubtotal() money.Money {
	return *r.Claim.Coupon.money(*cmp.Or(r.FirstSubtotalMinor, &r.SubtotalMinor))
}

// findClaims returns the claims that find reads, in its order and each complete. All of it is one snapshot.
func (s *Service) findClaims(ctx context.Context, now clock.Time, find func(*gorm.DB) ([]*ClaimRow, error)) (claims []*Claim, err error) {
	var coupons map[string]*Row
	if err := s.sql.Snapshot(ctx, func(db *gorm.DB) error {
		rows, err := find(db)
		if err != nil {
			return err
		}
		couponIDs := make([]string, len(rows))
		for i, row := range rows {
			couponIDs[i] = row.CouponID
		}
		if coupons, err = findCoupons(db, couponIDs); err != nil {
			return err
		}
		claims, err = withRedemptions(db, rows)
		return err
	}); err != nil {
		return nil, err
	}
	shown, coupon := make(map[string]*Coupon, len(coupons)), together(now)
	for id, row := range coupons {
		shown[id] = coupon(row)
	}
	for _, claim := range claims {
		claim.Coupon = shown[claim.CouponID]
	}
	return claims, s.partition.Settle(ctx, now, slices.Collect(maps.Values(coupons))...)
}

// findCoupons is kind.Find for any number of ids.
func findCoupons(db *gorm.DB, ids []string) (map[string]*Row, error) {
	var rows []*Row
	err := store.Lookup(db, store.Values(ledger.Distinct(ids)), table, "id = wanted.item").Select("found.*").Find(&rows).Error
	return kind.ByID(rows), err
}

func claimsWhere(condition string, args ...any) func(*gorm.DB) ([]*ClaimRow, error) {
	return func(db *gorm.DB) (rows []*ClaimRow, err error) {
		err = db.Where(condition, args...).Find(&rows).Error
		return rows, err
	}
}

// withRedemptions makes claims of rows, each with the redemption that stands.
func withRedemptions(db *gorm.DB, rows []*ClaimRow) ([]*Claim, error) {
	claims, byID := make([]*Claim, len(rows)), make(map[int64]*Claim, len(rows))
	for i, row := range rows {
		claims[i] = &Claim{ClaimRow: row}
		byID[row.ID] = claims[i]
	}
	var standing []*RedemptionRow
	err := store.Lookup(db, store.Values(slices.Collect(maps.Keys(byID))), "coupon_redemptions", "claim_id = wanted.item AND refunded_at IS NULL").
		Select("found.*").Find(&standing).Error
	for _, row := range standing {
		byID[row.ClaimID].Redemption = &Redemption{RedemptionRow: row, Claim: byID[row.ClaimID]}
	}
	return claims, err
}

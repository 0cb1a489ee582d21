package coupon

import (
	"database/sql"
	"strconv"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/ops/export"
)

// exportClaims is the source of a coupon's claims, or of all if id is empty.
func exportClaims(id string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		query, err := recordsOf(db, "claims", id, "record.id")
		return export.Table{
			Columns:  []string{"id", "coupon_id", "code", "user_id", "guest_id", "claimed_at", "order_id", "released_at"},
			InPeriod: export.In("claimed_at"),
			Query: query.Joins("LEFT JOIN coupon_redemptions AS used ON used.claim_id = record.id AND used.refunded_at IS NULL").
				Select("record.id, record.coupon_id, code, record.user_id, guest_id, claimed_at, order_id, released_at"),
			Cells: func(rows *sql.Rows) ([]any, error) {
				var c ClaimRow
				var code string
				var orderID *string
				err := rows.Scan(&c.ID, &c.CouponID, &code, &c.UserID, &c.GuestID, &c.ClaimedAt, &orderID, &c.ReleasedAt)
				return []any{strconv.FormatInt(c.ID, 10), c.CouponID, code, c.UserID, c.GuestID, c.ClaimedAt, orderID, c.ReleasedAt}, err
			},
		}, err
	}
}

// movedInPeriod matches every redemption that counts in a period's totals.
var movedInPeriod = "(" + export.In("redeemed_at") + " OR " + export.In("refunded_at") +
	" OR record.id IN (SELECT redemption_id FROM coupon_adjustments WHERE " + export.In("adjusted_at") + "))"

// exportRedemptions is the source of a coupon's redemptions, refunded ones too, or of all if id is empty.
func exportRedemptions(id string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		query, err := recordsOf(db, "coupon_redemptions", id, "record.id")
		return export.Table{
			Columns:  []string{"id", "claim_id", "coupon_id", "code", "user_id", "order_id", "currency", "subtotal", "discount", "total", "redeemed_at", "refunded_at"},
			InPeriod: movedInPeriod,
			Query:    query.Select("record.id, claim_id, coupon_id, code, user_id, order_id, currency, decimals, subtotal_minor, discount_minor, redeemed_at, refunded_at"),
			Cells: func(rows *sql.Rows) ([]any, error) {
				var r RedemptionRow
				var c Row
				err := rows.Scan(&r.ID, &r.ClaimID, &r.CouponID, &c.Code, &r.UserID, &r.OrderID, &c.Currency, &c.Decimals,
					&r.SubtotalMinor, &r.DiscountMinor, &r.RedeemedAt, &r.RefundedAt)
				amount := func(minor int64) money.Decimal { return money.Format(minor, c.Decimals) }
				return []any{
					strconv.FormatInt(r.ID, 10), strconv.FormatInt(r.ClaimID, 10), r.CouponID, c.Code, r.UserID, r.OrderID, c.Currency,
					amount(r.SubtotalMinor), amount(r.DiscountMinor), amount(r.SubtotalMinor - r.DiscountMinor), r.RedeemedAt, r.RefundedAt,
				}, err
			},
		}, err
	}
}

// exportAdjustments is the source of the adjustments to a coupon's redemptions, or of all if id is empty.
func exportAdjustments(id string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		query, err := recordsOf(db, "coupon_adjustments", id, "adjusted_at, redemption_id, record.number")
		return export.Table{
			Columns:  []string{"redemption_id", "coupon_id", "code", "user_id", "order_id", "currency", "subtotal", "discount", "change", "adjusted_at"},
			InPeriod: export.In("adjusted_at"),
			Query: query.Joins("JOIN coupon_redemptions AS used ON used.id = redemption_id").
				Select("redemption_id, coupons.id, code, user_id, order_id, currency, decimals, record.subtotal_minor, record.discount_minor, change_minor, adjusted_at"),
			Cells: func(rows *sql.Rows) ([]any, error) {
				var r RedemptionRow
				a := Adjustment{coupon: &Row{}}
				c := a.coupon
				err := rows.Scan(&r.ID, &c.ID, &c.Code, &r.UserID, &r.OrderID, &c.Currency, &c.Decimals, &a.SubtotalMinor, &a.DiscountMinor, &a.ChangeMinor, &a.At)
				return []any{
					strconv.FormatInt(r.ID, 10), c.ID, c.Code, r.UserID, r.OrderID, c.Currency,
					a.Subtotal().Amount(), a.Discount().Amount(), a.Change().Amount(), a.At,
				}, err
			},
		}, err
	}
}

func recordsOf(db *gorm.DB, records, id, order string) (*gorm.DB, error) {
	query := db.Table(records + " AS record").Joins("JOIN coupons ON coupons.id = record.coupon_id").Order(order)
	if id == "" {
		return query, nil
	}
	return query.Where("record.coupon_id = ?", id), checkExists(db, id)
}

func checkExists(db *gorm.DB, id string) error {
	rows, err := kind.Find(db, []string{id})
	if err == nil && rows[id] == nil {
		return fault.Refuse(fault.NotFound, "there is no coupon %q", id)
	}
	return err
}

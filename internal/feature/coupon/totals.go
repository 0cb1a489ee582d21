package coupon

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/ops/export"
)

// movements has a row for each redemption, adjustment and refund, with its time and what it gave. None of them ever changes.
const movements = `(
	SELECT coupon_id, redeemed_at AS at, 1 AS redeemed, 0 AS refunded, COALESCE(first_discount_minor, discount_minor) AS given FROM coupon_redemptions
	UNION ALL SELECT coupon_id, adjusted_at, 0, 0, change_minor FROM coupon_adjustments
	UNION ALL SELECT coupon_id, refunded_at, 0, 1, -discount_minor FROM coupon_redemptions) AS movements`

// Total is what one coupon has given in a period.
type Total struct {
	CouponID           string
	Coupon             *Coupon `gorm:"-"`
	Redeemed, Refunded int
	DiscountMinor      int64
	Movements          int
}

// Discount is what was given less what was taken back.
func (t *Total) Discount() *money.Money { return t.Coupon.money(t.DiscountMinor) }

// Totals returns one for each coupon with any activity in a period, oldest coupon first.
func (s *Service) Totals(ctx context.Context, couponID *string, from, until clock.Time) (totals []*Total, err error) {
	if err := checkFilter("couponId", couponID); err != nil {
		return nil, err
	}
	now := s.partition.Now(ctx)
	var coupons map[string]*Row
	if err := s.sql.Snapshot(ctx, func(db *gorm.DB) (err error) {
		totals, coupons, err = readTotals(db, couponID, from, until, now)
		return err
	}); err != nil {
		return nil, err
	}
	var summed int
	for _, total := range totals {
		summed += total.Movements
	}
	if err := share.Scanned(ctx, summed); err != nil {
		return nil, err
	}
	return totals, s.partition.Settle(ctx, now, slices.Collect(maps.Values(coupons))...)
}

func readTotals(db *gorm.DB, couponID *string, from, until, now clock.Time) (totals []*Total, coupons map[string]*Row, err error) {
	if until < from {
		return nil, nil, input.Invalid("until", "(%s) must not be before from (%s)", until, from)
	}
	if err := page.Where(db.Table(movements), "coupon_id = ?", couponID).Where("at >= ? AND at < ?", from, until).Group("coupon_id").
		Select("coupon_id, SUM(redeemed) AS redeemed, SUM(refunded) AS refunded, CAST(SUM(given) AS BIGINT) AS discount_minor, COUNT(*) AS movements").
		Scan(&totals).Error; err != nil {
		return nil, nil, err
	}
	ids := make([]string, len(totals))
	for i, total := range totals {
		ids[i] = total.CouponID
	}
	if coupons, err = findCoupons(db, ids); err != nil {
		return nil, nil, err
	}
	coupon := together(now)
	for _, total := range totals {
		total.Coupon = coupon(coupons[total.CouponID])
	}
	slices.SortFunc(totals, func(a, b *Total) int { return cmp.Compare(a.Coupon.Number, b.Coupon.Number) })
	return totals, coupons, nil
}

// exportTotals is the source of a coupon's total in a period, or of each coupon's if id is empty.
func exportTotals(id string, period export.Period) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		table := export.Table{Columns: []string{"coupon_id", "code", "name", "currency", "redeemed", "refunded", "discount"}}
		var only *string
		if id != "" {
			if err := checkExists(db, id); err != nil {
				return table, err
			}
			only = &id
		}
		totals, _, err := readTotals(db, only, period.From, period.Until, 0)
		for _, total := range totals {
			c := total.Coupon
			table.Records = append(table.Records, []any{c.ID, c.Code, c.Name, c.Currency, total.Redeemed, total.Refunded, total.Discount().Amount()})
		}
		return table, err
	}
}

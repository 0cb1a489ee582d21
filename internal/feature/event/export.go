package event

import (
	"database/sql"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/ops/export"
)

// exportAfter is the source of the events after a cursor. A line also has its claim's user and its order, which a shop needs for a sync.
func exportAfter(cursor string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		after := &cursor
		if cursor == "" {
			after = nil
		}
		from, last, err := span(db, after)
		if fault.CodeOf(err) == fault.BadUserInput {
			return export.Table{}, fault.Refuse(fault.Invalid, "%v", err)
		} else if err != nil {
			return export.Table{}, err
		}
		return export.Table{
			Columns: []string{"id", "type", "at", "article_id", "poll_id", "coupon_id", "claim_id", "redemption_id", "user_id", "order_id", "change", "currency"},
			Query: db.Table("events").Where("events.id > ?", from.Number).Order("events.id").
				Joins("LEFT JOIN coupons ON coupons.id = events.coupon_id LEFT JOIN claims ON claims.id = events.claim_id").
				Joins("LEFT JOIN coupon_redemptions AS spent ON spent.id = events.redemption_id").
				Select(`events.id, type, at, article_id, poll_id, events.coupon_id, CAST(events.claim_id AS TEXT), CAST(redemption_id AS TEXT),
					claims.user_id, order_id, change_minor, currency, decimals`),
			Cells: cells, Trailer: map[string]string{"cursor": last.ID()},
		}, nil
	}
}

func cells(rows *sql.Rows) ([]any, error) {
	var r Row
	var claimID, redemptionID, userID, orderID, currency *string
	var decimals sql.Null[int]
	err := rows.Scan(&r.Number, (*string)(&r.Type), (*int64)(&r.At), &r.ArticleID, &r.PollID, &r.CouponID, &claimID, &redemptionID,
		&userID, &orderID, &r.ChangeMinor, &currency, &decimals)
	var change any
	if r.ChangeMinor != nil {
		change = money.Money{Minor: *r.ChangeMinor, Decimals: decimals.V}.Amount()
	}
	return []any{r.ID(), string(r.Type), r.At, r.ArticleID, r.PollID, r.CouponID, claimID, redemptionID, userID, orderID, change, currency}, err
}

package coupon

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
)

// RedemptionFilter narrows the list of redemptions. From is included and Until is not.
type RedemptionFilter struct {
	CouponID, OrderID *string
	From, Until       *clock.Time
}

var newestRedemptionFirst = page.List[RedemptionRow]{
	Name: "redemptions", IDColumn: "id",
	Place: func(row *RedemptionRow) page.Place { return page.Place{ID: row.ID} },
}

// Redemptions returns a page of the redemptions that were made, adjusted or refunded in a period.
func (s *Service) Redemptions(ctx context.Context, filter RedemptionFilter, request page.Request) (*page.Connection[*Redemption], error) {
	if err := cmp.Or(checkFilter("couponId", filter.CouponID), checkFilter("orderId", filter.OrderID)); err != nil {
		return nil, err
	}
	from, until := clock.Time(0), clock.Time(math.MaxInt64)
	input.Set(&from, filter.From)
	input.Set(&until, filter.Until)
	rows, err := newestRedemptionFirst.Read(ctx, s.sql, request, func(query *gorm.DB) *gorm.DB {
		query = query.Where(`(redeemed_at >= @from AND redeemed_at < @until) OR (refunded_at >= @from AND refunded_at < @until) OR (adjustment_count > 0 AND EXISTS
			(SELECT 1 FROM coupon_adjustments WHERE redemption_id = id AND adjusted_at >= @from AND adjusted_at < @until ))`, map[string]any{"from": from, "until": until})
		return page.Where(page.Where(query, "coupon_id = ?", filter.CouponID), "order_id = ?", filter.OrderID)
	})
	if err != nil {
		return nil, err
	}
	claimIDs := make([]int64, len(rows.Nodes))
	for i, row := range rows.Nodes {
		claimIDs[i] = row.ClaimID
	}
	claims, err := s.findClaims(ctx, s.partition.Now(ctx), claimsWhere("id IN ?", claimIDs))
	if err != nil {
		return nil, err
	}
	return page.Map(rows, func(row *RedemptionRow) *Redemption {
		return &Redemption{RedemptionRow: row, Claim: claims[slices.IndexFunc(claims, func(claim *Claim) bool { return claim.ID == row.ClaimID })]}
	}), nil
}

func checkFilter(path string, id *string) error {
	var check input.Check
	if id != nil {
		check.Exact(path, *id, maxOrderID)
	}
	return check.Err()
}

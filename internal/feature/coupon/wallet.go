package coupon

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/base/page"
)

const (
	isRedeemed = "EXISTS (SELECT 1 FROM coupon_redemptions WHERE claim_id = claims.id AND refunded_at IS NULL)"
	// isExpired takes the time as its argument.
	isExpired = "(SELECT settled OR ends_at <= ? FROM coupons WHERE id = claims.coupon_id)"
)

type ClaimFilter struct {
	UserID, CouponID *string
	Status           *ClaimStatus
}

var newestClaimFirst = page.List[ClaimRow]{
	Name: "claims", IDColumn: "id",
	Place: func(row *ClaimRow) page.Place { return page.Place{ID: row.ID} },
}

// Claims returns a page of a user's claims, or of a coupon's.
func (s *Service) Claims(ctx context.Context, filter ClaimFilter, request page.Request) (*page.Connection[*Claim], error) {
	now := s.partition.Now(ctx)
	matching := func(query *gorm.DB) *gorm.DB {
		if filter.Status != nil {
			// This is Claim.Status in SQL.
			query = query.Where("CASE WHEN released_at IS NOT NULL THEN 'RELEASED' WHEN "+isRedeemed+
				" THEN 'REDEEMED' WHEN "+isExpired+" THEN 'EXPIRED' ELSE 'AVAILABLE' END = ?", now, *filter.Status)
		}
		return page.Where(page.Where(query, "user_id = ?", filter.UserID), "coupon_id = ?", filter.CouponID)
	}
	var rows *page.Connection[*ClaimRow]
	// The page is read within the snapshot, so each claim shows the status that it was chosen for.
	claims, err := s.findClaims(ctx, now, func(db *gorm.DB) (_ []*ClaimRow, err error) {
		if rows, err = newestClaimFirst.ReadIn(db, s.sql, request, matching); err != nil {
			return nil, err
		}
		return rows.Nodes, nil
	})
	if err != nil {
		return nil, err
	}
	return page.Map(rows, func(row *ClaimRow) *Claim { return claims[slices.Index(rows.Nodes, row)] }), nil
}

// UsableUntil returns the first instant at which an available claim cannot be redeemed, and nil for any other claim.
func (c *Claim) UsableUntil() *clock.Time {
	if c.Status() != ClaimAvailable {
		return nil
	}
	return new(c.end())
}

func (c *Claim) end() clock.Time {
	return min(*cmp.Or(c.ReleasesAt, &c.Coupon.EndsAt), c.Coupon.EndsAt)
}

// Quote is what one claim would do to a subtotal.
type Quote struct {
	Claim           *Claim
	Discount, Total *money.Money
}

// Quotes returns a quote for each of a user's claims that could be spent on a subtotal now: the largest
// discount first and, of equal ones, the first to expire.
func (s *Service) Quotes(ctx context.Context, userID string, given money.Input) ([]*Quote, error) {
	var check input.Check
	subtotal := given.Check(&check, "subtotal")
	if err := check.Err(); err != nil {
		return nil, err
	}
	now := s.partition.Now(ctx)
	claims, err := s.findClaims(ctx, now, claimsWhere("user_id = ? AND released_at IS NULL AND NOT "+isRedeemed+" AND NOT "+isExpired, userID, now))
	if err != nil {
		return nil, err
	}
	quotes := []*Quote{}
	for _, claim := range claims {
		if discount, err := claim.Coupon.discountOn(subtotal); err == nil {
			quotes = append(quotes, &Quote{Claim: claim, Discount: claim.Coupon.money(discount), Total: claim.Coupon.money(subtotal.Minor - discount)})
		}
	}
	slices.SortFunc(quotes, func(a, b *Quote) int {
		return cmp.Or(
			cmp.Compare(b.Discount.Minor, a.Discount.Minor),
			cmp.Compare(a.Claim.end(), b.Claim.end()),
			cmp.Compare(a.Claim.ID, b.Claim.ID),
		)
	})
	return quotes, nil
}

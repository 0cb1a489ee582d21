package coupon

import (
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/feature/event"
)

// insertEvents looks up the id of a new redemption, which SQL has given it earlier in the same round trip.
const insertEvents = `INSERT INTO events (type, at, coupon_id, claim_id, change_minor, redemption_id) SELECT type, at, coupon_id, claim_id, change_minor,
	CASE WHEN redemption_id = 0 THEN (SELECT id FROM coupon_redemptions WHERE claim_id = added.claim_id AND refunded_at IS NULL) ELSE redemption_id END
	FROM ? AS added`

func (c *ClaimRow) appendCreated(events []event.New, soldOut bool) []event.New {
	events = append(events, event.New{Type: event.ClaimCreated, At: c.ClaimedAt, CouponID: &c.CouponID, ClaimID: &c.ID})
	if soldOut {
		events = append(events, event.New{Type: event.CouponSoldOut, At: c.ClaimedAt, CouponID: &c.CouponID})
	}
	return events
}

func (out *checkout) announce(what event.Type, r *RedemptionRow, change int64) {
	out.events = append(out.events, event.New{Type: what, At: out.now, CouponID: &r.CouponID, ClaimID: &r.ClaimID, RedemptionID: new(r.ID), ChangeMinor: &change})
}

// Subject is what an event of a coupon, a claim or a redemption points to.
type Subject struct {
	Coupon     *Coupon
	Claim      *Claim
	Redemption *Redemption
	Change     *money.Money
}

// Subjects returns one for each of a page of events, as the records stand now. It is empty for an event of another feature.
func (s *Service) Subjects(ctx context.Context, events []*event.Row) ([]Subject, error) {
	var couponIDs []string
	var claimIDs, redemptionIDs []*int64
	for _, each := range events {
		if each.CouponID != nil {
			couponIDs, claimIDs, redemptionIDs = append(couponIDs, *each.CouponID), append(claimIDs, each.ClaimID), append(redemptionIDs, each.RedemptionID)
		}
	}
	subjects := make([]Subject, len(events))
	if len(couponIDs) == 0 {
		return subjects, nil
	}
	coupons, err := s.partition.ReadAll(ctx, couponIDs)
	if err != nil {
		return nil, err
	}
	var redemptions []*RedemptionRow
	claims, err := s.findClaims(ctx, coupons.At, func(db *gorm.DB) ([]*ClaimRow, error) {
		if err := db.Find(&redemptions, "id IN ?", redemptionIDs).Error; err != nil {
			return nil, err
		}
		return claimsWhere("id IN ?", claimIDs)(db)
	})
	coupon := together(coupons.At)
	for i, each := range events {
		subject := &subjects[i]
		if each.CouponID != nil {
			subject.Coupon = coupon(coupons.Entities[*each.CouponID])
			subject.Change = subject.Coupon.optionalMoney(each.ChangeMinor)
		}
		for _, claim := range claims {
			if each.ClaimID != nil && claim.ID == *each.ClaimID {
				subject.Claim = claim
			}
		}
		for _, row := range redemptions {
			if each.RedemptionID != nil && row.ID == *each.RedemptionID {
				subject.Redemption = &Redemption{RedemptionRow: row, Claim: subject.Claim}
			}
		}
	}
	return subjects, err
}

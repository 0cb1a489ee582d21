package coupon

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/ledger"
)

// releasesPerHold keeps each hold to some tens of milliseconds, and releasePause leaves the coupons' claims time between two.
const releasesPerHold, releasePause = 500, 50 * time.Millisecond

// releaseDue releases some of the claims whose time has come, and reports whether more may be waiting.
func (s *Service) releaseDue(ctx context.Context) (more bool, err error) {
	var first, due []*ClaimRow
	err = s.sql.Scan(ctx, &first, "SELECT id, coupon_id, releases_at FROM claims WHERE releases_at IS NOT NULL ORDER BY releases_at LIMIT ?", releasesPerHold)
	if err != nil || len(first) == 0 || s.partition.Ready() != nil {
		return false, err
	}
	var ids []int64
	var couponIDs []string
	for now, i := s.partition.Now(ctx), 0; i < len(first) && *first[i].ReleasesAt <= now; i++ {
		ids, couponIDs = append(ids, first[i].ID), append(couponIDs, first[i].CouponID)
	}
	if len(ids) == 0 {
		return false, nil
	}
	// They are read again under the hold, since some may have been redeemed or released meanwhile.
	err = s.partition.ChangeAll(ctx, couponIDs, func(holds *ledger.Holds[Row]) error {
		out := &checkout{coupons: holds.Entities, now: holds.At, holds: holds}
		for _, claim := range due {
			if claim.ReleasesAt != nil && *claim.ReleasesAt <= out.now {
				out.release(claim)
			}
		}
		holds.Last = out.writes()
		return nil
	}, func(db *gorm.DB) *gorm.DB { return db.Find(&due, "id IN ?", ids) })
	if err != nil && ctx.Err() == nil {
		s.log.Warn("cannot release the claims that are due; trying again", "cause", err)
	}
	return len(ids) == releasesPerHold, err
}

// release gives a claim that is not redeemed back to the stock.
func (out *checkout) release(claim *ClaimRow) {
	claim.ReleasedAt, claim.ReleasesAt, out.changedClaims = &out.now, nil, append(out.changedClaims, claim)
	out.events = append(out.events, event.New{Type: event.ClaimReleased, At: out.now, CouponID: &claim.CouponID, ClaimID: &claim.ID})
	out.coupons[claim.CouponID].ClaimedCount--
	out.coupons[claim.CouponID].ReleasedCount++
	out.holds.Altered = append(out.holds.Altered, claim.participantIDs()...)
}

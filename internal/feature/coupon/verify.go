package coupon

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/ops/verify"
)

// faults has, for each thing that must never be, a query for the records of which it is true.
var faults = []struct{ subject, problem, query string }{
	{"claim", "it is both released and redeemed", "SELECT id FROM claims WHERE released_at IS NOT NULL AND " + isRedeemed},
	{"claim", "an apply took it, and it is neither redeemed nor released", "SELECT id FROM claims WHERE by_apply AND released_at IS NULL AND NOT " + isRedeemed},
	{"claim", "it has a time of release that it should not have, or lacks one", `SELECT claims.id FROM claims JOIN coupons ON coupons.id = coupon_id
		WHERE (releases_at IS NOT NULL) <> (claim_ttl_seconds IS NOT NULL AND released_at IS NULL AND NOT ` + isRedeemed + ")"},
	{"claim", "it lacks a single-use code of its coupon", `SELECT claims.id FROM claims JOIN coupons ON coupons.id = coupon_id WHERE single_use_codes
		AND NOT EXISTS (SELECT 1 FROM coupon_codes AS codes WHERE codes.code = single_use_code AND codes.coupon_id = claims.coupon_id)`},
	{"claim", "another claim has its single-use code", `SELECT MAX(id) FROM claims WHERE single_use_code IS NOT NULL AND released_at IS NULL
		GROUP BY single_use_code HAVING COUNT(*) > 1`},
	{"claim", "it is past its user's limit", `SELECT MAX(claims.id) FROM claims JOIN coupons ON coupons.id = coupon_id WHERE released_at IS NULL
		GROUP BY user_id, coupon_id, claims_per_user HAVING COUNT(*) > claims_per_user`},
	{"redemption", "its adjustments do not lead to its discount, so the totals are wrong", `SELECT id FROM coupon_redemptions
		LEFT JOIN (SELECT redemption_id, COUNT(*) AS made, SUM(change_minor) AS changed FROM coupon_adjustments GROUP BY 1) AS adjusted ON redemption_id = id
		WHERE adjustment_count <> COALESCE(made, 0) OR discount_minor <> COALESCE(first_discount_minor, discount_minor) + COALESCE(changed, 0)`},
}

// verifyAll recounts every coupon's claims, uses and codes, looks for records that contradict each other, and compares Redis with SQL.
func verifyAll(ctx context.Context, run *verify.Run) error {
	type counts struct {
		ID                                                string
		ClaimedCount, UsedCount, ReleasedCount, CodeCount int
		Claims, Redemptions, Released, Codes              int
	}
	if err := run.InSnapshot(ctx, func(db *gorm.DB) error {
		if err := verify.Each(db.Raw(`SELECT id, claimed_count, used_count, released_count,
			(SELECT COUNT(*) FROM claims WHERE coupon_id = coupons.id AND released_at IS NULL) AS claims,
			(SELECT COUNT(released_at) FROM claims WHERE coupon_id = coupons.id) AS released,
			(SELECT COUNT(*) FROM coupon_redemptions WHERE coupon_id = coupons.id AND refunded_at IS NULL) AS redemptions,
			(SELECT COALESCE(SUM(code_count), 0) FROM coupon_code_batches WHERE coupon_id = coupons.id) AS code_count,
			(SELECT COUNT(*) FROM coupon_codes WHERE coupon_id = coupons.id) AS codes
			FROM coupons`), func(coupon counts) error {
			run.Counter("coupon "+coupon.ID+": claimed", coupon.ClaimedCount, coupon.Claims)
			run.Counter("coupon "+coupon.ID+": used", coupon.UsedCount, coupon.Redemptions)
			run.Counter("coupon "+coupon.ID+": released", coupon.ReleasedCount, coupon.Released)
			run.Counter("coupon "+coupon.ID+": codes", coupon.CodeCount, coupon.Codes)
			run.Bar.Add(coupon.Claims + coupon.Released)
			return nil
		}); err != nil {
			return err
		}
		for _, fault := range faults {
			var ids []int64
			if err := db.Raw(fault.query).Scan(&ids).Error; err != nil {
				return err
			}
			for _, id := range ids {
				run.Differ(verify.Difference{Subject: fmt.Sprint(fault.subject, " ", id), Detail: fault.problem})
			}
		}
		if err := run.Orphans(db, codesTable, "coupon_id", kind.Text, table); err != nil {
			return err
		}
		return run.Orphans(db, "claims", "coupon_id", kind.Text, table)
	}); err != nil {
		return err
	}
	return verify.CompareRedis(ctx, run, verify.Kind[Row]{Kind: kind, Advance: advance, Voters: claimants})
}

func advance(row *Row, _ *journal.Effect) error {
	row.ClaimedCount++
	return nil
}

func claimants(db *gorm.DB, couponID string) *gorm.DB {
	return db.Raw(`SELECT user_id AS id, false AS guest FROM claims WHERE coupon_id = ?
		UNION ALL SELECT guest_id, true FROM claims WHERE coupon_id = ? AND guest_id IS NOT NULL`, couponID, couponID)
}

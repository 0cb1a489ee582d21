package event

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ops/verify"
)

// verifyAll compares the events with the books, for each redemption whose first event is still kept, and looks for events of claims that are missing.
func verifyAll(ctx context.Context, run *verify.Run) error {
	return run.InSnapshot(ctx, func(db *gorm.DB) error {
		var wrong []struct{ RedemptionID, Given int64 }
		if err := db.Raw(`SELECT redemption_id, CAST(SUM(change_minor) AS BIGINT) AS given FROM events WHERE redemption_id IS NOT NULL
			GROUP BY redemption_id HAVING MAX(CASE WHEN type = ? THEN 1 ELSE 0 END) = 1
			EXCEPT SELECT id, CASE WHEN refunded_at IS NULL THEN discount_minor ELSE 0 END FROM coupon_redemptions`, RedemptionCreated).Scan(&wrong).Error; err != nil {
			return err
		}
		for _, each := range wrong {
			run.Differ(verify.Difference{
				Subject: fmt.Sprint("redemption ", each.RedemptionID), Detail: fmt.Sprintf("its events add up to %d, which is not its discount", each.Given),
			})
		}
		var strays []int64
		err := db.Raw("SELECT claim_id FROM events WHERE claim_id IS NOT NULL EXCEPT SELECT id FROM claims").Scan(&strays).Error
		for _, id := range strays {
			run.Differ(verify.Difference{Subject: fmt.Sprint("claim ", id), Detail: "SQL has its events, but no row for it"})
		}
		return err
	})
}

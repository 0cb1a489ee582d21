package pass

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ops/verify"
)

// verifyAll finds the passes that are also on record as ended. Such a code would give tokens that no server accepts.
func verifyAll(ctx context.Context, run *verify.Run) error {
	return run.InSnapshot(ctx, func(db *gorm.DB) error {
		return verify.Each(db.Raw("SELECT user_id FROM passes JOIN ended_passes USING (code_hash)"), func(pass Pass) error {
			run.Differ(verify.Difference{Subject: fmt.Sprintf("pass of %q", pass.UserID), Detail: "it has ended, but SQL still has its row"})
			return nil
		})
	})
}

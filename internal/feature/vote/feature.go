package vote

import (
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/ops/verify"
)

// Feature erases old addresses, and looks for votes whose article or poll is missing.
var Feature = feature.Feature{
	Start: startRetention,
	Verify: func(ctx context.Context, run *verify.Run) error {
		return run.InSnapshot(ctx, func(db *gorm.DB) error {
			return run.Orphans(db, "votes", "target_id", "article or poll", "articles", "polls")
		})
	},
}

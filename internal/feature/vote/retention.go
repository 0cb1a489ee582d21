package vote

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/store"
)

const (
	eraseEvery = time.Minute
	// addressesPerBatch and batchPause leave SQLite's one writer to the voters most of the time.
	addressesPerBatch = 1000
	batchPause        = 100 * time.Millisecond
)

// eraser erases each vote's address, and each network in the audit log, once it is older than the retention.
type eraser struct {
	sql       *store.SQL
	retention time.Duration
	log       *slog.Logger
}

func (e eraser) Run(ctx context.Context) {
	for {
		more, err := e.eraseBatch(ctx)
		if err != nil && ctx.Err() == nil {
			e.log.Warn("old addresses were not erased; trying again later", "cause", err)
		}
		wait := min(eraseEvery, e.retention)
		if more {
			wait = batchPause
		}
		if !clock.Pause(ctx, wait) {
			return
		}
	}
}

func (e eraser) eraseBatch(ctx context.Context) (more bool, err error) {
	before := clock.Of(time.Now().Add(-e.retention))
	moreVotes, votesErr := eraseAddresses(ctx, e.sql, before)
	moreEntries, entriesErr := eraseLoggedNetworks(ctx, e.sql, before)
	return moreVotes || moreEntries, errors.Join(votesErr, entriesErr)
}

func eraseAddresses(ctx context.Context, sql *store.SQL, castBefore clock.Time) (more bool, err error) {
	err = sql.Write(ctx, func(tx *gorm.DB) error {
		// It skips locked rows, so it cannot deadlock with a void or with another server's batch.
		due := tx.Model(&Vote{}).Select("target_id, id").Where("address IS NOT NULL AND cast_at < ?", castBefore).Order("cast_at").
			Limit(addressesPerBatch).Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked})
		result := tx.Exec("UPDATE votes SET address = NULL WHERE (target_id, id) IN (?)", due)
		more = result.RowsAffected == addressesPerBatch
		return result.Error
	})
	return more && err == nil, err
}

package vote

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/store"
)

const (
	eraseEvery = time.Minute
	// addressesPerBatch and batchPause leave SQLite's one writer to the voters most of the time.
	addressesPerBatch = 1000
	batchPause        = 100 * time.Millisecond
)

// startRetention erases each vote's address, and each network in the audit log, once it is older than the retention.
func startRetention(_ context.Context, host *feature.Host) (feature.Service, error) {
	host.InBatches(min(eraseEvery, host.AddressRetention), batchPause, func(ctx context.Context) (more bool, _ error) {
		before := clock.Of(time.Now().Add(-host.AddressRetention))
		moreVotes, votesErr := eraseAddresses(ctx, host.SQL, before)
		moreEntries, entriesErr := eraseLoggedNetworks(ctx, host.SQL, before)
		// A failure of one must not slow the other down.
		if err := errors.Join(votesErr, entriesErr); err != nil && ctx.Err() == nil {
			host.Log.Warn("old addresses were not erased; trying again later", "cause", err)
		}
		return moreVotes || moreEntries, nil
	})
	return nil, nil
}

func eraseAddresses(ctx context.Context, sql *store.SQL, castBefore clock.Time) (more bool, err error) {
	return store.Result(ctx, sql.Write, func(tx *gorm.DB) (bool, error) {
		// It skips locked rows, so it cannot deadlock with a void or with another server's batch.
		due := tx.Model(&Vote{}).Select("target_id, id").Where("address IS NOT NULL AND cast_at < ?", castBefore).Order("cast_at").
			Limit(addressesPerBatch).Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked})
		result := tx.Exec("UPDATE votes SET address = NULL WHERE (target_id, id) IN (?)", due)
		return result.RowsAffected == addressesPerBatch, result.Error
	})
}

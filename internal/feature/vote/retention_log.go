package vote

import (
	"context"
	"encoding/json"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/store"
)

// entriesPerBatch is small because one entry can list 10,000 voters.
const entriesPerBatch = 10

// eraseLoggedNetworks erases the network of each void and restore that was made before a time.
func eraseLoggedNetworks(ctx context.Context, sql *store.SQL, madeBefore clock.Time) (more bool, err error) {
	var entries []audit.Entry
	// Inside a JSON string a quote has a backslash before it, so no reason or voter's id can match these patterns.
	err = sql.Read(ctx, func(db *gorm.DB) error {
		return db.Where("action IN ('votesVoid', 'votesRestore') AND at < ? AND detail LIKE ? AND detail NOT LIKE ?",
			madeBefore, `%"network":"%`, `%"network":"`+erased+`"%`).Limit(entriesPerBatch).Find(&entries).Error
	})
	for i := 0; err == nil && i < len(entries); i++ {
		err = eraseLoggedNetwork(ctx, sql, &entries[i])
	}
	return err == nil && len(entries) == entriesPerBatch, err
}

// eraseLoggedNetwork changes the entry last, so that the next batch finds it again if this one is cut off.
func eraseLoggedNetwork(ctx context.Context, sql *store.SQL, entry *audit.Entry) error {
	var logged Correction
	if err := json.Unmarshal([]byte(entry.Detail), &logged); err != nil || logged.Filter.Network == nil {
		return err
	}
	reason := withoutAddressesOf(*logged.Filter.Network, logged.Reason)
	if reason != logged.Reason {
		if err := replaceVoidReason(ctx, sql, entry.TargetID, logged.Reason, reason); err != nil {
			return err
		}
	}
	logged.Filter.Network, logged.Reason = new(erased), reason
	return sql.Write(ctx, func(tx *gorm.DB) error { return entry.Redact(tx, logged) })
}

// replaceVoidReason changes the copies of a reason that the voided votes hold.
func replaceVoidReason(ctx context.Context, sql *store.SQL, targetID, old, reason string) error {
	holding := func(db *gorm.DB) *gorm.DB {
		return db.Model(&Vote{}).Where("target_id = ? AND void_reason = ?", targetID, old)
	}
	var ids []int64
	if err := sql.Read(store.WithoutTimeout(ctx), func(db *gorm.DB) error { return holding(db).Pluck("id", &ids).Error }); err != nil {
		return err
	}
	for chunk := range slices.Chunk(ids, addressesPerBatch) {
		if err := sql.Write(ctx, func(tx *gorm.DB) error {
			return holding(tx).Where("id IN ?", chunk).Update("void_reason", reason).Error
		}); err != nil {
			return err
		}
		if !clock.Pause(ctx, batchPause) {
			return ctx.Err()
		}
	}
	return nil
}

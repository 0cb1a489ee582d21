package event

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/store"
)

// Feature drops old events, and exports and verifies the rest.
var Feature = feature.Feature{
	Start: func(_ context.Context, host *feature.Host) (feature.Service, error) {
		host.InBatches(dropEvery, dropPause, func(ctx context.Context) (bool, error) { return dropOld(ctx, host.SQL) })
		return nil, nil
	},
	Verify: verifyAll,
	Exports: []export.Kind{{
		Records: "events", Flag: "after", Help: "The cursor after which to write events. By default, all that are kept.",
		Optional: true, Format: export.JSONLines, Source: exportAfter,
	}},
}

const (
	keptFor              = 30 * 24 * time.Hour
	dropsAtOnce          = 5000
	dropEvery, dropPause = time.Minute, 100 * time.Millisecond
)

// dropOld drops some of the oldest events. The newest always stays, since SQLite and "ovation copy" number the next one from it.
func dropOld(ctx context.Context, sql *store.SQL) (dropped bool, err error) {
	var through int64
	if err := sql.Scan(ctx, &through, `SELECT COALESCE(MAX(id), 0) FROM (SELECT id, at FROM events ORDER BY id LIMIT ?) AS oldest
		WHERE at < ? AND id < (SELECT MAX(id) FROM events)`, dropsAtOnce, clock.Of(time.Now().Add(-keptFor))); err != nil || through == 0 {
		return false, err
	}
	return true, sql.WriteSteps(ctx, nil, func(*gorm.DB) ([]store.Step, error) {
		return []store.Step{
			store.Exec("UPDATE installation SET last_dropped_event = ? WHERE last_dropped_event < ?", through, through),
			store.Exec("DELETE FROM events WHERE id <= ?", through),
			store.Exec("DELETE FROM webhook_deliveries WHERE event_id <= ?", through),
		}, nil
	})
}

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
		host.Background(func(ctx context.Context) { dropOften(ctx, host.SQL) })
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

func dropOften(ctx context.Context, sql *store.SQL) {
	for pause := time.Duration(0); clock.Pause(ctx, pause); {
		// What fails here is tried again in a minute.
		if dropped, err := dropOld(ctx, sql, clock.Of(time.Now().Add(-keptFor))); dropped && err == nil {
			pause = dropPause
		} else {
			pause = dropEvery
		}
	}
}

// dropOld drops some of the oldest events. The newest always stays, since SQLite and "ovation copy" number the next one from it.
func dropOld(ctx context.Context, sql *store.SQL, before clock.Time) (dropped bool, err error) {
	var through int64
	if err := sql.Read(ctx, func(db *gorm.DB) error {
		return db.Raw(`SELECT COALESCE(MAX(id), 0) FROM (SELECT id, at FROM events ORDER BY id LIMIT ?) AS oldest
			WHERE at < ? AND id < (SELECT MAX(id) FROM events)`, dropsAtOnce, before).Scan(&through).Error
	}); err != nil || through == 0 {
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

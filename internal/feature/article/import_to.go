package article

import (
	"cmp"
	"context"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

const (
	// rowsPerHold keeps each wait of the voters to about a tenth of a second.
	rowsPerHold = 500
	// Large batches are much faster on SQLite, since rows of one commit share the index pages that it writes.
	rowsBesideEmbedded, rowsAlone = 1000, 10_000
	// yieldToServer is the pause between batches beside a server. SQLite has no queue for its lock: a waiting server polls
	// every 100 ms at most, and would never find the lock free if the import took it again at once.
	yieldToServer = 110 * time.Millisecond
	// largeCache is 64 MB of pages. With the default of 2 MB, a transaction would write the same index pages many times.
	largeCache, defaultCache = "PRAGMA cache_size = -64000", "PRAGMA cache_size = -2000"
)

// Destination is where an import's rows go.
type Destination struct {
	rowsAtOnce int
	sql        *store.SQL
	write      func(context.Context, *importBatch) error
	// alone is set for the embedded stores with no server, where nothing else needs the indexes.
	alone bool
}

// byUser are the indexes over which a batch's rows are scattered. Once they are large, each row rewrites a page of each.
var byUser = []string{"articles_poster_hot", "articles_poster_top", "articles_poster_new", "votes_once"}

// suspendIndexes leaves the indexes byUser to the end of an import of so many rows, unless that would sort more old rows than new ones.
func (to Destination) suspendIndexes(ctx context.Context, rows int64) error {
	if !to.alone {
		return nil
	}
	var stored int64
	err := to.sql.Read(ctx, func(db *gorm.DB) error {
		return db.Raw("SELECT COALESCE((SELECT MAX(rowid) FROM articles), 0) + COALESCE((SELECT MAX(rowid) FROM votes), 0)").Scan(&stored).Error
	})
	if err != nil || stored >= 2*rows {
		return err
	}
	return to.sql.SuspendIndexes(ctx, byUser...)
}

func (to Destination) resumeIndexes(ctx context.Context) error {
	if !to.alone {
		return nil
	}
	// A sort takes as much memory again as the cache has, and gains little by it.
	shrink := func(tx *gorm.DB) error { return tx.Exec(defaultCache).Error }
	return cmp.Or(to.sql.Write(ctx, shrink), to.sql.ResumeIndexes(ctx))
}

// ToLedger adds articles under holds, as one more server would, so they are in Redis's rankings at once and
// whatever happens to this process. The caller must call stop.
func ToLedger(ctx context.Context, installation ledger.Installation) (to Destination, stop func(), err error) {
	partition, err := ledger.Open(ctx, installation, kind)
	if err != nil {
		return to, nil, err
	}
	// The sweep drops the heads of closed articles, which would otherwise fill Redis if no server is running.
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var background sync.WaitGroup
	background.Go(func() { partition.Run(running) })
	return Destination{rowsAtOnce: rowsPerHold, sql: installation.SQL, write: func(ctx context.Context, batch *importBatch) error {
		now := partition.Now(ctx)
		_, err := partition.Create(ctx, func(tx *gorm.DB) ([]string, error) { return batch.pick(tx, now) }, func(holds *ledger.Holds[Row]) error {
			// Redis need not be told of each poster's vote: it reads a voter from SQL when it first needs them.
			holds.Unused = nil
			return batch.insert(holds.Tx)
		})
		return err
	}}, func() { cancel(); background.Wait() }, nil
}

// ToEmbedded writes to SQLite alone. That is enough even beside a server, whose Redis no other process can reach:
// there rankings come from SQL, and a new article has no head until its first vote loads it.
func ToEmbedded(sql *store.SQL, besideServer bool) Destination {
	rows, pause := rowsAlone, time.Duration(0)
	if besideServer {
		rows, pause = rowsBesideEmbedded, yieldToServer
	}
	return Destination{rowsAtOnce: rows, sql: sql, alone: !besideServer, write: func(ctx context.Context, batch *importBatch) error {
		defer clock.Pause(ctx, pause)
		return writeInBulk(ctx, sql, func(tx *gorm.DB) error {
			if _, err := batch.pick(tx, clock.Of(time.Now())); err != nil {
				return err
			}
			return batch.insert(tx)
		})
	}}
}

// ToDryRun only reads sql. What it would have added goes into scratch, an empty embedded database, so that it
// finds the duplicates within a file of any length.
func ToDryRun(sql, scratch *store.SQL) Destination {
	var highest int64
	return Destination{rowsAtOnce: rowsAlone, sql: sql, write: func(ctx context.Context, batch *importBatch) error {
		return writeInBulk(ctx, scratch, func(tx *gorm.DB) error {
			now, earlier := clock.Of(time.Now()), linkIndex{}
			if err := batch.loadKnown(tx, now, earlier); err != nil {
				return err
			}
			if err := sql.Read(store.WithoutTimeout(ctx), func(db *gorm.DB) error {
				return batch.judge(db, now, earlier, highest)
			}); err != nil {
				return err
			}
			for _, article := range batch.admitted {
				highest = article.ID
			}
			return batch.insert(tx)
		})
	}}
}

func writeInBulk(ctx context.Context, sqlite *store.SQL, write func(*gorm.DB) error) error {
	return sqlite.Write(store.WithoutTimeout(ctx), func(tx *gorm.DB) error {
		if err := tx.Exec(largeCache).Error; err != nil {
			return err
		}
		return write(tx)
	})
}

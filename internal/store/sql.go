package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"golang.org/x/sync/semaphore"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
)

// IDsPerStatement keeps a list of ids, even given twice, below both databases' limits on parameters.
const IDsPerStatement = 1000

// SQL is the archive's database. Writers have a pool, and so does each kind of reader, so slow reads cannot hold up a vote.
//
// Each method returns fn's *fault.Error or *fault.Refusal as it is, turns a failure of the database
// into fault.Outage, and returns any other error, which is a bug, unchanged.
type SQL struct {
	// Embedded is true for SQLite.
	Embedded bool

	// writer and reader serve all work but that of the lanes in laneWriters and laneReaders.
	writer, reader           pool
	laneWriters, laneReaders map[share.Lane]pool
	// writing is set on SQLite, where votes share the one writer. All other writes queue on it, so a round waits for one of them at most.
	writing *semaphore.Weighted
	// keepsSessions is false behind a pooler, where a prepared statement would not last.
	keepsSessions bool
	// connect returns a pool that has no connections yet.
	connect func(writes bool) (*sql.DB, gorm.Dialector, error)
	opened  []*sql.DB
}

// GORM's Scan writes each statement out with all its arguments, even for a logger that discards it.
func init() {
	logger.RecorderParamsFilter = func(context.Context, string, ...any) (string, []any) { return "", nil }
}

type pool struct {
	conns *sql.DB
	orm   *gorm.DB
}

func (s *SQL) newPool(size int, writes bool) (pool, error) {
	conns, dialector, err := s.connect(writes)
	if err != nil {
		return pool{}, err
	}
	s.opened = append(s.opened, conns)
	conns.SetMaxOpenConns(size)
	conns.SetMaxIdleConns(size)
	orm, err := gorm.Open(dialector, &gorm.Config{SkipDefaultTransaction: true, DisableAutomaticPing: true, Logger: logger.Discard})
	return pool{conns: conns, orm: orm}, err
}

// readersOfLanes has enough for votes' replies, whose reads are batched, and keeps scans to a few processors.
var readersOfLanes = map[share.Lane]int{share.Votes: 2, share.Costly: 2, share.Reports: 2, share.Voids: 1}

// openPools takes the sizes of the common pools.
func (s *SQL) openPools(readers, writers int) (err error) {
	if s.writer, err = s.newPool(writers, true); err == nil {
		s.reader, err = s.newPool(readers, false)
	}
	s.laneWriters, s.laneReaders = map[share.Lane]pool{}, map[share.Lane]pool{}
	// A producer's change must not wait behind a shop's writes, nor either behind erasures. SQLite has only one writer.
	for _, lane := range []share.Lane{share.Changes, share.Erasures} {
		if err == nil && !s.Embedded {
			s.laneWriters[lane], err = s.newPool(1, true)
		}
	}
	for lane, size := range readersOfLanes {
		if err == nil {
			s.laneReaders[lane], err = s.newPool(size, false)
		}
	}
	// An erasure scans as a report does.
	s.laneReaders[share.Erasures] = s.laneReaders[share.Reports]
	return err
}

func (s *SQL) writerFor(ctx context.Context) pool {
	return cmp.Or(s.laneWriters[share.LaneOf(ctx)], s.writer)
}

func (s *SQL) readerFor(ctx context.Context) pool {
	return cmp.Or(s.laneReaders[share.LaneOf(ctx)], s.reader)
}

// ForVotes returns the same database for short, batched reads that a vote may share with any other work.
// It only reads, and always on the votes' connections.
func (s *SQL) ForVotes() *SQL { return &SQL{Embedded: s.Embedded, reader: s.laneReaders[share.Votes]} }

// Reserve returns the same database on connections that nothing else can take, one to read and two to write.
// SQLite's one writing connection stays shared. Closing s closes them.
func (s *SQL) Reserve() (reserved *SQL, err error) {
	reserved = &SQL{Embedded: s.Embedded, keepsSessions: s.keepsSessions, writer: s.writer}
	if reserved.reader, err = s.newPool(1, false); err == nil && !s.Embedded {
		reserved.writer, err = s.newPool(2, true)
	}
	return reserved, err
}

// Read runs fn with no transaction.
func (s *SQL) Read(ctx context.Context, fn func(*gorm.DB) error) error {
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	return classify(ctx, fn(s.readerFor(ctx).orm.WithContext(ctx)))
}

// Scan reads the result of one query into dest.
func (s *SQL) Scan(ctx context.Context, dest any, query string, args ...any) error {
	return s.Read(ctx, func(db *gorm.DB) error { return db.Raw(query, args...).Scan(dest).Error })
}

// Result returns what fn returns within a Read, a Snapshot or a Write, or the zero value if that fails.
func Result[T any](ctx context.Context, within func(context.Context, func(*gorm.DB) error) error, fn func(*gorm.DB) (T, error)) (result T, err error) {
	if err := within(ctx, func(db *gorm.DB) (err error) {
		result, err = fn(db)
		return err
	}); err != nil {
		return *new(T), err
	}
	return result, nil
}

// Snapshot runs fn in one read-only transaction, whose queries all see the same instant.
func (s *SQL) Snapshot(ctx context.Context, fn func(*gorm.DB) error) error {
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	return s.readerFor(ctx).transact(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, fn)
}

func (p pool) transact(ctx context.Context, options *sql.TxOptions, fn func(*gorm.DB) error) error {
	tx := p.orm.WithContext(ctx).Begin(options)
	if tx.Error != nil {
		return fault.Outage(tx.Error)
	}
	defer tx.Rollback()
	if err := fn(tx); err != nil {
		return classify(ctx, err)
	}
	return fault.Outage(tx.Commit().Error)
}

// Close closes every pool. The writer goes last, so that SQLite folds its log into the file.
func (s *SQL) Close() (err error) {
	for _, conns := range slices.Backward(s.opened) {
		err = errors.Join(err, conns.Close())
	}
	return err
}

package feature

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

const (
	overdueAtOnce = 500
	// maxClockSkew keeps a server whose clock is ahead of Redis's from recording a start too soon.
	maxClockSkew = time.Minute
)

// StatusIndex lets a list find the polls or the coupons of one status in an index.
//
// A status depends on the clock, so no index can have it. The generated column stage is the status as far as it is
// on record: an entity leaves SCHEDULED there once started_at equals its start, and closes once it is settled.
type StatusIndex[T any] struct {
	partition           *ledger.Partition[T]
	kind                *ledger.Kind[T]
	sql                 *store.SQL
	table, startsColumn string
	catchUps            coalesce.Group[clock.Time, bool]
}

// NewStatusIndex starts keeping the index of a partition whose table has the columns stage and started_at.
func NewStatusIndex[T any](host *Host, partition *ledger.Partition[T], kind *ledger.Kind[T], table, startsColumn string) *StatusIndex[T] {
	s := &StatusIndex[T]{partition: partition, kind: kind, sql: host.SQL, table: table, startsColumn: startsColumn}
	// This leaves a list few starts to record. The sweep does the same for closes.
	host.InBatches(ledger.SweepEvery, 0, func(ctx context.Context) (more bool, err error) {
		done, err := s.catchUp(ctx, clock.Of(time.Now().Add(-maxClockSkew)), 0)
		return !done, err
	})
	return s
}

// Narrow returns a filter that speeds up a query for some statuses at an instant. The query must still test the status
// itself: after a long downtime the index may be further behind than one call catches up, and the filter then lets all rows through.
func Narrow[T any, S ~string](ctx context.Context, s *StatusIndex[T], now clock.Time, statuses ...S) (func(*gorm.DB) *gorm.DB, error) {
	if len(statuses) == 0 {
		return func(query *gorm.DB) *gorm.DB { return query }, nil
	}
	done, err := s.catchUps.Do(ctx, "", now, func(ctx context.Context, instants []clock.Time) (bool, error) {
		return s.catchUp(ctx, slices.Max(instants), slices.Max(instants))
	})
	return func(query *gorm.DB) *gorm.DB {
		if !done {
			return query
		}
		return query.Where("stage IN ?", statuses)
	}, err
}

// catchUp records some of the starts and the closes that have passed by two instants, and reports whether that was all.
func (s *StatusIndex[T]) catchUp(ctx context.Context, startedBy, closedBy clock.Time) (done bool, err error) {
	var ids []string
	if err := s.sql.Scan(ctx, &ids, fmt.Sprintf(`
		SELECT id FROM (SELECT id FROM %[1]s WHERE stage = 'SCHEDULED' AND %[2]s <= ? ORDER BY %[2]s LIMIT %[4]d) AS started UNION
		SELECT id FROM (SELECT id FROM %[1]s WHERE NOT settled AND %[3]s <= ? ORDER BY %[3]s LIMIT %[4]d) AS closed`,
		s.table, s.startsColumn, s.kind.ClosesColumn, overdueAtOnce), startedBy, closedBy); err != nil || len(ids) == 0 {
		return err == nil, err
	}
	var overdue map[string]*T
	if err := s.partition.Locked(ctx, func(tx *gorm.DB) (err error) {
		if overdue, err = s.kind.Find(tx, ids); err != nil {
			return err
		}
		return tx.Exec(fmt.Sprintf("UPDATE %s SET started_at = %[2]s WHERE id IN ? AND %[2]s <= ?", s.table, s.startsColumn), ids, startedBy).Error
	}); err != nil {
		return false, err
	}
	return len(ids) < overdueAtOnce, s.partition.Settle(ctx, closedBy, slices.Collect(maps.Values(overdue))...)
}

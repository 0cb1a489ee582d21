package webhook

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/store"
)

const (
	firstDelay, maxDelay = 5 * time.Second, 12 * time.Hour
	giveUpAfter          = 72 * time.Hour
	// leaseFor outlasts a try. If its server dies, another takes the event after this time.
	leaseFor = 2 * sendWithin
	// scannedAtOnce bounds how many events of other types one pass skips.
	scannedAtOnce = 2000
)

// state is the one row of the table webhook. Whoever changes a delivery has its lock.
type state struct {
	ID            string
	LastTaken     int64
	LastFailure   *string
	LastFailureAt *clock.Time
}

func (state) TableName() string { return "webhook" }

// delivery is an event that is being sent, or has failed. It is deleted once the receiver has taken the event.
type delivery struct {
	EventID  int64 `gorm:"primaryKey;autoIncrement:false"`
	Failures int
	GiveUpAt clock.Time
	// DueAt is when any server may take it, or nil once it is given up.
	DueAt *clock.Time
}

func (delivery) TableName() string { return "webhook_deliveries" }

// try is a delivery in this server's hands, and then what came of it.
type try struct {
	delivery
	delivered bool
	// failure is nil too for a try that was not made, or was cut off by the server's stop.
	failure error
}

// fail sets the time of the next try, which is twice as far off after each failure.
func (d *delivery) fail(now clock.Time) {
	const maxDoublings = 20
	if d.DueAt = nil; now < d.GiveUpAt {
		d.DueAt = new(now.Add(min(firstDelay<<min(d.Failures, maxDoublings), maxDelay)))
	}
	d.Failures++
}

func lockState(found *state) store.Step {
	return func(db *gorm.DB) *gorm.DB {
		return db.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Find(found)
	}
}

// hasWork only reads, so that an idle webhook writes nothing.
func (s *Service) hasWork(ctx context.Context) (has bool) {
	err := s.sql.Scan(ctx, &has, `SELECT COALESCE((SELECT MAX(id) FROM events) > last_taken OR (SELECT MIN(due_at) FROM webhook_deliveries) <= ?, false) FROM webhook`,
		clock.Of(time.Now()))
	return has && err == nil
}

// exchange records what came of some tries and leases up to so many deliveries, in one transaction of two round trips.
// leased has the events that this server has taken and not yet recorded.
func (s *Service) exchange(ctx context.Context, leased map[int64]bool, finished []try, room int) (taken []delivery, err error) {
	var shared state
	var fresh []event.Row
	now := clock.Of(time.Now())
	first := []store.Step{
		lockState(&shared),
		func(db *gorm.DB) *gorm.DB {
			return db.Select("id, type").Where("id > (SELECT last_taken FROM webhook)").Order("id").Limit(scannedAtOnce).Find(&fresh)
		},
		func(db *gorm.DB) *gorm.DB {
			return db.Where("due_at <= ?", now).Order("due_at").Limit(len(leased) + room).Find(&taken)
		},
	}
	err = s.sql.WriteSteps(ctx, first, func(*gorm.DB) ([]store.Step, error) {
		// This server's own lease may be due, after an outage or a retry. Taking it again would give one statement two results for one row, which fails.
		taken = slices.DeleteFunc(taken, func(due delivery) bool { return leased[due.EventID] })
		// New events get at least half of the room, so failures that come due hold up none of them.
		taken = taken[:min(len(taken), max(room-len(fresh), room/2))]
		for _, next := range fresh {
			if slices.Contains(s.receiver.types, next.Type) {
				if len(taken) == room {
					break
				}
				taken = append(taken, delivery{EventID: next.Number, GiveUpAt: now.Add(giveUpAfter)})
			}
			shared.LastTaken = next.Number
		}
		for i := range taken {
			taken[i].DueAt = new(now.Add(leaseFor))
		}
		return shared.record(finished, taken, now), nil
	})
	return taken, err
}

// record returns the writes of an exchange.
func (s *state) record(finished []try, taken []delivery, now clock.Time) []store.Step {
	var delivered []int64
	kept := slices.Clone(taken)
	for _, made := range finished {
		switch {
		case made.delivered:
			delivered = append(delivered, made.EventID)
			continue
		case made.failure == nil:
			made.DueAt = &now
		default:
			made.fail(now)
			s.LastFailure, s.LastFailureAt = new(made.failure.Error()), &now
		}
		kept = append(kept, made.delivery)
	}
	steps := []store.Step{
		store.Exec("DELETE FROM webhook_deliveries WHERE event_id IN ?", delivered),
		store.Exec("UPDATE webhook SET last_taken = ?, last_failure = ?, last_failure_at = ?", s.LastTaken, s.LastFailure, s.LastFailureAt),
	}
	if len(kept) > 0 {
		// SQLite needs the WHERE in order to tell an ON CONFLICT from a join.
		steps = append(steps, store.Exec(store.Insert(kept).SQL+` WHERE true ON CONFLICT (event_id) DO UPDATE SET failures = excluded.failures, due_at = excluded.due_at`,
			store.Rows[delivery](kept)))
	}
	return steps
}

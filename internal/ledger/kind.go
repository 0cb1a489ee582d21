package ledger

import (
	"errors"
	"log/slog"

	"github.com/go-json-experiment/json"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// Never is when an entity with no deadline closes.
const Never = int64(1) << 52

// Kind is what a partition needs to know about its entities. T is GORM's row, with the columns id and settled.
// It is also encoded as JSON for the head, which leaves its counts out.
type Kind[T any] struct {
	journal.Name
	// Rules is Lua that defines rules.decide, and may define rules.changed. See journal/batch.lua.
	Rules string
	// ClosesColumn has the entity's deadline. RecordsTable has its records, which name it in RecordsColumn.
	ClosesColumn, RecordsTable, RecordsColumn string
	// OftenHeld is for a kind whose holds can follow each other with no gap. Its commands may end as Busy, and so cannot starve.
	OftenHeld bool

	ID       func(*T) string
	Schedule func(*T) journal.Schedule
	// Terms returns what the rules judge by, and Counts a pointer to what they change. Both reach Lua as JSON.
	Terms, Counts func(*T) any

	// Participants reads participants from SQL, in a number of statements that does not grow with them.
	Participants FindParticipants
	// Archive returns the statements that write effects to SQL, and runs none. They will run in order, in one round trip.
	// Their number must not grow with the effects.
	Archive func(tx *gorm.DB, effects []journal.Effect) ([]store.Statement, error)
	// Seal, if it is set, returns further writes that must commit with an entity's close, or none. It is asked about every
	// entity of a hold, before and after the change, and may read.
	Seal func(entity *T, tx *gorm.DB, at clock.Time, log *slog.Logger) ([]store.Step, error)
	// Announce, if it is set, returns the last writes of every transaction that may have opened or closed some entities.
	Announce func(ids []string, at clock.Time) []store.Step
}

func (k *Kind[T]) announce(ids []string, at clock.Time) []store.Step {
	if k.Announce == nil {
		return nil
	}
	return k.Announce(ids, at)
}

// Seen is an entity, or nil for a missing one, and the instant at which it was so.
type Seen[T any] struct {
	Entity *T
	At     clock.Time
}

// Find reads entities from SQL in one statement. Those that are missing are left out.
func (k *Kind[T]) Find(db *gorm.DB, ids []string) (map[string]*T, error) {
	var rows []*T
	err := db.Where("id IN ?", ids).Find(&rows).Error
	return k.ByID(rows), err
}

// ByID returns entities by their ids.
func (k *Kind[T]) ByID(rows []*T) map[string]*T {
	byID := make(map[string]*T, len(rows))
	for _, row := range rows {
		byID[k.ID(row)] = row
	}
	return byID
}

// Due returns the ids of those entities that need settling.
func (k *Kind[T]) Due(entities []*T, at clock.Time) (ids []string) {
	for _, entity := range entities {
		if k.NeedsSettling(entity, at) {
			ids = append(ids, k.ID(entity))
		}
	}
	return ids
}

// NeedsSettling reports whether the clock has closed an entity, and that is not yet on record.
func (k *Kind[T]) NeedsSettling(entity *T, at clock.Time) bool {
	schedule := k.Schedule(entity)
	return !schedule.Settled && int64(at) >= schedule.Closes
}

// Head encodes an entity for Redis.
func (k *Kind[T]) Head(entity *T) (*journal.Head, error) {
	row, rowErr := json.Marshal(entity)
	terms, termsErr := json.Marshal(k.Terms(entity), json.Deterministic(true))
	counts, countsErr := json.Marshal(k.Counts(entity))
	return &journal.Head{Schedule: k.Schedule(entity), Row: string(row), Terms: string(terms), Counts: string(counts)}, errors.Join(rowErr, termsErr, countsErr)
}

// decode returns the entities that have a head.
func (k *Kind[T]) decode(heads []journal.Shown) (map[string]*T, error) {
	entities := make(map[string]*T, len(heads))
	for _, head := range heads {
		if head.Row == "" {
			continue
		}
		entity := new(T)
		if err := errors.Join(json.Unmarshal([]byte(head.Row), entity), json.Unmarshal([]byte(head.Counts), k.Counts(entity))); err != nil {
			return nil, err
		}
		entities[head.Entity] = entity
	}
	return entities, nil
}

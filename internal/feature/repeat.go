package feature

import (
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// Keyed names the record that one voter made in one entity with one key.
type Keyed struct {
	journal.ParticipantID
	IdempotencyKey string
}

// Repeats finds the first answers to commands that Lua has called repeated. Those who ask at once share the work.
type Repeats[R any] struct {
	reads coalesce.Group[Keyed, map[Keyed]*R]
}

// First returns the record that a command's key has made, which nobody may change.
func (r *Repeats[R]) First(ctx context.Context, sql *store.SQL, command journal.Command, find func(*gorm.DB, []Keyed) (map[Keyed]*R, error)) (*R, error) {
	keyed := Keyed{journal.ParticipantID{Entity: command.Entity, Voter: command.Voter}, command.Key}
	records, err := r.reads.Do(ctx, "", keyed, func(ctx context.Context, all []Keyed) (map[Keyed]*R, error) {
		return store.Result(ctx, sql.ForVotes().Read, func(db *gorm.DB) (map[Keyed]*R, error) { return find(db, ledger.Distinct(all)) })
	})
	if err == nil && records[keyed] == nil {
		// Lua compares digests, so this key's digest has collided with that of another of the voter's keys.
		return nil, ErrKeyReused
	}
	return records[keyed], err
}

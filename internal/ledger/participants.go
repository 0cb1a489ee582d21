package ledger

import (
	"context"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// Participants has participants by their ids. One that it lacks has no records.
type Participants = map[journal.ParticipantID]journal.Participant

// FindParticipants reads participants from SQL. No id is given twice.
type FindParticipants func(db *gorm.DB, wanted []journal.ParticipantID) (Participants, error)

// ParticipantIDs returns the ids of some voters in one entity, each once.
func ParticipantIDs(entity string, voters ...journal.Voter) []journal.ParticipantID {
	ids := make([]journal.ParticipantID, len(voters))
	for i, voter := range voters {
		ids[i] = journal.ParticipantID{Entity: entity, Voter: voter}
	}
	return Distinct(ids)
}

// Distinct returns each item once, in any order.
func Distinct[K comparable](items []K) []K {
	set := make(map[K]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return slices.Collect(maps.Keys(set))
}

// ParticipantReader reads the participants that all its callers want at one moment together, whatever their entities.
type ParticipantReader struct {
	SQL   *store.SQL
	Find  FindParticipants
	reads coalesce.Group[[]journal.ParticipantID, Participants]
}

// Read answers from a query that begins after the call. Its result is shared, so nobody may change it.
func (r *ParticipantReader) Read(ctx context.Context, wanted []journal.ParticipantID) (Participants, error) {
	return r.reads.Do(ctx, "", wanted, func(ctx context.Context, all [][]journal.ParticipantID) (found Participants, err error) {
		err = r.SQL.Read(ctx, func(db *gorm.DB) (err error) {
			found, err = r.Find(db, Distinct(slices.Concat(all...)))
			return err
		})
		return found, err
	})
}

// loadParticipants reads the participants that a decline names, and pairs them with the decline's token.
func (p *Partition[T]) loadParticipants(ctx context.Context, entity string, declined journal.Verdict) (loaded []journal.Loaded, err error) {
	wanted := ParticipantIDs(entity, declined.Lacks...)
	found, err := p.participants.Read(ctx, wanted)
	for _, id := range wanted {
		loaded = append(loaded, journal.Loaded{Entity: entity, Token: declined.Token, Name: id.Voter, Participant: found[id]})
	}
	return loaded, err
}

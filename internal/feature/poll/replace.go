package poll

import (
	"context"
	"reflect"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// maxChanges is how often one voter may replace a ballot in one poll. Each change leaves a key in Redis.
const maxChanges = 100

type ballotID struct {
	PollID string
	Number int64
}

// replaced is what SQL says of the ballot that a voter wants to replace. It has no ID if that is not one of theirs.
// None of it changes while the ballot counts, and only Lua knows whether it still does.
type replaced struct {
	// ID is text because Lua keeps only 14 digits of a number.
	ID      int64        `json:"id,string,omitzero"`
	Slot    int64        `json:"slot"`
	Digest  string       `json:"digest"`
	Choices string       `json:"choices"`
	Weight  *roll.Weight `json:"weight,omitzero"`
}

// findReplaced returns nil for a first ballot. Voters who ask at once share a query.
func (s *Service) findReplaced(ctx context.Context, ballot Ballot) (*replaced, error) {
	if ballot.Replaces == nil {
		return nil, nil
	}
	number, ok := input.Number(*ballot.Replaces)
	if !ok {
		return &replaced{}, nil
	}
	id := ballotID{PollID: ballot.PollID, Number: number}
	found, err := s.replaced.Do(ctx, "", id, s.ballotsByID)
	old := found[id]
	// A member may replace any ballot of theirs, and a proxy only one that they cast themselves.
	if old == nil || old.Voter() != ballot.Voter || ballot.Proxy != nil && !reflect.DeepEqual(old.CastBy, ballot.Proxy) {
		return &replaced{}, err
	}
	known := &replaced{ID: old.ID, Digest: journal.Digest(old.IdempotencyKey), Choices: old.Choices, Weight: old.Weight}
	input.Set(&known.Slot, old.Slot)
	return known, err
}

func (s *Service) ballotsByID(ctx context.Context, ids []ballotID) (map[ballotID]*vote.Vote, error) {
	var ballots []*vote.Vote
	err := s.sql.ForVotes().Read(ctx, func(db *gorm.DB) error {
		return store.Lookup(db, ledger.Distinct(ids), "votes", "found.target_id = wanted.poll_id AND found.id = wanted.number").
			Select("target_id, id, voter_id, guest, slot, option_ids, idempotency_key, weight, cast_by").Scan(&ballots).Error
	})
	byID := make(map[ballotID]*vote.Vote, len(ballots))
	for _, ballot := range ballots {
		byID[ballotID{PollID: ballot.TargetID, Number: ballot.ID}] = ballot
	}
	return byID, err
}

// withdraw runs before the round's insert, because each new ballot takes the slot that this frees.
// A replaced ballot is never one of the same round, since findReplaced has read it from SQL.
func withdraw(ballots store.Rows[ballotID]) []store.Statement {
	if len(ballots) == 0 {
		return nil
	}
	return []store.Statement{{
		SQL: `UPDATE votes SET status = ?, withdrawn_slot = slot, slot = NULL FROM ? AS gone
			WHERE target_id = gone.poll_id AND id = gone.number AND ` + store.Unestimated("status = ?"),
		Args: []any{vote.Withdrawn, ballots, vote.Counted}, Matches: len(ballots), Replan: true,
	}}
}

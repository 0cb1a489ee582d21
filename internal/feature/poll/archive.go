package poll

import (
	"encoding/json"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

func (c *Counts) add(ballot effect) {
	if ballot.Replaces == nil {
		c.addBallots(1, ballot.Weight)
	}
	if ballot.NewVoter {
		c.VoterCount++
	}
	c.addVotes(ballot.Positions, 1, ballot.Weight)
	c.addVotes(ballot.Dropped, -1, ballot.Weight)
}

func (e effect) record(applied *journal.Effect) vote.Vote {
	record := vote.Of(applied, e.Slot, e.Choices)
	record.Replaces, record.Weight, record.CastBy = e.Replaces, e.Weight, e.Proxy
	if e.Receipt != "" {
		record.Choices, record.Secret, record.Address = vote.Undisclosed, new(e.Receipt+" "+e.Choices), nil
	}
	return record
}

func archive(tx *gorm.DB, effects []journal.Effect) ([]store.Statement, error) {
	ballots, counts := make([]vote.Vote, len(effects)), map[string]*Counts{}
	var withdrawn []ballotID
	for i := range effects {
		applied := &effects[i]
		ballot, err := journal.Decode[effect](applied)
		if err != nil {
			return nil, err
		}
		if counts[applied.Entity] == nil {
			counts[applied.Entity] = &Counts{}
		}
		counts[applied.Entity].add(ballot)
		if ballots[i] = ballot.record(applied); ballot.Replaces != nil {
			withdrawn = append(withdrawn, ballotID{PollID: applied.Entity, Number: *ballot.Replaces})
		}
	}
	update, err := addCounts(tx, counts)
	return append(withdraw(withdrawn), store.Insert(ballots), update), err
}

// addedCounts is what a round adds to one poll. Its lists may be shorter than the poll's.
type addedCounts struct {
	PollID, OptionVotes, OptionWeights string
	Ballots, Voters                    int
	Weight                             roll.Weight
}

// These add two JSON lists, element by element, so that a round need not read its polls first.
const (
	sumInPostgres = `array_to_json(ARRAY(SELECT had + COALESCE(more, 0) FROM unnest(
		translate(polls.%[1]s, '[]', '{}')::bigint[], translate(added.%[1]s, '[]', '{}')::bigint[]) AS pair (had, more)))::text`
	sumInSQLite = `(SELECT json_group_array(had.value + COALESCE(added.%[1]s ->> had.key, 0)) FROM json_each(polls.%[1]s) AS had)`
)

func addCounts(tx *gorm.DB, counts map[string]*Counts) (store.Statement, error) {
	sum := store.ByDialect(tx, sumInPostgres, sumInSQLite)
	var added store.Rows[addedCounts]
	var setWeights string
	for id, more := range counts {
		votes, votesErr := json.Marshal(more.OptionVotes)
		weights, weightsErr := json.Marshal(more.OptionWeights)
		if err := errors.Join(votesErr, weightsErr); err != nil {
			return store.Statement{}, err
		}
		added = append(added, addedCounts{
			PollID: id, OptionVotes: string(votes), OptionWeights: string(weights), Ballots: more.BallotCount, Voters: more.VoterCount, Weight: more.BallotWeight,
		})
		if more.OptionWeights != nil {
			setWeights = `, ballot_weight = ballot_weight + added.weight,
				option_weights = CASE WHEN polls.option_weights IS NOT NULL THEN ` + fmt.Sprintf(sum, "option_weights") + " END"
		}
	}
	return store.Statement{
		SQL: `UPDATE polls SET ballot_count = ballot_count + added.ballots, voter_count = voter_count + added.voters,
			option_votes = ` + fmt.Sprintf(sum, "option_votes") + setWeights + ` FROM ? AS added WHERE polls.id = added.poll_id AND NOT settled`,
		Args: []any{added}, Matches: len(added),
	}, nil
}

package poll

import (
	_ "embed"
	"encoding/json"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

//go:embed rules.lua
var rulesLua string

var kind = &ledger.Kind[Row]{
	Name: journal.Name{Text: "poll", Digit: 2}, Rules: rulesLua,
	ClosesColumn: "closes_at", RecordsTable: "votes", RecordsColumn: "target_id",
	ID:           func(row *Row) string { return row.ID },
	Schedule:     (*Row).schedule,
	Terms:        (*Row).terms,
	Counts:       func(row *Row) any { return &row.Counts },
	Participants: vote.ParticipantsWithReplaced,
	Archive:      archive,
}

// Topic names a poll in a hint.
func Topic(id string) string { return kind.Topic(id) }

func (r *Row) schedule() journal.Schedule {
	schedule := journal.Schedule{Opens: int64(r.OpensAt), Closes: ledger.Never, Settled: r.Settled}
	if r.ClosesAt != nil {
		schedule.Closes = int64(*r.ClosesAt)
	}
	if r.FinalizedAt != nil {
		schedule.Closes = 0
	}
	return schedule
}

func (r *Row) terms() any {
	positions := make(map[string]int, len(r.Options))
	for position, option := range r.Options {
		positions[option.ID] = position
	}
	terms := map[string]any{
		"opens": int64(r.OpensAt), "allow_guests": r.AllowGuests, "max_choices": r.MaxChoices,
		"ballots_per_voter": r.BallotsPerVoter, "positions": positions,
		"draft": r.Draft, "removed": r.RemovedAt != nil, "max_changes": 0,
	}
	if alone := r.chosenAlone(); len(alone) > 0 {
		terms["alone"] = alone
	}
	if r.AllowChange {
		terms["max_changes"] = maxChanges
	}
	if r.VoterListID != nil {
		terms["voter_list"] = *r.VoterListID
	}
	return terms
}

// detail is what rules.lua needs of a ballot, and effect what it returns for one that it accepts.
type (
	detail struct {
		Choices string `json:"choices"`
		Guest   bool   `json:"guest,omitzero"`
		// List is the id of the server's copy of the list of voters, and Unlisted says that the voter is not on that.
		List     string    `json:"list,omitzero"`
		Unlisted bool      `json:"unlisted,omitzero"`
		Replaces *replaced `json:"replaces,omitzero"`
	}
	effect struct {
		Slot      int64  `json:"slot"`
		Choices   string `json:"choices"`
		Positions []int  `json:"positions"`
		NewVoter  bool   `json:"new_voter"`
		// Replaces is the id of the ballot that this one withdraws, and Dropped the positions which that had chosen.
		Replaces *int64 `json:"replaces,string"`
		Dropped  []int  `json:"dropped"`
	}
)

func (c *Counts) add(ballot effect) {
	if ballot.Replaces == nil {
		c.BallotCount++
	}
	if ballot.NewVoter {
		c.VoterCount++
	}
	c.addVotes(ballot.Positions, 1)
	c.addVotes(ballot.Dropped, -1)
}

func (c *Counts) addVotes(positions []int, votes int) {
	for _, position := range positions {
		c.OptionVotes = append(c.OptionVotes, make([]int, max(0, position+1-len(c.OptionVotes)))...)
		c.OptionVotes[position] += votes
	}
}

// addedCounts is what a round adds to one poll. Its list of option votes may be shorter than the poll's.
type addedCounts struct {
	PollID, OptionVotes string
	Ballots, Voters     int
}

// These add two JSON lists, element by element, so that a round need not read its polls first.
const (
	sumInPostgres = `array_to_json(ARRAY(SELECT had + COALESCE(more, 0) FROM unnest(
		translate(polls.option_votes, '[]', '{}')::bigint[], translate(added.option_votes, '[]', '{}')::bigint[]) AS pair (had, more)))::text`
	sumInSQLite = `(SELECT json_group_array(had.value + COALESCE(added.option_votes ->> had.key, 0)) FROM json_each(polls.option_votes) AS had)`
)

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
		ballots[i] = vote.Of(applied, ballot.Slot, ballot.Choices)
		if ballots[i].Replaces = ballot.Replaces; ballot.Replaces != nil {
			withdrawn = append(withdrawn, ballotID{PollID: applied.Entity, Number: *ballot.Replaces})
		}
	}
	var added store.Rows[addedCounts]
	for id, sum := range counts {
		optionVotes, err := json.Marshal(sum.OptionVotes)
		if err != nil {
			return nil, err
		}
		added = append(added, addedCounts{PollID: id, OptionVotes: string(optionVotes), Ballots: sum.BallotCount, Voters: sum.VoterCount})
	}
	return append(withdraw(withdrawn), store.Insert(ballots), store.Statement{
		SQL: `UPDATE polls SET ballot_count = ballot_count + added.ballots, voter_count = voter_count + added.voters,
			option_votes = ` + store.ByDialect(tx, sumInPostgres, sumInSQLite) + ` FROM ? AS added WHERE polls.id = added.poll_id AND NOT settled`,
		Args: []any{added}, Matches: len(added),
	}), nil
}

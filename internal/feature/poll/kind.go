package poll

import (
	_ "embed"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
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
	Announce:     announce,
	Seal:         (*Row).seal,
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
	if r.isWeighted() {
		terms["weighted"] = true
	}
	if r.Secret {
		terms["secret"] = true
	}
	return terms
}

// detail is what rules.lua needs of a ballot, and effect what it returns for one that it accepts. The Lua explains both.
type (
	detail struct {
		Choices  string       `json:"choices"`
		Guest    bool         `json:"guest,omitzero"`
		Proxy    *string      `json:"proxy,omitzero"`
		Replaces *replaced    `json:"replaces,omitzero"`
		List     string       `json:"list,omitzero"`
		Barred   fault.Reason `json:"barred,omitzero"`
		Weight   roll.Weight  `json:"weight,omitzero"`
		Receipt  string       `json:"receipt,omitzero"`
	}
	effect struct {
		Slot      int64        `json:"slot"`
		Choices   string       `json:"choices"`
		Positions []int        `json:"positions"`
		NewVoter  bool         `json:"new_voter"`
		Replaces  *int64       `json:"replaces,string"`
		Dropped   []int        `json:"dropped"`
		Proxy     *string      `json:"proxy"`
		Weight    *roll.Weight `json:"weight"`
		Receipt   string       `json:"receipt"`
	}
)

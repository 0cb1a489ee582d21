package poll

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/link"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

const (
	maxQuestion        = 500
	maxLabel           = 200
	minOptions         = 2
	maxOptions         = 200
	maxBallotsPerVoter = 1000
)

// OptionInput is the schema's PollOptionInput.
type OptionInput struct {
	Label    string
	ImageURL *string
	CanWin   bool
}

// MarshalJSON leaves canWin out where it has its default, so that a create from before that field keeps its digest.
func (o OptionInput) MarshalJSON() ([]byte, error) {
	written := struct {
		Label    string  `json:"label"`
		ImageURL *string `json:"imageUrl,omitzero"`
		CanWin   *bool   `json:"canWin,omitzero"`
	}{Label: o.Label, ImageURL: o.ImageURL}
	if !o.CanWin {
		written.CanWin = &o.CanWin
	}
	return json.Marshal(written)
}

// CreateInput is the schema's PollCreateInput.
type CreateInput struct {
	Question          string        `json:"question"`
	Options           []OptionInput `json:"options"`
	OpensAt           *clock.Time   `json:"opensAt,omitzero"`
	ClosesAt          *clock.Time   `json:"closesAt,omitzero"`
	MaxChoices        int           `json:"maxChoices"`
	BallotsPerVoter   int           `json:"ballotsPerVoter"`
	AllowGuests       bool          `json:"allowGuests"`
	Listed            bool          `json:"listed"`
	ResultsVisibility Visibility    `json:"resultsVisibility"`
	Draft             bool          `json:"draft,omitzero"`
	AllowChange       bool          `json:"allowChange,omitzero"`
	VoterIDs          []string      `json:"-"`
}

// loggedCreate has the list of voters in a type that gqlgen cannot fill.
type loggedCreate struct {
	CreateInput
	Voters VoterIDs `json:"voterIds,omitzero"`
}

// Add creates a poll, or returns the one that the same request has created.
func (s *Service) Add(ctx context.Context, actor *identity.Caller, in CreateInput, key *string) (*Poll, error) {
	var check input.Check
	in.Question = check.Text("input.question", in.Question, maxQuestion)
	cleanOptions(&check, in.Options)
	checkAllowance(&check, in.MaxChoices, len(in.Options), in.BallotsPerVoter)
	ambiguous := checkLetterCase(in.VoterIDs)
	in.VoterIDs = cleanVoterIDs(&check, in.VoterIDs)
	check.Key(key)
	if err := check.Err(); err != nil {
		return nil, err
	}
	row := &Row{
		ID: random.ID(), Creation: feature.Creation{IdempotencyKey: key}, Question: in.Question, ClosesAt: in.ClosesAt, MaxChoices: in.MaxChoices,
		BallotsPerVoter: in.BallotsPerVoter, AllowGuests: in.AllowGuests, Listed: in.Listed, ResultsVisibility: in.ResultsVisibility,
		Draft: in.Draft, AllowChange: in.AllowChange,
	}
	row.setOptions(in.Options)
	action := audit.Action{Actor: actor, Name: "pollCreate", TargetID: row.ID, Detail: loggedCreate{in, in.VoterIDs}}
	seen, err := feature.Create(ctx, s.partition, action, row, &row.Creation, func(hold *ledger.Hold[Row]) error {
		row.OpensAt = hold.At
		input.Set(&row.OpensAt, in.OpensAt)
		// This is refused only here, so that the repeat of a create which stored such a list is still known.
		if ambiguous != nil {
			return ambiguous
		}
		return cmp.Or(row.admitOnly(hold.Tx, in.VoterIDs), row.checkSchedule("input.closesAt"))
	})
	if err == nil && seen.Entity.RemovedAt != nil {
		return nil, fault.Refuse(fault.NotFound, "the poll that this idempotencyKey created has been removed").At("idempotencyKey")
	}
	return pollOf(seen), err
}

func checkAllowance(check *input.Check, maxChoices, options, ballotsPerVoter int) {
	check.Between("input.maxChoices", maxChoices, 1, options)
	check.Between("input.ballotsPerVoter", ballotsPerVoter, 1, maxBallotsPerVoter)
}

func cleanOptions(check *input.Check, options []OptionInput) {
	if len(options) < minOptions || len(options) > maxOptions {
		check.Fail("input.options", "has %d; a poll needs from %d to %d options", len(options), minOptions, maxOptions)
		return
	}
	for i := range options {
		options[i].Label = check.Text("input.options."+strconv.Itoa(i)+".label", options[i].Label, maxLabel)
		cleanPicture(check, options, i)
	}
	checkDistinct(check, options)
}

func cleanPicture(check *input.Check, options []OptionInput, i int) {
	if url := options[i].ImageURL; url != nil {
		options[i].ImageURL = new(link.Read(check, "input.options."+strconv.Itoa(i)+".imageUrl", *url))
	}
}

// checkDistinct refuses two labels that look the same, whatever their pictures: they would split
// one choice's votes, and a verdict or an export names an option by its label.
func checkDistinct(check *input.Check, options []OptionInput) {
	if check.Err() != nil {
		return
	}
	seen := make(map[string]bool, len(options))
	for i, option := range options {
		appearance := input.Appearance(option.Label)
		if seen[appearance] {
			check.Fail("input.options."+strconv.Itoa(i)+".label", "is %.40q, the same as an earlier option", option.Label)
		}
		seen[appearance] = true
	}
}

// setOptions gives every option a new id, so that a ballot from a page with the old list is refused.
func (r *Row) setOptions(options []OptionInput) {
	r.Options, r.OptionVotes = make([]Option, len(options)), make([]int, len(options))
	for i, option := range options {
		r.Options[i] = Option{ID: random.ID(), Label: option.Label, ImageURL: option.ImageURL, CannotWin: !option.CanWin}
	}
}

func (r *Row) checkSchedule(blamed string) error {
	if r.ClosesAt != nil && *r.ClosesAt <= r.OpensAt {
		return input.Invalid(blamed, "would have the poll close (%s) no later than it opens (%s)", r.ClosesAt, r.OpensAt)
	}
	return nil
}

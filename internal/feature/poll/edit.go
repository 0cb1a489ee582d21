package poll

import (
	"context"
	"reflect"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

var (
	errFinal       = fault.Refuse(fault.Locked, "this poll's result is final")
	errWouldReopen = fault.Refuse(fault.VotingClosed, "this poll has closed, and this deadline would open it again; to do that, add reopen: true").At("input", "closesAt")
)

// UpdateInput is the schema's PollUpdateInput.
type UpdateInput struct {
	Question          *string                    `json:"question,omitzero"`
	Options           []OptionInput              `json:"options,omitzero"`
	OpensAt           *clock.Time                `json:"opensAt,omitzero"`
	ClosesAt          input.Optional[clock.Time] `json:"closesAt,omitzero"`
	AllowGuests       *bool                      `json:"allowGuests,omitzero"`
	Listed            *bool                      `json:"listed,omitzero"`
	ResultsVisibility *Visibility                `json:"resultsVisibility,omitzero"`
	Draft             *bool                      `json:"draft,omitzero"`
	MaxChoices        *int                       `json:"maxChoices,omitzero"`
	BallotsPerVoter   *int                       `json:"ballotsPerVoter,omitzero"`
	AllowChange       *bool                      `json:"allowChange,omitzero"`
	VoterIDs          input.Optional[VoterIDs]   `json:"voterIds,omitzero"`
	IfVoterListID     input.Optional[string]     `json:"-"`
	MayReopen         bool                       `json:"-"`
}

// loggedUpdate says whether the edit did reopen the poll, and not whether it was allowed to.
type loggedUpdate struct {
	*UpdateInput
	Reopened bool `json:"reopen,omitzero"`
}

// Update edits a poll.
func (s *Service) Update(ctx context.Context, actor *identity.Caller, id string, in UpdateInput) (*Poll, error) {
	// A long list is cleaned before the hold, which stops the poll's ballots.
	var check input.Check
	var ambiguous error
	if pasted := in.VoterIDs.Value; pasted != nil {
		in.VoterIDs.Value, ambiguous = new(cleanVoterIDs(&check, *pasted)), checkLetterCase(*pasted)
	}
	if err := check.Err(); err != nil {
		return nil, err
	}
	logged := &loggedUpdate{UpdateInput: &in}
	return s.edit(ctx, audit.Action{Actor: actor, Name: "pollUpdate", TargetID: id, Detail: logged}, func(tx *gorm.DB, poll *Poll) error {
		wasClosed, oldDeadline := poll.Status() == Closed, poll.schedule().Closes
		if err := in.clean(poll.Row); err != nil {
			return err
		}
		input.Set(&poll.AllowChange, in.AllowChange)
		input.Set(&poll.Listed, in.Listed)
		input.Set(&poll.ResultsVisibility, in.ResultsVisibility)
		if err := poll.rewrite(in); err != nil {
			return err
		}
		for i, option := range in.Options {
			poll.Options[i].ImageURL = option.ImageURL
		}
		if err := poll.admit(tx, in, ambiguous); err != nil {
			return err
		}
		if err := poll.reschedule(in); err != nil {
			return err
		}
		logged.Reopened = wasClosed && poll.schedule().Closes > max(oldDeadline, int64(poll.At))
		if logged.Reopened && !in.MayReopen {
			return errWouldReopen
		}
		return nil
	})
}

// clean checks only the wording that differs from the poll's. A form sends all of it back, and a stored
// poll may have wording that would be refused today and that its first ballot has locked.
func (in *UpdateInput) clean(stored *Row) error {
	var check input.Check
	if differs(in.Question, stored.Question) {
		in.Question = new(check.Text("input.question", *in.Question, maxQuestion))
	}
	if in.changesOptions(stored) {
		cleanOptions(&check, in.Options)
		return check.Err()
	}
	for i := range in.Options {
		if !reflect.DeepEqual(in.Options[i].ImageURL, stored.Options[i].ImageURL) {
			cleanPicture(&check, in.Options, i)
		}
	}
	return check.Err()
}

func differs[T comparable](given *T, stored T) bool { return given != nil && *given != stored }

// changesOptions leaves the pictures out. A ballot chooses a label, so a picture can be corrected at any time.
func (in *UpdateInput) changesOptions(stored *Row) bool {
	return in.Options != nil && !slices.EqualFunc(in.Options, stored.Options, func(a OptionInput, b Option) bool {
		return a.Label == b.Label && a.CanWin == b.CanWin()
	})
}

// lockedField names a field that the input changes and that the first ballot locks, or returns "".
// A form may send such a field back as it is.
func (in *UpdateInput) lockedField(stored *Row) string {
	switch {
	case in.changesOptions(stored):
		return "options"
	case differs(in.Question, stored.Question):
		return "question"
	case differs(in.Draft, stored.Draft):
		return "draft"
	case differs(in.MaxChoices, stored.MaxChoices):
		return "maxChoices"
	case differs(in.BallotsPerVoter, stored.BallotsPerVoter):
		return "ballotsPerVoter"
	}
	return ""
}

// rewrite changes the fields that the first ballot locks.
func (r *Row) rewrite(in UpdateInput) error {
	switch field := in.lockedField(r); {
	case field == "":
		return nil
	case r.FinalizedAt != nil:
		return errFinal.At("input", field)
	case r.BallotCount+r.VoidedCount > 0:
		return fault.Refuse(fault.Locked, "input.%s cannot change after the first ballot", field).At("input", field)
	}
	input.Set(&r.Question, in.Question)
	input.Set(&r.Draft, in.Draft)
	input.Set(&r.MaxChoices, in.MaxChoices)
	input.Set(&r.BallotsPerVoter, in.BallotsPerVoter)
	if in.changesOptions(r) {
		r.setOptions(in.Options)
	}
	if in.MaxChoices == nil && len(r.Options) < r.MaxChoices {
		return input.Invalid("input.options", "has fewer than the %d that a ballot may choose", r.MaxChoices)
	}
	var check input.Check
	checkAllowance(&check, r.MaxChoices, len(r.Options), r.BallotsPerVoter)
	return check.Err()
}

// admit changes who may vote. ambiguous is the refusal of the new list, if it has one. A form may send a stored list
// back although it would be refused today.
func (r *Row) admit(tx *gorm.DB, in UpdateInput, ambiguous error) error {
	input.Set(&r.AllowGuests, in.AllowGuests)
	stale := in.IfVoterListID.Given && !reflect.DeepEqual(in.IfVoterListID.Value, r.VoterListID)
	if !in.VoterIDs.Given {
		if stale {
			return errListChanged
		}
		return r.checkGuests("input.allowGuests")
	}
	var ids VoterIDs
	input.Set(&ids, in.VoterIDs.Value)
	switch stored, err := findVoterList(tx, r.ID); {
	case err != nil:
		return err
	case (ids == nil) == (r.VoterListID == nil) && slices.Equal(ids, stored.VoterIDs):
		return r.checkGuests("input.voterIds")
	case r.FinalizedAt != nil:
		return errFinal.At("input", "voterIds")
	case stale:
		return errListChanged
	case ambiguous != nil:
		return ambiguous
	}
	return r.admitOnly(tx, ids)
}

func (r *Row) reschedule(in UpdateInput) error {
	var moved string
	if differs(in.OpensAt, r.OpensAt) {
		r.OpensAt, moved = *in.OpensAt, "opensAt"
	}
	if in.ClosesAt.Given && !reflect.DeepEqual(in.ClosesAt.Value, r.ClosesAt) {
		r.ClosesAt, moved = in.ClosesAt.Value, "closesAt"
	}
	switch {
	case moved == "":
		return nil
	case r.FinalizedAt != nil:
		return errFinal.At("input", moved)
	}
	return r.checkSchedule("input." + moved)
}

// edit has change alter the poll in memory under a hold, then saves it and logs the action.
func (s *Service) edit(ctx context.Context, action audit.Action, change func(*gorm.DB, *Poll) error) (*Poll, error) {
	if !random.IsID(action.TargetID) {
		return nil, errNotFound
	}
	seen, err := feature.Edit(ctx, s.partition, action, errNotFound, func(hold *ledger.Hold[Row]) error {
		if hold.Entity.RemovedAt != nil {
			return errNotFound
		}
		if err := change(hold.Tx, pollOf(hold.Seen(hold.ID))); err != nil {
			return err
		}
		hold.Last = []store.Step{func(db *gorm.DB) *gorm.DB { return db.Save(hold.Entity) }}
		return nil
	})
	return pollOf(seen).shownTo(ctx), err
}

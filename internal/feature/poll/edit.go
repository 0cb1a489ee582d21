package poll

import (
	"cmp"
	"context"
	"reflect"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/field"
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

func (s *Service) Update(ctx context.Context, actor *identity.Caller, id string, in field.Input) (*Poll, error) {
	// A long list is cleaned before the hold, which stops the poll's ballots.
	voters, err := s.readVoters(ctx, in)
	if err != nil {
		return nil, err
	}
	// The log says whether the edit did reopen the poll, and not whether it was allowed to.
	mayReopen := field.Get[bool](in, "reopen")
	return s.edit(ctx, audit.Action{Actor: actor, Name: "pollUpdate", TargetID: id, Detail: Fields.LogUpdate(in)}, func(tx *gorm.DB, poll *Poll) error {
		before, wasClosed := *poll.Row, poll.Status() == Closed
		if err := poll.update(in, &before); err != nil {
			return err
		}
		if err := cmp.Or(poll.admit(tx, voters, &before), poll.checkMove(&before)); err != nil {
			return err
		}
		if delete(in, "reopen"); !wasClosed || poll.schedule().Closes <= max(before.schedule().Closes, int64(poll.At)) {
			return nil
		}
		if in["reopen"] = true; mayReopen == nil || !*mayReopen {
			return errWouldReopen
		}
		return nil
	})
}

// update sets the given fields. A form may send a locked one back as it is.
func (r *Row) update(in field.Input, before *Row) error {
	var check input.Check
	Fields.Update(&check, in, r)
	locked := Fields.FirstLocked(in, before, r)
	if r.updateOptions(&check, field.List[*OptionInput](in, "options")) {
		locked = "options"
	}
	switch {
	case check.Err() != nil:
		return check.Err()
	case locked != "" && r.FinalizedAt != nil:
		return errFinal.At("input", locked)
	case locked != "" && r.BallotCount+r.VoidedCount > 0:
		return fault.Refuse(fault.Locked, "input.%s cannot change after the first ballot", locked).At("input", locked)
	case locked != "":
		r.clearCounts()
	}
	return r.checkRules(in, before.VoterListID != nil && before.RollID == nil)
}

// checkMove checks the schedule, if an update has changed it.
func (r *Row) checkMove(before *Row) error {
	moved := "closesAt"
	if reflect.DeepEqual(r.ClosesAt, before.ClosesAt) {
		if moved = "opensAt"; r.OpensAt == before.OpensAt {
			return nil
		}
	}
	if r.FinalizedAt != nil {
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
		before := *hold.Entity
		if err := change(hold.Tx, pollOf(hold.Seen(hold.ID))); err != nil {
			return err
		}
		if err := hold.Entity.followRoll(hold.Tx, &before, hold.At); err != nil {
			return err
		}
		hold.Last = []store.Step{func(db *gorm.DB) *gorm.DB { return db.Save(hold.Entity) }}
		return nil
	})
	return pollOf(seen).shownTo(ctx), err
}

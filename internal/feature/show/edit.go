package show

import (
	"context"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
)

var errNotFound = fault.Refuse(fault.NotFound, "there is no such show").At("id")

// UpdateInput is the schema's ShowUpdateInput.
type UpdateInput struct {
	Title     *string  `json:"title,omitzero"`
	PollIDs   []string `json:"pollIds,omitzero"`
	IfPollIDs []string `json:"-"`
}

// Update edits a show. If the current poll leaves the running order, the show presents none.
func (s *Service) Update(ctx context.Context, actor *identity.Caller, id string, in UpdateInput) (*Show, error) {
	var check input.Check
	if in.Title != nil {
		in.Title = new(check.Text("input.title", *in.Title, maxTitle))
	}
	checkOrder(&check, in.PollIDs)
	if len(in.IfPollIDs) > maxPolls {
		check.Fail("input.ifPollIds", "has %d; a show may have up to %d polls", len(in.IfPollIDs), maxPolls)
	}
	if err := check.Err(); err != nil {
		return nil, err
	}
	polls, err := s.pollsByID(ctx, in.PollIDs)
	if err != nil {
		return nil, err
	}
	var removed []string
	if in.IfPollIDs != nil {
		if removed, err = s.removedPolls(ctx, id); err != nil {
			return nil, err
		}
	}
	return s.edit(ctx, audit.Action{Actor: actor, Name: "showUpdate", TargetID: id, Detail: in}, func(row *Row, _ clock.Time) error {
		if err := in.checkUnchanged(row.PollIDs, removed); err != nil {
			return err
		}
		input.Set(&row.Title, in.Title)
		if in.PollIDs != nil {
			row.PollIDs = in.PollIDs
		}
		if !row.presentsItsOwn() {
			row.CurrentPollID = nil
		}
		return checkFound(in.PollIDs, polls)
	})
}

// Present puts one of a show's polls before the audience, or none.
func (s *Service) Present(ctx context.Context, actor *identity.Caller, id string, pollID *string) (*Show, error) {
	if pollID != nil {
		switch presented, err := s.polls.Get(ctx, *pollID); {
		case err != nil:
			return nil, err
		case presented == nil:
			return nil, fault.Refuse(fault.NotFound, "there is no such poll").At("pollId")
		}
	}
	action := audit.Action{Actor: actor, Name: "showPresent", TargetID: id, Detail: map[string]*string{"pollId": pollID}}
	return s.edit(ctx, action, func(row *Row, _ clock.Time) error {
		if row.CurrentPollID = pollID; !row.presentsItsOwn() {
			return input.Invalid("pollId", "is not one of this show's polls; add it to the running order first")
		}
		return nil
	})
}

// Remove takes a show out of every query and frees its code. Its polls stay as they are.
func (s *Service) Remove(ctx context.Context, actor *identity.Caller, id string) error {
	_, err := s.edit(ctx, audit.Action{Actor: actor, Name: "showRemove", TargetID: id}, func(row *Row, now clock.Time) error {
		row.RemovedAt = &now
		return nil
	})
	return err
}

// edit has change alter the show in memory under the lock on its row, then saves it and logs the action.
func (s *Service) edit(ctx context.Context, action audit.Action, change func(*Row, clock.Time) error) (*Show, error) {
	if !random.IsID(action.TargetID) {
		return nil, errNotFound
	}
	row, now := &Row{}, s.polls.Now(ctx)
	err := s.installation.SQL.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Take(row, "id = ?", action.TargetID).Error; err != nil {
			return err
		}
		if row.RemovedAt != nil {
			return errNotFound
		}
		if err := change(row, now); err != nil {
			return err
		}
		if err := tx.Save(row).Error; err != nil {
			return err
		}
		return action.Record(tx, now)
	})
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return nil, errNotFound
	} else if err != nil {
		return nil, err
	}
	s.hint(ctx, row)
	return showOf(row), nil
}

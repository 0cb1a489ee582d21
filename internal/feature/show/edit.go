package show

import (
	"context"
	"reflect"

	"github.com/99designs/gqlgen/graphql"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
)

var errNotFound = fault.Refuse(fault.NotFound, "there is no such show").At("id")

// UpdateInput is the schema's ShowUpdateInput.
type UpdateInput struct {
	Title     *string                    `json:"title,omitzero"`
	PollIDs   []string                   `json:"pollIds,omitzero"`
	IfPollIDs []string                   `json:"-"`
	BoardID   graphql.Omittable[*string] `json:"boardId,omitzero"`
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
	return s.edit(ctx, audit.Action{Actor: actor, Name: "showUpdate", TargetID: id, Detail: in}, func(tx *gorm.DB, row *Row, _ clock.Time) error {
		if err := in.checkUnchanged(row.PollIDs, removed); err != nil {
			return err
		}
		input.Set(&row.Title, in.Title)
		if in.PollIDs != nil {
			row.setOrder(in.PollIDs)
		}
		if boardID, given := in.BoardID.ValueOK(); given && !reflect.DeepEqual(boardID, row.BoardID) {
			row.BoardID, row.QuestionID = boardID, nil
			if err := checkBoard(tx, boardID); err != nil {
				return err
			}
		}
		return checkFound(in.PollIDs, polls)
	})
}

// Remove takes a show out of every query and frees its code. Its polls stay as they are.
func (s *Service) Remove(ctx context.Context, actor *identity.Caller, id string) error {
	_, err := s.edit(ctx, audit.Action{Actor: actor, Name: "showRemove", TargetID: id}, func(_ *gorm.DB, row *Row, now clock.Time) error {
		row.RemovedAt = &now
		return nil
	})
	return err
}

// edit has change alter the show in memory under the lock on its row, then saves it and logs the action.
func (s *Service) edit(ctx context.Context, action audit.Action, change func(*gorm.DB, *Row, clock.Time) error) (*Show, error) {
	var row *Row
	now := s.polls.Now(ctx)
	if err := s.SQL.Write(ctx, func(tx *gorm.DB) (err error) {
		if row, err = lock(tx, action.TargetID); err != nil {
			return err
		}
		if err := change(tx, row, now); err != nil {
			return err
		}
		if err := tx.Save(row).Error; err != nil {
			return err
		}
		return action.Record(tx, now)
	}); err != nil {
		return nil, err
	}
	return s.announce(ctx, row), nil
}

// lock reads a show and keeps it from changing until the transaction ends.
func lock(tx *gorm.DB, id string) (row *Row, err error) {
	if random.IsID(id) {
		row, err = feature.FindRow[Row](tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}), "id", id)
	}
	if row == nil && err == nil {
		err = errNotFound
	}
	return row, err
}

package show

import (
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/identity"
)

// Copy makes a show like another, with no records, or returns the one that the same request has made. It is one transaction,
// so at no instant does the code lead to no show, or to one that lacks a poll.
func (s *Service) Copy(ctx context.Context, actor *identity.Caller, id string, takeCode bool, key string) (*Show, error) {
	var check input.Check
	if check.Key(&key); check.Err() != nil {
		return nil, check.Err()
	}
	var made *Row
	if err := s.polls.WhileNoneIsEdited(ctx, func(tx *gorm.DB, now clock.Time) (err error) {
		row := newRow()
		row.IdempotencyKey = &key
		action := audit.Action{Actor: actor, Name: "showCopy", TargetID: row.ID, Detail: map[string]any{"id": id, "takeCode": takeCode}}
		made, err = s.Insert(tx, now, action, row, func() error {
			original, err := lock(tx, id)
			if err != nil {
				return err
			}
			if row.PollIDs, err = poll.CopyAll(tx, now, actor, original.PollIDs); original.BoardID != nil && err == nil {
				row.BoardID, err = s.boards.Copy(tx, now, actor, *original.BoardID)
			}
			if row.Title = original.Title; !takeCode || err != nil {
				return err
			}
			row.Code, original.Code = original.Code, row.Code
			return tx.Save(original).Error
		})
		return err
	}); err != nil {
		return nil, err
	}
	return s.announce(ctx, made), nil
}

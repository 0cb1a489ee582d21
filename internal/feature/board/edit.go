package board

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

// Add creates a board, or returns the one that the same request has created.
func (s *Service) Add(ctx context.Context, actor *identity.Caller, in field.Input, key *string) (*Board, error) {
	var check input.Check
	board := &Board{ID: random.ID(), Creation: feature.Creation{IdempotencyKey: key}}
	Fields.Create(&check, in, board)
	check.Key(key)
	if err := check.Err(); err != nil {
		return nil, err
	}
	action := audit.Action{Actor: actor, Name: "boardCreate", TargetID: board.ID, Detail: Fields.LogCreate(in)}
	return s.write(ctx, func(tx *gorm.DB, now clock.Time, revision int64) (*Board, error) {
		board.Revision = revision
		return s.Insert(tx, now, action, board, func() error { return board.takeFreeRange(tx) })
	})
}

// Copy makes an empty board with another's title and rules, and returns its id, or nil if the other has been removed.
func (s *Service) Copy(tx *gorm.DB, now clock.Time, actor *identity.Caller, id string) (*string, error) {
	original, err := Find(tx, id, s.serverWindow)
	if fault.AsRefusal(err) != nil {
		return nil, nil
	}
	board := &Board{ID: random.ID()}
	if err == nil {
		Fields.Copy(original, board)
		board.Revision, err = s.nextRevision(tx)
	}
	if err != nil {
		return nil, err
	}
	return &board.ID, feature.InsertUnlogged(tx, now, actor, board, &board.Creation, func() error { return board.takeFreeRange(tx) })
}

func (b *Board) takeFreeRange(tx *gorm.DB) error {
	for taken := int64(1); taken > 0; {
		b.IDRange = IDRange(lowestRange + randomBelow(rangeCount))
		if err := tx.Model(&Board{}).Where("id_range = ?", b.IDRange).Count(&taken).Error; err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) Update(ctx context.Context, actor *identity.Caller, id string, in field.Input) (*Board, error) {
	return s.edit(ctx, audit.Action{Actor: actor, Name: "boardUpdate", TargetID: id, Detail: Fields.LogUpdate(in)}, func(board *Board, _ clock.Time) error {
		var check input.Check
		Fields.Update(&check, in, board)
		board.FollowsServer = board.FollowsServer && !in.Has("votingWindowSeconds")
		return check.Err()
	})
}

// Remove takes a board and its articles out of every query. Their rows stay in SQL.
func (s *Service) Remove(ctx context.Context, actor *identity.Caller, id string) error {
	if id == Main {
		return input.Invalid("id", "is the board main, which cannot be removed")
	}
	_, err := s.edit(ctx, audit.Action{Actor: actor, Name: "boardRemove", TargetID: id}, func(board *Board, now clock.Time) error {
		board.RemovedAt = &now
		return nil
	})
	return err
}

func (s *Service) edit(ctx context.Context, action audit.Action, change func(*Board, clock.Time) error) (*Board, error) {
	return s.write(ctx, func(tx *gorm.DB, now clock.Time, revision int64) (*Board, error) {
		board, err := Find(tx, action.TargetID, s.serverWindow)
		if err != nil {
			return nil, err
		}
		if err := change(board, now); err != nil {
			return nil, err
		}
		board.Revision = revision
		// An erasure may rewrite the columns of the creation meanwhile.
		if err := tx.Omit("created_by", "idempotency_key").Save(board).Error; err != nil {
			return nil, err
		}
		return board, action.Record(tx, now)
	})
}

// nextRevision lets one change of a board commit at a time, so that the revisions are in the order of their commits and no cache skips one.
func (s *Service) nextRevision(tx *gorm.DB) (revision int64, err error) {
	if err = store.Run(tx, s.SQL.Lock("board edits", false)...); err == nil {
		err = tx.Model(&Board{}).Select("MAX(revision) + 1").Scan(&revision).Error
	}
	return revision, err
}

func (s *Service) write(ctx context.Context, change func(tx *gorm.DB, now clock.Time, revision int64) (*Board, error)) (*Board, error) {
	board, err := store.Result(ctx, s.SQL.Write, func(tx *gorm.DB) (*Board, error) {
		revision, err := s.nextRevision(tx)
		if err != nil {
			return nil, err
		}
		return change(tx, clock.Of(time.Now()), revision)
	})
	if err == nil {
		_ = s.Refresh(ctx) // If this fails, the next refresh brings the change.
	}
	return board, err
}

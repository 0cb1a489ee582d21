package poll

import (
	"context"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

// OpenNow opens a draft, or a scheduled or closed poll, and drops a deadline that has passed.
func (s *Service) OpenNow(ctx context.Context, actor *identity.Caller, id string) (*Poll, error) {
	return s.edit(ctx, audit.Action{Actor: actor, Name: "pollOpen", TargetID: id}, func(_ *gorm.DB, poll *Poll) error {
		if poll.FinalizedAt != nil {
			return errFinal
		}
		if poll.Settled {
			poll.ClosesAt = nil
		}
		if poll.Draft {
			poll.Draft, poll.OpensAt = false, poll.At
		}
		poll.OpensAt = min(poll.OpensAt, poll.At)
		return nil
	})
}

// CloseNow closes a poll. One that is closed already keeps its time.
func (s *Service) CloseNow(ctx context.Context, actor *identity.Caller, id string) (*Poll, error) {
	return s.edit(ctx, audit.Action{Actor: actor, Name: "pollClose", TargetID: id}, func(_ *gorm.DB, poll *Poll) error {
		poll.close()
		return nil
	})
}

// CloseAll closes those of some polls that have not been removed. A few share each hold, which is kept short since a secret one is sealed in it.
func (s *Service) CloseAll(ctx context.Context, actor *identity.Caller, polls []*Poll) error {
	const pollsPerHold = 10
	for some := range slices.Chunk(polls, pollsPerHold) {
		ids := make([]string, len(some))
		for i, poll := range some {
			ids[i] = poll.ID
		}
		err := s.partition.ChangeAll(ctx, ids, func(holds *ledger.Holds[Row]) error {
			var actions []audit.Action
			for _, id := range ids {
				if poll := pollOf(holds.Seen(id)); poll.RemovedAt == nil {
					poll.close()
					holds.Last = append(holds.Last, func(db *gorm.DB) *gorm.DB { return db.Save(poll.Row) })
					actions = append(actions, audit.Action{Actor: actor, Name: "pollClose", TargetID: id})
				}
			}
			return audit.RecordAll(holds.Tx, holds.At, actions)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Poll) close() {
	if !p.Settled {
		p.OpensAt, p.ClosesAt = min(p.OpensAt, p.At), &p.At
	}
}

// Finalize fixes a closed poll's result.
func (s *Service) Finalize(ctx context.Context, actor *identity.Caller, id string) (*Poll, error) {
	return s.edit(ctx, audit.Action{Actor: actor, Name: "pollFinalize", TargetID: id}, func(_ *gorm.DB, poll *Poll) error {
		if poll.Status() != Closed {
			return input.Invalid("id", "is a poll that has not closed; close it first")
		}
		if poll.FinalizedAt == nil {
			poll.FinalizedAt = &poll.At
		}
		return nil
	})
}

// Remove closes a poll and takes it out of every query. Its row and its ballots stay in SQL.
// required reports whether a coupon requires it.
func (s *Service) Remove(ctx context.Context, actor *identity.Caller, id string, required func(tx *gorm.DB, pollID string) (bool, error)) error {
	_, err := s.edit(ctx, audit.Action{Actor: actor, Name: "pollRemove", TargetID: id}, func(tx *gorm.DB, poll *Poll) error {
		if poll.FinalizedAt != nil {
			return errFinal
		}
		// This waits for a transaction that has called Keep, so the look for coupons sees what that one made.
		if _, err := lockRow(tx, id, clause.LockingStrengthUpdate); err != nil {
			return err
		}
		switch needed, err := required(tx, id); {
		case err != nil:
			return err
		case needed:
			return fault.Refuse(fault.Locked, "a coupon requires a ballot in this poll")
		}
		poll.close()
		// Unlisting it takes it out of the indexes of the public's lists.
		poll.RemovedAt, poll.Listed = &poll.At, false
		return nil
	})
	return err
}

// Keep reports whether there is such a poll, and keeps it from being removed until the transaction ends. Ballots go on meanwhile.
func (*Service) Keep(tx *gorm.DB, id string) (exists bool, err error) {
	if !random.IsID(id) {
		return false, nil
	}
	return lockRow(tx, id, "KEY SHARE")
}

func lockRow(tx *gorm.DB, id, strength string) (exists bool, err error) {
	var found []string
	err = tx.Model(&Row{}).Clauses(clause.Locking{Strength: strength}).Where("id = ? AND removed_at IS NULL", id).Pluck("id", &found).Error
	return len(found) > 0, err
}

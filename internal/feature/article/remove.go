package article

import (
	"context"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

const maxReason = 500

var (
	errPostersRemoval = fault.Refuse(fault.Conflict, "its poster removed this article, and that cannot be undone").At("id")
	// errNotRemoved ends a restore that has nothing to do, such as a repeat, without an entry in the log.
	errNotRemoved = fault.Refuse(fault.Conflict, "this article is not removed")
)

type removal struct {
	Reason     *string `json:"reason,omitzero"`
	ShowReason bool    `json:"showReason,omitzero"`
}

// Remove takes an article out of every ranking and query. Its row and its votes stay in SQL.
func (s *Service) Remove(ctx context.Context, actor *identity.Caller, id string, reason *string, showReason bool) error {
	var check input.Check
	detail := removal{Reason: optionalText(&check, "reason", reason, maxReason)}
	detail.ShowReason = showReason && detail.Reason != nil
	if err := check.Err(); err != nil {
		return err
	}
	_, err := s.edit(ctx, auditAction(actor, "articleRemove", id, detail), (*Row).refuseRemoval, func(hold *ledger.Hold[Row]) error {
		row := hold.Entity
		row.RemovedAt, row.RemovedBy, row.RemovalReason = &hold.At, new(capacityOf(actor)), detail.Reason
		row.RemovalReasonShown = detail.ShowReason || (detail.Reason != nil && row.isBy(actor))
		row.RestoredBy = nil
		return row.saveRemoval(hold)
	})
	return err
}

// refuseRemoval never refuses the poster, whose article it is.
func (r *Row) refuseRemoval(actor *identity.Caller) error {
	if !r.isBy(actor) && !mayUndo(actor, r.RestoredBy) {
		return onlyAnAdmin("restored")
	}
	return nil
}

// Restore undoes a removal. The actor is a moderator or an admin. If the link has been posted again, it is
// refused with the article that has it.
func (s *Service) Restore(ctx context.Context, actor *identity.Caller, id string) (*Article, error) {
	on, err := s.boardOf(ctx, id)
	if err != nil {
		return nil, err
	}
	var again *Row
	check := func(row *Row) error { return row.refuseRestore(actor) }
	seen, err := s.change(ctx, auditAction(actor, "articleRestore", id, nil), check, func(hold *ledger.Hold[Row]) (err error) {
		row := hold.Entity
		if again, err = row.postedAgain(hold.Tx, hold.At, actor); err != nil {
			return err
		} else if again != nil {
			return again.refuseLink().At("id")
		}
		row.RemovedAt, row.RemovedBy, row.RemovalReason, row.RemovalReasonShown = nil, nil, nil, false
		row.RestoredBy = new(capacityOf(actor))
		return row.saveRemoval(hold)
	})
	if fault.AsRefusal(err) == errNotRemoved {
		err = nil
	}
	return s.withDuplicate(ctx, actor, again, articleOf(seen, on, actor), err)
}

func (r *Row) refuseRestore(actor *identity.Caller) error {
	switch {
	case r.RemovedAt == nil:
		return errNotRemoved
	case !r.takenDown():
		return errPostersRemoval
	case !mayUndo(actor, r.RemovedBy):
		return onlyAnAdmin("removed")
	}
	return nil
}

// takenDown reports whether a moderator or an admin has removed the article.
func (r *Row) takenDown() bool { return r.RemovedBy != nil && *r.RemovedBy != AsPoster }

func (r *Row) saveRemoval(hold *ledger.Hold[Row]) error {
	return hold.Tx.Model(r).Select("removed_at", "removed_by", "removal_reason", "removal_reason_shown", "restored_by").Updates(r).Error
}

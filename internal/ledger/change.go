package ledger

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// errPickAgain never reaches a caller. It is a refusal because any other error would leave the hold unreleased.
var errPickAgain = fault.Refuse(fault.Conflict, "another process has taken the new ids")

// Hold is Holds for one entity, which is nil if it does not exist.
type Hold[T any] struct {
	*Holds[T]
	ID     string
	Entity *T
}

// Change is plain Go that runs under a hold. If it returns a *fault.Refusal, what it wrote is undone.
type Change[T any] func(*Hold[T]) error

// Change alters or makes an entity, and returns it as committed, on a refusal too. If the change gives the entity a later
// deadline, one that was settled opens again. One such change of a partition commits at a time, so it can keep numbers, links and codes unique.
func (p *Partition[T]) Change(ctx context.Context, id string, change Change[T]) (Seen[T], error) {
	found, err := p.change(ctx, []string{id}, p.editLock(), func(h *Holds[T]) error { return change(&Hold[T]{h, id, h.Entities[id]}) })
	return found.Seen(id), err
}

func (p *Partition[T]) editLock() []store.Step { return p.in.SQL.Lock(p.kind.Text+" edits", false) }

// ChangeAll alters up to some hundreds of entities. Unlike Change, it does not wait for changes of other entities. Its reads share the hold's first round trip.
func (p *Partition[T]) ChangeAll(ctx context.Context, ids []string, change func(*Holds[T]) error, reads ...store.Step) error {
	_, err := p.change(ctx, Distinct(ids), reads, change)
	return err
}

// Create is Change for up to some hundreds of new entities, or none, whose ids pick takes from SQL. It picks twice: before the hold,
// which needs the ids, and under it, where nobody else can take them. A lock that all servers share covers both picks. Without it a server
// that creates without a pause, as in an import, would take the others' ids every time.
func (p *Partition[T]) Create(ctx context.Context, pick func(*gorm.DB) ([]string, error), change func(*Holds[T]) error) (found Found[T], err error) {
	for err = errPickAgain; errors.Is(err, errPickAgain); {
		err = withLock(ctx, p.creating, func() error {
			return p.in.SQL.WithLock(ctx, p.kind.Text+" creates", func(db *gorm.DB) error {
				ids, err := pick(db)
				if err != nil || len(ids) == 0 {
					return err
				}
				found, err = p.change(ctx, ids, p.editLock(), func(h *Holds[T]) error {
					if again, err := pick(h.Tx); err != nil {
						return err
					} else if !slices.Equal(again, ids) {
						return errPickAgain
					}
					return change(h)
				})
				return err
			})
		})
	}
	return found, err
}

// change lets one of this server's changes at a time take a hold, so that they do not overtake each other, and a load waits for one at most.
func (p *Partition[T]) change(ctx context.Context, ids []string, first []store.Step, change func(*Holds[T]) error) (found Found[T], err error) {
	limit := checkWithin
	if deadline, has := ctx.Deadline(); has {
		limit = min(limit, time.Until(deadline))
	}
	// A caller who hangs up must not leave the entity held.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	err = withLock(ctx, p.changing, func() error {
		found, err = p.hold(ctx, job[T]{purpose: journal.ToChange, ids: ids, first: first, change: change})
		return err
	})
	if err == nil {
		// A new entity may have closed already.
		err = p.Settle(ctx, found.At, slices.Collect(maps.Values(found.Entities))...)
	}
	return found, err
}

// Drain returns once SQL has every command that Redis has accepted so far.
func (p *Partition[T]) Drain(ctx context.Context) error { return p.ChangeAll(ctx, nil, nil) }

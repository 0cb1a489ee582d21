package ledger

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// SweepEvery is how often a server sweeps.
const SweepEvery = time.Second

func (p *Partition[T]) sweepOften(ctx context.Context) {
	for clock.Pause(ctx, SweepEvery) {
		if err := p.Purge(ctx); err != nil {
			p.log.Debug("the rest waits for the next sweep", "cause", err)
		}
	}
}

// Purge sweeps until nothing is left to do. Redis then has no key of an older generation.
func (p *Partition[T]) Purge(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		more, err = p.sweep(ctx)
	}
	return fault.Outage(err)
}

// sweep makes one bounded pass. Redis does the tidying that needs no hold, and a load does the rest:
// it takes over abandoned holds, and settles what has closed, with a head or without.
func (p *Partition[T]) sweep(ctx context.Context) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, checkWithin)
	defer cancel()
	var swept journal.Swept
	if err := p.inCurrentGeneration(ctx, func(generation string) (err error) {
		swept, err = p.journal.Sweep(ctx, generation, entitiesPerHold)
		return err
	}); err != nil {
		return false, err
	}
	p.journal.Hint(ctx, swept.Opened...)
	var closed []string
	if err := p.reserved.Read(ctx, func(db *gorm.DB) error {
		return db.Model(new(T)).Where("NOT settled AND "+p.kind.ClosesColumn+" <= ?", swept.At).
			Order(p.kind.ClosesColumn).Limit(entitiesPerHold).Pluck("id", &closed).Error
	}); err != nil {
		return false, err
	}
	for ids := range slices.Chunk(Distinct(append(swept.ToLoad, closed...)), entitiesPerHold) {
		found, err := p.hold(ctx, job[T]{purpose: journal.ToLoad, ids: ids})
		if err != nil {
			return false, err
		}
		more = more || (len(closed) == entitiesPerHold && len(found.Entities) > 0)
	}
	return more || swept.More, nil
}

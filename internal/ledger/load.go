package ledger

import (
	"context"
	"errors"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// entitiesPerHold keeps each of a hold's scripts to a few milliseconds.
const entitiesPerHold = 500

// load gives a cold entity its head, and reports whether it exists. All who wait at one moment share the work.
func (p *Partition[T]) load(ctx context.Context, id string) (exists bool, err error) {
	existing, err := p.loads.Do(ctx, "", id, p.loadExisting)
	return existing[id], err
}

// loadExisting looks before it holds, so that ids which name nothing cost no hold.
func (p *Partition[T]) loadExisting(ctx context.Context, ids []string) (map[string]bool, error) {
	existing := map[string]bool{}
	for some := range slices.Chunk(Distinct(ids), entitiesPerHold) {
		var found []string
		err := p.reserved.Read(ctx, func(db *gorm.DB) error { return db.Model(new(T)).Where("id IN ?", some).Pluck("id", &found).Error })
		if err == nil && len(found) > 0 {
			_, err = p.hold(ctx, job[T]{purpose: journal.ToLoad, ids: found})
		}
		if err != nil {
			return nil, err
		}
		for _, id := range found {
			existing[id] = true
		}
	}
	return existing, nil
}

// Settle must be called on every entity that was read from SQL, before it is shown. It settles those that the clock had
// closed by then, and overwrites them with their committed result. The caller must hold no lock on their rows.
func (p *Partition[T]) Settle(ctx context.Context, at clock.Time, entities ...*T) error {
	due := p.kind.Due(entities, at)
	if len(due) == 0 {
		return nil
	}
	settled, err := p.settles.Do(ctx, "", due, p.settleAll)
	for _, entity := range entities {
		if committed := settled[p.kind.ID(entity)]; committed != nil && p.kind.NeedsSettling(entity, at) {
			*entity = *committed
		}
	}
	return fault.Outage(err)
}

func (p *Partition[T]) settleAll(ctx context.Context, lists [][]string) (map[string]*T, error) {
	settled := map[string]*T{}
	for ids := range slices.Chunk(Distinct(slices.Concat(lists...)), entitiesPerHold) {
		var found Found[T]
		var err error
		if p.redis.Load().reachable {
			found, err = p.hold(ctx, job[T]{purpose: journal.ToSettle, ids: ids})
		}
		if !p.redis.Load().reachable || errors.Is(err, journal.ErrRedis) {
			found.Entities, err = p.settleWithoutRedis(ctx, ids)
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(settled, found.Entities)
	}
	return settled, nil
}

// settleWithoutRedis lets reads go on while Redis is down. It cannot take the heads away, so it breaks the
// chain instead: no journal follows from a new random id, and Redis is reset when it is back.
func (p *Partition[T]) settleWithoutRedis(ctx context.Context, ids []string) (entities map[string]*T, err error) {
	p.markUnreachable(p.redis.Load())
	err = p.exclusively(ctx, func(tx *gorm.DB, at checkpoint) (err error) {
		if entities, err = p.kind.Find(tx, ids); err != nil {
			return err
		}
		broken := at
		broken.Last.ID = random.ID()
		now := p.Now(ctx)
		settle, err := p.settling(tx, slices.Collect(maps.Values(entities)), now)
		if err != nil {
			return err
		}
		if err := store.Run(tx, slices.Concat(settle, []store.Step{p.moveCheckpoint(at, broken).Step}, p.kind.announce(ids, now))...); err != nil {
			return err
		}
		entities, err = p.kind.Find(tx, ids)
		return err
	})
	return entities, err
}

package verify

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

const (
	// alignWithin bounds the retries of a comparison. One is retried if the journal was trimmed after SQL's snapshot began.
	alignWithin = 10 * time.Second
	// confirmations is how often a difference must be seen before it is reported. A hold's change is not in the journal, so
	// a hold that ends between the read of SQL and that of Redis can look like damage once.
	confirmations = 3
)

var (
	errBusy = errors.New("it changed faster than it could be read; run verify nearer to the stores")
	errLost = errors.New("it does not follow from the checkpoint, so no server uses it and the next sweep resets it")
)

// Kind is what a comparison needs to know about entities, besides what their partition does.
type Kind[T any] struct {
	*ledger.Kind[T]
	// Advance changes an entity's counts as Lua did for an effect.
	Advance func(entity *T, applied *journal.Effect) error
	// Voters is a query for the id and guest of all of an entity's participants. It may repeat one.
	Voters func(db *gorm.DB, entity string) *gorm.DB
	// HidesCounts, if it is set, says whose counts must not be printed.
	HidesCounts func(entity *T) bool
}

// Partition is the Redis side of one kind of entity.
type Partition[T any] struct {
	*Run
	kind       Kind[T]
	journal    *journal.Journal
	generation string
}

// View is Redis and SQL at one instant. Redis must equal SQL plus what the journal has not yet archived.
type View[T any] struct {
	// Found is what the inspection returned.
	Found   []journal.Reply
	db      *gorm.DB
	pending []journal.Effect
	kind    Kind[T]
}

// Expected returns entities with the counts that Redis should have. Missing ones are left out.
func (v View[T]) Expected(ids []string) (map[string]*T, error) {
	entities, err := v.kind.Find(v.db, ids)
	for i := range v.pending {
		if entity := entities[v.pending[i].Entity]; entity != nil && err == nil {
			err = v.kind.Advance(entity, &v.pending[i])
		}
	}
	return entities, err
}

// Observe runs an inspection, and names the differences that compare finds every time.
func (p *Partition[T]) Observe(ctx context.Context, inspection *redis.Script, args journal.Args, compare func(View[T]) ([]Difference, error)) error {
	lasting, err := p.observeOnce(ctx, inspection, args, compare)
	for seen := 1; err == nil && len(lasting) > 0 && seen < confirmations; seen++ {
		earlier := map[string]bool{}
		for _, difference := range lasting {
			earlier[difference.Subject] = true
		}
		lasting, err = p.observeOnce(ctx, inspection, args, compare)
		lasting = slices.DeleteFunc(lasting, func(difference Difference) bool { return !earlier[difference.Subject] })
	}
	if err != nil {
		return err
	}
	for _, difference := range lasting {
		p.Differ(difference)
	}
	return nil
}

type checkpoint struct {
	Generation, EntryID string
	Position            int64
	Format              int
}

// observeOnce tries again if a server archives and trims between the read of SQL and that of Redis.
func (p *Partition[T]) observeOnce(ctx context.Context, inspection *redis.Script, args journal.Args, compare func(View[T]) ([]Difference, error)) (found []Difference, err error) {
	var earlier checkpoint
	for deadline := time.Now().Add(alignWithin); time.Now().Before(deadline); {
		var at checkpoint
		err = p.SQL.Snapshot(ctx, func(db *gorm.DB) error {
			if err := db.Raw("SELECT format, generation, entry_id, position FROM partitions WHERE partition_name = ?", p.kind.Text).Scan(&at).Error; err != nil {
				return err
			}
			if at.Format != journal.Format {
				return errLost
			}
			pending, reply, err := p.journal.Inspect(ctx, inspection, at.Generation, journal.Link{Position: at.Position, ID: at.EntryID}, args)
			if err != nil {
				return err
			}
			p.generation = at.Generation
			found, err = compare(View[T]{Found: reply, db: db, pending: pending, kind: p.kind})
			return err
		})
		if !errors.Is(err, journal.ErrBroken) {
			return found, err
		}
		if at == earlier {
			return nil, errLost
		}
		earlier = at
	}
	return nil, errBusy
}

package ledger

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

var errOutdated = errors.New("a later release of Ovation has taken these stores over")

// checkpoint says how much of a partition's journal SQL has.
type checkpoint struct {
	// Format is that of what Redis holds for the generation.
	Format     int
	Generation string
	Last       journal.Link `gorm:"embedded"`
}

func (at *checkpoint) read(db *gorm.DB, partition string) *gorm.DB {
	return db.Table("partitions").Where("partition_name = ?", partition).Find(at)
}

// readCheckpoint takes no lock, so the checkpoint may have moved by the time that it returns.
func (p *Partition[T]) readCheckpoint(ctx context.Context) (at checkpoint, err error) {
	err = p.reserved.Read(ctx, func(db *gorm.DB) error { return at.read(db, p.kind.Text).Error })
	if at.Format > journal.Format {
		return at, errOutdated
	}
	return at, err
}

// moveCheckpoint is the statement that saves a checkpoint, if the stored one is still from.
func (p *Partition[T]) moveCheckpoint(from, to checkpoint) store.Statement {
	return store.Statement{
		SQL:  "UPDATE partitions SET format = ?, generation = ?, position = ?, entry_id = ? WHERE partition_name = ? AND format = ? AND entry_id = ?",
		Args: []any{to.Format, to.Generation, to.Last.Position, to.Last.ID, p.kind.Text, from.Format, from.Last.ID}, Matches: 1,
	}
}

// exclusively runs a transaction while no round and no hold of the partition writes, on any server.
func (p *Partition[T]) exclusively(ctx context.Context, write func(tx *gorm.DB, at checkpoint) error) error {
	var at checkpoint
	lockCheckpoint := func(db *gorm.DB) *gorm.DB {
		return at.read(db.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}), p.kind.Text)
	}
	return p.write(ctx, slices.Concat(p.in.SQL.Lock(p.kind.Text+" holds", false), []store.Step{lockCheckpoint}), func(tx *gorm.DB) ([]store.Step, error) {
		if at.Format > journal.Format {
			return nil, fault.Outage(errOutdated)
		}
		return nil, write(tx, at)
	})
}

// write runs one transaction at a time, which leaves the other reserved connection to the archiver.
func (p *Partition[T]) write(ctx context.Context, first []store.Step, fn func(*gorm.DB) ([]store.Step, error)) error {
	return withLock(ctx, p.writing, func() error { return p.reserved.WriteSteps(ctx, first, fn) })
}

// Locked runs a write of columns that no head has. It stops the partition meanwhile, so that it cannot deadlock with a round or a hold.
func (p *Partition[T]) Locked(ctx context.Context, write func(tx *gorm.DB) error) error {
	return fault.Outage(p.exclusively(ctx, func(tx *gorm.DB, _ checkpoint) error { return write(tx) }))
}

// reset starts an empty generation, since Redis does not follow from a checkpoint. What that discards was never acknowledged,
// since it is not in SQL. If the checkpoint has moved meanwhile, the caller was merely behind, and nothing is done.
func (p *Partition[T]) reset(ctx context.Context, broken checkpoint, cause error) error {
	if at, err := p.readCheckpoint(ctx); err != nil || at != broken {
		return err
	}
	// A new database has no generation yet, and the embedded Redis is empty at every start.
	expected := broken.Format < journal.Format || (p.in.SQL.Embedded && p.Generation() == "")
	return p.exclusively(ctx, func(tx *gorm.DB, at checkpoint) error {
		if at != broken {
			return nil
		}
		err := p.beginGeneration(ctx, tx, at)
		if err == nil && !expected {
			p.metrics.resets.Inc()
			p.log.Warn("Redis was started afresh and will be loaded from SQL", "cause", cause)
		}
		return err
	})
}

func (p *Partition[T]) beginGeneration(ctx context.Context, tx *gorm.DB, at checkpoint) error {
	// Positions go on across generations, because record ids are made of them.
	next := checkpoint{Format: journal.Format, Generation: random.ID(), Last: journal.Link{Position: at.Last.Position, ID: random.ID()}}
	if err := p.journal.Begin(ctx, next.Generation, next.Last); err != nil {
		return err
	}
	return p.moveCheckpoint(at, next).Run(tx)
}

// Renew starts an empty generation, as a reset does. It is for a change to SQL after which Redis must forget something.
func (p *Partition[T]) Renew(ctx context.Context) error {
	defer p.askForCheck()
	return fault.Outage(p.exclusively(ctx, func(tx *gorm.DB, at checkpoint) error { return p.beginGeneration(ctx, tx, at) }))
}

package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// These keep a round far inside its deadline, so that each commits something and any backlog drains.
const entriesPerRound, effectsPerRound = 500, 2000

// archiveWhileLeased makes this server the archiver whenever a check finds that it has the lease.
func (p *Partition[T]) archiveWhileLeased(ctx context.Context) {
	var at checkpoint
	for ctx.Err() == nil {
		select {
		case <-p.checked:
		case <-ctx.Done():
		}
		if !p.redis.Load().leased || ctx.Err() != nil {
			continue
		}
		var err error
		if at, err = p.readCheckpoint(ctx); err == nil {
			err = p.archive(ctx, &at)
		}
		if errors.Is(err, journal.ErrBroken) {
			err = p.reset(ctx, at, err)
		}
		p.log.Debug("the archiver waits for the next check", "cause", err)
	}
	// This also trims, because an entry that stayed in the journal would be archived again into a restored backup.
	if last := p.redis.Load(); last.leased {
		_ = p.journal.Resign(context.WithoutCancel(ctx), last.generation, at.Last) // If it fails, the lease lapses.
	}
}

// archive commits the journal's entries from a checkpoint on, and keeps that up to date. It ends once the lease is lost.
func (p *Partition[T]) archive(ctx context.Context, at *checkpoint) error {
	leased, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ahead := make(chan journal.Entry, entriesPerRound)
	go func(from checkpoint) { stop(p.readAhead(leased, from, ahead)) }(*at)
	for {
		select {
		case <-leased.Done():
			return context.Cause(leased)
		case <-p.checked:
			if last := p.redis.Load(); !last.leased || last.generation != at.Generation {
				// The signal is put back, so that archiveWhileLeased begins on the next generation at once.
				signal(p.checked)
				return nil
			}
		case first := <-ahead:
			entries := []journal.Entry{first}
			for effects := len(first.Effects); len(ahead) > 0 && len(entries) < entriesPerRound && effects < effectsPerRound; {
				entries = append(entries, <-ahead)
				effects += len(entries[len(entries)-1].Effects)
			}
			if err := p.round(ctx, at, entries); err != nil {
				return err
			}
			go func(generation string) {
				if p.journal.Announce(context.WithoutCancel(ctx), generation, entries) {
					stop(nil)
				}
			}(at.Generation)
		}
	}
}

// readAhead reads and decodes the next entries while a round commits the earlier ones.
func (p *Partition[T]) readAhead(ctx context.Context, from checkpoint, ahead chan<- journal.Entry) error {
	for {
		entries, err := p.journal.Follow(ctx, from.Generation, from.Last)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			select {
			case ahead <- entry:
				from.Last = entry.Link
			case <-ctx.Done():
				return nil
			}
		}
	}
}

// round writes some entries' effects and moves the checkpoint past them, in one statement for one entity as for thousands.
// That writes nothing unless the checkpoint is the one that they follow, so two archivers at once only waste work.
func (p *Partition[T]) round(ctx context.Context, at *checkpoint, entries []journal.Entry) error {
	next, ids, recent := *at, make([]string, len(entries)), make([]recentEntry, len(entries))
	for i, entry := range entries {
		next.Last, ids[i], recent[i] = entry.Link, entry.ID, recentEntry{p.kind.Text, entry.Link}
	}
	err := p.reserved.WriteAtOnce(ctx, func(db *gorm.DB) (err error) {
		var statements []store.Statement
		if effects := journal.EffectsOf(entries); len(effects) > 0 {
			if statements, err = p.kind.Archive(db, effects); err != nil {
				return err
			}
		}
		return p.reserved.Together(db, slices.Concat([]store.Statement{p.moveCheckpoint(*at, next), store.Insert(recent)}, statements)...)
	})
	if store.IsViolation(err) {
		return fmt.Errorf("%w: SQL forbids one of its effects: %w", journal.ErrBroken, err)
	}
	if err == nil {
		*at = next
		p.waiters.notify(nil, ids...)
	}
	return err
}

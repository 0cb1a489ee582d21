package ledger

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger/journal"
)

const (
	// announcedWithin is how long a waiter relies on the archiver's message. From then on checks ask SQL for it.
	announcedWithin = 100 * time.Millisecond
	// recentEntriesKept is some seconds' worth at the highest rate.
	recentEntriesKept = 20000
)

var errNotInRedis = errors.New("the entry is neither in the journal nor in SQL")

// recentEntry is a row by which a server learns that its entry was committed, if it did not hear so.
type recentEntry struct {
	PartitionName string
	journal.Link
}

// waiter is a batch or a hold whose entry is on its way to SQL.
type waiter struct {
	generation string
	entry      journal.Link
	result     chan error
}

// waiters has a server's waiters by their entries' ids, never by position: after a failover another entry can be committed there.
type waiters struct {
	mu   sync.Mutex
	byID map[string]*waiter
	// announced has the latest ids that were announced, since an announcement can arrive before its waiter has Lua's reply.
	announced     [256]string
	nextAnnounced int
}

// await returns nil once SQL has an entry, and errNoEffect if it never can. Any other error leaves that unknown.
// No verdict may be given before it has returned nil, or a vote could be acknowledged and then lost.
func (p *Partition[T]) await(ctx context.Context, generation string, entry journal.Link) error {
	w := &waiter{generation: generation, entry: entry, result: make(chan error, 1)}
	p.waiters.add(w)
	for {
		select {
		case err := <-w.result:
			return err
		case <-time.After(announcedWithin):
			p.askForCheck()
		case <-ctx.Done():
			p.waiters.notify(ctx.Err(), entry.ID)
		}
	}
}

func (all *waiters) add(w *waiter) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if slices.Contains(all.announced[:], w.entry.ID) {
		w.result <- nil
	} else {
		all.byID[w.entry.ID] = w
	}
}

// notify gives some entries' waiters their result, which is nil if SQL has the entries.
func (all *waiters) notify(result error, ids ...string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, id := range ids {
		if w := all.byID[id]; w != nil {
			w.result <- result
			delete(all.byID, id)
		} else if result == nil {
			all.announced[all.nextAnnounced], all.nextAnnounced = id, (all.nextAnnounced+1)%len(all.announced)
		}
	}
}

func (all *waiters) list() []*waiter {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Collect(maps.Values(all.byID))
}

// answerPassed answers the waiters whose entries a checkpoint has passed. They must have been listed before it was read.
func (p *Partition[T]) answerPassed(ctx context.Context, waiting []*waiter, at checkpoint) error {
	passed := map[journal.Link]error{}
	for _, w := range waiting {
		if w.entry.Position <= at.Last.Position-recentEntriesKept/2 {
			// Its row may have been deleted by the time that it is looked for.
			passed[w.entry] = errNotInRedis
		} else if w.entry.Position <= at.Last.Position || w.generation != at.Generation {
			passed[w.entry] = errNoEffect
		}
	}
	committed, err := p.findCommitted(ctx, slices.Collect(maps.Keys(passed))...)
	if err != nil {
		return err
	}
	for entry, result := range passed {
		if slices.Contains(committed, entry) {
			result = nil
		}
		p.waiters.notify(result, entry.ID)
	}
	return nil
}

// findCommitted returns the entries that SQL has at the positions of some entries.
func (p *Partition[T]) findCommitted(ctx context.Context, entries ...journal.Link) (committed []journal.Link, err error) {
	var positions []int64
	for _, entry := range entries {
		positions = append(positions, entry.Position)
	}
	if len(positions) == 0 {
		return nil, nil
	}
	err = p.reserved.Read(ctx, func(db *gorm.DB) error {
		return db.Model(&recentEntry{}).Where("partition_name = ? AND position IN ?", p.kind.Text, positions).Find(&committed).Error
	})
	return committed, err
}

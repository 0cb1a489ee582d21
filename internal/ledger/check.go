package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/ledger/journal"
)

const (
	checkEvery = time.Second
	// minCheckGap keeps a flood of reads that each ask for a check from crowding out the votes.
	minCheckGap = 20 * time.Millisecond
	// checkWithin is longer than SQL's lock timeout, since it is that timeout which has the store end a stalled writer.
	checkWithin = 8 * time.Second
	// maxCheckAge is how long a check that has passed keeps the server ready, so that one which hangs counts as failed.
	maxCheckAge = 4 * time.Second
	maxResets   = 3
)

var (
	errNoRecentCheck = errors.New("the stores have not answered for some seconds")
	errStalled       = errors.New("no server has brought the journal into SQL for some seconds")
)

// health is the outcome of a check.
type health struct {
	err error
	at  time.Time
}

// Ready returns nil while the partition can take commands.
func (p *Partition[T]) Ready() error {
	last := p.health.Load()
	if last.err == nil && time.Since(last.at) > maxCheckAge {
		return errNoRecentCheck
	}
	return last.err
}

// check makes sure that Redis follows from the checkpoint, and resets it if not. It also takes a lease that has
// lapsed, and answers the waiters that no message has reached.
func (p *Partition[T]) check(running context.Context) error {
	ctx, cancel := context.WithTimeout(running, checkWithin)
	defer cancel()
	err := withLock(ctx, p.checking, func() error {
		at, err := p.compareStores(ctx)
		for resets := 0; errors.Is(err, journal.ErrBroken) && resets < maxResets; resets++ {
			if err = p.reset(ctx, at, err); err == nil {
				at, err = p.compareStores(ctx)
			}
		}
		return err
	})
	if errors.Is(err, errOutdated) {
		p.redis.Store(&redisState{})
		signal(p.checked)
		p.in.OnOutdated()
	}
	if running.Err() == nil {
		p.noteHealth(err)
	}
	return err
}

// compareStores takes no lock. It returns the checkpoint that it went by.
func (p *Partition[T]) compareStores(ctx context.Context) (checkpoint, error) {
	waiting := p.waiters.list()
	at, err := p.readCheckpoint(ctx)
	if err == nil {
		err = p.answerPassed(ctx, waiting, at)
	}
	if err != nil {
		return at, err
	}
	if at.Format < journal.Format {
		return at, fmt.Errorf("%w: it is in an older format", journal.ErrBroken)
	}
	// They are counted first, since the script says nothing of a connection that is made after it.
	connections := p.in.Redis.Connections()
	status, err := p.journal.Check(ctx, at.Generation, at.Last)
	skew := status.At - clock.Of(time.Now())
	if err == nil && status.Follows != at.Last {
		// The journal may begin after the checkpoint only because the archiver has committed and trimmed since that was read.
		var committed []journal.Link
		if committed, err = p.findCommitted(ctx, status.Follows); err == nil && (status.Follows.Position <= at.Last.Position || !slices.Contains(committed, status.Follows)) {
			err = journal.ErrBroken
		}
	}
	if err != nil {
		p.markUnreachable(p.redis.Load())
		return at, fmt.Errorf("the journal cannot be checked and trimmed: %w", err)
	}
	p.redis.Store(&redisState{generation: at.Generation, connections: connections, reachable: true, leased: status.Leased, clockSkew: skew})
	signal(p.checked)
	for _, w := range waiting {
		if w.entry.Position > status.LastPosition {
			// This Redis does not have it, but another master may, and it could still be committed from there.
			p.waiters.notify(errNotInRedis, w.entry.ID)
		}
	}
	if status.Refusal != "" {
		return at, errors.New("redis takes no writes: " + status.Refusal)
	} else if status.Waited > maxCheckAge {
		return at, errStalled
	}
	// Being a write, this also fails on a database that has become read-only.
	return at, p.reserved.WriteAtOnce(ctx, func(db *gorm.DB) error {
		return db.Where("partition_name = ? AND position <= ?", p.kind.Text, at.Last.Position-recentEntriesKept).Delete(&recentEntry{}).Error
	})
}

func (p *Partition[T]) noteHealth(err error) {
	switch before := p.health.Swap(&health{err: err, at: time.Now()}); {
	case before == nil:
	case err != nil && before.err == nil:
		p.log.Error("the stores cannot take votes", "cause", err)
	case err == nil && before.err != nil:
		p.log.Info("the stores take votes again")
	}
}

// inCurrentGeneration runs a call to Redis, and again after a check for as long as it finds another generation there.
func (p *Partition[T]) inCurrentGeneration(ctx context.Context, call func(generation string) error) error {
	for {
		generation := p.Generation()
		err := call(generation)
		if !errors.Is(err, journal.ErrBroken) {
			return err
		}
		// Another check may have learned the new generation meanwhile.
		if p.Generation() == generation {
			if checkErr := p.check(ctx); p.Generation() == generation {
				return cmp.Or(checkErr, err)
			}
		}
	}
}

func (p *Partition[T]) askForCheck() { signal(p.checkDue) }

func (p *Partition[T]) checkOften(ctx context.Context) {
	for clock.Pause(ctx, minCheckGap) {
		select {
		case <-time.After(checkEvery - minCheckGap):
		case <-p.checkDue:
		case <-ctx.Done():
			return
		}
		_ = p.check(ctx) // It logs its own failure.
	}
}

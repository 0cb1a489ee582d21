package archive

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ovation/ovation/internal/clock"
)

// trimsApart lets the rounds of a busy partition share a trim. It is small beside the 100 ms between a watcher's values.
const trimsApart = 10 * time.Millisecond

// untrimmed is what has been committed since the last trim.
type untrimmed struct {
	mu      sync.Mutex
	through checkpoint
	changed map[string]bool
	added   signal
}

func (u *untrimmed) add(committed *round) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.through = committed.checkpoint
	maps.Copy(u.changed, committed.changed)
	u.added.raise()
}

func (u *untrimmed) take() (through checkpoint, changed []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	defer clear(u.changed)
	return u.through, slices.Collect(maps.Keys(u.changed))
}

// trim drops committed entries from the journal and hints at their entities.
func (p *Partition[T]) trim(ctx context.Context) {
	through, changed := p.untrimmed.take()
	// A failure only leaves entries for the next trim, and watchers to their next look.
	_ = p.journal.Trim(ctx, through.Generation, through.last(), changed)
}

// trimOften trims while the next round goes on, and once more at the end, for other servers' watchers.
func (p *Partition[T]) trimOften(ctx context.Context) {
	lasting := context.WithoutCancel(ctx)
	defer p.trim(lasting)
	for clock.Pause(ctx, trimsApart) {
		select {
		case <-p.untrimmed.added:
			p.trim(lasting)
		case <-ctx.Done():
		}
	}
}

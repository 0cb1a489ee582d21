package archive

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ovation/ovation/internal/clock"
)

// trimsApart lets the rounds of a busy partition share a trim. Watchers are sent no more than one value in ten times as long.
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

// trimOften drops committed entries from the journal and hints at their entities, while the next round goes on.
func (p *Partition[T]) trimOften(ctx context.Context) {
	for clock.Pause(ctx, trimsApart) {
		select {
		case <-p.untrimmed.added:
		case <-ctx.Done():
			return
		}
		through, changed := p.untrimmed.take()
		// A failure only leaves entries for the next trim, and watchers to their next look.
		_ = p.journal.Trim(ctx, through.Generation, through.last(), changed)
	}
}

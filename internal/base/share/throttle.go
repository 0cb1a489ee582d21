package share

import (
	"context"
	"sync"
	"time"

	"github.com/ovation/ovation/internal/base/clock"
)

const (
	// restFactor is how many times as long as it has worked a lane rests, which leaves it a quarter of the time.
	restFactor = 3
	// longestRest keeps work that was held up by a store from closing its lane afterwards.
	longestRest = 2 * time.Second
)

// throttle makes a lane rest. It goes by the clock, so work in SQL counts like work in this process.
type throttle struct {
	mu sync.Mutex
	// chargedUntil keeps time from being charged twice when pieces of work overlap.
	chargedUntil time.Time
	restsUntil   time.Time
}

// charge accounts for work that ends now. It lengthens the rest only if the voters needed that time.
func (t *throttle) charge(began time.Time, needed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	worked := min(now.Sub(began), now.Sub(t.chargedUntil))
	t.chargedUntil = now
	if needed {
		// Time in which the lane worked was no rest, so what it owed before that is still owed.
		owed := max(t.restsUntil.Sub(now.Add(-worked)), 0)
		t.restsUntil = now.Add(min(owed+restFactor*worked, longestRest))
	}
}

// await reports whether the rest was over before ctx ended.
func (t *throttle) await(ctx context.Context) bool {
	for {
		t.mu.Lock()
		left := time.Until(t.restsUntil)
		t.mu.Unlock()
		if left <= 0 || !clock.Pause(ctx, left) {
			return left <= 0
		}
	}
}

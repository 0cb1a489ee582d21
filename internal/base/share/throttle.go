package share

import (
	"context"
	"sync"
	"time"

	"github.com/ovation/ovation/internal/base/clock"
)

const (
	// pauseFactor is how many times as long as it has worked a lane pauses, which leaves it a quarter of the time.
	pauseFactor = 3
	// longestPause keeps work that was held up by a store from closing its lane afterwards.
	longestPause = 2 * time.Second
)

// throttle makes a lane pause. It goes by the clock, so work in SQL counts like work in this process.
type throttle struct {
	mu sync.Mutex
	// chargedUntil keeps time from being charged twice when pieces of work overlap.
	chargedUntil time.Time
	pausedUntil  time.Time
}

// charge accounts for work that ends now. It lengthens the pause only if the voters needed that time.
func (t *throttle) charge(began time.Time, needed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	worked := min(now.Sub(began), now.Sub(t.chargedUntil))
	t.chargedUntil = now
	if needed {
		// Time in which the lane worked was no pause, so what it owed before that is still owed.
		owed := max(t.pausedUntil.Sub(now.Add(-worked)), 0)
		t.pausedUntil = now.Add(min(owed+pauseFactor*worked, longestPause))
	}
}

// await reports whether the pause was over before ctx ended.
func (t *throttle) await(ctx context.Context) bool {
	for {
		t.mu.Lock()
		left := time.Until(t.pausedUntil)
		t.mu.Unlock()
		if left <= 0 || !clock.Pause(ctx, left) {
			return left <= 0
		}
	}
}

package feature

import (
	"context"
	"time"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
)

// Pause leaves a gap between the steps of long work, and fails if ctx ends meanwhile.
func Pause(ctx context.Context, gap time.Duration) error {
	if !clock.Pause(ctx, gap) {
		return fault.Outage(ctx.Err())
	}
	return nil
}

// Rest is Pause, and goes with its last caller.
func Rest(ctx context.Context, _ time.Time, gap time.Duration) error { return Pause(ctx, gap) }

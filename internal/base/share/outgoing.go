package share

import (
	"context"
	"time"
)

// This file goes with its last caller.

// End is Done.
func (w *Work) End(time.Duration) { w.Done() }

// Counted does nothing.
func Counted(context.Context, bool) {}

// RestAfter returns no rest.
func RestAfter(context.Context, time.Duration) time.Duration { return 0 }

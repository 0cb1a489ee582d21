package share

import "context"

// This file goes with its last caller.

// Counted does nothing.
func Counted(context.Context, bool) {}

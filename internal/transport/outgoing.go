package transport

import (
	"context"
	"time"

	"github.com/ovation/ovation/internal/base/share"
)

// This file goes with its last caller.

const timePerByte = 0

type bill struct {
	spent time.Duration
	work  *share.Work
}

func (*Server) pay(_ context.Context, b *bill) { b.work.Done() }

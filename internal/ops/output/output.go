// Package output lets a command give up on a reader that has stopped reading. The commands write while they hold a
// snapshot, and for as long as one is open the database can clear no old rows away, which slows every vote.
package output

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"
)

// WriteTimeout is how long one write may take. It leaves time to type a passphrase for the next program in a pipe.
const WriteTimeout = 30 * time.Second

var errStalled = fmt.Errorf("gave up, because the output was not read for %v and waiting would slow the voting; write it to a file", WriteTimeout)

type timeoutWriter struct {
	ctx context.Context
	out io.Writer
	// gaveUp stays set, since the write that was left behind may still be going on.
	gaveUp error
}

// WithTimeout returns a writer that fails once ctx ends or a write to out has taken WriteTimeout.
func WithTimeout(ctx context.Context, out io.Writer) io.Writer {
	return &timeoutWriter{ctx: ctx, out: out}
}

// Write leaves the waiting to a goroutine, because standard output takes no deadline.
func (w *timeoutWriter) Write(text []byte) (int, error) {
	if w.gaveUp != nil {
		return 0, w.gaveUp
	}
	var written int
	done, copied := make(chan error, 1), bytes.Clone(text)
	go func() {
		var err error
		written, err = w.out.Write(copied)
		done <- err
	}()
	select {
	case err := <-done:
		return written, err
	case <-time.After(WriteTimeout):
		w.gaveUp = errStalled
	case <-w.ctx.Done():
		w.gaveUp = context.Cause(w.ctx)
	}
	return 0, w.gaveUp
}

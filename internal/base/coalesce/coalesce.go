// Package coalesce lets a crowd that reads the same thing share one read, as it shares one batch when it votes.
package coalesce

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
)

// readWithin counts from a read's first caller, so that waiting behind a read that hangs does not double the wait.
const readWithin = 9 * time.Second

var errPanicked = errors.New("a shared read panicked")

// Group runs one read at a time for each key. Callers who come during a read share the next one. Unlike singleflight, it never
// gives them the one under way, which may have begun before their own vote was committed. A lone caller does not wait.
type Group[I, R any] struct {
	mu sync.Mutex
	// next has a key while a read for it is under way. The value is the read that is queued behind it, or nil.
	next map[string]*read[I, R]
}

type read[I, R any] struct {
	items       []I
	start, done chan struct{}
	result      R
	err         error
}

// Do adds an item to the key's next read, and returns that read's result, which nobody may change.
// All callers with one key must pass a run that does the same.
func (g *Group[I, R]) Do(ctx context.Context, key string, item I, run func(context.Context, []I) (R, error)) (result R, err error) {
	r, leads := g.join(key, item)
	if !leads {
		select {
		case <-r.done:
			return r.result, r.err
		case <-ctx.Done():
			return result, fault.Outage(ctx.Err())
		}
	}
	// The first caller runs the read for all, even if its own client hangs up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(share.ForAll(ctx)), readWithin)
	defer cancel()
	defer g.finish(key, r)
	<-r.start
	r.result, r.err = run(ctx, r.items)
	return r.result, r.err
}

func (g *Group[I, R]) join(key string, item I) (r *read[I, R], leads bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r, underWay := g.next[key]
	if r != nil {
		r.items = append(r.items, item)
		return r, false
	}
	if g.next == nil {
		g.next = map[string]*read[I, R]{}
	}
	r = &read[I, R]{items: []I{item}, start: make(chan struct{}), done: make(chan struct{}), err: errPanicked}
	if g.next[key] = r; !underWay {
		g.begin(key)
	}
	return r, true
}

func (g *Group[I, R]) begin(key string) {
	close(g.next[key].start)
	g.next[key] = nil
}

func (g *Group[I, R]) finish(key string, r *read[I, R]) {
	close(r.done)
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.next[key] == nil {
		delete(g.next, key)
	} else {
		g.begin(key)
	}
}

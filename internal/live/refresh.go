package live

import (
	"context"
	"hash/maphash"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ovation/ovation/internal/identity"
)

// refreshTimeout keeps a store that hangs from holding an execution slot.
const refreshTimeout = 10 * time.Second

// refresh brings a feed's watchers up to date: one execution, or two if a gate divides them.
type refresh struct {
	feed      *feed
	watchers  []*Watcher
	hintCount uint64

	topics     []string
	failed     bool
	deliveries int
	// sendingBegan is the time of the first delivery.
	sendingBegan time.Time
	needsUser    atomic.Bool
}

func (r *refresh) run() {
	ctx, cancel := context.WithTimeout(r.feed.ctx, refreshTimeout)
	defer cancel()
	if r.feed.audience.shared {
		ctx = identity.Shared(ctx, r.feed.audience.access, func() { r.needsUser.Store(true) })
	} else {
		ctx = identity.With(ctx, r.feed.caller, r.feed.address)
	}

	result, run := r.execute(ctx, false)
	if r.needsUser.Load() {
		return
	}
	if !result.Failed {
		r.feed.gate.set(run, r.watchers)
	}
	if result.Failed || run.lookup == nil {
		r.send(result, func(*Watcher) bool { return true })
		return
	}

	if err := r.feed.gate.lookUp(ctx, r.watchers); err != nil {
		r.failed = true
		if h := r.feed.hub; r.feed.ctx.Err() == nil && h.logRate.Take("lookup") == nil {
			h.log.Warn("cannot tell which watchers may see the results; trying again", "error", err)
		}
	}
	r.send(result, outside.has)
	if !slices.ContainsFunc(r.watchers, passed.has) {
		return
	}
	result, again := r.execute(ctx, true)
	// What was run for one gate is not for those who passed another.
	if !r.needsUser.Load() && (again.lookup == nil || again.gate == run.gate) {
		r.send(result, passed.has)
	}
}

func (r *refresh) execute(ctx context.Context, hasPassed bool) (Result, *execution) {
	run := &execution{shared: r.feed.audience.shared, passed: hasPassed}
	if !slices.ContainsFunc(r.watchers, func(watcher *Watcher) bool { return watcher.hasValue }) {
		run.opener = r.watchers[0]
	}
	result := r.feed.document.query.Execute(context.WithValue(ctx, executionKey{}, run))
	r.topics = append(r.topics, run.topics...)
	r.failed = r.failed || result.Failed
	return result, run
}

func (r *refresh) send(result Result, to func(*Watcher) bool) {
	if r.deliveries == 0 {
		r.sendingBegan = time.Now()
	}
	digest := maphash.Bytes(digestSeed, result.Body)
	for _, watcher := range r.watchers {
		if to(watcher) && watcher.receive(result, digest) {
			r.deliveries++
		}
	}
}

var digestSeed = maphash.MakeSeed()

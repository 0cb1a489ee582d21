package live

import (
	"context"
	"slices"
	"time"

	"github.com/ovation/ovation/internal/identity"
)

// pace holds the gaps from the start of one round to the start of the next.
type pace struct{ afterHint, regardless time.Duration }

var (
	sharedPace   = pace{afterHint: 100 * time.Millisecond, regardless: time.Second}
	personalPace = pace{afterHint: time.Second, regardless: 10 * time.Second}
)

const (
	joinGap  = 100 * time.Millisecond
	retryGap = time.Second
)

// feed decides when one document runs for one audience. Its rounds never overlap.
type feed struct {
	hub      *Hub
	document *document
	audience audience
	// caller is whom a personal feed runs for.
	caller *identity.Caller
	pace   pace
	slots  chan struct{}
	ctx    context.Context
	cancel context.CancelFunc

	// Guarded by the hub's lock.
	watchers  []*Watcher
	topics    []string
	timer     *time.Timer
	running   bool
	startedAt time.Time
	// gap is how long after startedAt the next round is due.
	gap time.Duration

	// Only the round touches it.
	gate gate
}

func newFeed(h *Hub, doc *document, who audience, caller *identity.Caller) *feed {
	f := &feed{hub: h, document: doc, audience: who, pace: sharedPace, slots: h.sharedSlots}
	if !who.shared {
		f.caller, f.pace, f.slots = caller, personalPace, h.personalSlots
	}
	f.ctx, f.cancel = context.WithCancel(context.Background())
	f.timer = time.AfterFunc(0, f.run)
	return f
}

// runAfter brings the next round forward to gap after the start of the last. It needs the hub's lock.
func (f *feed) runAfter(gap time.Duration) {
	if gap >= f.gap {
		return
	}
	f.gap = gap
	// A timer that cannot be stopped has fired, and its round is about to begin.
	if !f.running && f.timer.Stop() {
		f.timer.Reset(gap - time.Since(f.startedAt))
	}
}

// stop needs the hub's lock.
func (f *feed) stop() {
	f.cancel()
	f.timer.Stop()
	f.hub.hints.unfollow(f)
}

func (f *feed) run() {
	select {
	case f.slots <- struct{}{}:
		defer func() { <-f.slots }()
	case <-f.ctx.Done():
		return
	}
	r := f.begin()
	if len(r.watchers) > 0 {
		r.play()
		f.finish(r)
	}
}

// begin fixes who the round is for. Whoever joins later waits for the next, so a first value is
// never older than its subscription.
func (f *feed) begin() *round {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	f.hub.hints.unfollow(f)
	f.running, f.startedAt, f.gap = true, time.Now(), f.pace.regardless
	return &round{feed: f, watchers: slices.Clone(f.watchers), hintCount: f.hub.hints.count}
}

func (f *feed) finish(r *round) {
	h := f.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if f.ctx.Err() != nil {
		return
	}
	if r.abandoned.Load() {
		f.document.abandoned[f.audience] = true
		for _, watcher := range f.watchers {
			h.join(f.document, watcher)
		}
		f.watchers = nil
		h.retire(f)
		return
	}
	f.topics = r.topics
	if h.hints.follow(f, r.hintCount) {
		f.runAfter(f.pace.afterHint)
	}
	if r.failed {
		f.runAfter(retryGap)
	}
	if f.gate.lookup != nil {
		f.runAfter(max(f.gate.dueAt.Sub(f.startedAt), f.pace.afterHint))
	}
	f.running = false
	f.timer.Reset(f.gap - time.Since(f.startedAt))
}

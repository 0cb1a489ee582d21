package live

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/identity"
)

// gaps are the times from the start of one refresh to the start of the next.
type gaps struct{ afterHint, withoutHint time.Duration }

var (
	sharedGaps   = gaps{afterHint: 100 * time.Millisecond, withoutHint: time.Second}
	personalGaps = gaps{afterHint: time.Second, withoutHint: 10 * time.Second}
)

const (
	joinGap  = 100 * time.Millisecond
	retryGap = time.Second

	// maxUnthrottled is the most watchers whose values are never throttled.
	maxUnthrottled = 50
)

// feed decides when one document runs for one audience. Its refreshes never overlap.
type feed struct {
	hub      *Hub
	document *document
	audience audience
	// caller and address are whom a personal feed runs for.
	caller  *identity.Caller
	address netip.Addr
	gaps    gaps
	ctx     context.Context
	cancel  context.CancelFunc

	// Guarded by the hub's lock.
	watchers  []*Watcher
	topics    []string
	timer     *time.Timer
	running   bool
	startedAt time.Time
	// gap is how long after startedAt the next refresh is due.
	gap time.Duration

	// Only the refresh touches this.
	gate gate
}

func newFeed(h *Hub, doc *document, who audience, first *Watcher) *feed {
	f := &feed{hub: h, document: doc, audience: who, gaps: sharedGaps}
	if !who.shared {
		f.caller, f.address, f.gaps = first.caller, first.address, personalGaps
	}
	f.ctx, f.cancel = context.WithCancel(context.Background())
	f.timer = time.AfterFunc(0, f.run)
	return f
}

// runAfter brings the next refresh forward to gap after the start of the last. Call it with the hub locked.
func (f *feed) runAfter(gap time.Duration) {
	if gap >= f.gap {
		return
	}
	f.gap = gap
	// A timer that cannot be stopped has fired, and its refresh is about to begin.
	if !f.running && f.timer.Stop() {
		f.timer.Reset(gap - time.Since(f.startedAt))
	}
}

// stop ends the feed's refreshes. Call it with the hub locked.
func (f *feed) stop() {
	f.cancel()
	f.timer.Stop()
	f.hub.hints.unfollow(f)
}

func (f *feed) run() {
	if f.audience.shared {
		f.refreshWatchers()
		return
	}
	// This is a semaphore whose waiters are in a list. With a channel each would keep a goroutine, and there may be a personal feed for each watcher.
	for next := f.hub.startPersonal(f); next != nil; next = f.hub.nextPersonal() {
		next.refreshWatchers()
	}
}

// startPersonal returns the feed if it may run now, and otherwise queues it.
func (h *Hub) startPersonal(f *feed) *feed {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.personalRunning == maxPersonalExecutions {
		h.personalDue = append(h.personalDue, f)
		return nil
	}
	h.personalRunning++
	return f
}

func (h *Hub) nextPersonal() (next *feed) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.personalDue) == 0 {
		h.personalRunning--
		return nil
	}
	next, h.personalDue[0], h.personalDue = h.personalDue[0], nil, h.personalDue[1:]
	return next
}

func (f *feed) refreshWatchers() {
	r := f.begin()
	if len(r.watchers) == 0 {
		return
	}
	r.run()
	if r.deliveries > maxUnthrottled {
		// The throttle waits here, before the next refresh reads anything, so that the value it then sends is fresh.
		f.document.query.AwaitSent()
		f.hub.scheduler.Pace(f.ctx, share.Deliveries, r.sendingBegan)
	}
	f.finish(r)
}

// begin fixes who the refresh is for. Whoever joins later waits for the next, so a first value is
// never older than its subscription.
func (f *feed) begin() *refresh {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	f.hub.hints.unfollow(f)
	f.running, f.startedAt, f.gap = true, time.Now(), f.gaps.withoutHint
	return &refresh{feed: f, watchers: slices.Clone(f.watchers), hintCount: f.hub.hints.count}
}

func (f *feed) finish(r *refresh) {
	h := f.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if f.ctx.Err() != nil {
		return
	}
	if r.needsUser.Load() {
		f.document.needsUser[f.audience] = true
		for _, watcher := range f.watchers {
			h.join(f.document, watcher)
		}
		f.watchers = nil
		h.retire(f)
		return
	}
	f.topics = r.topics
	if h.hints.follow(f, r.hintCount) {
		f.runAfter(f.gaps.afterHint)
	}
	if r.failed {
		f.runAfter(retryGap)
	}
	if f.gate.lookup != nil {
		f.runAfter(max(f.gate.dueAt.Sub(f.startedAt), f.gaps.afterHint))
	}
	f.running = false
	f.timer.Reset(f.gap - time.Since(f.startedAt))
}

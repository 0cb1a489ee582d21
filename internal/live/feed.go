package live

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/ovation/ovation/internal/base/share"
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

	// smallRoom is the most watchers whose values are never throttled.
	smallRoom = 50
)

// feed decides when one document runs for one audience. Its rounds never overlap.
type feed struct {
	hub      *Hub
	document *document
	audience audience
	// caller and address are whom a personal feed runs for.
	caller  *identity.Caller
	address netip.Addr
	pace    pace
	ctx     context.Context
	cancel  context.CancelFunc

	// Guarded by the hub's lock.
	watchers  []*Watcher
	topics    []string
	timer     *time.Timer
	running   bool
	startedAt time.Time
	// gap is how long after startedAt the next round is due.
	gap time.Duration

	// Only the round touches this.
	gate gate
}

func newFeed(h *Hub, doc *document, who audience, first *Watcher) *feed {
	f := &feed{hub: h, document: doc, audience: who, pace: sharedPace}
	if !who.shared {
		f.caller, f.address, f.pace = first.caller, first.address, personalPace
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
	if f.audience.shared {
		f.playRound()
		return
	}
	// A feed that must wait leaves no goroutine behind, since there may be one for each watcher.
	for next := f.hub.startPersonal(f); next != nil; next = f.hub.nextPersonal() {
		next.playRound()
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

func (f *feed) playRound() {
	r := f.begin()
	if len(r.watchers) == 0 {
		return
	}
	r.play()
	if r.deliveries > smallRoom {
		// The rest comes before the next round reads anything, so that its value is fresh.
		f.document.query.AwaitSent()
		f.hub.scheduler.Pace(f.ctx, share.Deliveries, r.sendingBegan)
	}
	f.finish(r)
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

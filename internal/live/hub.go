package live

import (
	"context"
	"hash/maphash"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/rate"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/identity"
)

const (
	// maxPersonalExecutions limits the executions for single users that run at once, so a crowd of them cannot hold up a shared one.
	maxPersonalExecutions = 64
	maxWatchers           = 200_000

	logBurst = 3
	logEvery = 10 * time.Second
)

// Query is a live document: a subscription's text, operation name and variables.
type Query struct {
	// Key is equal for queries that give one caller the same result.
	Key string
	// Execute runs the selection once. It may be called concurrently.
	Execute func(ctx context.Context) Result
	// AwaitSent returns when the sinks have written what they were given, which tells how long a crowd's deliveries take.
	AwaitSent func()
	// Admit is asked when nobody watches the document yet, and release is called when nobody does
	// any more. Neither may block or call the Hub.
	Admit func() (release func(), err error)
}

// Result is the outcome of one execution.
type Result struct {
	// Body is the value or, if Failed, the errors. The Hub never changes it.
	Body   []byte
	Failed bool
	// Transient marks a failure that a later execution may not have.
	Transient bool
}

// Sink takes one watcher's values. Its methods must not block, and may still be called just after Stop.
type Sink interface {
	// Deliver replaces any value that has not been sent yet.
	Deliver(value []byte)
	// Fail ends the subscription.
	Fail(errors []byte)
}

// Hub runs the subscriptions of one server. While nobody watches, it has no goroutine and no timer.
type Hub struct {
	log       *slog.Logger
	logRate   *rate.Limiter
	scheduler *share.Scheduler

	mu        sync.Mutex
	documents map[string]*document
	hints     hints
	watchers  int
	// personalDue has the feeds that wait until fewer personal executions are running.
	personalDue     []*feed
	personalRunning int
}

// document holds the feeds of one Query.
type document struct {
	query   Query
	release func()
	feeds   map[audience]*feed
	// needsUser marks the shared audiences for which a resolver has asked for the user. Their watchers get personal feeds.
	needsUser map[audience]bool
}

// NewHub returns a Hub with no watchers.
func NewHub(log *slog.Logger, scheduler *share.Scheduler) *Hub {
	return &Hub{
		log:       log,
		logRate:   rate.New(logBurst, logEvery),
		scheduler: scheduler,
		documents: map[string]*document{},
		hints:     hints{seed: maphash.MakeSeed(), followers: map[string]map[*feed]struct{}{}},
	}
}

// Watch sends the query's present value to sink, then each new one. The caller is nil without a token.
func (h *Hub) Watch(query Query, caller *identity.Caller, address netip.Addr, sink Sink) (*Watcher, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.watchers >= maxWatchers && caller.Access() == identity.PublicAccess {
		return nil, fault.New(fault.LimitExceeded, "the server has its limit of %d subscriptions; try again later", maxWatchers)
	}
	doc := h.documents[query.Key]
	if doc == nil {
		release, err := query.Admit()
		if err != nil {
			return nil, err
		}
		doc = &document{query: query, release: release, feeds: map[audience]*feed{}, needsUser: map[audience]bool{}}
		h.documents[query.Key] = doc
	}
	watcher := &Watcher{hub: h, caller: caller, address: address, sink: sink}
	h.join(doc, watcher)
	h.watchers++
	return watcher, nil
}

// Watchers returns how many subscriptions are open.
func (h *Hub) Watchers() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.watchers
}

// Documents returns how many distinct live documents are being watched.
func (h *Hub) Documents() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.documents)
}

// join adds a watcher to its audience's feed, which it makes if need be. Call it with h.mu locked.
func (h *Hub) join(doc *document, watcher *Watcher) {
	who := sharedAudience(watcher.caller)
	if doc.needsUser[who] {
		who = personalAudience(watcher.caller)
	}
	f := doc.feeds[who]
	if f == nil {
		f = newFeed(h, doc, who, watcher)
		doc.feeds[who] = f
	}
	watcher.feed, watcher.index = f, len(f.watchers)
	f.watchers = append(f.watchers, watcher)
	f.runAfter(joinGap)
}

// leave takes a watcher out of its feed. Call it with h.mu locked.
func (h *Hub) leave(watcher *Watcher) {
	f := watcher.feed
	last := len(f.watchers) - 1
	f.watchers[watcher.index] = f.watchers[last]
	f.watchers[watcher.index].index = watcher.index
	f.watchers[last] = nil
	f.watchers, watcher.feed = f.watchers[:last], nil
	if last == 0 {
		h.retire(f)
	}
}

// retire stops a feed that has no watchers, and releases its document if that was the last. Call it with h.mu locked.
func (h *Hub) retire(f *feed) {
	f.stop()
	delete(f.document.feeds, f.audience)
	if len(f.document.feeds) == 0 {
		delete(h.documents, f.document.query.Key)
		f.document.release()
	}
}

// Package live turns subscriptions into live queries: on a hint, a selection runs once for all
// who watch the same thing, and each gets the same bytes if they changed.
package live

import (
	"context"
	"net/netip"
	"sync"

	"github.com/ovation/ovation/internal/identity"
)

// Lookup reports, for each caller, whether they have passed a gate. The hub does not ask again about one who has.
type Lookup func(ctx context.Context, callers []*identity.Caller) ([]bool, error)

type executionKey struct{}

// execution is what the resolvers of one run of a selection tell the hub, and what it tells them.
type execution struct {
	// shared is false when the run is for one user.
	shared bool
	// passed says that the run is for those who have passed the gate.
	passed bool
	// opener is set while none of the watchers has had a value.
	opener *Watcher

	mu     sync.Mutex
	topics []string
	gate   string
	lookup Lookup
}

func executionOf(ctx context.Context) *execution {
	found, _ := ctx.Value(executionKey{}).(*execution)
	return found
}

// Follow has the subscription run again on a hint for any of the topics. In a query it does nothing.
func Follow(ctx context.Context, topics ...string) {
	if run := executionOf(ctx); run != nil {
		run.mu.Lock()
		defer run.mu.Unlock()
		run.topics = append(run.topics, topics...)
	}
}

// Gate splits a subscription's watchers into two audiences: those who have passed the gate, such as by voting in a poll
// that hides its counts until then, and the rest. Only the subscription's own resolver calls it, and at most once.
func Gate(ctx context.Context, name string, lookup Lookup) {
	if run := executionOf(ctx); run != nil && run.shared {
		run.gate, run.lookup = name, lookup
	}
}

// Passed reports whether the audience has passed the named gate. Where that is not known, the
// resolver must find out for the caller.
func Passed(ctx context.Context, name string) (passed, known bool) {
	if run := executionOf(ctx); run != nil && run.lookup != nil && run.gate == name {
		return run.passed, true
	}
	return false, false
}

// Opener returns the watcher whose rate limit pays for a subscription's first value, and false once any watcher has had a value.
// It is safe in a shared execution, so the value itself must not depend on the answer.
func Opener(ctx context.Context) (caller *identity.Caller, address netip.Addr, opening bool) {
	if run := executionOf(ctx); run != nil && run.opener != nil {
		return run.opener.caller, run.opener.address, true
	}
	return nil, netip.Addr{}, false
}

// Once returns what a subscription's resolver returns: the present value, and no more. The hub
// calls the resolver again for the next.
func Once[T any](value T, err error) (<-chan T, error) {
	if err != nil {
		return nil, err
	}
	values := make(chan T, 1)
	values <- value
	close(values)
	return values, nil
}

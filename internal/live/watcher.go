package live

import (
	"fmt"
	"net/netip"

	"github.com/ovation/ovation/internal/identity"
)

// Watcher is one open subscription.
type Watcher struct {
	hub     *Hub
	caller  *identity.Caller
	address netip.Addr
	sink    Sink

	// Guarded by the hub's lock. feed is nil once stopped.
	feed  *feed
	index int

	// Only the refresh of the watcher's feed touches these. sent is a digest of the last value, which may be megabytes.
	sent     uint64
	hasValue bool
	side     side
}

// Stop ends the subscription. A second call does nothing.
func (w *Watcher) Stop() {
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	if w.feed != nil {
		w.hub.leave(w)
		w.hub.watchers--
	}
}

func (w *Watcher) receive(result Result, digest uint64) (delivered bool) {
	switch {
	case !result.Failed:
		if delivered = !w.hasValue || w.sent != digest; delivered {
			w.sink.Deliver(result.Body)
		}
		w.sent, w.hasValue = digest, true
	// A transient failure is never sent, even as a first value: clients treat any error as final, also just after they have reconnected.
	case !result.Transient:
		w.Stop()
		w.sink.Fail(result.Body)
	}
	return delivered
}

// audience names those who may be sent the same bytes.
type audience struct {
	shared bool
	access identity.Access
	// user is empty in a shared audience, and for all who have no token.
	user string
}

func sharedAudience(caller *identity.Caller) audience {
	return audience{shared: true, access: caller.Access()}
}

// personalAudience tells two tokens of one user apart by all that a resolver could show or act on.
func personalAudience(caller *identity.Caller) audience {
	if caller == nil {
		return audience{}
	}
	name := ""
	if caller.Name != nil {
		name = *caller.Name
	}
	return audience{user: fmt.Sprintf("%t %t %q %q %q %q", caller.Guest, caller.Anonymous, caller.ID, caller.Roles, name, caller.PassID)}
}

package identity

import (
	"maps"
	"sync"
	"time"
)

var errRevoked = badToken("has been revoked")

// Revocations is a server's copy of whose tokens have been revoked and when, and of which passes have ended.
type Revocations struct {
	mu          sync.RWMutex
	upTo        map[string]time.Time
	endedPasses map[string]bool
	// waiting has a callback for each open connection, with that connection's caller.
	waiting map[*func()]*Caller
}

// NewRevocations returns a copy that has none.
func NewRevocations() *Revocations {
	return &Revocations{upTo: map[string]time.Time{}, endedPasses: map[string]bool{}, waiting: map[*func()]*Caller{}}
}

// Add refuses each of these users' tokens that were issued up to a time, and all tokens of some passes.
// It ends the connections that use one.
func (r *Revocations) Add(upTo map[string]time.Time, endedPasses map[string]bool) {
	if len(upTo)+len(endedPasses) == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.Copy(r.upTo, upTo)
	maps.Copy(r.endedPasses, endedPasses)
	for end, caller := range r.waiting {
		if r.covers(caller) {
			delete(r.waiting, end)
			go (*end)()
		}
	}
}

// covers reports whether the caller's token is revoked. Call it with r.mu locked.
func (r *Revocations) covers(caller *Caller) bool {
	upTo, revoked := r.upTo[caller.ID]
	return revoked && !caller.issuedAt.After(upTo) || r.endedPasses[caller.PassID]
}

// Revoked reports whether the caller's token has been revoked by now.
func (c *Caller) Revoked() bool {
	if c == nil || c.revocations == nil {
		return false
	}
	c.revocations.mu.RLock()
	defer c.revocations.mu.RUnlock()
	return c.revocations.covers(c)
}

// AfterRevoked calls end in a goroutine of its own once the caller's token is revoked, unless stop is called first.
// The caller may be nil.
func (c *Caller) AfterRevoked(end func()) (stop func()) {
	if c == nil || c.revocations == nil {
		return func() {}
	}
	r := c.revocations
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.covers(c) {
		go end()
	} else {
		r.waiting[&end] = c
	}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.waiting, &end)
	}
}

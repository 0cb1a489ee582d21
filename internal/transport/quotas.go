package transport

import (
	"sync"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/rate"
	"github.com/ovation/ovation/internal/identity"
)

const (
	// Work below these is cheap. It is free without a token, since a crowd may share one address.
	costPerToken     = 2000
	newBytesPerToken = 2 << 10

	// documentShares keeps one client from taking all of a server's live documents.
	documentShares = 5
	// A long document takes the memory of several, and counts as one more for each tokensPerDocument.
	tokensPerDocument = 250
)

// quotas holds what each user, or each address without a token, has used.
type quotas struct {
	users, guests, addresses *rate.Limiter
	maxDocuments             int

	mu        sync.Mutex
	documents int
	openedBy  map[string]int
}

func newQuotas(limits Limits) *quotas {
	return &quotas{
		users:        rate.New(limits.UserBurst, limits.UserRefill),
		guests:       rate.New(limits.UserBurst, limits.UserRefill),
		addresses:    rate.New(limits.AddressBurst, limits.AddressRefill),
		maxDocuments: limits.LiveDocuments,
		openedBy:     map[string]int{},
	}
}

// chargeRequests counts requests against the caller's rate. Without a token there is none.
func (q *quotas) chargeRequests(who client, requests int) error {
	switch {
	case requests < 1, who.caller == nil, who.exempt():
		return nil
	case who.caller.Guest:
		return q.guests.TakeN(who.caller.ID, requests)
	default:
		return q.users.TakeN(who.caller.ID, requests)
	}
}

// chargeWork counts costly work. A guest's goes by address, as a new guest token costs nothing. The zero client pays nothing.
func (q *quotas) chargeWork(who client, tokens int) error {
	switch {
	case tokens == 0, who == client{}:
		return nil
	case who.caller == nil, who.caller.Guest:
		return q.addresses.TakeN(rate.AddressKey(who.address), tokens)
	default:
		return q.chargeRequests(who, tokens)
	}
}

// openDocument admits a live document that nobody watches yet. Staff and displays are always admitted,
// so that strangers who fill the server cannot shut out the console and the scoreboard.
func (q *quotas) openDocument(who client, op operation) (release func(), err error) {
	by := rate.AddressKey(who.address)
	if who.caller != nil && !who.caller.Guest {
		by = "user " + who.caller.ID
	}
	share, size := max(q.maxDocuments/documentShares, 1), 1+op.document.Tokens/tokensPerDocument

	q.mu.Lock()
	defer q.mu.Unlock()
	if q.documents >= q.maxDocuments && who.caller.Access() == identity.PublicAccess {
		return nil, fault.New(fault.LimitExceeded, "the server has its limit of %d distinct live documents; try again later", q.maxDocuments)
	}
	if q.openedBy[by] >= share && !who.exempt() {
		return nil, fault.New(fault.LimitExceeded, "one user or address may open %d distinct live documents; end one first", share)
	}
	if err := q.chargeWork(who, op.cost.Estimate/costPerToken); err != nil {
		return nil, err
	}
	q.documents += size
	q.openedBy[by] += size
	return func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.documents -= size
		if q.openedBy[by] -= size; q.openedBy[by] == 0 {
			delete(q.openedBy, by)
		}
	}, nil
}

package transport

import (
	"cmp"
	"time"
)

const (
	// maxRequestBytes holds a poll of 200 options with every label and link at its longest.
	maxRequestBytes = 1 << 20
	maxHeaderBytes  = 64 << 10
	requestTimeout  = 30 * time.Second
	// idleTimeout is longer than that of the usual proxies, so they never reuse a closing connection.
	idleTimeout = 11 * time.Minute
)

// Limits bound what clients may hold and how fast they may ask. A zero field takes its default.
type Limits struct {
	// Sockets counts a server's websockets and event streams together.
	Sockets int
	// SocketOperations counts the subscriptions, queries and mutations in flight on one socket.
	SocketOperations int
	// LiveDocuments counts a server's distinct live documents. One user or address may open a fifth.
	LiveDocuments int

	// A user has UserBurst tokens and gains one every UserRefill; an address likewise.
	UserBurst     int
	UserRefill    time.Duration
	AddressBurst  int
	AddressRefill time.Duration

	HeaderTimeout time.Duration
	// InitTimeout is the time for a socket's connection_init.
	InitTimeout time.Duration
	// WriteTimeout is how long a client may leave one message unread once the buffers are full.
	WriteTimeout time.Duration
	// PingEvery is also the time that a client has to answer a ping.
	PingEvery time.Duration
}

func (l Limits) withDefaults() Limits {
	return Limits{
		Sockets:          cmp.Or(l.Sockets, 50_000),
		SocketOperations: cmp.Or(l.SocketOperations, 100),
		LiveDocuments:    cmp.Or(l.LiveDocuments, 5000),
		UserBurst:        cmp.Or(l.UserBurst, 200),
		UserRefill:       cmp.Or(l.UserRefill, 20*time.Millisecond),
		AddressBurst:     cmp.Or(l.AddressBurst, 1000),
		AddressRefill:    cmp.Or(l.AddressRefill, 20*time.Millisecond),
		HeaderTimeout:    cmp.Or(l.HeaderTimeout, 10*time.Second),
		InitTimeout:      cmp.Or(l.InitTimeout, 10*time.Second),
		WriteTimeout:     cmp.Or(l.WriteTimeout, 10*time.Second),
		PingEvery:        cmp.Or(l.PingEvery, 15*time.Second),
	}
}

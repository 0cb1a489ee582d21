package kit

import (
	"context"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	relayPacketBytes = 16 << 10
	// relayPackets is how many packets can be on their way in one direction of one connection.
	relayPackets = 256
)

// Relay stands between servers and one of the site's stores, as a network would. It delays
// requests, counts round trips, and can hold all requests back.
type Relay struct {
	// URL takes the place of the store's own in the settings.
	URL string

	store string
	delay time.Duration
	trips atomic.Int64
	gate  sync.RWMutex
}

// NewRelay returns a relay to the store at storeURL that adds delay to each round trip. The test's end stops it.
func NewRelay(t testing.TB, storeURL string, delay time.Duration) *Relay {
	t.Helper()
	address, err := url.Parse(storeURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	r := &Relay{store: address.Host, delay: delay}
	address.Host = listener.Addr().String()
	r.URL = address.String()

	// The test's own context ends too early: servers still need their stores while they stop.
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for {
			server, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { r.serve(ctx, server) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		stop()
		running.Wait()
	})
	return r
}

// RoundTrips returns how many times a server has sent something and then had an answer.
func (r *Relay) RoundTrips() int { return int(r.trips.Load()) }

// StallDuring keeps every request from the store until work has returned.
func (r *Relay) StallDuring(work func()) {
	r.gate.Lock()
	defer r.gate.Unlock()
	work()
}

// serve serves one connection until either end closes it.
func (r *Relay) serve(ctx context.Context, server net.Conn) {
	defer server.Close()
	store, err := net.Dial("tcp", r.store)
	if err != nil {
		return
	}
	defer context.AfterFunc(ctx, func() { store.Close() })()

	var asked atomic.Bool
	var answering sync.WaitGroup
	answering.Go(func() {
		forward(store, server, func(time.Time) {
			if asked.Swap(false) {
				r.trips.Add(1)
			}
		})
	})
	forward(server, store, func(arrived time.Time) {
		time.Sleep(time.Until(arrived.Add(r.delay)))
		r.gate.RLock()
		defer r.gate.RUnlock()
		asked.Store(true)
	})
	answering.Wait()
}

// forward copies packets, calls before ahead of each, and closes the far end after the last.
// It goes on reading while before waits, so that the delays of a long request's packets do not add up.
func forward(from, to net.Conn, before func(arrived time.Time)) {
	type packet struct {
		data    []byte
		arrived time.Time
	}
	packets := make(chan packet, relayPackets)
	go func() {
		defer close(packets)
		buffer := make([]byte, relayPacketBytes)
		for {
			size, err := from.Read(buffer)
			if err != nil {
				return
			}
			packets <- packet{append([]byte(nil), buffer[:size]...), time.Now()}
		}
	}()
	defer to.Close()
	for next := range packets {
		before(next.arrived)
		_, _ = to.Write(next.data) // If that end has gone, the other direction closes this one.
	}
}

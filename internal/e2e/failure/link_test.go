//go:build unix && !race

package failure

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit/private"
)

// The directions of a link, in Toxiproxy's words.
const (
	toStore  = "upstream"
	toServer = "downstream"
)

// link is Toxiproxy between one server and one store.
type link struct {
	*toxiproxy.Proxy
	t *testing.T
}

func newLink(t *testing.T, storeAddr string) *link {
	port, err := private.FreePort()
	require.NoError(t, err)
	api := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	l := &link{toxiproxy.NewProxy(api, "link", fmt.Sprint("127.0.0.1:", port), storeAddr), t}
	for _, direction := range []string{toStore, toServer} {
		l.add("tripwires", direction, fmt.Sprintf(`{"Listen": %q, "Direction": %q}`, l.Listen, direction))
	}
	require.NoError(t, l.Start())
	t.Cleanup(l.Stop)
	return l
}

func (l *link) add(kind, direction, attributes string) (remove func()) {
	toxic, err := l.Toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"type": %q, "stream": %q, "attributes": %s}`, kind, direction, attributes)))
	require.NoError(l.t, err)
	return func() { require.NoError(l.t, l.Toxics.RemoveToxic(context.Background(), toxic.Name)) }
}

func (l *link) delay(direction string, d time.Duration) (heal func()) {
	return l.add("latency", direction, fmt.Sprintf(`{"latency": %d, "jitter": %d}`, d.Milliseconds(), d.Milliseconds()/2))
}

// loseReplies lets requests through. Healing it closes the connections, which would otherwise pair later requests with the wrong replies.
func (l *link) loseReplies() (heal func()) { return l.add("timeout", toServer, `{"timeout": 0}`) }

func (l *link) cut() (heal func()) {
	l.Stop()
	return func() { require.NoError(l.t, l.Start()) }
}

func (l *link) redirect(storeAddr string) {
	require.NoError(l.t, l.Update(&toxiproxy.Proxy{Listen: l.Listen, Upstream: storeAddr, Enabled: true}))
}

// moment is a packet that holds some text. If after is set, an earlier packet on its connection must have held that.
type moment struct{ after, text string }

// tripwire aims a fault at one moment of a conversation.
type tripwire struct {
	listen, direction string
	moment
	// trip may hold the packet up, pass some of it on, or neither. It reports whether to close the connection.
	trip  func(packet []byte, pass func([]byte)) (hangUp bool)
	trips atomic.Int64
}

// armed is global because Toxiproxy builds a toxic from JSON alone.
var armed sync.Map

func (l *link) arm(direction string, when moment, trip func([]byte, func([]byte)) bool) *tripwire {
	wire := &tripwire{listen: l.Listen, direction: direction, moment: when, trip: trip}
	armed.Store(wire, nil)
	l.t.Cleanup(wire.disarm)
	return wire
}

func (w *tripwire) disarm() { armed.Delete(w) }

// tripwires is the Toxiproxy toxic that checks each packet against the armed tripwires.
type tripwires struct{ Listen, Direction string }

func init() { toxics.Register("tripwires", new(tripwires)) }

func (w *tripwires) Pipe(stub *toxics.ToxicStub) {
	// primed has the wires whose earlier packet this connection has seen.
	primed := map[*tripwire]bool{}
	for {
		select {
		case <-stub.Interrupt:
			return
		case chunk := <-stub.Input:
			if chunk == nil || w.inspect(chunk.Data, primed, func(data []byte) { stub.Output <- &stream.StreamChunk{Data: data, Timestamp: time.Now()} }) {
				stub.Close()
				return
			}
		}
	}
}

func (w *tripwires) inspect(packet []byte, primed map[*tripwire]bool, pass func([]byte)) (hangUp bool) {
	for key := range armed.Range {
		wire := key.(*tripwire)
		if wire.listen != w.Listen || wire.direction != w.Direction {
			continue
		}
		primed[wire] = primed[wire] || bytes.Contains(packet, []byte(wire.after))
		if primed[wire] && bytes.Contains(packet, []byte(wire.text)) {
			wire.trips.Add(1)
			return wire.trip(packet, pass)
		}
	}
	pass(packet)
	return false
}

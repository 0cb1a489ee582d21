package transport_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	current = "graphql-transport-ws"
	legacy  = "graphql-ws"

	initMessage = `{"type":"connection_init"}`
)

// peer is a websocket client that says and reads only what its test tells it to.
type peer struct {
	*websocket.Conn
	t testing.TB
}

func tryDial(base, subprotocol string, header http.Header) (*websocket.Conn, *http.Response, error) {
	dialer := websocket.Dialer{Subprotocols: []string{subprotocol}, ReadBufferSize: 512, WriteBufferSize: 512}
	return dialer.Dial("ws"+strings.TrimPrefix(base, "http")+"/graphql", header)
}

func dial(t testing.TB, base, subprotocol string) *peer {
	t.Helper()
	conn, _, err := tryDial(base, subprotocol, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return &peer{Conn: conn, t: t}
}

// connect returns an anonymous peer that has been acknowledged.
func connect(t testing.TB, base string) *peer {
	t.Helper()
	p := dial(t, base, current)
	p.say(initMessage)
	p.expect("connection_ack")
	return p
}

func (p *peer) say(messages ...string) {
	p.t.Helper()
	for _, text := range messages {
		require.NoError(p.t, p.WriteMessage(websocket.TextMessage, []byte(text)))
	}
}

func (p *peer) subscribe(id, query string, vars kit.Vars) {
	p.t.Helper()
	require.NoError(p.t, p.WriteJSON(kit.Vars{"type": "subscribe", "id": id, "payload": kit.Vars{"query": query, "variables": vars}}))
}

func (p *peer) read() (gjson.Result, error) {
	_ = p.SetReadDeadline(time.Now().Add(kit.Timeout))
	_, text, err := p.ReadMessage()
	return gjson.ParseBytes(text), err
}

func (p *peer) expect(kind string) gjson.Result {
	p.t.Helper()
	message, err := p.read()
	require.NoError(p.t, err)
	require.Equal(p.t, kind, message.Get("type").String(), "%.300s", message.Raw)
	return message
}

func (p *peer) expectError() string {
	p.t.Helper()
	return p.expect("error").Get("payload.0.extensions.code").String()
}

// closed skips messages until the socket closes.
func (p *peer) closed() *websocket.CloseError {
	p.t.Helper()
	for {
		if _, err := p.read(); err != nil {
			var closed *websocket.CloseError
			require.ErrorAs(p.t, err, &closed)
			return closed
		}
	}
}

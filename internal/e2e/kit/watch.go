package kit

import (
	"crypto/rand"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"
)

const maxUnreadValues = 1024

var errNoValue = errors.New("no value came")

// Watcher is one subscription on a websocket of its own.
type Watcher struct {
	t    testing.TB
	conn *websocket.Conn
	// values is closed when the subscription ends, and ended then says why.
	values chan *Reply
	ended  error
	latest *Reply
}

// Watch subscribes over graphql-transport-ws. The test's end closes the socket.
func (c *Client) Watch(query string, vars ...Vars) *Watcher {
	t := c.endpoint.t
	t.Helper()
	w := &Watcher{t: t, values: make(chan *Reply, maxUnreadValues)}
	dialer := websocket.Dialer{Subprotocols: []string{"graphql-transport-ws"}, HandshakeTimeout: Timeout}
	w.conn, _, w.ended = dialer.Dial("ws"+strings.TrimPrefix(c.endpoint.Base, "http")+"/graphql", c.Header)
	if !assert.NoError(t, w.ended) {
		close(w.values)
		return w
	}
	t.Cleanup(w.Close)
	payload := map[string]string{}
	if c.Token != "" {
		payload["Authorization"] = "Bearer " + c.Token
	}
	go func() {
		defer close(w.values)
		w.ended = w.subscribeAndRead(payload, operation(query, vars))
	}()
	return w
}

// Again sends another operation on the socket, once the first has had a value. It returns the next reply to either.
func (w *Watcher) Again(query string, vars ...Vars) *Reply {
	w.t.Helper()
	assert.NoError(w.t, w.conn.WriteJSON(map[string]any{"type": "subscribe", "id": rand.Text(), "payload": operation(query, vars)}))
	return w.Next()
}

func (w *Watcher) subscribeAndRead(payload map[string]string, operation map[string]any) error {
	err := w.conn.WriteJSON(map[string]any{"type": "connection_init", "payload": payload})
	for err == nil {
		var message []byte
		if _, message, err = w.conn.ReadMessage(); err != nil {
			break
		}
		switch body := gjson.GetBytes(message, "payload").Raw; gjson.GetBytes(message, "type").String() {
		case "connection_ack":
			err = w.conn.WriteJSON(map[string]any{"type": "subscribe", "id": "1", "payload": operation})
		case "ping":
			err = w.conn.WriteJSON(map[string]any{"type": "pong"})
		case "next":
			w.values <- &Reply{Body: body}
		case "error":
			w.values <- &Reply{Body: `{"errors":` + body + `}`}
			err = io.EOF
		case "complete":
			if gjson.GetBytes(message, "id").String() == "1" {
				err = io.EOF
			}
		}
	}
	return err
}

func (w *Watcher) receive(timeout <-chan time.Time) *Reply {
	select {
	case value, open := <-w.values:
		if !open {
			return &Reply{Err: w.ended}
		}
		w.latest = value
		return value
	case <-timeout:
		return &Reply{Err: errNoValue}
	}
}

// Next returns the next value or error, and fails the test if none comes.
func (w *Watcher) Next() *Reply {
	w.t.Helper()
	return w.Until(func(*Reply) bool { return true })
}

// Until returns the first value that wanted accepts, and fails the test if none comes.
func (w *Watcher) Until(wanted func(*Reply) bool) *Reply {
	w.t.Helper()
	var last *Reply
	for timeout := time.After(Timeout); ; {
		value := w.receive(timeout)
		if !assert.NoError(w.t, value.Err, "the last value was %v", last) || wanted(value) {
			return value
		}
		last = value
	}
}

// UntilIs waits for a value whose path holds exactly this JSON, such as `3` or `[2,0]`.
func (w *Watcher) UntilIs(path, json string) *Reply {
	w.t.Helper()
	return w.Until(func(value *Reply) bool { return value.Get(path).Raw == json })
}

// Latest returns the last value that has come, without waiting. Call Next first.
func (w *Watcher) Latest() *Reply {
	for len(w.values) > 0 {
		w.receive(nil)
	}
	return w.latest
}

// Quiet fails the test if anything comes within d.
func (w *Watcher) Quiet(d time.Duration) {
	w.t.Helper()
	value := w.receive(time.After(d))
	assert.ErrorIs(w.t, value.Err, errNoValue, "got %s", value)
}

// CloseCode skips values until the server closes the socket, and returns the code that it gave.
func (w *Watcher) CloseCode() int {
	w.t.Helper()
	value := &Reply{}
	for timeout := time.After(Timeout); value.Err == nil; {
		value = w.receive(timeout)
	}
	closed := &websocket.CloseError{}
	assert.ErrorAs(w.t, value.Err, &closed)
	return closed.Code
}

// Close drops the socket.
func (w *Watcher) Close() {
	if w.conn != nil {
		_ = w.conn.Close() // The server may have closed it.
	}
	for range w.values { // This frees the reader if it is stuck on a full channel, and waits for it.
	}
}

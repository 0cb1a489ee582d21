package load

import (
	"bufio"
	"bytes"
	"net/http"
	"sync"

	"github.com/gorilla/websocket"
)

const (
	socketsAtOnce = 64
	// An event stream answers only with its first value, and those that open together get it together.
	streamsAtOnce = 500
)

var dialer = websocket.Dialer{HandshakeTimeout: awaitWithin, WriteBufferPool: &sync.Pool{}, ReadBufferSize: 2048}

// Sockets opens websockets, spread over the servers. Each sends its opening messages, with a wait for one answer between them.
// An empty message is not sent, and so only waits.
func Sockets(addrs []string, subprotocol string, count int, opening func(number int) []string) (*Audience, error) {
	return gather(count, socketsAtOnce, func(number int, w *watcher) (func(), error) {
		conn, response, err := dialer.Dial("ws://"+addrs[number%len(addrs)]+"/graphql", http.Header{"Sec-WebSocket-Protocol": {subprotocol}})
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		w.conn = conn
		for i, message := range opening(number) {
			if i > 0 {
				if _, _, err := conn.ReadMessage(); err != nil {
					return nil, err
				}
			}
			if message == "" {
				continue
			}
			if err := conn.WriteMessage(websocket.TextMessage, []byte(message)); err != nil {
				return nil, err
			}
		}
		return func() { w.readSocket(conn) }, nil
	})
}

func (w *watcher) readSocket(conn *websocket.Conn) {
	var message bytes.Buffer
	for {
		_, reader, err := conn.NextReader()
		if err != nil {
			return
		}
		message.Reset()
		_, _ = message.ReadFrom(reader)
		w.see(message.Bytes())
		if bytes.Equal(message.Bytes(), []byte("{}")) {
			// Centrifuge's ping is answered with the same.
			_ = conn.WriteMessage(websocket.TextMessage, message.Bytes())
		}
	}
}

// Streams opens an event stream for each token, spread over the servers, all with the same subscription.
func Streams(addrs []string, subscription []byte, tokens []string) (*Audience, error) {
	return gather(len(tokens), streamsAtOnce, func(number int, w *watcher) (func(), error) {
		request, err := http.NewRequest(http.MethodPost, "http://"+addrs[number%len(addrs)]+"/graphql", bytes.NewReader(subscription))
		if err != nil {
			return nil, err
		}
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"text/event-stream"}, "Authorization": {"Bearer " + tokens[number]}}
		response, err := http.DefaultClient.Do(request) //nolint:bodyclose // Audience.Close closes it.
		if err != nil {
			return nil, err
		}
		w.conn = response.Body
		return func() {
			for lines := bufio.NewScanner(response.Body); lines.Scan(); {
				w.see(lines.Bytes())
			}
		}, nil
	})
}

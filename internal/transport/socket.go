package transport

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/ovation/ovation/internal/base/fault"
)

const (
	// A watcher sends almost nothing, and a longer message is read past the buffer.
	readBufferBytes = 256
	// sendBufferBytes bounds the old values that the kernel holds for a slow reader.
	sendBufferBytes = 64 << 10
	// closeLinger is the wait for the client's close. Hanging up on unread input would reset the
	// connection, and the client might never see the close code.
	closeLinger = 500 * time.Millisecond
)

// socket is one websocket. It has one goroutine, which waits to read, and one timer.
type socket struct {
	server   *Server
	protocol *protocol
	// heard says that the client has sent something since the last ping.
	heard atomic.Bool
	// pace is how fast it is read while the voters need the time.
	pace *rate.Limiter

	// mu is never held during a write. It may be held while calling the hub.
	mu   sync.Mutex
	conn *websocket.Conn
	// who changes once, on the reading goroutine, at connection_init. It has all of its token's roles, lost ones too.
	who client
	// stopFollowing ends the wait for the token's revocation.
	stopFollowing func()
	// authorization is the handshake's header, kept until then.
	authorization string
	acknowledged  bool
	draining      bool
	timer         *time.Timer
	tasks         map[string]*task
	// running counts the queries and mutations that have yet to return. Those that are cancelled have left tasks, and still take up room.
	running, cancelled int
	outbox             outbox
}

func newUpgrader(limits Limits) *websocket.Upgrader {
	return &websocket.Upgrader{
		HandshakeTimeout: limits.WriteTimeout,
		ReadBufferSize:   readBufferBytes,
		// A value that is not large goes out in one write.
		WriteBufferSize: largeBytes + 2<<10,
		WriteBufferPool: &sync.Pool{},
		Subprotocols:    []string{currentProtocol.name, legacyProtocol.name},
		// serveSocket has checked it, and says which setting to change.
		CheckOrigin: func(*http.Request) bool { return true },
	}
}

// serveSocket returns right after the upgrade, which frees the request's stack and buffers.
func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	if !s.CheckOrigin(r) {
		s.refuse(w, plainJSON, errForeignOrigin)
		return
	}
	c := &socket{
		server:        s,
		protocol:      currentProtocol,
		who:           client{address: s.clientAddress(r)},
		authorization: r.Header.Get("Authorization"),
		stopFollowing: func() {},
		pace:          rate.NewLimiter(socketMessagesASecond, throttleBurst),
		tasks:         map[string]*task{},
	}
	// A shutdown that finds the socket waits here until it has its connection.
	c.mu.Lock()
	defer c.mu.Unlock()
	err := s.connections.add(c)
	if err != nil {
		s.refuse(w, plainJSON, err)
		return
	}
	if c.conn, err = s.upgrader.Upgrade(w, r, nil); err != nil {
		c.outbox.closed = true
		s.connections.remove(c)
		return
	}
	if tcp, ok := c.conn.NetConn().(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(sendBufferBytes)
	}
	c.handleControlFrames()
	c.timer = time.AfterFunc(s.Limits.InitTimeout, c.tick)
	switch c.conn.Subprotocol() {
	case legacyProtocol.name:
		c.protocol = legacyProtocol
	case "":
		c.close(closeBadSubprotocol, "Subprotocol not acceptable: ask for graphql-transport-ws or graphql-ws")
	}
	go c.read()
}

// read handles one message and leaves the next to a new goroutine. Parsing grows a stack to many
// times what waiting needs, and a watcher waits for hours.
func (c *socket) read() {
	_, reader, err := c.conn.NextReader()
	if err != nil {
		c.release()
		return
	}
	c.heard.Store(true)
	c.receive(reader)
	c.server.throttle(c.who, c.pace, 1)
	go c.read()
}

func (c *socket) handleControlFrames() {
	answer := c.conn.PingHandler()
	c.conn.SetPingHandler(func(text string) error {
		c.server.throttle(c.who, c.pace, 1)
		return answer(text)
	})
	c.conn.SetPongHandler(func(string) error {
		c.heard.Store(true)
		c.server.throttle(c.who, c.pace, 1)
		return nil
	})
}

func (c *socket) receive(reader io.Reader) {
	var held admission
	defer held.release()
	tooSlow := time.AfterFunc(requestTimeout, func() { _ = c.cut() })
	text, err := c.server.readBody(context.Background(), c.server.current(c.who), &held, reader, -1)
	switch tooSlow.Stop(); {
	case err == nil:
		c.handle(&held, text)
	case errors.Is(err, errCutShort):
		// The next read fails too, and releases the socket.
	case errors.Is(err, errTooLarge):
		// Not 1009, on which the official client would send the message again for ever.
		c.closeNow(closeBadRequest, string(fault.LimitExceeded)+": "+errTooLarge.Error())
	default:
		c.closeNow(websocket.CloseTryAgainLater, string(fault.RateLimited)+": "+err.Error())
	}
}

// tick is the socket's one timer: for connection_init, then for pings. One ping is due when the token expires,
// and take closes the socket in its place.
func (c *socket) tick() {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.outbox.closed:
	case !c.acknowledged:
		c.close(closeInitTimeout, "Connection initialisation timeout")
	case !c.heard.Swap(false):
		c.close(websocket.CloseTryAgainLater, "No answer to a ping")
	default:
		c.send(websocket.PingMessage, nil)
		c.keepAlive()
	}
}

// keepAlive sends the older subprotocol's message of that name, and sets the timer for the next ping. It needs c.mu.
func (c *socket) keepAlive() {
	if c.protocol == legacyProtocol {
		c.send(websocket.TextMessage, []byte(`{"type":"ka"}`))
	}
	wait := c.server.Limits.PingEvery
	if c.who.caller != nil {
		wait = min(wait, time.Until(c.who.caller.ExpiresAt))
	}
	c.timer.Reset(wait)
}

func (c *socket) drain() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.draining = true
	c.closeIfDrained()
}

// closeIfDrained needs c.mu.
func (c *socket) closeIfDrained() {
	if c.draining && c.running == 0 {
		c.close(websocket.CloseServiceRestart, "The server is restarting")
	}
}

func (c *socket) cut() error {
	// The upgrade has failed.
	if c.conn == nil {
		return net.ErrClosed
	}
	return c.conn.Close()
}

// release runs once, when reading ends; every way to close leads here.
func (c *socket) release() {
	_ = c.cut()
	c.stopFollowing()
	c.mu.Lock()
	c.stopTasks()
	c.discardFrames()
	c.mu.Unlock()
	c.server.connections.remove(c)
}

// stopTasks needs c.mu.
func (c *socket) stopTasks() {
	c.outbox.closed = true
	c.timer.Stop()
	for _, t := range c.tasks {
		t.stop()
	}
}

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

	// A throttled socket may send burstMessages each burstEvery.
	burstMessages, burstEvery = 20, 200 * time.Millisecond
)

// socket is one websocket. It has one goroutine, which waits to read, and one timer.
type socket struct {
	server   *Server
	protocol *protocol
	// heard says that the client has sent something since the last ping.
	heard atomic.Bool
	// Only the reading goroutine touches these, for throttle.
	messages   int
	burstBegan time.Time

	// mu is never held during a write. It may be held while calling the hub.
	mu   sync.Mutex
	conn *websocket.Conn
	// who changes once, on the reading goroutine, at connection_init. It has all of its token's roles, lost ones too.
	who client
	// stopFollowing ends the wait for the token's revocation. It is nil until connection_init.
	stopFollowing func()
	// authorization is the handshake's header, kept until then.
	authorization string
	acknowledged  bool
	draining      bool
	timer         *time.Timer
	tasks         map[string]*task
	// cancelled counts the stopped tasks that have yet to return. They still take up room.
	cancelled int
	outbox    outbox
	// nextToWrite links the sockets that wait for a writer, under the writers' lock.
	nextToWrite *socket
}

func newUpgrader(limits Limits) *websocket.Upgrader {
	return &websocket.Upgrader{
		HandshakeTimeout: limits.WriteTimeout,
		ReadBufferSize:   readBufferBytes,
		WriteBufferPool:  &sync.Pool{},
		Subprotocols:     []string{currentProtocol.name, legacyProtocol.name},
		// serveSocket has checked it, and says which setting to change.
		CheckOrigin: func(*http.Request) bool { return true },
	}
}

// serveSocket returns right after the upgrade, which frees the request's stack and buffers.
func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	if !s.checkOrigin(r) {
		s.refuse(w, plainJSON, errForeignOrigin)
		return
	}
	c := &socket{
		server:        s,
		protocol:      currentProtocol,
		who:           client{address: s.proxies.clientAddress(r)},
		authorization: r.Header.Get("Authorization"),
		tasks:         map[string]*task{},
	}
	// A shutdown that finds the socket waits here until it has its connection.
	c.mu.Lock()
	defer c.mu.Unlock()
	err := s.connections.add(c)
	if err != nil {
		s.refuse(w, plainJSON, statusError{err, http.StatusServiceUnavailable})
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
	c.timer = time.AfterFunc(s.limits.InitTimeout, c.tick)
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
	c.throttle()
	go c.read()
}

// throttle slows a client that sends without waiting for replies. Its socket always has something to read, so a
// few such clients would keep the processors from ever looking at the voters' connections.
func (c *socket) throttle() {
	if c.messages++; c.messages < burstMessages {
		return
	}
	if !c.who.exempt() && c.server.scheduler.VotersNeedTime() {
		time.Sleep(burstEvery - time.Since(c.burstBegan))
	}
	c.messages, c.burstBegan = 0, time.Now()
}

func (c *socket) handleControlFrames() {
	answer := c.conn.PingHandler()
	c.conn.SetPingHandler(func(text string) error {
		c.throttle()
		return answer(text)
	})
	c.conn.SetPongHandler(func(string) error {
		c.heard.Store(true)
		c.throttle()
		return nil
	})
}

func (c *socket) receive(reader io.Reader) {
	buffer := borrowBuffer()
	defer returnBuffer(buffer)
	var held admission
	defer held.release()
	tooSlow := time.AfterFunc(requestTimeout, c.cut)
	err := c.server.readBody(context.Background(), c.server.current(c.who), &held, reader, -1, buffer)
	switch tooSlow.Stop(); {
	case err == nil:
		c.handle(&held, buffer.Bytes())
	case errors.Is(err, errCutShort):
		// The next read fails too, and releases the socket.
	case errors.Is(err, errTooLarge):
		// Not 1009, on which the official client would send the message again for ever.
		c.closeNow(closeBadRequest, string(fault.LimitExceeded)+": "+errTooLarge.Error())
	default:
		c.closeNow(websocket.CloseTryAgainLater, string(fault.RateLimited)+": "+err.Error())
	}
}

// tick is the socket's one timer: for connection_init, then for pings and the token's expiry.
func (c *socket) tick() {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.outbox.closed:
	case !c.acknowledged:
		c.close(closeInitTimeout, "Connection initialisation timeout")
	case c.who.expired(time.Now()):
		c.close(closeForbidden, reasonExpired)
	case !c.heard.Swap(false):
		c.close(websocket.CloseTryAgainLater, "No answer to a ping")
	default:
		c.enqueue(frame{kind: websocket.PingMessage})
		c.send(c.protocol.keepAlive)
		c.setTimer()
	}
}

// setTimer needs c.mu.
func (c *socket) setTimer() {
	wait := c.server.limits.PingEvery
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
	if !c.draining {
		return
	}
	for _, t := range c.tasks {
		if t.cancel != nil {
			return
		}
	}
	c.close(websocket.CloseServiceRestart, "The server is restarting")
}

func (c *socket) cut() {
	if c.conn != nil {
		_ = c.conn.Close()
	}
}

// release runs once, when reading ends; every way to close leads here.
func (c *socket) release() {
	c.cut()
	if c.stopFollowing != nil {
		c.stopFollowing()
	}
	c.mu.Lock()
	c.stopTasks()
	c.mu.Unlock()
	c.server.unread.forget(c)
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

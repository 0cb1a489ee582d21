package transport

import (
	"container/list"
	"errors"
	"net"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const (
	// maxQueuedBytes bounds the replies that a client has asked for and not read. Values of
	// subscriptions do not pile up: each has one slot.
	maxQueuedBytes = 8 << 20
	maxReasonBytes = 123
)

// frame is a message to write. A subscription's slot is a frame with a head, and its data is the value alone,
// since many sockets may be stuck on the same one.
type frame struct {
	kind       int
	head, data []byte
	// size is what it adds to the outbox's bytes, and held its place among the server's unread bodies.
	size int
	held *list.Element
}

// outbox is what a socket has yet to write. The socket's lock guards it.
type outbox struct {
	frames []*frame
	bytes  int
	// scheduled says that one of the server's writers has the socket, or will.
	scheduled bool
	// closed says that nothing more may join.
	closed bool
}

// send needs c.mu.
func (c *socket) send(kind int, data []byte) {
	switch {
	case c.outbox.closed:
	case c.outbox.bytes > maxQueuedBytes:
		c.server.unread.dropped.Add(1)
		c.discardFrames()
		c.close(websocket.CloseTryAgainLater, "The client does not read its replies")
	default:
		c.push(&frame{kind: kind, data: data, size: len(data) + overheadBytes, held: c.server.unread.hold(c, data, c.outbox.bytes)})
	}
}

func (c *socket) push(f *frame) {
	c.outbox.frames = append(c.outbox.frames, f)
	c.outbox.bytes += f.size
	if !c.outbox.scheduled {
		c.outbox.scheduled = true
		c.server.writers.schedule(c.flush)
	}
}

func (c *socket) discardFrames() {
	for _, f := range c.outbox.frames {
		c.server.unread.release(f.held)
	}
	c.outbox.frames, c.outbox.bytes = nil, 0
}

// close sends the replies that are waiting, then the close code. It needs c.mu.
func (c *socket) close(code int, reason string) {
	if !c.outbox.closed {
		c.stopTasks()
		c.push(closeFrame(code, reason))
	}
}

func (c *socket) closeNow(code int, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.close(code, reason)
}

func closeFrame(code int, reason string) *frame {
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "")
	return &frame{kind: websocket.CloseMessage, data: websocket.FormatCloseMessage(code, reason)}
}

// flush writes until the outbox is empty. After a failure or a close the socket stays scheduled, so no writer takes it again.
func (c *socket) flush() {
	for f, found := c.take(); found; f, found = c.take() {
		err := c.write(f)
		c.server.unread.release(f.held)
		if err != nil {
			if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
				c.server.unread.dropped.Add(1)
			}
			_ = c.cut()
			return
		}
		if f.kind == websocket.CloseMessage {
			_ = c.conn.NetConn().SetReadDeadline(time.Now().Add(closeLinger))
			return
		}
	}
}

var closingBrace = []byte("}")

func (c *socket) write(f frame) error {
	_ = c.conn.SetWriteDeadline(time.Now().Add(c.server.Limits.WriteTimeout))
	if f.head == nil {
		return c.conn.WriteMessage(f.kind, f.data)
	}
	message, err := c.conn.NextWriter(f.kind)
	if err != nil {
		return err
	}
	for _, part := range [...][]byte{f.head, f.data, closingBrace} {
		// The writer keeps its first error for Close.
		_, _ = message.Write(part)
	}
	return message.Close()
}

// take empties the first frame into its result, so that a slot can be filled again during the write.
func (c *socket) take() (f frame, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	o := &c.outbox
	if o.scheduled = len(o.frames) > 0; !o.scheduled {
		return f, false
	}
	// Nothing is sent on a token that has expired.
	if c.who.expired(time.Now()) {
		c.stopTasks()
		return *closeFrame(closeForbidden, "Forbidden: the token has expired"), true
	}
	f, o.frames[0].data, o.frames[0].held = *o.frames[0], nil, nil
	o.frames, o.bytes = o.frames[1:], o.bytes-f.size
	return f, true
}

package transport

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/gorilla/websocket"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
)

// task is an operation in flight on a socket, whose lock guards it.
type task struct {
	socket *socket
	id     string
	// slot begins each "next" message. A subscription's has its newest value, and is in the outbox while it does.
	slot frame
	// end stops a subscription, or cancels anything else.
	end     func()
	stopped bool
}

func (c *socket) subscribe(held *admission, id string, payload json.RawMessage) {
	if !c.acknowledged {
		c.closeNow(closeUnauthorized, "Unauthorized")
		return
	}
	var request params
	if err := request.fromJSON(payload); err != nil {
		c.closeNow(closeBadRequest, err.Error())
		return
	}
	who := c.server.current(c.who)
	// The socket reads nothing more while this waits, so one client has one place in a queue.
	op, err := c.server.admit(context.Background(), who, held, &request)
	if errors.Is(err, share.ErrOverloaded) {
		// This runs last, when the refusal is on its way.
		defer c.server.pause(longestPause)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if earlier := c.tasks[id]; earlier != nil {
		if c.protocol != legacyProtocol {
			c.close(closeDuplicateID, "Subscriber for "+id+" already exists")
			return
		}
		earlier.stop()
	}
	// The client sends it again on its next socket.
	if c.draining || c.outbox.closed {
		return
	}
	t := &task{socket: c, id: id}
	t.slot = frame{kind: websocket.TextMessage, head: append(t.start(c.protocol.next), `,"payload":`...)}
	if err == nil {
		err = t.run(who, held, op)
	}
	if err != nil {
		t.sendErrors(mustJSON(c.server.failed(err).Errors))
	}
}

func (c *socket) unsubscribe(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t := c.tasks[id]; t != nil {
		t.stop()
	}
}

func (t *task) run(who client, held *admission, op operation) (err error) {
	c := t.socket
	if limit := c.server.Limits.SocketOperations; len(c.tasks)+c.cancelled >= limit {
		return fault.New(fault.LimitExceeded, "a socket may have %d operations at once; end one first", limit)
	}
	if op.kind() == ast.Subscription {
		if t.end, err = c.server.watch(who, op, t); err != nil {
			return err
		}
	} else {
		ctx, cancel := context.WithCancel(context.Background())
		t.end = func() { cancel(); c.cancelled++ }
		c.running++
		go t.answer(ctx, who, *held, op)
		// The task releases the places now.
		*held = admission{}
	}
	c.tasks[t.id] = t
	return nil
}

func (t *task) answer(ctx context.Context, who client, held admission, op operation) {
	c := t.socket
	next := slices.Concat(t.slot.head, c.server.answer(ctx, who, held.work, op), closingBrace)
	held.release()

	c.mu.Lock()
	defer c.mu.Unlock()
	if !t.stopped {
		t.stop()
		c.send(websocket.TextMessage, next)
		c.send(websocket.TextMessage, append(t.start("complete"), '}'))
	}
	c.cancelled--
	c.running--
	c.closeIfDrained()
}

// Deliver fills the slot.
func (t *task) Deliver(value []byte) {
	c := t.socket
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.stopped {
		return
	}
	if t.slot.data == nil {
		c.push(&t.slot)
	}
	c.server.unread.release(t.slot.held)
	t.slot.data, t.slot.held = value, c.server.unread.hold(c, value, 0)
}

func (t *task) Fail(errors []byte) {
	t.socket.mu.Lock()
	defer t.socket.mu.Unlock()
	if !t.stopped {
		t.stop()
		t.sendErrors(errors)
	}
}

func (t *task) sendErrors(errors []byte) {
	// The older subprotocol has room for one.
	var list []json.RawMessage
	if t.socket.protocol == legacyProtocol && json.Unmarshal(errors, &list) == nil {
		errors = list[0]
	}
	t.socket.send(websocket.TextMessage, slices.Concat(t.start("error"), []byte(`,"payload":`), errors, closingBrace))
}

func (t *task) stop() {
	c := t.socket
	t.stopped = true
	delete(c.tasks, t.id)
	if t.slot.data != nil {
		c.server.unread.release(t.slot.held)
		c.outbox.frames = slices.DeleteFunc(c.outbox.frames, func(f *frame) bool { return f == &t.slot })
	}
	t.end()
}

// start returns a message about the task, without its closing brace.
func (t *task) start(kind string) []byte {
	return slices.Concat([]byte(`{"id":`), mustJSON(t.id), []byte(`,"type":"`+kind+`"`))
}

package transport

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/live"
)

// task is an operation in flight on a socket, whose lock guards it.
type task struct {
	socket *socket
	id     string
	// head is a "next" message up to its payload.
	head []byte

	// A subscription has a watcher and a slot for its newest value; anything else can be cancelled.
	watcher *live.Watcher
	value   []byte
	cancel  context.CancelFunc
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
		defer c.server.rest(longestRest)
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
	t.head = append(t.start(c.protocol.next), `,"payload":`...)
	if err == nil {
		err = t.run(who, held, op)
	}
	if err != nil {
		t.sendErrors(mustJSON(c.server.presentAll(err)))
	}
}

func (c *socket) unsubscribe(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t := c.tasks[id]; t != nil {
		t.stop()
		c.closeIfDrained()
	}
}

func (t *task) run(who client, held *admission, op operation) (err error) {
	c := t.socket
	if limit := c.server.limits.SocketOperations; len(c.tasks)+c.cancelled >= limit {
		return fault.New(fault.LimitExceeded, "a socket may have %d operations at once; end one first", limit)
	}
	if op.kind() == ast.Subscription {
		if t.watcher, err = c.server.watch(who, op, t); err != nil {
			return err
		}
	} else {
		var ctx context.Context
		ctx, t.cancel = context.WithCancel(context.Background())
		go t.answer(ctx, who, *held, op)
		// The task releases the places now.
		*held = admission{}
	}
	c.tasks[t.id] = t
	return nil
}

func (t *task) answer(ctx context.Context, who client, held admission, op operation) {
	c := t.socket
	next := append(c.server.answer(ctx, who, held.work, op, slices.Clone(t.head)), '}')
	held.release()

	c.mu.Lock()
	defer c.mu.Unlock()
	if !t.stopped {
		t.stop()
		c.send(next)
		c.send(append(t.start("complete"), '}'))
		c.closeIfDrained()
	}
	c.cancelled--
}

// Deliver fills the slot. A task whose slot is full is in the outbox already.
func (t *task) Deliver(value []byte) {
	c := t.socket
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.stopped {
		return
	}
	waiting := t.value != nil
	c.server.unread.release(c, t.value)
	c.server.unread.hold(c, value)
	t.value = value
	if !waiting {
		c.enqueue(frame{slotOf: t})
	}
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
	t.socket.send(slices.Concat(t.start("error"), []byte(`,"payload":`), errors, []byte("}")))
}

func (t *task) stop() {
	t.socket.server.unread.release(t.socket, t.value)
	t.stopped, t.value = true, nil
	delete(t.socket.tasks, t.id)
	if t.watcher != nil {
		t.watcher.Stop()
		return
	}
	t.cancel()
	t.socket.cancelled++
}

// start returns a message about the task, without its closing brace.
func (t *task) start(kind string) []byte {
	return slices.Concat([]byte(`{"id":`), mustJSON(t.id), []byte(`,"type":"`+kind+`"`))
}

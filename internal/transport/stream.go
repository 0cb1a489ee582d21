package transport

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// stream carries one operation as server-sent events, in graphql-sse's distinct connections mode.
// A stream that ends with no "complete" event makes the client connect again.
type stream struct {
	server  *Server
	w       http.ResponseWriter
	control responder
	cancel  context.CancelFunc

	value, failure atomic.Pointer[[]byte]
	changed        chan struct{}
}

// serveStream sends the refusal, if there is one, as an event too: EventSource cannot read any other body.
func (s *Server) serveStream(w http.ResponseWriter, r *http.Request, who client, op operation, response []byte, refusal error) {
	st := &stream{server: s, w: w, control: responder{http.NewResponseController(w)}, changed: make(chan struct{}, 1)}
	switch {
	case refusal != nil:
		st.open()
		st.refuse(refusal)
	case op.kind() != ast.Subscription:
		st.open()
		st.finish(response)
	default:
		st.subscribe(r.Context(), who, op)
	}
}

func (st *stream) subscribe(ctx context.Context, who client, op operation) {
	if who.caller != nil {
		ctx, st.cancel = context.WithDeadline(ctx, who.caller.ExpiresAt)
	} else {
		ctx, st.cancel = context.WithCancel(ctx)
	}
	defer st.cancel()
	defer who.caller.AfterRevoked(st.cancel)()
	if err := st.server.connections.add(st); err != nil {
		st.server.refuse(st.w, plainJSON, statusError{err, http.StatusServiceUnavailable})
		return
	}
	defer st.server.connections.remove(st)

	st.open()
	watcher, err := st.server.watch(who, op, st)
	if err != nil {
		st.refuse(err)
		return
	}
	defer watcher.Stop()
	// The end of the body is one more write, perhaps long after the last.
	defer st.allowWrite()

	heartbeat := time.NewTimer(st.server.limits.PingEvery)
	defer heartbeat.Stop()
	for open := true; open; {
		select {
		case <-ctx.Done():
			return
		case <-heartbeat.C:
			heartbeat.Reset(st.server.limits.PingEvery)
			open = st.write([]byte(":\n\n"))
		case <-st.changed:
			open = !who.expired(time.Now()) && st.sendNewest()
		}
	}
}

func (st *stream) sendNewest() (open bool) {
	if failure := st.failure.Load(); failure != nil {
		st.finish(slices.Concat([]byte(`{"errors":`), *failure, []byte("}")))
		return false
	}
	value := st.value.Swap(nil)
	return value == nil || st.next(*value)
}

func (st *stream) open() {
	header := st.w.Header()
	header.Set("Content-Type", "text/event-stream; charset=utf-8")
	header.Set("Cache-Control", "no-store, no-transform")
	// nginx would hold events back until its buffer is full.
	header.Set("X-Accel-Buffering", "no")
}

func (st *stream) refuse(err error) {
	st.finish(appendResponse(nil, &graphql.Response{Errors: st.server.presentAll(err)}))
}

func (st *stream) finish(response []byte) {
	if st.next(response) {
		st.write([]byte("event: complete\ndata:\n\n"))
	}
}

func (st *stream) next(response []byte) (open bool) {
	st.server.unread.hold(st.control, response)
	defer st.server.unread.release(st.control, response)
	return st.write([]byte("event: next\ndata: "), response, []byte("\n\n"))
}

func (st *stream) allowWrite() {
	_ = st.control.SetWriteDeadline(time.Now().Add(st.server.limits.WriteTimeout))
}

func (st *stream) write(parts ...[]byte) (open bool) {
	st.allowWrite()
	for _, part := range parts {
		// The writer keeps its first error for Flush.
		_, _ = st.w.Write(part)
	}
	err := st.control.Flush()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		st.server.slowReaders.Add(1)
	}
	return err == nil
}

func (st *stream) Deliver(value []byte) { st.store(&st.value, value) }
func (st *stream) Fail(errors []byte)   { st.store(&st.failure, errors) }

func (st *stream) store(slot *atomic.Pointer[[]byte], body []byte) {
	slot.Store(&body)
	select {
	case st.changed <- struct{}{}:
	default:
	}
}

func (st *stream) drain() { st.cancel() }

// cut has nothing to add: a write that is stuck ends at its deadline.
func (st *stream) cut() {}

package transport

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"time"
)

// stream carries one operation as server-sent events, in graphql-sse's distinct connections mode.
// A stream that ends with no "complete" event makes the client connect again.
type stream struct {
	responder
	server *Server
	w      http.ResponseWriter
	cancel context.CancelFunc

	newest  chan []byte
	failure atomic.Pointer[[]byte]
}

func newStream(s *Server, w http.ResponseWriter) *stream {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store, no-transform")
	// nginx would hold events back until its buffer is full.
	w.Header().Set("X-Accel-Buffering", "no")
	return &stream{responder: responder{http.NewResponseController(w)}, server: s, w: w, newest: make(chan []byte, 1)}
}

func (st *stream) subscribe(ctx context.Context, who client, op operation) {
	ctx, st.cancel = context.WithCancel(ctx)
	defer st.cancel()
	if who.caller != nil {
		defer time.AfterFunc(time.Until(who.caller.ExpiresAt), st.cancel).Stop()
		defer who.caller.AfterRevoked(st.cancel)()
	}
	if err := st.server.connections.add(st); err != nil {
		st.server.refuse(st.w, plainJSON, err)
		return
	}
	defer st.server.connections.remove(st)

	stop, err := st.server.watch(who, op, st)
	if err != nil {
		st.refuse(err)
		return
	}
	defer stop()
	// The end of the body is one more write, perhaps long after the last.
	defer st.allowWrite()

	heartbeat := time.NewTicker(st.server.Limits.PingEvery)
	defer heartbeat.Stop()
	for open := true; open; {
		select {
		case <-ctx.Done():
			if failure := st.failure.Load(); failure != nil {
				st.finish(slices.Concat([]byte(`{"errors":`), *failure, closingBrace))
			}
			return
		case <-heartbeat.C:
			open = st.write([]byte(":\n\n"))
		case value := <-st.newest:
			open = !who.expired(time.Now()) && st.next(value)
		}
	}
}

// refuse sends an error as an event too, since EventSource cannot read any other body.
func (st *stream) refuse(err error) { st.finish(encode(st.server.failed(err))) }

func (st *stream) finish(response []byte) {
	if st.next(response) {
		st.write([]byte("event: complete\ndata:\n\n"))
	}
}

func (st *stream) next(response []byte) (open bool) {
	defer st.server.unread.release(st.server.unread.hold(st.responder, response, 0))
	return st.write([]byte("event: next\ndata: "), response, []byte("\n\n"))
}

func (st *stream) allowWrite() {
	_ = st.SetWriteDeadline(time.Now().Add(st.server.Limits.WriteTimeout))
}

func (st *stream) write(parts ...[]byte) (open bool) {
	st.allowWrite()
	for _, part := range parts {
		// The writer keeps its first error for Flush.
		_, _ = st.w.Write(part)
	}
	err := st.Flush()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		st.server.unread.dropped.Add(1)
	}
	return err == nil
}

// Deliver never blocks, because the hub calls it for one value at a time.
func (st *stream) Deliver(value []byte) {
	select {
	case <-st.newest:
	default:
	}
	st.newest <- value
}

func (st *stream) Fail(errors []byte) {
	st.failure.Store(&errors)
	st.cancel()
}

func (st *stream) drain() { st.cancel() }

// cut has nothing to add at a shutdown: a write that is stuck ends at its deadline.
func (st *stream) cut() error { return nil }

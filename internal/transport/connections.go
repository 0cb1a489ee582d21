package transport

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/ovation/ovation/internal/base/fault"
)

// connection is a websocket or an event stream.
type connection interface {
	// drain closes it once the operations in flight are answered.
	drain()
	cutter
}

// connections knows what http.Server does not wait for or cannot end.
type connections struct {
	limit int
	open  sync.WaitGroup

	mu       sync.Mutex
	all      map[connection]bool
	stopping bool
}

func (c *connections) add(conn connection) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.stopping:
		return statusError{fault.New(fault.Unavailable, "the server is restarting; connect again"), http.StatusServiceUnavailable}
	case len(c.all) >= c.limit:
		return statusError{fault.New(fault.LimitExceeded, "the server has its limit of %d sockets; try again later", c.limit), http.StatusServiceUnavailable}
	}
	c.all[conn] = true
	c.open.Add(1)
	return nil
}

func (c *connections) remove(conn connection) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.all, conn)
	c.open.Done()
}

// Sockets returns how many websockets and event streams are open.
func (s *Server) Sockets() int {
	s.connections.mu.Lock()
	defer s.connections.mu.Unlock()
	return len(s.connections.all)
}

// Shutdown finishes the operations in flight on sockets, closes the sockets with 1012 and ends the event streams. Call it
// before the http.Server's Shutdown, which would wait for those streams. What is still open when ctx ends is cut.
func (s *Server) Shutdown(ctx context.Context) error {
	c := &s.connections
	c.mu.Lock()
	c.stopping = true
	all := slices.Collect(maps.Keys(c.all))
	c.mu.Unlock()

	for _, conn := range all {
		conn.drain()
	}
	inTime := context.AfterFunc(ctx, func() {
		for _, conn := range all {
			_ = conn.cut()
		}
	})
	c.open.Wait()
	if !inTime() {
		return ctx.Err()
	}
	return nil
}

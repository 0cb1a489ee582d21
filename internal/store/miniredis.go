package store

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
)

const (
	// maxUnreadBytes is what a connection may leave unread before it is closed, as Redis closes a slow subscriber.
	maxUnreadBytes = 32 << 20
	// miniredis cannot be unreachable, only busy, and giving up on it would fail a batch that it then counts.
	miniredisTimeout = 8 * time.Second
)

// openMiniredis starts a Redis in the process, with no socket that another user could reach.
func openMiniredis() (*Redis, error) {
	routeRedisLog()
	client := &Redis{Embedded: true, inProcess: miniredis.NewMiniRedis()}
	// Dial is the only way to start it without a listener.
	first, err := client.inProcess.Dial()
	if err != nil {
		return nil, err
	}
	server := client.inProcess.Server()
	client.UniversalClient = client.newClient(&redis.Options{
		DisableIdentity: true,
		ReadTimeout:     miniredisTimeout,
		Dialer: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			server.ServeConn(&bufferedConn{Conn: far})
			return near, nil
		},
	})
	return client, first.Close()
}

// bufferedConn is miniredis's end of a pipe. Its writes never wait for the reader: on a bare pipe
// a long pipeline deadlocks, and a subscriber that is not reading blocks every script that publishes.
type bufferedConn struct {
	net.Conn

	mu       sync.Mutex
	unread   []byte
	flushing bool
}

func (c *bufferedConn) Write(reply []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unread) > maxUnreadBytes {
		return 0, errors.Join(net.ErrClosed, c.Close())
	}
	c.unread = append(c.unread, reply...)
	if !c.flushing {
		c.flushing = true
		go c.flush()
	}
	return len(reply), nil
}

func (c *bufferedConn) flush() {
	for chunk := c.take(); len(chunk) > 0; chunk = c.take() {
		// A write fails only on a closed pipe, which miniredis notices when it reads.
		_, _ = c.Conn.Write(chunk)
	}
}

func (c *bufferedConn) take() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	chunk := c.unread
	c.unread, c.flushing = nil, len(chunk) > 0
	return chunk
}

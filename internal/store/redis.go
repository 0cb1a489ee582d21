package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
)

// Redis is a client that never sends a command twice.
type Redis struct {
	redis.UniversalClient
	// Embedded is true for miniredis.
	Embedded bool

	// statedPolicy is the maxmemory-policy that the URL states, for a host that does not show it.
	statedPolicy string

	connections atomic.Int64
	inProcess   *miniredis.Miniredis
	// evictable holds, by key, the errors of GuardAgainstEviction that still stand.
	evictable sync.Map
}

// Connections goes up by one for every new connection, to any node, before that connection serves a command.
func (r *Redis) Connections() int64 { return r.connections.Load() }

func (r *Redis) countConnection(context.Context, *redis.Conn) error {
	r.connections.Add(1)
	return nil
}

// Close closes the client, and stops miniredis if it is embedded.
func (r *Redis) Close() error {
	err := r.UniversalClient.Close()
	if r.Embedded {
		r.inProcess.Close()
	}
	return err
}

// OpenRedis connects to the Redis, Sentinel or Cluster that address names.
func OpenRedis(ctx context.Context, address string) (*Redis, error) {
	routeRedisLog()
	client := &Redis{}
	var err error
	if client.UniversalClient, err = client.fromURL(address); err != nil {
		return nil, fmt.Errorf("OVATION_REDIS_URL %w; write it like %s", err, redisForm)
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	if err := client.checkAtStart(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the Redis in OVATION_REDIS_URL: %w", err), client.Close())
	}
	return client, nil
}

// go-redis has one logger for the process, and would print a line for every failed dial.
var routeRedisLog = sync.OnceFunc(func() { redis.SetLogger(debugLog{}) })

type debugLog struct{}

func (debugLog) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, "go-redis", "message", fmt.Sprintf(format, args...))
}

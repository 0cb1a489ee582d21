package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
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

	connections atomic.Int64
	inProcess   *miniredis.Miniredis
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
	if cluster, ok := client.UniversalClient.(*redis.ClusterClient); ok {
		err = cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return checkEviction(ctx, node) })
	} else {
		err = checkSingle(ctx, client)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the Redis in OVATION_REDIS_URL: %w", err), client.Close())
	}
	return client, nil
}

// checkSingle catches at start the two wrong addresses that would answer PING and fail every vote.
func checkSingle(ctx context.Context, node redis.Cmdable) error {
	info, err := node.Info(ctx).Result()
	switch {
	case err != nil:
		return err
	case strings.Contains(info, "_mode:cluster"):
		return errors.New("it is a node of a cluster; start the URL with redis+cluster://")
	case strings.Contains(info, "_mode:sentinel"):
		return errors.New("it is a Sentinel; start the URL with redis+sentinel:// and add ?master_name=")
	}
	return checkEviction(ctx, node)
}

// checkEviction asks INFO, because hosts disable CONFIG.
func checkEviction(ctx context.Context, node redis.Cmdable) error {
	info, err := node.Info(ctx, "memory").Result()
	if err == nil && strings.Contains(info, "maxmemory_policy:allkeys-") {
		return errors.New("its maxmemory-policy is allkeys-*, which could evict the record of who has voted; set it to noeviction")
	}
	return err
}

// go-redis has one logger for the process, and would print a line for every failed dial.
var routeRedisLog = sync.OnceFunc(func() { redis.SetLogger(debugLog{}) })

type debugLog struct{}

func (debugLog) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, "go-redis", "message", fmt.Sprintf(format, args...))
}

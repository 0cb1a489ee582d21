//go:build unix && !race

package failure

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/e2e/kit/private"
	"github.com/ovation/ovation/migrations"
)

const serverCount = 3

// testbed is one installation of real processes.
type testbed struct {
	t       *testing.T
	site    *kit.Site
	servers []*server
	master  *private.Redis
	// replica and sentinel are set if the servers find Redis through a Sentinel. They then bypass their links to Redis.
	replica, sentinel *private.Redis
}

// server is one of the testbed's servers. It keeps its links when its process is killed and restarted.
type server struct {
	redis, postgres *link
	env             []string
	// process is nil while there is none.
	process atomic.Pointer[kit.Process]
	// freezes is odd while the process is frozen.
	freezes  atomic.Int64
	watchers map[entity]*kit.Watcher
}

// newTestbed starts the stores that a plan needs, and no server yet.
func newTestbed(t *testing.T, p plan) *testbed {
	site := kit.Real(t)
	site.Settings.TrustedProxies = []string{"127.0.0.1"}
	r := &testbed{t: t, site: site, master: site.RedisServer}
	// A cluster takes a second to make, so the trials that crash none share one.
	if p.has(postgresCrash) {
		site.OwnPostgres()
		require.NoError(t, site.SQL().Migrate(t.Context(), migrations.FS))
	}
	if p.has(sentinelFailover) {
		r.startSentinel()
	}
	return r
}

func (r *testbed) startServers() {
	site := r.site
	for range serverCount {
		s := &server{redis: newLink(r.t, r.master.Addr), postgres: newLink(r.t, site.Postgres.Addr)}
		s.env = []string{
			"OVATION_REDIS_URL=" + strings.Replace(site.Settings.RedisURL, r.master.Addr, s.redis.Listen, 1),
			"OVATION_DATABASE_URL=" + strings.Replace(site.Settings.DatabaseURL, site.Postgres.Addr, s.postgres.Listen, 1),
		}
		r.servers = append(r.servers, s)
		r.launch(s)
	}
}

func (r *testbed) launch(s *server) {
	command := r.site.Command()
	command.Env = append(command.Env, s.env...)
	s.process.Store(r.site.Launch(command).AwaitReady())
}

func (s *server) kill() {
	if process := s.process.Swap(nil); process != nil {
		process.Kill()
	}
}

// frozenSince reports whether the server has been frozen at any time since freezes had some value.
func (s *server) frozenSince(freezes int64) bool {
	return freezes%2 == 1 || s.freezes.Load() != freezes
}

// redisDo runs one command on a Redis.
func (r *testbed) redisDo(node *private.Redis, command ...any) *redis.Cmd {
	r.t.Helper()
	client := redis.NewClient(&redis.Options{Addr: node.Addr, Password: node.Password, Protocol: 2, ReadTimeout: kit.Timeout})
	defer client.Close()
	reply := client.Do(r.t.Context(), command...)
	require.NoError(r.t, reply.Err())
	return reply
}

func (r *testbed) startReplica() *private.Redis {
	r.redisDo(r.master, "CONFIG", "SET", "repl-diskless-sync", "no")
	host, port, _ := strings.Cut(r.master.Addr, ":")
	replica, err := private.StartRedis("--requirepass", r.master.Password, "--masterauth", r.master.Password)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { assert.NoError(r.t, replica.Close()) })
	replica.Password = r.master.Password
	r.redisDo(replica, "REPLICAOF", host, port)
	kit.Eventually(r.t, "the replica has caught up", func() bool {
		return strings.Contains(r.redisDo(replica, "INFO", "replication").Val().(string), "master_link_status:up")
	})
	return replica
}

func (r *testbed) startSentinel() {
	r.replica = r.startReplica()
	sentinel, err := private.StartSentinel(r.master)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { assert.NoError(r.t, sentinel.Close()) })
	r.sentinel = sentinel
	kit.Eventually(r.t, "the Sentinel knows the replica", func() bool {
		return strings.Contains(fmt.Sprint(r.redisDo(sentinel, "SENTINEL", "REPLICAS", "main").Val()), "master-link-status ok")
	})
	r.site.Settings.RedisURL = fmt.Sprintf("redis+sentinel://:%s@%s?master_name=main&password=%s", sentinel.Password, sentinel.Addr, r.master.Password)
}

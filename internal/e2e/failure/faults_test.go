//go:build unix && !race

package failure

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	storesBackTarget = 3 * time.Second
	frozenTarget     = 15 * time.Second
)

// fault is one kind of failure. Its inject returns when the clock for recovery should start. What must wait for the recovery goes in trial.afterRecovery.
type fault struct {
	name   string
	target time.Duration
	inject func(*trial)
}

// These faults need stores of their own kind.
const (
	sentinelFailover = "sentinel-failover"
	postgresCrash    = "postgres-crash"
)

var faults = []fault{
	{"flush", storesBackTarget, func(r *trial) { r.withBacklog(func() { r.redisDo(r.master, "FLUSHALL") }) }},
	{"script-flush", storesBackTarget, func(r *trial) { r.redisDo(r.master, "SCRIPT", "FLUSH") }},
	{"redis-kill", storesBackTarget, func(r *trial) {
		dir := r.redisDo(r.master, "CONFIG", "GET", "dir").Val().([]any)[1].(string)
		require.NoError(r.t, os.RemoveAll(filepath.Join(dir, "dump.rdb")))
		r.restartRedis()
	}},
	{"old-snapshot", storesBackTarget, func(r *trial) {
		require.NoError(r.t, r.master.Save())
		r.prolongFault()
		r.restartRedis()
	}},
	{"out-of-memory", storesBackTarget, func(r *trial) {
		r.redisDo(r.master, "CONFIG", "SET", "maxmemory", "1")
		r.prolongAndPerhapsFlush()
		r.redisDo(r.master, "CONFIG", "SET", "maxmemory", "0")
	}},
	{sentinelFailover, storesBackTarget, failOver},
	{"two-masters", storesBackTarget, splitMasters},

	{postgresCrash, storesBackTarget, func(r *trial) {
		r.unlockCheckpoint()
		r.site.Postgres.Crash()
		defer func() { require.NoError(r.t, r.site.Postgres.Start()) }()
		r.prolongAndPerhapsFlush()
	}},
	{"lost-commit-answer", storesBackTarget, func(r *trial) {
		r.onSome(func(s *server) func() {
			wire := s.postgres.arm(toServer, commitAnswer, func([]byte, func([]byte)) bool { return true })
			r.awaitTrip(wire)
			return wire.disarm
		})
	}},

	{"kill-archiver", storesBackTarget, (*trial).killArchiver},
	{"kill-with-hold", storesBackTarget, (*trial).killAtRelease},
	{"kill-all-and-flush", storesBackTarget, func(r *trial) {
		r.withBacklog(func() {
			for _, s := range r.servers {
				s.kill()
			}
			r.redisDo(r.master, "FLUSHALL")
		})
		for _, s := range r.servers {
			r.restart(s)
		}
	}},
	{"freeze-archiver", storesBackTarget, func(r *trial) { r.freezeAt(postgresOf, insertsVotes, beforePacket) }},
	{"freeze-mid-statement", frozenTarget, func(r *trial) { r.freezeAt(postgresOf, insertsVotes, beforeSync) }},
	{"archiver-without-redis", storesBackTarget, func(r *trial) { r.cutArchiver(redisOf) }},
	{"archiver-without-postgres", storesBackTarget, func(r *trial) { r.cutArchiver(postgresOf) }},
	// Its rounds take longer than its lease lasts, so they reach PostgreSQL among those of the next archiver.
	{"two-archivers", storesBackTarget, func(r *trial) {
		defer r.archiver().postgres.delay(toStore, 900*time.Millisecond)()
		time.Sleep(2 * time.Second)
	}},
	{"lost-announcements", storesBackTarget, func(r *trial) {
		// The server is picked by an announcement, since one that sends a round may have lost its lease and never announce again.
		s, deliver := r.intercept(redisOf, announces, beforePacket)
		r.afterRecovery = s.redis.arm(toStore, announces, func([]byte, func([]byte)) bool { return true }).disarm
		deliver(false)
	}},

	{"freeze-with-hold", frozenTarget, func(r *trial) { r.freezeAt(redisOf, endsHold, beforePacket) }},
	{"freeze-mid-change", frozenTarget, func(r *trial) { r.freezeAt(postgresOf, commitsChange, beforePacket) }},
	{"holder-wakes-after-takeover", frozenTarget, func(r *trial) {
		r.freezeAt(postgresOf, beginsChange, beforePacket)
		// A hold is taken over after a second, and by the sweep within another.
		time.Sleep(2200 * time.Millisecond)
	}},
	{"holder-wakes-after-reset", frozenTarget, func(r *trial) {
		r.freezeAt(postgresOf, beginsChange, beforePacket)
		r.redisDo(r.master, "FLUSHALL")
	}},

	{"delay", storesBackTarget, func(r *trial) {
		r.onSome(func(s *server) func() {
			return r.anyLink(s).delay([]string{toStore, toServer}[r.random.IntN(2)], r.between(20*time.Millisecond, 200*time.Millisecond))
		})
	}},
	{"cut", storesBackTarget, func(r *trial) { r.onSome(func(s *server) func() { return r.anyLink(s).cut() }) }},
	{"lost-replies", storesBackTarget, func(r *trial) { r.onSome(func(s *server) func() { return r.anyLink(s).loseReplies() }) }},
	{"pubsub-cut", storesBackTarget, func(r *trial) {
		r.onSome(func(s *server) func() {
			wire := s.redis.arm(toServer, hintMessage, func([]byte, func([]byte)) bool { return true })
			r.awaitLostHint(s, wire)
			return wire.disarm
		})
	}},
	// This one is never healed, so the server's watchers must find the last value with no hint.
	{"lost-hints", storesBackTarget, func(r *trial) {
		s := r.anyServer()
		r.awaitLostHint(s, s.redis.arm(toServer, hintMessage, func([]byte, func([]byte)) bool { return false }))
	}},
}

func (r *trial) between(least, most time.Duration) time.Duration {
	return least + time.Duration(r.random.Int64N(int64(most-least)))
}

// prolongFault lets the clients run into whatever is wrong. One time in six it outlasts the timeout for Redis.
func (r *trial) prolongFault() {
	r.unlockCheckpoint()
	if r.random.IntN(6) == 0 {
		time.Sleep(2 * time.Second)
	}
	time.Sleep(r.between(200*time.Millisecond, 800*time.Millisecond))
}

func (r *trial) prolongAndPerhapsFlush() {
	r.prolongFault()
	if r.random.IntN(4) == 0 {
		r.redisDo(r.master, "FLUSHALL")
	}
}

func (r *trial) anyServer() *server { return r.servers[r.random.IntN(serverCount)] }

func (r *trial) anyLink(s *server) *link { return []*link{s.redis, s.postgres}[r.random.IntN(2)] }

// onSome harms from one to all of the servers for a while.
func (r *trial) onSome(harm func(*server) (heal func())) {
	for _, i := range r.random.Perm(serverCount)[r.random.IntN(serverCount):] {
		defer harm(r.servers[i])()
	}
	r.prolongAndPerhapsFlush()
}

// withBacklog injects a fault while SQL is slow, so that Redis has entries that SQL lacks.
func (r *trial) withBacklog(inject func()) {
	for _, s := range r.servers {
		defer s.postgres.delay(toStore, 15*time.Millisecond)()
	}
	if r.unlockCheckpoint() {
		// SQL should have none or some of the burst, and not yet all of it.
		time.Sleep(r.between(0, 300*time.Millisecond))
	} else {
		time.Sleep(r.between(200*time.Millisecond, 400*time.Millisecond))
	}
	inject()
}

func (r *trial) restartRedis() {
	r.withBacklog(r.master.Kill)
	r.prolongFault()
	require.NoError(r.t, r.master.Start())
}

func failOver(r *trial) {
	r.redisDo(r.sentinel, "SENTINEL", "SET", "main", "down-after-milliseconds", "2000", "failover-timeout", "5000")
	r.redisDo(r.replica, "CONFIG", "SET", "masterauth", "so that it falls behind")
	r.redisDo(r.master, "CLIENT", "KILL", "TYPE", "replica")
	r.withBacklog(r.master.Kill)
	_, port, _ := strings.Cut(r.replica.Addr, ":")
	kit.Eventually(r.t, "the replica is the master", func() bool {
		return r.redisDo(r.sentinel, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main").Val().([]any)[1] == port
	})
	r.master = r.replica
}

// splitMasters promotes a replica and moves the servers to it one by one, while the old master takes writes from the rest.
func splitMasters(r *trial) {
	r.mayBeStale.Store(true)
	promoted := r.startReplica()
	r.withBacklog(func() { r.redisDo(promoted, "REPLICAOF", "NO", "ONE") })
	for i, next := range r.random.Perm(serverCount) {
		if i > 0 {
			r.prolongFault()
		}
		r.servers[next].redis.redirect(promoted.Addr)
	}
	r.master.Kill()
	r.master, r.site.Settings.RedisURL = promoted, promoted.URL()
}

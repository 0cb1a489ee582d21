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

// fault strikes, and returns when the clock for recovery should start. What must wait for the recovery goes in round.later.
type fault struct {
	name   string
	target time.Duration
	strike func(*round)
}

// These faults need stores of their own kind.
const (
	sentinelFailover = "sentinel-failover"
	postgresCrash    = "postgres-crash"
)

var faults = []fault{
	{"flush", storesBackTarget, func(r *round) { r.withBacklog(func() { r.tell(r.master, "FLUSHALL") }) }},
	{"script-flush", storesBackTarget, func(r *round) { r.tell(r.master, "SCRIPT", "FLUSH") }},
	{"redis-kill", storesBackTarget, func(r *round) {
		dir := r.tell(r.master, "CONFIG", "GET", "dir").Val().([]any)[1].(string)
		require.NoError(r.t, os.RemoveAll(filepath.Join(dir, "dump.rdb")))
		r.restartRedis()
	}},
	{"old-snapshot", storesBackTarget, func(r *round) {
		require.NoError(r.t, r.master.Save())
		r.linger()
		r.restartRedis()
	}},
	{"out-of-memory", storesBackTarget, func(r *round) {
		r.tell(r.master, "CONFIG", "SET", "maxmemory", "1")
		r.lingerAndPerhapsFlush()
		r.tell(r.master, "CONFIG", "SET", "maxmemory", "0")
	}},
	{sentinelFailover, storesBackTarget, failOver},
	{"two-masters", storesBackTarget, splitMasters},

	{postgresCrash, storesBackTarget, func(r *round) {
		r.unlockCheckpoint()
		r.site.Postgres.Crash()
		defer func() { require.NoError(r.t, r.site.Postgres.Start()) }()
		r.lingerAndPerhapsFlush()
	}},
	{"lost-commit-answer", storesBackTarget, func(r *round) {
		r.onSome(func(s *server) func() {
			wire := s.postgres.arm(toServer, commitAnswer, func([]byte, func([]byte)) bool { return true })
			r.awaitTrip(wire)
			return wire.disarm
		})
	}},

	{"kill-archiver", storesBackTarget, (*round).killArchiver},
	{"kill-with-hold", storesBackTarget, (*round).killAtRelease},
	{"kill-all-and-flush", storesBackTarget, func(r *round) {
		r.withBacklog(func() {
			for _, s := range r.servers {
				s.kill()
			}
			r.tell(r.master, "FLUSHALL")
		})
		for _, s := range r.servers {
			r.revive(s)
		}
	}},
	{"freeze-archiver", storesBackTarget, func(r *round) { r.freezeAt(postgresOf, insertsVotes, beforePacket) }},
	{"freeze-mid-statement", frozenTarget, func(r *round) { r.freezeAt(postgresOf, insertsVotes, beforeSync) }},
	{"archiver-without-redis", storesBackTarget, func(r *round) { r.cutArchiver(redisOf) }},
	{"archiver-without-postgres", storesBackTarget, func(r *round) { r.cutArchiver(postgresOf) }},
	// Its rounds take longer than its lease lasts, so they reach PostgreSQL among those of the next archiver.
	{"two-archivers", storesBackTarget, func(r *round) {
		defer r.archiver().postgres.delay(toStore, 900*time.Millisecond)()
		time.Sleep(2 * time.Second)
	}},
	{"lost-announcements", storesBackTarget, func(r *round) {
		wire := r.archiver().redis.arm(toStore, announces, func([]byte, func([]byte)) bool { return true })
		r.awaitTrip(wire)
		r.later = wire.disarm
	}},

	{"freeze-with-hold", frozenTarget, func(r *round) { r.freezeAt(redisOf, endsHold, beforePacket) }},
	{"freeze-mid-change", frozenTarget, func(r *round) { r.freezeAt(postgresOf, commitsChange, beforePacket) }},
	{"holder-wakes-after-takeover", frozenTarget, func(r *round) {
		r.freezeAt(postgresOf, beginsChange, beforePacket)
		// A hold is taken over after a second, and by the sweep within another.
		time.Sleep(2200 * time.Millisecond)
	}},
	{"holder-wakes-after-reset", frozenTarget, func(r *round) {
		r.freezeAt(postgresOf, beginsChange, beforePacket)
		r.tell(r.master, "FLUSHALL")
	}},

	{"delay", storesBackTarget, func(r *round) {
		r.onSome(func(s *server) func() {
			return r.anyLink(s).delay([]string{toStore, toServer}[r.dice.IntN(2)], r.between(20*time.Millisecond, 200*time.Millisecond))
		})
	}},
	{"cut", storesBackTarget, func(r *round) { r.onSome(func(s *server) func() { return r.anyLink(s).cut() }) }},
	{"lost-replies", storesBackTarget, func(r *round) { r.onSome(func(s *server) func() { return r.anyLink(s).loseReplies() }) }},
	{"pubsub-cut", storesBackTarget, func(r *round) {
		r.onSome(func(s *server) func() {
			wire := s.redis.arm(toServer, hintMessage, func([]byte, func([]byte)) bool { return true })
			r.deafness(s, wire)
			return wire.disarm
		})
	}},
	// This one is never mended, so the server's watchers must find the last value with no hint.
	{"lost-hints", storesBackTarget, func(r *round) {
		s := r.anyServer()
		r.deafness(s, s.redis.arm(toServer, hintMessage, func([]byte, func([]byte)) bool { return false }))
	}},
}

func (r *round) between(least, most time.Duration) time.Duration {
	return least + time.Duration(r.dice.Int64N(int64(most-least)))
}

// linger lets the clients run into whatever is wrong. One time in six it outlasts the timeout for Redis.
func (r *round) linger() {
	r.unlockCheckpoint()
	if r.dice.IntN(6) == 0 {
		time.Sleep(2 * time.Second)
	}
	time.Sleep(r.between(200*time.Millisecond, 800*time.Millisecond))
}

func (r *round) lingerAndPerhapsFlush() {
	r.linger()
	if r.dice.IntN(4) == 0 {
		r.tell(r.master, "FLUSHALL")
	}
}

func (r *round) anyServer() *server { return r.servers[r.dice.IntN(serverCount)] }

func (r *round) anyLink(s *server) *link { return []*link{s.redis, s.postgres}[r.dice.IntN(2)] }

// onSome harms from one to all of the servers for a while.
func (r *round) onSome(harm func(*server) (mend func())) {
	for _, i := range r.dice.Perm(serverCount)[r.dice.IntN(serverCount):] {
		defer harm(r.servers[i])()
	}
	r.lingerAndPerhapsFlush()
}

// withBacklog strikes while SQL is slow, so that Redis has entries that SQL lacks.
func (r *round) withBacklog(strike func()) {
	for _, s := range r.servers {
		defer s.postgres.delay(toStore, 15*time.Millisecond)()
	}
	if r.unlockCheckpoint() {
		// SQL should have none or some of the burst, and not yet all of it.
		time.Sleep(r.between(0, 300*time.Millisecond))
	} else {
		time.Sleep(r.between(200*time.Millisecond, 400*time.Millisecond))
	}
	strike()
}

func (r *round) restartRedis() {
	r.withBacklog(r.master.Kill)
	r.linger()
	require.NoError(r.t, r.master.Start())
}

func failOver(r *round) {
	r.tell(r.sentinel, "SENTINEL", "SET", "main", "down-after-milliseconds", "2000", "failover-timeout", "5000")
	r.tell(r.replica, "CONFIG", "SET", "masterauth", "so that it falls behind")
	r.tell(r.master, "CLIENT", "KILL", "TYPE", "replica")
	r.withBacklog(r.master.Kill)
	_, port, _ := strings.Cut(r.replica.Addr, ":")
	kit.Eventually(r.t, "the replica is the master", func() bool {
		return r.tell(r.sentinel, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main").Val().([]any)[1] == port
	})
	r.master = r.replica
}

// splitMasters promotes a replica and moves the servers to it one by one, while the old master takes writes from the rest.
func splitMasters(r *round) {
	r.mayBeStale.Store(true)
	promoted := r.startReplica()
	r.withBacklog(func() { r.tell(promoted, "REPLICAOF", "NO", "ONE") })
	for i, next := range r.dice.Perm(serverCount) {
		if i > 0 {
			r.linger()
		}
		r.servers[next].redis.leadTo(promoted.Addr)
	}
	r.master.Kill()
	r.master, r.site.Settings.RedisURL = promoted, promoted.URL()
}

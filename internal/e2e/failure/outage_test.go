//go:build unix && !race

package failure

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func quietTrial(t *testing.T) *trial {
	return newTrial(t, plan{load: quiet}, rand.New(rand.NewPCG(1, 1)))
}

func awaitReadiness(t *testing.T, server *kit.Process, status int) {
	t.Helper()
	kit.Eventually(t, fmt.Sprint("/readyz says ", status), func() bool { return server.Fetch("/readyz").Status == status })
}

func TestOutage(t *testing.T) {
	for _, outage := range []struct {
		name       string
		begin      func(*server) (heal func())
		sqlAnswers bool
	}{
		{"Redis is gone", func(s *server) func() { return s.redis.cut() }, true},
		{"Redis is silent", func(s *server) func() { return s.redis.loseReplies() }, true},
		{"PostgreSQL is gone", func(s *server) func() { return s.postgres.cut() }, false},
		{"PostgreSQL is silent", func(s *server) func() { return s.postgres.loseReplies() }, false},
		{"both are silent", func(s *server) func() {
			healRedis, healPostgres := s.redis.loseReplies(), s.postgres.loseReplies()
			return func() { healRedis(); healPostgres() }
		}, false},
	} {
		t.Run(outage.name, func(t *testing.T) {
			r := quietTrial(t)
			s, server := r.servers[0], r.servers[0].process.Load()
			r.awaitVotes("the start")
			before := readEverything(r, server)
			require.Equal(t, kit.OK, before.Outcome())

			// All are cut off, since a server that lacks only SQL can still have its votes archived by another.
			var heals []func()
			for _, each := range r.servers {
				heals = append(heals, outage.begin(each))
			}
			began := time.Now()
			var callers sync.WaitGroup
			for act, on := range map[action]entity{vote: article, edit: article, ballot: poll, closePoll: poll, void: poll, claim: coupon, pause: coupon} {
				callers.Go(func() {
					assert.Equal(t, unavailable, r.send(s, request{entity: on, action: act, user: 100}).outcome, act)
				})
			}
			var readIn time.Duration
			callers.Go(func() {
				reply := readEverything(r, server)
				if readIn = time.Since(began); outage.sqlAnswers {
					assert.JSONEq(t, before.Body, reply.Body)
				} else {
					assert.Equal(t, unavailable, reply.Outcome())
				}
			})
			awaitReadiness(t, server, http.StatusServiceUnavailable)
			unreadyIn := time.Since(began)
			callers.Wait()
			assert.Equal(t, http.StatusOK, server.Fetch("/healthz").Status)

			for _, heal := range heals {
				heal()
			}
			healed := time.Now()
			votesIn := r.awaitVotes("the outage")
			awaitReadiness(t, server, http.StatusOK)
			t.Logf("UNAVAILABLE within %.1f s, a read answered in %.1f s, unready after %.1f s; then votes after %.1f s, ready after %.1f s",
				r.report.slowestUnavailable.Seconds(), readIn.Seconds(), unreadyIn.Seconds(), votesIn.Seconds(), time.Since(healed).Seconds())
		})
	}
}

// readEverything leaves out the counts, which may show a mutation that reached Redis with its reply lost.
func readEverything(r *trial, server *kit.Process) *kit.Reply {
	return server.Anonymous().Try(`query($article: ID!, $poll: ID!, $coupon: ID!) {
		articles { nodes { id } } polls { totalCount } article(id: $article) { link } poll(id: $poll) { question } coupon(id: $coupon) { totalCount } }`,
		kit.Vars{"article": r.ids[article], "poll": r.ids[poll], "coupon": r.ids[coupon]})
}

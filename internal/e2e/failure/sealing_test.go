//go:build unix && !race

package failure

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// A server dies as it seals a secret poll. SQL must have the poll open and whole or sealed and whole, and the next server must go on from there.
func TestCrashWhileSealing(t *testing.T) {
	const writesList = "INSERT INTO sealed_ballots"
	commits := moment{after: writesList, text: commitAnswer.text}
	crashes := []struct {
		name string
		when moment
		at   cutPoint
		// arrives says whether what was kept back reaches PostgreSQL after the server's death.
		arrives bool
	}{
		{"before it writes the list", moment{text: writesList}, beforePacket, false},
		{"after every write but the commit", commits, func(packet []byte) int { return bytes.Index(packet, []byte(commits.text)) }, false},
		{"with its commit on the way", commits, beforePacket, true},
	}
	for _, closing := range []struct {
		name                string
		byClock, redisIsCut bool
	}{{"by an admin", false, false}, {"by the clock", true, false}, {"by the clock with Redis down", true, true}} {
		t.Run(closing.name, func(t *testing.T) {
			r := quietTrial(t)
			// Another server would finish the close before the test had seen what the crash left.
			for _, other := range r.servers[1:] {
				other.kill()
			}
			s := r.servers[0]
			for _, crash := range crashes {
				t.Log("the server dies", crash.name)
				server := s.process.Load()
				e := r.openElection(server, nil)
				require.NotNil(t, e)
				for elector := range electors - 1 {
					require.NotEmpty(t, r.castSecretly(server, e, elector).receipt)
				}

				healRedis := func() {}
				_, deliver := r.intercept(postgresOf, crash.when, crash.at, func() {
					if !closing.byClock {
						r.electionCalls.Go(func() { server.Admin().Try(closeElection, e.vars()) })
						return
					}
					closesAt := time.Now().Add(electionTime)
					server.Admin().Must(`mutation($id: ID!, $at: Time) { pollUpdate(id: $id, input: {closesAt: $at}) { userErrors { code } } }`, kit.Vars{"id": e.id, "at": closesAt})
					if closing.redisIsCut {
						// With no Redis there is no sweep, so only a read settles the poll.
						healRedis = s.redis.cut()
						r.electionCalls.Go(func() {
							for ; s.process.Load() == server; time.Sleep(thinkTime) {
								r.noteShown(e, server.Anonymous().Try(readElection, e.vars()), "poll")
							}
						})
					}
				})
				s.kill()
				deliver(crash.arrives)
				r.electionCalls.Wait()
				healRedis()
				kit.Eventually(t, "the dead server's transaction has ended", func() bool {
					return r.site.Count("pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND xact_start IS NOT NULL AND pid <> pg_backend_pid()") == 0 &&
						(!crash.arrives || r.isSealed(e))
				})
				require.Equal(t, crash.arrives, r.isSealed(e))

				r.launch(s)
				server = s.process.Load()
				var late secretBallot
				kit.Eventually(t, "the last elector has an answer", func() bool {
					late = r.castSecretly(server, e, electors-1)
					return !unsettled(late.outcome)
				})
				if closing.byClock || crash.arrives {
					assert.Equal(t, "VOTING_CLOSED", late.outcome)
				} else {
					assert.Equal(t, kit.OK, late.outcome)
					assert.Equal(t, e.ballots[0], r.castSecretly(server, e, 0), "a repeat gets its receipt again")
				}
				r.checkElection(server, e)
			}
			r.verify()
		})
	}
}

package operations

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestSIGTERMFinishesTheRequestsInFlight(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Spawn()
		poll := api.OpenYesNoPoll(server.Admin())
		watcher := server.Anonymous().Watch(`subscription($id: ID!) { livePoll(id: $id) { ballotCount } }`, kit.Vars{"id": poll.ID})
		watcher.Next()

		// "100 Continue" shows that the handler has begun, and it cannot end until the body comes.
		body, err := json.Marshal(map[string]any{"query": api.VoteYes, "variables": poll.Vars()})
		require.NoError(t, err)
		conn, err := net.Dial("tcp", strings.TrimPrefix(server.Base, "http://"))
		require.NoError(t, err)
		defer conn.Close()
		require.NoError(t, conn.SetDeadline(time.Now().Add(kit.Timeout)))
		fmt.Fprintf(conn, "POST /graphql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAuthorization: Bearer %s\r\n"+
			"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n", server.As("alice").Token, len(body))
		responses := bufio.NewReader(conn)
		response, err := http.ReadResponse(responses, nil)
		require.NoError(t, err)
		require.Equal(t, http.StatusContinue, response.StatusCode)

		require.NoError(t, server.Process.Signal(syscall.SIGTERM))
		assert.Equal(t, websocket.CloseServiceRestart, watcher.CloseCode())
		kit.Eventually(t, "it takes no new request", func() bool { return server.Fetch("/healthz").Err != nil })

		_, err = conn.Write(body)
		require.NoError(t, err)
		response, err = http.ReadResponse(responses, nil)
		require.NoError(t, err)
		reply, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		assert.JSONEq(t, `{"data":{"pollVote":{"userErrors":[]}}}`, string(reply))

		result := server.Result()
		assert.Zero(t, result.Status)
		assert.Empty(t, result.Stderr)
		assert.Equal(t, 1, site.Count("votes WHERE voter_id = 'alice'"))
	})
}

func TestKillingTheServerLosesNoAcknowledgedBallot(t *testing.T) {
	const kills, crowd, ballotsBeforeKill = 3, 16, 100
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Spawn()
		poll := api.OpenYesNoPoll(server.Admin())
		var voters atomic.Int64
		for range kills {
			var outcomes sync.Map
			var voting sync.WaitGroup
			killAt := voters.Load() + ballotsBeforeKill
			for range crowd {
				voting.Go(func() {
					for outcome := ""; outcome != kit.NoReply; {
						number := voters.Add(1)
						outcome = poll.Vote(server.As(fmt.Sprint("voter ", number)))
						outcomes.Store(fmt.Sprint("voter ", number), outcome)
						if number == killAt {
							server.Kill()
						}
					}
				})
			}
			voting.Wait()

			server = site.Spawn()
			assert.Empty(t, server.Log(), "a restart is no cause for a warning")
			acknowledged := 0
			for voter, before := range outcomes.Range {
				again := poll.Vote(server.As(voter.(string)))
				if before == kit.OK {
					acknowledged++
					assert.Equal(t, "ALREADY_VOTED", again, voter)
				} else {
					assert.Contains(t, []string{kit.OK, "ALREADY_VOTED"}, again, voter)
				}
			}
			assert.GreaterOrEqual(t, acknowledged, ballotsBeforeKill-crowd)
			assert.EqualValues(t, voters.Load(), poll.Ballots(server.Anonymous()))
			assert.EqualValues(t, voters.Load(), site.Count("votes"))
		}
	})
}

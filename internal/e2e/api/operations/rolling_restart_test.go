package operations

import (
	"fmt"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestARollingRestartLosesNoBallotAndNoWatcher(t *testing.T) {
	const serverCount, crowd, ballotsBetweenSteps = 3, 12, 50
	site := kit.Real(t)
	var servers [serverCount]atomic.Pointer[kit.Process]
	for i := range servers {
		servers[i].Store(site.Spawn())
	}
	created := servers[0].Load().Admin().Must(api.PollCreate, api.PollInput(vars{"ballotsPerVoter": 2}))
	poll := api.CreatedPoll(created)
	watchOn := func(server int) *kit.Watcher {
		watcher := servers[server].Load().Anonymous().Watch(api.PollWatch, vars{"id": poll.ID})
		watcher.Next()
		return watcher
	}
	watchers := [serverCount]*kit.Watcher{watchOn(0), watchOn(1), watchOn(2)}

	var cast, turnedAway atomic.Int64
	var enough atomic.Bool
	var voting sync.WaitGroup
	defer voting.Wait()
	defer enough.Store(true)
	for range crowd {
		voting.Go(func() {
			for !enough.Load() {
				// As a load balancer would, a ballot that finds no server goes to the next. No other failure is allowed.
				number, outcome := int(cast.Add(1)), kit.NoReply
				for try := 0; outcome == kit.NoReply && try < 2*serverCount; try++ {
					outcome = servers[(number+try)%serverCount].Load().As(fmt.Sprint(number)).Try(api.PollVote, poll.Keyed("key", 0)).Outcome()
					turnedAway.Add(int64(min(try, 1)))
				}
				assert.Equal(t, kit.OK, outcome)
			}
		})
	}
	letBallotsFlow := func() {
		goal := cast.Load() + ballotsBetweenSteps
		kit.Eventually(t, "ballots flow", func() bool { return cast.Load() >= goal })
	}
	for i := range servers {
		letBallotsFlow()
		old := servers[i].Load()
		require.NoError(t, old.Process.Signal(syscall.SIGTERM))
		assert.Equal(t, websocket.CloseServiceRestart, watchers[i].CloseCode(), "the code on which a client subscribes again")
		assert.Zero(t, old.Result().Status)
		letBallotsFlow()
		servers[i].Store(site.Spawn())
		watchers[i] = watchOn(i)
	}
	enough.Store(true)
	voting.Wait()

	assert.Positive(t, turnedAway.Load())
	assert.EqualValues(t, cast.Load(), site.Count("votes"))
	for _, watcher := range watchers {
		watcher.UntilIs("livePoll.ballotCount", fmt.Sprint(cast.Load()))
	}
}

package transport_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/transport"
)

func TestASocketThatNeverWaitsIsSlowedWhileTheVotersNeedTheTime(t *testing.T) {
	t.Parallel()
	server := start(t, transport.Limits{})
	server.Scheduler.ProcessorsAreBusy = func() bool { return true }
	pest, began := connect(t, server.Base), time.Now()
	for range 81 {
		vote, _ := server.Scheduler.Begin(t.Context(), share.Votes, 1)
		vote.Done()
		pest.say(`{"type":"ping"}`)
		pest.expect("pong")
	}
	assert.GreaterOrEqual(t, time.Since(began), 600*time.Millisecond, "20 messages each 200 ms, after the first 20")
}

func TestAnOverloadedServerRefusesAVoteAndThenPausesItsConnection(t *testing.T) {
	t.Parallel()
	server := start(t, transport.Limits{})
	server.Scheduler.ProcessorsAreBusy = func() bool { return false }
	p, ann := openPoll(server, "ALWAYS"), server.As("ann")
	flood, err := server.Scheduler.Begin(t.Context(), share.Votes, 1<<30)
	require.NoError(t, err)
	flooding, stop := context.WithCancel(t.Context())
	var voters sync.WaitGroup
	// Those who find the queue full ask again soon, so they take the place of any who has waited its second.
	for range 4200 {
		voters.Go(func() {
			for flooding.Err() == nil {
				vote, _ := server.Scheduler.Begin(flooding, share.Votes, 1)
				vote.Done()
				time.Sleep(5 * time.Millisecond)
			}
		})
	}
	server.HTTP.CloseIdleConnections()
	// A ballot that slips into the queue takes a second itself, and pauses nothing.
	var began time.Time
	kit.Eventually(t, "a ballot is refused at once", func() bool {
		began = time.Now()
		return ann.Do(castBallot, p.vars(), kit.Vars{"option": p.options[0]}).Outcome() == "RATE_LIMITED" && time.Since(began) < time.Second
	})
	stop()
	voters.Wait()
	flood.Done()
	p.vote(ann, 0)
	assert.GreaterOrEqual(t, time.Since(began), time.Second)
}

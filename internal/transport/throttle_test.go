package transport_test

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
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

func TestAConnectionWithNoRateOfItsOwnIsSlowedWhileTheVotersNeedTheTime(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		proxies []string
		client  func(*kit.Server) *kit.Client
		burst   int
		lookups int
		slowed  bool
	}{
		"no token":        {client: (*kit.Server).Anonymous, slowed: true},
		"a bad token":     {client: func(s *kit.Server) *kit.Client { return s.WithToken("x") }, slowed: true},
		"a spent rate":    {client: func(s *kit.Server) *kit.Client { return s.As("ann") }, slowed: true},
		"many lookups":    {client: (*kit.Server).Anonymous, lookups: 19, slowed: true},
		"within a rate":   {client: func(s *kit.Server) *kit.Client { return s.As("bob") }, burst: 100},
		"a trusted proxy": {client: (*kit.Server).Anonymous, proxies: []string{"127.0.0.1"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := kit.Embedded(t)
			site.Settings.TrustedProxies = row.proxies
			server := site.Start(kit.WithLimits(transport.Limits{UserBurst: max(row.burst, 1), UserRefill: time.Hour}))
			var held atomic.Bool
			server.Scheduler.ProcessorsAreBusy = func() bool { held.Store(true); return true }
			client, began := row.client(server), time.Now()
			query, requests := `{ __typename }`, 31
			if row.lookups > 0 {
				query, requests = "{"+strings.Repeat(`poll(id: "none") { id } `, row.lookups)+"}", 3
			}
			for range requests {
				vote, _ := server.Scheduler.Begin(t.Context(), share.Votes, 1)
				vote.Done()
				client.Do(query)
			}
			if row.slowed {
				assert.GreaterOrEqual(t, time.Since(began), 900*time.Millisecond, "10 requests a second, after the first 20")
			} else {
				assert.False(t, held.Load(), "only a throttle asks whether the processors are busy")
			}
		})
	}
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
	// A ballot that slips into the queue takes a second itself, and pauses nothing.
	var began time.Time
	kit.Eventually(t, "a ballot is refused at once", func() bool {
		// After a refusal that was slow, the same connection would make every later try slow by its pause.
		server.HTTP.CloseIdleConnections()
		began = time.Now()
		return ann.Do(castBallot, p.vars(), kit.Vars{"option": p.options[0]}).Outcome() == "RATE_LIMITED" && time.Since(began) < time.Second
	})
	stop()
	voters.Wait()
	flood.Done()
	p.vote(ann, 0)
	assert.GreaterOrEqual(t, time.Since(began), time.Second)
}

package transport_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/transport"
)

func TestWatchersThatVanishAreDropped(t *testing.T) {
	server := start(t, transport.Limits{PingEvery: 4 * time.Second})
	p := openPoll(server, "ALWAYS")
	staying := server.Anonymous().Watch(watchCounts, p.vars())
	staying.Next()
	// The stores have goroutines for each connection that their pools open meanwhile.
	const pooled = 20
	before := runtime.NumGoroutine()

	var last *peer
	for range 1000 {
		last = connect(t, server.Base)
		last.subscribe("1", watchCounts, p.vars())
	}
	last.expect("next")
	kit.Eventually(t, "only the watcher that answers pings is left", func() bool {
		return server.Hub.Watchers() == 1 && runtime.NumGoroutine() <= before+pooled
	})
	last.SetPingHandler(func(string) error { return nil })
	assert.Equal(t, websocket.CloseTryAgainLater, last.closed().Code)
	p.vote(server.As("alice"), 0)
	staying.UntilIs("livePoll.ballotCount", "1")
}

// bigPoll has values of 400 kB, of which a few fill a socket's buffers.
func bigPoll(server *kit.Server) (p poll, subscription string) {
	var options []kit.Vars
	for i := range 200 {
		options = append(options, kit.Vars{"label": fmt.Sprint(i), "imageUrl": "https://example.com/" + strings.Repeat("a", 2000)})
	}
	reply := server.Admin().Must(`mutation($options: [PollOptionInput!]!) {
		pollCreate(input: {question: "Which?", options: $options}) { poll { id options { id } } userErrors { code } } }`, kit.Vars{"options": options})
	return poll{id: reply.Text("pollCreate.poll.id"), options: reply.Texts("pollCreate.poll.options.#.id")},
		`subscription($id: ID!) { livePoll(id: $id) { ballotCount options { imageUrl } } }`
}

func TestAWatcherThatStopsReadingDelaysNobodyAndSkipsToTheNewestValue(t *testing.T) {
	server := start(t, transport.Limits{WriteTimeout: time.Hour, PingEvery: time.Hour})
	p, subscription := bigPoll(server)
	var stalled []*peer
	for range 2 * runtime.GOMAXPROCS(0) {
		slow := connect(t, server.Base)
		slow.subscribe("1", subscription, p.vars())
		stalled = append(stalled, slow)
	}
	reading := server.Anonymous().Watch(subscription, p.vars())
	const ballots = 15
	for i := range ballots {
		p.vote(server.As(fmt.Sprint(i)), 0)
		reading.UntilIs("livePoll.ballotCount", fmt.Sprint(i+1))
	}
	for _, slow := range stalled {
		values := 1
		for slow.expect("next").Get("payload.data.livePoll.ballotCount").Int() < ballots {
			values++
		}
		assert.Less(t, values, ballots)
	}
}

func TestAWatcherThatStopsReadingIsClosed(t *testing.T) {
	server := start(t, transport.Limits{WriteTimeout: 500 * time.Millisecond, PingEvery: time.Hour})
	p, subscription := bigPoll(server)
	slow := connect(t, server.Base)
	for i := range 30 {
		slow.subscribe(fmt.Sprint(i), subscription, p.vars())
	}
	kit.Eventually(t, "it is dropped", func() bool { return server.API.SlowReadersDropped() == 1 && server.API.Sockets() == 0 })
	assert.Zero(t, server.Hub.Watchers())
}

func TestRepliesThatAreNotReadDoNotPileUp(t *testing.T) {
	server := start(t, transport.Limits{WriteTimeout: time.Hour, PingEvery: time.Hour})
	p, _ := bigPoll(server)
	slow := connect(t, server.Base)
	for i := range 50 {
		slow.subscribe(fmt.Sprint(i), `query($id: ID!) { poll(id: $id) { options { imageUrl } } }`, p.vars())
	}
	kit.Eventually(t, "it is dropped", func() bool { return server.API.SlowReadersDropped() == 1 })
	assert.Equal(t, websocket.CloseTryAgainLater, slow.closed().Code)
}

func TestAnExpiredTokenClosesTheSocket(t *testing.T) {
	t.Parallel()
	server := start(t, transport.Limits{PingEvery: time.Hour})
	p := openPoll(server, "ALWAYS")
	expiry := time.Now().Add(6 * time.Second).Truncate(time.Second)
	token := server.AsCaller(identity.Caller{ID: "alice", ExpiresAt: expiry}).Token
	watcher := dial(t, server.Base, current)
	watcher.say(`{"type":"connection_init","payload":{"Authorization":"Bearer ` + token + `"}}`)
	watcher.expect("connection_ack")
	watcher.subscribe("1", watchCounts, p.vars())
	watcher.expect("next")

	time.Sleep(time.Until(expiry))
	p.vote(server.As("bob"), 0)
	_, err := watcher.read()
	assert.True(t, websocket.IsCloseError(err, 4403), err)
}

// brake holds back the next Redis command that names the user "held-voter".
type brake struct {
	armed            atomic.Bool
	reached, release chan struct{}
}

func (b *brake) DialHook(next redis.DialHook) redis.DialHook { return next }
func (b *brake) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (b *brake) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		if strings.Contains(command.String(), "held-voter") && b.armed.Swap(false) {
			close(b.reached)
			<-b.release
		}
		return next(ctx, command)
	}
}

func TestARestartAnswersWhatIsInFlightThenCloses(t *testing.T) {
	held := &brake{reached: make(chan struct{}), release: make(chan struct{})}
	server := kit.Embedded(t).Start(kit.WithHook(held))
	p := openPoll(server, "ALWAYS")
	watcher := server.Anonymous().Watch(watchCounts, p.vars())
	watcher.Next()

	voter := dial(t, server.Base, current)
	voter.say(`{"type":"connection_init","payload":{"Authorization":"Bearer ` + server.As("held-voter").Token + `"}}`)
	voter.expect("connection_ack")
	held.armed.Store(true)
	voter.subscribe("1", castBallot, kit.Vars{"id": p.id, "option": p.options[0]})
	select {
	case <-held.reached:
	case <-time.After(kit.Timeout):
		require.FailNow(t, "the ballot never reached Redis")
	}

	var stopping sync.WaitGroup
	stopping.Go(server.Stop)
	defer stopping.Wait()
	assert.Equal(t, websocket.CloseServiceRestart, watcher.CloseCode())
	close(held.release)
	assert.JSONEq(t, `{"data":{"pollVote":{"userErrors":[]}}}`, voter.expect("next").Get("payload").Raw)
	voter.expect("complete")
	assert.Equal(t, websocket.CloseServiceRestart, voter.closed().Code)
}

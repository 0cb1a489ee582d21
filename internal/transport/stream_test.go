package transport_test

import (
	"bufio"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/transport"
)

const (
	streamRanking = `{"query":"subscription { liveRanking { id } }"}`
	emptyRanking  = "event: next\ndata: {\"data\":{\"liveRanking\":[]}}\n\n"
)

func TestAStreamThatIsDoneSaysSo(t *testing.T) {
	server := start(t, transport.Limits{})
	for body, want := range map[string]string{
		typename:        `{"data":{"__typename":"Query"}}`,
		`{"query":"{"}`: "GRAPHQL_PARSE_FAILED",
		`{"query":"subscription { liveRanking(first: -1) { id } }"}`: "BAD_USER_INPUT",
	} {
		reply := send(t, server, "POST", "", body, "Accept", "text/event-stream")
		assert.Regexp(t, "^event: next\ndata: .*\n\nevent: complete\ndata:\n\n$", reply.Body)
		assert.Contains(t, reply.Body, want)
	}
}

func TestAStreamEndsUnfinishedWhenItsTokenExpires(t *testing.T) {
	t.Parallel()
	server := start(t, transport.Limits{WriteTimeout: 2 * time.Second})
	alice := server.AsCaller(identity.Caller{ID: "alice", ExpiresAt: time.Now().Add(6 * time.Second)})
	reply := send(t, server, "POST", "", streamRanking, "Accept", "application/json, text/event-stream", "Authorization", "Bearer "+alice.Token)
	assert.Equal(t, emptyRanking, reply.Body)
	assert.Zero(t, server.Hub.Watchers())
}

func TestAnIdleStreamIsKeptAliveUntilARestart(t *testing.T) {
	server := start(t, transport.Limits{PingEvery: 10 * time.Millisecond})
	body := bufio.NewReader(open(t, server, "POST", "", streamRanking, "Accept", "text/event-stream").Body)
	for line := ""; line != ":\n"; {
		var err error
		line, err = body.ReadString('\n')
		require.NoError(t, err)
	}
	server.Stop()
	rest, err := io.ReadAll(body)
	require.NoError(t, err)
	assert.NotContains(t, string(rest), "complete")
}

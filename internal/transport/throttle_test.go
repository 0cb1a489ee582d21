package transport_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/base/share"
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

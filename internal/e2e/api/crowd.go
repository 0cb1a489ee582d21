package api

import (
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// AtOnce makes n calls, up to 64 at a time, and counts their outcomes.
func AtOnce(n int, call func(i int) *kit.Reply) map[string]int {
	var mu sync.Mutex
	var calls sync.WaitGroup
	outcomes, slots := map[string]int{}, make(chan struct{}, 64)
	for i := range n {
		slots <- struct{}{}
		calls.Go(func() {
			outcome := call(i).Outcome()
			<-slots
			mu.Lock()
			defer mu.Unlock()
			outcomes[outcome]++
		})
	}
	calls.Wait()
	return outcomes
}

// OverConnections makes n calls, so many at a time, and counts their outcomes. After an UNAVAILABLE
// it begins no more, so that a server that has stalled fails the test in seconds.
func OverConnections(connections, n int, call func(i int) *kit.Reply) map[string]int {
	var mu sync.Mutex
	var callers sync.WaitGroup
	var next atomic.Int64
	outcomes := map[string]int{}
	for range connections {
		callers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				outcome := call(i).Outcome()
				if outcome == kit.Unavailable {
					next.Store(int64(n))
				}
				mu.Lock()
				outcomes[outcome]++
				mu.Unlock()
			}
		})
	}
	callers.Wait()
	return outcomes
}

// PileUp makes n calls at once, and returns when all are sent, with a function that waits for their
// outcomes. While a store is stalled, the commands thus queue in the server whatever the machine's speed.
func PileUp(t *testing.T, server *kit.Endpoint, n int, call func(i int) *kit.Reply) (outcomes func() map[string]int) {
	counter := &sentCounter{RoundTripper: server.HTTP.Transport}
	server.HTTP.Transport = counter
	done := make(chan map[string]int, 1)
	go func() { done <- OverConnections(n, n, call) }()
	kit.Eventually(t, "every request is sent", func() bool { return counter.sent.Load() >= int64(n) })
	// This request comes behind all the others, so by its answer the server has taken nearly all of them up.
	assert.Equal(t, http.StatusOK, server.Fetch("/healthz").Status)
	return func() map[string]int {
		counted := <-done
		server.HTTP.Transport = counter.RoundTripper
		return counted
	}
}

type sentCounter struct {
	http.RoundTripper
	sent atomic.Int64
}

func (c *sentCounter) RoundTrip(request *http.Request) (*http.Response, error) {
	trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { c.sent.Add(1) }}
	return c.RoundTripper.RoundTrip(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
}

// AssertSameRecords compares two long lists in any order, for which ElementsMatch takes quadratic time.
func AssertSameRecords(t *testing.T, acknowledged, stored []string) {
	t.Helper()
	surplus := map[string]int{}
	for _, record := range stored {
		surplus[record]++
	}
	for _, record := range acknowledged {
		surplus[record]--
	}
	lost := slices.DeleteFunc(slices.Clone(acknowledged), func(record string) bool { return surplus[record] >= 0 })
	extra := slices.DeleteFunc(slices.Clone(stored), func(record string) bool { return surplus[record] <= 0 })
	assert.Empty(t, lost, "acknowledged, and not in SQL")
	assert.Empty(t, extra, "in SQL more often than acknowledged")
}

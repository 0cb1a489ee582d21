package live_test

import (
	"context"
	"log/slog"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/faketime"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/live"
)

const ms = time.Millisecond

// scene is a hub on a fake clock, and one number that changes.
type scene struct {
	*testing.T
	hub       *live.Hub
	scheduler *share.Scheduler
	// sendingTakes is how long the sinks need for a round.
	sendingTakes       time.Duration
	number, runs, open atomic.Int64
	watchers           []*live.Watcher
}

func play(t *testing.T, test func(s *scene)) {
	faketime.Test(t, func(t *testing.T) {
		s := &scene{T: t, scheduler: share.New()}
		s.hub = live.NewHub(slog.New(slog.DiscardHandler), s.scheduler)
		defer func() {
			for _, watcher := range s.watchers {
				watcher.Stop()
			}
			assert.Zero(t, s.hub.Watchers())
			assert.Zero(t, s.hub.Documents())
			assert.Zero(t, s.open.Load(), "each document is released once")
			s.wait(time.Minute)
		}()
		test(s)
	})
}

func (s *scene) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (s *scene) change() {
	s.number.Add(1)
	s.hub.Hint("other number")
}

type resolver func(ctx context.Context) live.Result

func value(text string) live.Result { return live.Result{Body: []byte(text)} }

func (s *scene) watch(key string, caller *identity.Caller, resolve resolver) *screen {
	seen := &screen{}
	watcher, err := s.hub.Watch(live.Query{
		Key: key,
		Execute: func(ctx context.Context) live.Result {
			s.runs.Add(1)
			defer live.Follow(ctx, "number")
			return resolve(ctx)
		},
		AwaitSent: func() { time.Sleep(s.sendingTakes) },
		Admit: func() (func(), error) {
			s.open.Add(1)
			return func() { s.open.Add(-1) }, nil
		},
	}, caller, netip.Addr{}, seen)
	require.NoError(s, err)
	s.watchers = append(s.watchers, watcher)
	return seen
}

type screen struct {
	mu    sync.Mutex
	lines []string
}

func (s *screen) Deliver(value []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lines = append(s.lines, string(value))
}

func (s *screen) Fail(errors []byte) { s.Deliver(append([]byte("failed: "), errors...)) }

func (s *screen) all() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.lines)
}

func user(id string, roles ...identity.Role) *identity.Caller {
	return &identity.Caller{ID: id, Roles: roles}
}

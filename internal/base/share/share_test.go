package share_test

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/faketime"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
)

// The clock in these tests is synctest's, so their figures are exact.

// server runs loops of work until the test ends.
type server struct {
	*share.Scheduler
	t     *testing.T
	ctx   context.Context
	loops sync.WaitGroup
}

func serve(t *testing.T, test func(*server)) {
	faketime.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		s := &server{Scheduler: share.New(), t: t, ctx: ctx}
		s.ProcessorsAreBusy = func() bool { return true }
		defer s.loops.Wait()
		defer stop()
		test(s)
	})
}

func (s *server) loop(callers int, each func()) {
	for range callers {
		s.loops.Go(func() {
			for s.ctx.Err() == nil {
				each()
			}
		})
	}
}

// vote keeps some votes in progress, each of which takes 5 ms.
func (s *server) vote(voters int) {
	s.loop(voters, func() {
		work, _ := s.Begin(s.ctx, share.Votes, 1)
		time.Sleep(5 * time.Millisecond)
		work.Done()
	})
	synctest.Wait()
}

// busyShare returns the part of the time in which some of a flood's work is running.
func (s *server) busyShare(lane share.Lane, weight int, takes time.Duration) float64 {
	var running atomic.Int64
	s.loop(100, func() {
		if work, err := s.Begin(s.ctx, lane, weight); err == nil {
			running.Add(1)
			time.Sleep(takes)
			running.Add(-1)
			work.Done()
		}
	})
	const samples = 4000
	busy := 0
	for range samples {
		time.Sleep(time.Millisecond)
		synctest.Wait()
		busy += int(min(running.Load(), 1))
	}
	return float64(busy) / samples
}

func TestOnlyCostlyWorkRestsAndOnlyWhileTheVotersNeedTheTime(t *testing.T) {
	costly := []share.Lane{share.Costly, share.Parsing, share.Uploads, share.Reports}
	others := []share.Lane{share.Light, share.SignIns, share.Staff, share.StaffUploads, share.Shop, share.Changes, share.Voids, share.Erasures}
	for name, row := range map[string]struct {
		lanes  []share.Lane
		voters int
		busy   bool
		share  float64
	}{
		"a full server":                    {costly, 32, true, 0.25},
		"a full server with no votes":      {costly, 0, true, 1},
		"votes that only wait for a store": {costly, 32, false, 1},
		"work that is never throttled":     {others, 32, true, 1},
	} {
		for _, lane := range row.lanes {
			t.Run(name, func(t *testing.T) {
				serve(t, func(s *server) {
					s.ProcessorsAreBusy = func() bool { return row.busy }
					s.vote(row.voters)
					assert.InDelta(s.t, row.share, s.busyShare(lane, 5000, 50*time.Millisecond), 0.04, "lane %d", lane)
				})
			})
		}
	}
}

func TestTheProcessorsAreBusyWhileGoroutinesQueueForThem(t *testing.T) {
	busy := share.New().ProcessorsAreBusy
	require.Eventually(t, func() bool { return !busy() }, time.Minute, time.Millisecond)
	var stop atomic.Bool
	defer stop.Store(true)
	for range runtime.GOMAXPROCS(0) + 1 {
		go func() {
			for !stop.Load() {
				runtime.Gosched()
			}
		}()
	}
	require.Eventually(t, busy, time.Minute, time.Millisecond)
}

func TestWorkBeyondALanesRoomWaitsAndIsThenRefused(t *testing.T) {
	serve(t, func(s *server) {
		hog, err := s.Begin(s.ctx, share.Costly, 200_000)
		require.NoError(s.t, err)
		began := time.Now()
		_, err = s.Begin(s.ctx, share.Costly, 1)
		assert.Equal(s.t, fault.RateLimited, fault.CodeOf(err))
		assert.ErrorContains(s.t, err, "costly requests")
		assert.Equal(s.t, 3*time.Second, time.Since(began))

		for _, other := range []share.Lane{share.Votes, share.Light, share.Reports, share.Changes} {
			_, err = s.Begin(s.ctx, other, 1)
			assert.NoError(s.t, err)
		}
		gone, leave := context.WithTimeout(s.ctx, time.Second)
		defer leave()
		_, err = s.Begin(gone, share.Costly, 1)
		assert.Equal(s.t, fault.Unavailable, fault.CodeOf(err))
		assert.Zero(s.t, s.Waiting())

		time.AfterFunc(time.Second, func() { hog.Done() })
		_, err = s.Begin(s.ctx, share.Costly, 200_000)
		assert.NoError(s.t, err, "those who gave up hold nothing")
	})
}

func TestSmallWorkGetsThroughAFloodOfLargerWork(t *testing.T) {
	serve(t, func(s *server) {
		s.vote(32)
		s.loop(1000, func() {
			if work, err := s.Begin(s.ctx, share.Light, share.MaxLightWeight); err == nil {
				time.Sleep(50 * time.Millisecond)
				work.Done()
			}
		})
		for range 5 {
			time.Sleep(700 * time.Millisecond)
			work, err := s.Begin(s.ctx, share.Light, 1)
			require.NoError(s.t, err)
			work.Done()
		}
	})
}

func TestWorkThatHangsDoesNotCloseItsLane(t *testing.T) {
	serve(t, func(s *server) {
		s.vote(32)
		hanging, err := s.Begin(s.ctx, share.Costly, 1)
		require.NoError(s.t, err)
		time.Sleep(9 * time.Second)
		_, err = s.Begin(s.ctx, share.Costly, 1)
		assert.NoError(s.t, err)
		hanging.Done()
		_, err = s.Begin(s.ctx, share.Costly, 1)
		assert.NoError(s.t, err, "nor does the rest that follows it")
	})
}

func TestAHallThatTapsAtOnceGetsThroughAndWhatCannotIsRefusedInASecond(t *testing.T) {
	for takes, refusals := range map[time.Duration]int64{100 * time.Millisecond: 0, 7 * time.Second: 4000} {
		serve(t, func(s *server) {
			var refused atomic.Int64
			began := time.Now()
			for range 5000 {
				s.loops.Go(func() {
					work, err := s.Begin(s.ctx, share.Votes, 1)
					assert.LessOrEqual(s.t, time.Since(began), time.Second)
					if fault.CodeOf(err) == fault.RateLimited {
						refused.Add(1)
						return
					}
					time.Sleep(takes)
					work.Done()
				})
			}
			s.loops.Wait()
			assert.Equal(s.t, refusals, refused.Load())
		})
	}
}

func TestAVoteIsRefusedAtOnceWhenFourThousandWait(t *testing.T) {
	serve(t, func(s *server) {
		_, _ = s.Begin(s.ctx, share.Votes, 1<<30)
		s.vote(4000)
		began := time.Now()
		_, err := s.Begin(s.ctx, share.Votes, 1)
		assert.ErrorIs(s.t, err, share.ErrOverloaded)
		assert.Zero(s.t, time.Since(began))
	})
}

func TestAnAdminIsNeverRefused(t *testing.T) {
	for _, lane := range []share.Lane{share.Changes, share.Voids, share.Erasures} {
		serve(t, func(s *server) {
			hog, err := s.Begin(s.ctx, lane, 1_000_000)
			require.NoError(s.t, err)
			time.AfterFunc(time.Hour, hog.Done)
			_, err = s.Begin(s.ctx, lane, 1)
			assert.NoError(s.t, err)
		})
	}
}

func TestStepsThatOverlapShareOneRest(t *testing.T) {
	serve(t, func(s *server) {
		s.vote(32)
		began := time.Now()
		time.Sleep(10 * time.Millisecond)
		var steps sync.WaitGroup
		for range 5 {
			steps.Go(func() { s.Pace(s.ctx, share.Downloads, began) })
		}
		steps.Wait()
		assert.Equal(s.t, 40*time.Millisecond, time.Since(began))
	})
}

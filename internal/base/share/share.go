// Package share divides a server among its callers, so that no kind of work can starve another.
//
// Each kind has a lane: a semaphore that bounds how much of it is in progress, with a queue of its own.
// Cheap work needs no more than that, and competes with the votes on equal terms.
//
// Costly work is also throttled, since a few pieces of it are enough to fill every processor. That happens only
// while votes are coming and goroutines are queueing for a processor. A vote that waits for a store is in no
// such queue, so a server with time to spare throttles nobody.
package share

import (
	"context"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/ovation/ovation/internal/base/fault"
)

const (
	// Work takes a place in its lane for each weightPerPlace, or part of it. A weight is about a number of fields.
	weightPerPlace = 1000
	// votersStayFor is how long after a vote the voters are taken to be there.
	votersStayFor  = time.Second
	lookAgainAfter = 250 * time.Millisecond
)

// Scheduler has one server's lanes.
type Scheduler struct {
	// ProcessorsAreBusy reports whether a goroutine is waiting for a processor. A test may replace it.
	ProcessorsAreBusy func() bool

	places    [len(lanes)]*semaphore.Weighted
	throttles [len(lanes)]throttle
	waiting   atomic.Int64
	// lastVote is in Unix nanoseconds.
	lastVote atomic.Int64
}

// New returns a Scheduler. While no work waits, it has no goroutine and no timer.
func New() *Scheduler {
	s := &Scheduler{ProcessorsAreBusy: goroutinesAreQueueing}
	for lane, limits := range lanes {
		s.places[lane] = semaphore.NewWeighted(limits.places)
	}
	return s
}

func goroutinesAreQueueing() bool {
	runnable := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(runnable)
	return runnable[0].Value.Uint64() > 0
}

// VotersNeedTime reports whether votes are coming to a server that has no time to spare.
func (s *Scheduler) VotersNeedTime() bool {
	return time.Since(time.Unix(0, s.lastVote.Load())) < votersStayFor && s.ProcessorsAreBusy()
}

// Begin waits until the lane has room for work of some weight, and fails with RATE_LIMITED if that takes too long.
// Work that is heavier than the whole lane goes through alone.
func (s *Scheduler) Begin(ctx context.Context, in Lane, weight int) (*Work, error) {
	if in == Votes {
		s.lastVote.Store(time.Now().UnixNano())
	}
	work := &Work{scheduler: s, lane: in, places: min(1+int64(weight-1)/weightPerPlace, lanes[in].places)}
	if lanes[in].throttled || !s.places[in].TryAcquire(work.places) {
		if err := s.queue(ctx, work); err != nil {
			return nil, err
		}
	}
	work.began = time.Now()
	return work, nil
}

func (s *Scheduler) queue(ctx context.Context, work *Work) error {
	s.waiting.Add(1)
	defer s.waiting.Add(-1)
	limits := lanes[work.lane]
	patience, giveUp := context.WithCancel(ctx)
	defer giveUp()
	if limits.longestWait > 0 {
		defer time.AfterFunc(limits.longestWait, func() { s.giveUpWithin(patience, limits.grace, giveUp) }).Stop()
	}
	if s.places[work.lane].Acquire(patience, work.places) == nil {
		if s.throttles[work.lane].await(patience) {
			return nil
		}
		s.places[work.lane].Release(work.places)
	}
	if ctx.Err() != nil {
		return fault.Outage(ctx.Err())
	}
	refused := fault.New(fault.RateLimited, "the server is busy with too many %s; try again in 1s", limits.work)
	refused.RetryAfter = time.Second
	return refused
}

// giveUpWithin waits for a moment when the processors are not busy. A refusal takes nearly half the time of a vote, and its
// client may ask again at once, so refusing a large crowd on time would leave no time for those who have been let in.
func (s *Scheduler) giveUpWithin(patience context.Context, grace time.Duration, giveUp func()) {
	if grace <= 0 || patience.Err() != nil || !s.ProcessorsAreBusy() {
		giveUp()
		return
	}
	time.AfterFunc(lookAgainAfter, func() { s.giveUpWithin(patience, grace-lookAgainAfter, giveUp) })
}

// Pace throttles work that goes step by step and takes no place. It follows each step, and returns when the next may begin.
func (s *Scheduler) Pace(ctx context.Context, in Lane, stepBegan time.Time) {
	s.throttles[in].charge(stepBegan, s.VotersNeedTime())
	s.throttles[in].await(ctx)
}

// Waiting returns how much work waits in all lanes.
func (s *Scheduler) Waiting() int { return int(s.waiting.Load()) }

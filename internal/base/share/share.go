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
	votersStayFor = time.Second
)

// ErrOverloaded refuses a vote at once, because too many are waiting.
var ErrOverloaded = busyWith(lanes[Votes].work)

// Scheduler has one server's lanes.
type Scheduler struct {
	// ProcessorsAreBusy reports whether a goroutine is waiting for a processor. A test may replace it.
	ProcessorsAreBusy func() bool

	places    [len(lanes)]*semaphore.Weighted
	throttles [len(lanes)]throttle
	waiting   [len(lanes)]atomic.Int64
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
	defer s.waiting[work.lane].Add(-1)
	if s.waiting[work.lane].Add(1) > maxVotesWaiting && work.lane == Votes {
		return ErrOverloaded
	}
	limits, inTime := lanes[work.lane], ctx
	if limits.longestWait > 0 {
		var cancel context.CancelFunc
		inTime, cancel = context.WithTimeout(ctx, limits.longestWait)
		defer cancel()
	}
	if s.places[work.lane].Acquire(inTime, work.places) == nil {
		if s.throttles[work.lane].await(inTime) {
			return nil
		}
		s.places[work.lane].Release(work.places)
	}
	if ctx.Err() != nil {
		return fault.Outage(ctx.Err())
	}
	return busyWith(limits.work)
}

func busyWith(work string) error {
	return &fault.Error{Code: fault.RateLimited, Message: "the server is busy with too many " + work + "; try again in 1s", RetryAfter: time.Second}
}

// Pace throttles work that goes step by step and takes no place. It follows each step, and returns when the next may begin.
func (s *Scheduler) Pace(ctx context.Context, in Lane, stepBegan time.Time) {
	s.throttles[in].charge(stepBegan, s.VotersNeedTime())
	s.throttles[in].await(ctx)
}

// Waiting returns how much work waits in all lanes.
func (s *Scheduler) Waiting() (count int) {
	for lane := range s.waiting {
		count += int(s.waiting[lane].Load())
	}
	return count
}

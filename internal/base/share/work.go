package share

import (
	"context"
	"time"
)

// Work is one operation that its lane has let through.
type Work struct {
	// OnScan, if set, is told how many rows the work has counted or passed over. Its error fails that read.
	OnScan func(rows int) error

	scheduler *Scheduler
	lane      Lane
	places    int64
	began     time.Time
}

// Done gives the work's places up. With no work it does nothing.
func (w *Work) Done() {
	if w == nil {
		return
	}
	s := w.scheduler
	if lanes[w.lane].throttled {
		s.throttles[w.lane].charge(w.began, s.VotersNeedTime())
	}
	s.places[w.lane].Release(w.places)
}

type workKey struct{}

// In returns a context by which the features and the stores know the work.
func (w *Work) In(ctx context.Context) context.Context { return context.WithValue(ctx, workKey{}, w) }

func workOf(ctx context.Context) *Work {
	work, _ := ctx.Value(workKey{}).(*Work)
	return work
}

// LaneOf returns the lane of the work that ctx belongs to. Background work is Light.
func LaneOf(ctx context.Context) Lane {
	if work := workOf(ctx); work != nil {
		return work.lane
	}
	return Light
}

// ForAll returns the context for a short read that this work makes for others too. They must not wait for its
// lane's connections, or be refused for its caller's rate.
func ForAll(ctx context.Context) context.Context {
	if lane := LaneOf(ctx); lane == Light || lane == Votes {
		return ctx
	}
	return (*Work)(nil).In(ctx)
}

// Scanned charges the work's caller for rows that a read has counted or passed over.
func Scanned(ctx context.Context, rows int) error {
	if work := workOf(ctx); work != nil && work.OnScan != nil {
		return work.OnScan(rows)
	}
	return nil
}

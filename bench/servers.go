package main

import (
	"context"
	"fmt"
	"time"

	"github.com/ovation/ovation/bench/load"
)

// threeServers is production's shape.
var threeServers = ovation.far().times(3)

// severalServers compares three servers with one, for each kind of command and for applies.
func severalServers(ctx context.Context, r *rig) error {
	for _, k := range r.kinds() {
		contenders := []*contender{threeServers, ovation.far()}
		if k == pollKind {
			k, contenders = pollKindAsking(castBallotForResults), append(contenders, batched.far().times(3))
		}
		if err := r.compareRates(ctx, "Commands in one of the "+k.name, contenders, func(s *server, duration time.Duration) (load.Samples, error) {
			return s.voteFor(ctx, k, r.Connections, duration)
		}); err != nil {
			return err
		}
	}
	contenders := []*contender{threeServers, ovation.far()}
	if has, err := r.hasRelease(ctx); err != nil {
		return err
	} else if has {
		contenders = append(contenders, release.far())
	}
	return r.compareRates(ctx, "Applies of one code", contenders, func(s *server, duration time.Duration) (load.Samples, error) {
		return s.applyAll(ctx, timed(r.Connections, duration))
	})
}

func (r *rig) compareRates(ctx context.Context, work string, contenders []*contender, send func(*server, time.Duration) (load.Samples, error)) error {
	return r.compare(ctx, comparison{
		title:      fmt.Sprintf("%s, %d connections, the stores %v away", work, r.Connections, roundTrip),
		contenders: contenders,
		columns:    []string{"a second", "p50 ms", "p99 ms"},
		round: func(_ context.Context, s *server) ([]float64, error) {
			if _, err := send(s, scaled(r, warmUp)); err != nil {
				return nil, err
			}
			samples, err := send(s, scaled(r, r.Duration))
			if err != nil {
				return nil, err
			}
			return rateAndLatency(samples), nil
		},
	})
}

package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/ovation/ovation/bench/load"
)

const (
	overloadConnections = 15_000
	rateLimited         = "RATE_LIMITED"
)

// overload sends more ballots than one server can take, from clients that do not pause after a refusal.
// It fails unless SQL has exactly the accepted ones, and the producer is never refused.
func overload(ctx context.Context, r *rig) error {
	return r.with(ctx, ovation.far(), func(s *server) error {
		producer, err := s.hireProducer(ctx)
		if err != nil {
			return err
		}
		voters, err := s.newCrowd(ctx, pollKindAsking(castBallotForResults))
		if err != nil {
			return err
		}
		plan := voters.plan(timed(scaled(r, overloadConnections), scaled(r, 2*r.Duration)))
		var samples load.Samples
		slowest, err := producer.during(ctx, func() (err error) { samples, err = voters.send(ctx, plan); return err })
		if err != nil {
			return err
		}
		if err := samples.Expect(load.OK, rateLimited); err != nil {
			return err
		}
		accepted, refused := samples.With(load.OK), samples.With(rateLimited)
		refusal := "none"
		if len(refused) > 0 {
			refusal = latency(refused, 0.5) + ", " + latency(refused, 0.99)
		}
		printTable(fmt.Sprintf("%d connections send ballots without a pause, the stores %v away; the target is 500 MB", plan.Connections, roundTrip),
			slices.Concat([]string{"peak MB", "accepted a second", "refused in all", "a refusal's p50 and p99 ms"}, producerColumns),
			[][]string{append([]string{format(peakBytes(s.process.Process) / megabyte), format(accepted.PerSecond()), fmt.Sprint(len(refused)), refusal}, formatAll(slowest)...)})
		return voters.check(ctx)
	})
}

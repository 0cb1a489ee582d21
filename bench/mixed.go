package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ovation/ovation/bench/load"
)

// traffic sends at a steady rate for some time, and fails unless everything is accepted. Two may run at once.
type traffic func(*server, context.Context, load.Plan) (load.Samples, error)

// mixture is some traffic whose latency is measured alone and then beside other traffic, while a producer works.
type mixture struct {
	name               string
	on                 *contender
	measured, beside   traffic
	rate, rateOfBeside int
	// rounds is for how many rounds' time they run together.
	rounds time.Duration
}

// mixed measures everything at once, on servers that have time to spare. Each row is one run.
func mixed(ctx context.Context, r *rig) error {
	ballots, claims, applies := casting(pollKindAsking(castBallotForResults)), casting(couponKind), (*server).applyAll
	printTable(fmt.Sprintf("One kind of work beside another, the stores %v away", roundTrip),
		slices.Concat([]string{"", "a second", "p50 ms alone", "p50 ms beside", "ratio", "p99 ms alone", "p99 ms beside"}, producerColumns), nil)
	for _, m := range []mixture{
		{"Applies beside ballots", ovation.far(), applies, ballots, 500, 3000, 6},
		{"Applies beside ballots", threeServers, applies, ballots, 500, 3000, 6},
		{"Claims beside applies of another coupon", threeServers, claims, applies, 500, 50, 1},
		{"The front page beside ballots", ovation.far(), (*server).readFrontPages, ballots, 200, 4000, 1},
	} {
		if err := r.with(ctx, m.on, func(s *server) error { return s.mix(ctx, m) }); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return nil
}

func (s *server) mix(ctx context.Context, m mixture) error {
	r := s.rig
	together := scaled(r, m.rounds*r.Duration)
	// Signed now, the tokens are only read while two kinds of traffic run.
	r.users(max(steady(m.rate, together).Requests, steady(m.rateOfBeside, together).Requests, scaled(r, frontPageReaders)))
	producer, err := s.hireProducer(ctx)
	if err != nil {
		return err
	}
	if _, err := s.createMany(ctx, articleKind, votedArticles); err != nil {
		return err
	}
	var alone, beside, others load.Samples
	for _, duration := range []time.Duration{warmUp, r.Duration / 2} {
		if alone, err = m.measured(s, ctx, steady(m.rate, scaled(r, duration))); err != nil {
			return err
		}
	}
	slowest, err := producer.during(ctx, func() (err error) {
		sent := make(chan error)
		go func() {
			var err error
			others, err = m.beside(s, ctx, steady(m.rateOfBeside, together))
			sent <- err
		}()
		beside, err = m.measured(s, ctx, steady(m.rate, together))
		return errors.Join(err, <-sent)
	})
	if err != nil {
		return err
	}
	printRow(append([]string{
		m.name + ": " + s.name, format(beside.PerSecond()) + " beside " + format(others.PerSecond()), latency(alone, 0.5), latency(beside, 0.5),
		format(beside.Latency(0.5).Seconds() / alone.Latency(0.5).Seconds()), latency(alone, 0.99), latency(beside, 0.99),
	}, formatAll(slowest)...))
	return nil
}

func casting(k *kind) traffic {
	return func(s *server, ctx context.Context, plan load.Plan) (load.Samples, error) {
		c, err := s.newCrowd(ctx, k)
		if err != nil {
			return nil, err
		}
		return c.cast(ctx, plan)
	}
}

func (s *server) readFrontPages(ctx context.Context, plan load.Plan) (load.Samples, error) {
	readers, body := s.rig.users(scaled(s.rig, frontPageReaders)), operation(readFrontPage, nil)
	plan.Request = func(number int) (string, []byte) { return readers[number%len(readers)], body }
	return s.run(ctx, plan)
}

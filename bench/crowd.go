package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/ovation/ovation/bench/load"
)

const (
	unavailable = "UNAVAILABLE"
	// repeatFor is how long a client goes on repeating a command whose outcome is unknown.
	repeatFor = time.Minute
)

// crowd sends commands to some entities, each from a voter who is new to them. No voter comes near the limit on a
// user's rate, since a crowd has one command from each.
type crowd struct {
	server  *server
	kind    *kind
	targets []entity
	// pick must always give a voter the same entity, so that a command can be repeated.
	pick func(voter int) entity
	// voters is how many have sent a command, and records how many rows SQL must have.
	voters, records int
}

// crowdOn returns a crowd that takes its entities in turn.
func (s *server) crowdOn(k *kind, targets ...entity) *crowd {
	c := &crowd{server: s, kind: k, targets: targets, pick: func(voter int) entity { return targets[voter%len(targets)] }}
	for _, target := range targets {
		c.records += target.records
	}
	return c
}

// newCrowd returns a crowd on a new entity.
func (s *server) newCrowd(ctx context.Context, k *kind) (*crowd, error) {
	target, err := k.create(s, ctx)
	return s.crowdOn(k, target), err
}

// scatter has the next voters pick their entities at random.
func (c *crowd) scatter() {
	c.pick = func(voter int) entity {
		return c.targets[rand.NewPCG(0, uint64(voter)).Uint64()%uint64(len(c.targets))]
	}
}

// plan fills a plan in with the next voters' commands. It signs their tokens, which is no part of the load.
func (c *crowd) plan(plan load.Plan) load.Plan {
	first := c.voters
	tokens := c.server.rig.users(first + plan.Requests)
	plan.Addr, plan.Others = c.server.addr, c.server.others
	plan.Request = func(number int) (string, []byte) {
		voter := first + number
		return tokens[voter], c.kind.body(c.pick(voter), voter)
	}
	return plan
}

// send runs what plan has returned, whatever the outcomes.
func (c *crowd) send(ctx context.Context, plan load.Plan) (load.Samples, error) {
	samples, err := load.Run(ctx, plan)
	c.voters += len(samples)
	c.records += samples.Outcomes()[load.OK]
	return samples, err
}

// sendAll is send, but fails unless every command has the outcome.
func (c *crowd) sendAll(ctx context.Context, plan load.Plan, outcome string) (load.Samples, error) {
	samples, err := c.send(ctx, plan)
	if err != nil {
		return nil, err
	}
	return samples, samples.Expect(outcome)
}

// cast plans and sends commands, and fails unless each is accepted and is a row in SQL.
func (c *crowd) cast(ctx context.Context, plan load.Plan) (load.Samples, error) {
	samples, err := c.sendAll(ctx, c.plan(plan), load.OK)
	if err != nil {
		return nil, err
	}
	return samples, c.check(ctx)
}

// rate casts as fast as it can for a while, and returns the commands a second.
func (c *crowd) rate(ctx context.Context, connections int, duration time.Duration) (float64, error) {
	samples, err := c.cast(ctx, timed(connections, duration))
	if err != nil {
		return 0, err
	}
	return samples.PerSecond(), nil
}

// insist is send, but then repeats the commands that got UNAVAILABLE, as their clients would. Each must count in the
// end, so the rows in SQL can still be checked exactly. It returns the first tries.
func (c *crowd) insist(ctx context.Context, plan load.Plan) (load.Samples, error) {
	samples, err := c.send(ctx, plan)
	if err != nil {
		return nil, err
	}
	if err := samples.Expect(load.OK, unavailable); err != nil {
		return nil, err
	}
	var unknown []int
	for number, sample := range samples {
		if sample.Outcome == unavailable {
			unknown = append(unknown, number)
		}
	}
	c.records += len(unknown)
	for began := time.Now(); len(unknown) > 0; {
		if time.Since(began) > repeatFor {
			return nil, fmt.Errorf("%d commands still got %s after %v", len(unknown), unavailable, repeatFor)
		}
		if unknown, err = c.repeat(ctx, plan, unknown); err != nil {
			return nil, err
		}
	}
	return samples, nil
}

// repeat sends some of a plan's commands again, and returns those whose outcome is still unknown.
func (c *crowd) repeat(ctx context.Context, plan load.Plan, numbers []int) (unknown []int, err error) {
	repeats, err := load.Run(ctx, load.Plan{
		Addr: plan.Addr, Connections: min(plan.Connections, len(numbers)), Requests: len(numbers),
		Request: func(i int) (string, []byte) { return plan.Request(numbers[i]) },
	})
	if err != nil {
		return nil, err
	}
	for i, sample := range repeats {
		if sample.Outcome == unavailable {
			unknown = append(unknown, numbers[i])
		}
	}
	// A pause keeps a voter who is refused again and again within the limit on a user's rate.
	if len(unknown) > 0 {
		time.Sleep(readyInterval)
	}
	return unknown, repeats.Expect(load.OK, c.kind.repeated, unavailable)
}

// warm has a new crowd send one command to each of its entities, which loads it and gives it an earlier voter.
func (c *crowd) warm(ctx context.Context) error {
	_, err := c.insist(ctx, c.plan(load.Plan{Connections: min(c.server.rig.Connections, len(c.targets)), Requests: len(c.targets)}))
	return err
}

// check fails unless the entities' rows in SQL are exactly as many as were acknowledged.
func (c *crowd) check(ctx context.Context) error {
	if c.server.contender == noop {
		return nil
	}
	return c.server.expectRows(ctx, c.records, c.kind.recordsOf(c.targets))
}

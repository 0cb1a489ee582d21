package main

import (
	"context"
	"time"

	"github.com/ovation/ovation/bench/load"
)

const (
	// maxRate sizes the supply of users. A server that is faster only ends its round early.
	maxRate = 30_000
	// fewConnections is a modest crowd, which leaves the processors room for something else.
	fewConnections = 32

	rateLimited = "RATE_LIMITED"
)

// crowd sends one kind of request, and checks that SQL has exactly what was acknowledged.
type crowd struct {
	site *site
	// body returns a request by its number, which counts on from one plan to the next. It runs on the clock, so it must be cheap.
	body func(number int) []byte
	// token, if set, returns a request's token. Otherwise each request has the next of users, so none comes near the limit on a user's rate.
	token func(number int) string
	// records are tables, with their WHERE clauses, in which each accepted request must have one row.
	records        []string
	sent, accepted int
}

// try sends the next requests, whatever their outcomes, until the plan is done or ctx ends.
func (c *crowd) try(ctx context.Context, plan load.Plan) load.Samples {
	first, token := c.sent, c.token
	if token == nil {
		tokens := users(first + plan.Requests)
		token = func(number int) string { return tokens[number] }
	}
	plan.Addrs = c.site.addrs
	plan.Request = func(number int) (string, []byte) { return token(first + number), c.body(first + number) }
	samples := must(load.Run(ctx, plan))
	c.sent += len(samples)
	c.accepted += samples.Outcomes()[load.OK]
	return samples
}

// send fails unless each request is accepted and has its rows, or gets one of the refusals.
func (c *crowd) send(plan load.Plan, refusals ...string) load.Samples {
	samples := c.try(context.Background(), plan)
	check(samples.Expect(append(refusals, load.OK)...))
	c.checkRecords()
	return samples
}

func (c *crowd) checkRecords() {
	// The no-op peer stores no ballots.
	if c.site.peer != "noop" {
		for _, rows := range c.records {
			c.site.expectRows(c.accepted, rows)
		}
	}
}

// warmUp fills the servers' pools and caches.
func (c *crowd) warmUp(connections int) { c.send(flatOut(connections, scaled(time.Second))) }

// flatOut is a plan that sends as fast as it can for a while.
func flatOut(connections int, duration time.Duration) load.Plan {
	return load.Plan{Connections: connections, Requests: int(duration.Seconds() * maxRate), Duration: duration}
}

// steady is a plan that sends at a rate, on enough connections that a slow reply holds back no other request.
func steady(perSecond int, duration time.Duration) load.Plan {
	const mostConnections = 600
	requests := max(int(duration.Seconds()*float64(perSecond)), 1)
	return load.Plan{Connections: min(perSecond, requests, mostConnections), Requests: requests, PerSecond: perSecond}
}

// exactly is a plan that sends so many requests as fast as it can.
func exactly(requests int) load.Plan {
	return load.Plan{Connections: flags.Connections, Requests: requests}
}

// always is a crowd's token or body when that never changes.
func always[T any](value T) func(int) T { return func(int) T { return value } }

// inTurn is a crowd's token or body when that goes round a list.
func inTurn[T any](values []T) func(int) T {
	return func(number int) T { return values[number%len(values)] }
}

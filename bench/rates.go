package main

import (
	"context"

	"github.com/ovation/ovation/bench/load"
)

// rateOf measures how much of some work the servers take in a second, or with --rate how long it waits.
func rateOf(w work) func(*site) {
	return func(s *site) {
		c, plan := w(s), flatOut(flags.Connections, scaled(flags.Duration))
		if flags.Rate > 0 {
			plan = steady(flags.Rate, scaled(flags.Duration))
		}
		c.warmUp(flags.Connections)
		var reportProcessors func(int)
		plan.Before = func() { reportProcessors = s.meterProcessors() }
		samples := c.try(context.Background(), plan)
		check(samples.Expect(load.OK))
		s.reportRate("Requests", samples)
		reportProcessors(len(samples))
		c.checkRecords()
	}
}

func (s *site) reportRate(what string, samples load.Samples) {
	s.report(what+" a second", samples.PerSecond())
	s.reportTime(what+": median", samples.Latency(0.5))
	s.reportTime(what+": p99", samples.Latency(0.99))
}

// rushOf has ten times as many users want a coupon as it has stock for. Exactly the stock must be taken.
func rushOf(taking func(*site, coupon) *crowd) func(*site) {
	return func(s *site) {
		stock := scaled(10_000)
		taking(s, s.createCoupon(nil)).send(exactly(stock / 5))
		c := taking(s, s.createCoupon(object{"totalCount": stock}))
		answers := c.send(exactly(10*stock), "SOLD_OUT")
		if c.accepted != stock {
			failf("a stock of %d gave %v", stock, answers.Outcomes())
		}
		s.reportRate("Accepted", answers.With(load.OK))
		s.report("All answers a second", answers.PerSecond())
	}
}

// overload sends more ballots than a server can take, from clients that do not pause after a refusal.
// SQL must have exactly the accepted ones, and an admin must never be refused.
func overload(s *site) {
	voters, plan, producer := ballots(s), flatOut(scaled(15_000), scaled(7*flags.Duration)), s.producer()
	var stopProducer func()
	plan.Before = func() { stopProducer = inBackground(producer) }
	samples := voters.send(plan, rateLimited)
	stopProducer()
	s.report("Peak memory, MB", s.peakMB())
	s.reportRate("Accepted", samples.With(load.OK))
	if refused := samples.With(rateLimited); len(refused) > 0 {
		s.reportRate("Refused", refused)
	}
}

// Package load sends GraphQL requests as cheaply as it can, since it shares the processors with what it measures.
package load

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Plan is a closed loop: each connection sends its next request when the last is answered.
type Plan struct {
	// Addrs are the servers' hosts and ports. Each gets as many of the connections.
	Addrs       []string
	Connections int
	// Requests is the most to send. With a Duration, sending also stops once that has passed.
	Requests int
	Duration time.Duration
	// PerSecond, if set, holds each request back until its turn at that rate.
	PerSecond int
	// Before, if set, runs once the connections are open, just before the clock starts.
	Before func()
	// Reply, if set, sees each reply as it comes.
	Reply func(number int, body []byte)
	// Request returns the token and the body of a request. It runs on the clock, so it must be cheap.
	Request func(number int) (token string, body []byte)
}

// Run opens the connections and then starts the clock. Once ctx ends, no more requests are begun. A connection that fails is an error.
// The first request is sent however late it is, so that a short run on a busy machine has a sample.
func Run(ctx context.Context, plan Plan) (Samples, error) {
	conns := make([]*conn, plan.Connections)
	for i := range conns {
		var err error
		if conns[i], err = dial(plan.Addrs[i%len(plan.Addrs)]); err != nil {
			return nil, err
		}
		defer conns[i].Close()
	}
	samples := make(Samples, plan.Requests)
	if plan.Before != nil {
		plan.Before()
	}
	var (
		failures = make([]error, len(conns))
		sent     atomic.Int64
		running  sync.WaitGroup
		start    = time.Now()
	)
	for i, conn := range conns {
		running.Go(func() {
			for now := time.Since(start); sent.Load() == 0 || ctx.Err() == nil && (plan.Duration == 0 || now < plan.Duration); {
				number := int(sent.Add(1)) - 1
				if number >= plan.Requests {
					return
				}
				if plan.PerSecond > 0 {
					time.Sleep(time.Duration(number)*time.Second/time.Duration(plan.PerSecond) - now)
					now = time.Since(start)
				}
				reply, err := conn.post(plan.Request(number))
				if err != nil {
					failures[i] = err
					return
				}
				samples[number] = Sample{Sent: now, Answered: time.Since(start), Outcome: outcomeOf(reply)}
				now = samples[number].Answered
				if plan.Reply != nil {
					plan.Reply(number, reply)
				}
			}
		})
	}
	running.Wait()
	return samples[:min(int(sent.Load()), plan.Requests)], cmp.Or(failures...)
}

package main

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/ovation/ovation/bench/load"
)

// otherWork is what --busy can ask for.
var otherWork = map[string]work{"ballots": ballots, "votes": votes, "front": frontPages, "claims": claims, "applies": applies}

// startOtherWork sends what --busy has asked for at a steady rate. All of it must be accepted, and be in SQL when it is stopped.
func (s *site) startOtherWork() (stop func()) {
	var jobs []func(context.Context)
	for name, rate := range s.Busy {
		c := otherWork[name](s)
		if c.token == nil {
			// Nobody knows how many users this will need, so each token is signed when its turn comes.
			c.token = newcomer
		}
		jobs = append(jobs, func(ctx context.Context) {
			for ctx.Err() == nil {
				check(c.try(ctx, steady(scaled(rate), time.Minute)).Expect(load.OK))
			}
			c.checkRecords()
		})
	}
	if len(jobs) > 0 && s.isOvation() {
		jobs = append(jobs, s.producer())
	}
	return inBackground(jobs...)
}

// inBackground starts some jobs. stop ends their context and waits for them, and may be called again.
func inBackground(jobs ...func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, job := range jobs {
		running.Go(func() { job(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// producer returns a job in which an admin closes, presents and voids, in a poll and a show of their own.
// It reports the slowest of each, and fails if one is refused.
func (s *site) producer() func(context.Context) {
	const ballotCount, pause = 100, 200 * time.Millisecond
	p := s.createPoll(nil)
	s.ballotsIn(p, bareReply).send(exactly(ballotCount))
	variables := object{"id": p.id, "show": s.createShow(p).id, "ballots": ballotCount}
	return func(ctx context.Context) {
		for done := false; !done; done = ctx.Err() != nil {
			// The second of each pair undoes the first.
			for _, step := range []struct{ name, mutation string }{
				{"close", closePoll},
				{"close", `mutation($id: ID!) { pollOpen(id: $id) { userErrors { code } } }`},
				{"present", `mutation($show: ID!) { showPresent(id: $show, pollId: null) { userErrors { code } } }`},
				{"present", presentPoll},
				{"void", `mutation($id: ID!, $ballots: Int!) { votesVoid(filter: {pollId: $id}, atMost: $ballots, reason: "A test") { userErrors { code } } }`},
				{"void", `mutation($id: ID!, $ballots: Int!) { votesRestore(filter: {pollId: $id}, atMost: $ballots, reason: "A test") { userErrors { code } } }`},
			} {
				time.Sleep(scaled(pause))
				// A new connection is the harder case, since the server must accept it.
				http.DefaultClient.CloseIdleConnections()
				s.timed("An admin's slowest "+step.name, step.mutation, variables)
			}
		}
	}
}

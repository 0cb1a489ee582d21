package main

import (
	"strconv"
	"time"

	"github.com/ovation/ovation/bench/load"
)

// event runs a whole show: a million voters as fast as they can go, then a steady stream, then the close.
// Each ballot has a key, which is what takes most room in Redis.
func event(s *site) {
	// A smoke run shrinks this twice, since a twentieth would still take many seconds.
	p, voterCount := s.createPoll(nil), scaled(scaled(1_000_000))
	voters := s.keyedBallotsIn(p, "poll { ballotCount }")
	shared := s.subscribe(users(scaled(4500)), livePoll(p, scoreboardFields))
	personal := s.subscribe(users(scaled(500)), livePoll(p, "viewerBallotsLeft "+scoreboardFields))
	cast := func(plan load.Plan) (load.Samples, []load.Sighting) {
		replies := make([]load.Sighting, plan.Requests)
		plan.Reply = func(number int, body []byte) {
			replies[number] = load.Sighting{Count: load.BallotCount(body), At: time.Now()}
		}
		samples := voters.send(plan)
		check(shared.Await(voters.accepted))
		check(personal.Await(voters.accepted))
		return samples, replies
	}

	emptyRedis := redisBytes()
	rush, rushReplies := cast(exactly(voterCount))
	s.reportRate("Ballots", rush)
	s.report("The last tenth's rate beside the first's", rush[voterCount-voterCount/10:].PerSecond()/rush[:voterCount/10].PerSecond())
	s.report("Servers, MB", s.residentBytes()/megabyte)
	s.report("Redis, bytes a voter", (redisBytes()-emptyRedis)/float64(voterCount))
	_, steadyReplies := cast(steady(1000, scaled(20*time.Second)))

	counts := s.admin(closePoll, object{"id": p.id}).Get("pollClose.poll.options.#.votes")
	for option := range pollOptions {
		if int(counts.Get(strconv.Itoa(option)).Int()) != voters.accepted/pollOptions {
			failf("%d ballots, spread evenly, were counted as %v", voters.accepted, counts)
		}
	}
	// This outlasts the three seconds for which a closed poll keeps its voters in Redis, the next sweep, and their freeing.
	time.Sleep(scaled(7 * time.Second))
	s.report("Redis before the first ballot, MB", emptyRedis/megabyte)
	s.report("Redis once the poll is closed, MB", redisBytes()/megabyte)
	reportLags := func(name string, audience *load.Audience) {
		audience.Close()
		s.reportTime("From a reply to the update of "+name+", p99", load.Percentile(audience.Lags(rushReplies), 0.99))
		s.reportTime("The same for "+name+" at 1,000 ballots a second", load.Percentile(audience.Lags(steadyReplies), 0.99))
	}
	reportLags("a shared document", shared)
	reportLags("one with a viewer field", personal)
}

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/ovation/ovation/bench/load"
)

const (
	eventVoters         = 1_000_000
	eventSharedWatchers = 4500
	eventViewerWatchers = 500
	steadyRate          = 1000
	steadyBallots       = 20_000
	// freeingTime outlasts the three seconds for which a closed poll keeps its members, the next sweep, and their freeing.
	freeingTime = 7 * time.Second

	castKeyedBallot = `mutation($id: ID!, $optionIds: [ID!]!, $key: String) {
		pollVote(id: $id, optionIds: $optionIds, idempotencyKey: $key) { poll { ballotCount } userErrors { code } } }`
)

// show is one poll with its watchers.
type show struct {
	*server
	entity
	cast           int
	shared, viewer *load.Audience
}

// event runs a whole show: a million voters as fast as they can go, then a steady stream, then the close.
func event(ctx context.Context, r *rig) error {
	return r.with(ctx, ovation, func(s *server) (err error) {
		voters, trickle := scaled(r, eventVoters), scaled(r, steadyBallots)
		users, sh := r.users(voters+trickle), &show{server: s}
		if sh.entity, err = s.createPoll(ctx); err != nil {
			return err
		}
		if sh.shared, err = s.watchPoll(ctx, sh.entity, scoreboardFields, users[:scaled(r, eventSharedWatchers)]); err != nil {
			return err
		}
		defer sh.shared.Close()
		if sh.viewer, err = s.watchPoll(ctx, sh.entity, "viewerBallotsLeft "+scoreboardFields, users[:scaled(r, eventViewerWatchers)]); err != nil {
			return err
		}
		defer sh.viewer.Close()
		return sh.run(ctx, voters, trickle)
	})
}

func (sh *show) run(ctx context.Context, voters, trickle int) error {
	r := sh.rig
	redisBytes := func() float64 { return r.redisFigure(ctx, "Memory", "used_memory") }
	emptyRedis := redisBytes()
	flood, floodReplies, err := sh.castBallots(ctx, load.Plan{Requests: voters})
	if err != nil {
		return err
	}
	fullRedis, fullServer := redisBytes(), sh.residentBytes()
	_, steadyReplies, err := sh.castBallots(ctx, load.Plan{Requests: trickle, PerSecond: steadyRate})
	if err != nil {
		return err
	}
	if err := sh.closeAndCheck(ctx); err != nil {
		return err
	}
	time.Sleep(freeingTime)
	sh.shared.Close()
	sh.viewer.Close()

	lag := func(audience *load.Audience, replies []load.Sighting) string {
		return format(milliseconds(load.Percentile(audience.Lags(replies), 0.99)))
	}
	first, last := flood[:voters/10].PerSecond(), flood[voters-voters/10:].PerSecond()
	printTable(fmt.Sprintf("The whole event: %d voters, %d watchers of a shared document and %d with a viewer field",
		voters, scaled(r, eventSharedWatchers), scaled(r, eventViewerWatchers)), []string{"", "one run"}, [][]string{
		{"Ballots a second", format(flood.PerSecond())},
		{"The first tenth, the last tenth, their ratio", fmt.Sprintf("%s, %s, %.2f", format(first), format(last), last/first)},
		{"Reply, p50 and p99 ms", format(milliseconds(flood.Latency(0.5))) + ", " + format(milliseconds(flood.Latency(0.99)))},
		{"Reply to update, p99 ms: shared, viewer", lag(sh.shared, floodReplies) + ", " + lag(sh.viewer, floodReplies)},
		{fmt.Sprintf("The same at %d ballots a second", steadyRate), lag(sh.shared, steadyReplies) + ", " + lag(sh.viewer, steadyReplies)},
		{"Server MB", format(fullServer / megabyte)},
		{"Redis MB, bytes a voter", format(fullRedis/megabyte) + ", " + format((fullRedis-emptyRedis)/float64(voters))},
		{"Redis MB before, and once closed", format(emptyRedis/megabyte) + ", " + format(redisBytes()/megabyte)},
	})
	return nil
}

// castBallots has the next users vote, each with a key of 36 characters, and waits until every watcher shows the sum.
func (sh *show) castBallots(ctx context.Context, plan load.Plan) (load.Samples, []load.Sighting, error) {
	users, replies := sh.rig.users(sh.cast + plan.Requests)[sh.cast:], make([]load.Sighting, plan.Requests)
	placeholder := uuid.NewString()
	var templates [][]byte
	for _, option := range sh.options {
		templates = append(templates, operation(castKeyedBallot, map[string]any{"id": sh.id, "optionIds": []string{option}, "key": placeholder}))
	}
	plan.Connections = sh.rig.Connections
	plan.Request = func(number int) (string, []byte) {
		return users[number], bytes.Replace(templates[number%pollOptions], []byte(placeholder), []byte(uuid.NewString()), 1)
	}
	plan.Reply = func(number int, body []byte) {
		replies[number] = load.Sighting{Count: load.BallotCount(body), At: time.Now()}
	}
	samples, err := sh.server.run(ctx, plan)
	if err != nil {
		return nil, nil, err
	}
	sh.cast += plan.Requests
	return samples, replies, errors.Join(sh.shared.Await(sh.cast), sh.viewer.Await(sh.cast))
}

func (sh *show) closeAndCheck(ctx context.Context) error {
	closed, err := sh.admin(ctx, `mutation($id: ID!) { pollClose(id: $id) { poll { options { votes } } } }`, map[string]any{"id": sh.id})
	if err != nil {
		return err
	}
	for i := range pollOptions {
		if votes := closed.Get(fmt.Sprintf("pollClose.poll.options.%d.votes", i)).Int(); int(votes) != sh.cast/pollOptions {
			return fmt.Errorf("option %d has %d votes, not %d", i, votes, sh.cast/pollOptions)
		}
	}
	return sh.expectRows(ctx, sh.cast, "votes WHERE target_id = $1", sh.id)
}

package main

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/ovation/ovation/bench/load"
)

const (
	producerBallots = 100
	betweenCues     = 200 * time.Millisecond
)

// producerColumns name what producer.during returns.
var producerColumns = []string{"slowest close ms", "slowest present ms", "slowest void ms"}

// producer closes, presents and voids, in a poll and a show of their own.
type producer struct {
	*server
	cue map[string]any
}

func (s *server) hireProducer(ctx context.Context) (*producer, error) {
	voters, err := s.newCrowd(ctx, pollKind)
	if err != nil {
		return nil, err
	}
	if _, err := voters.cast(ctx, load.Plan{Connections: fewConnections, Requests: producerBallots}); err != nil {
		return nil, err
	}
	showID, err := s.createShow(ctx, showCode, voters.targets[0])
	return &producer{s, map[string]any{"id": voters.targets[0].id, "show": showID, "ballots": producerBallots}}, err
}

// during goes through the cues until work returns, and fails if one is refused.
func (p *producer) during(ctx context.Context, work func() error) (slowest []float64, err error) {
	worked := make(chan error, 1)
	go func() { worked <- work() }()
	slowest = make([]float64, len(producerColumns))
	for {
		// The second of each pair undoes the first.
		for i, mutation := range []string{
			closePoll, `mutation($id: ID!) { pollOpen(id: $id) { userErrors { code } } }`,
			`mutation($show: ID!) { showPresent(id: $show, pollId: null) { userErrors { code } } }`,
			`mutation($show: ID!, $id: ID) { showPresent(id: $show, pollId: $id) { userErrors { code } } }`,
			`mutation($id: ID!, $ballots: Int!) { votesVoid(filter: {pollId: $id}, atMost: $ballots, reason: "A test") { userErrors { code } } }`,
			`mutation($id: ID!, $ballots: Int!) { votesRestore(filter: {pollId: $id}, atMost: $ballots, reason: "A test") { userErrors { code } } }`,
		} {
			time.Sleep(scaled(p.rig, betweenCues))
			// A new connection is the harder case, since the server must accept it.
			http.DefaultClient.CloseIdleConnections()
			began := time.Now()
			if _, err := p.admin(ctx, mutation, p.cue); err != nil {
				return nil, errors.Join(err, <-worked)
			}
			slowest[i/2] = max(slowest[i/2], milliseconds(time.Since(began)))
		}
		if len(worked) > 0 {
			return slowest, <-worked
		}
	}
}

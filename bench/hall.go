package main

import (
	"context"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/bench/load"
)

const (
	hallPhones = 5000
	// An Audience goes by the last ballotCount that it is sent. Here that is the last option's votes, which only a voter sees.
	watchResults = `subscription { liveShow(code: "` + showCode + `") { current { id options { id ballotCount: votes } } } }`
)

// guestHall has phones behind one address sign in at once, as the ballot does while it waits, and then tap at once in two polls.
func guestHall(ctx context.Context, r *rig) error {
	return r.with(ctx, ovation.far(), func(s *server) error {
		guests, signIn := make([]string, scaled(r, hallPhones)), operation("mutation { guestSignIn { token } }", nil)
		signIns, err := s.run(ctx, load.Plan{
			Connections: len(guests), Requests: len(guests),
			Request: func(int) (string, []byte) { return "", signIn },
			Reply:   func(phone int, body []byte) { guests[phone] = gjson.GetBytes(body, "data.guestSignIn.token").String() },
		})
		if err != nil {
			return err
		}
		polls, err := s.createMany(ctx, pollKind, 2)
		if err != nil {
			return err
		}
		showID, err := s.createShow(ctx, showCode, polls...)
		if err != nil {
			return err
		}
		phones, err := s.subscribe(ctx, operation(watchResults, nil), guests)
		if err != nil {
			return err
		}
		defer phones.Close()
		printTable(fmt.Sprintf("%d phones behind one address, signed in within %s ms, under AFTER_VOTE; a poll is open for 10 s", len(guests), format(milliseconds(signIns.Span()))),
			[]string{"poll", "ballots", "refused, and sent again", "all are counted after ms", "all have the results after ms"}, nil)
		for i, poll := range polls {
			if _, err := s.admin(ctx, `mutation($id: ID!) { pollUpdate(id: $id, input: {allowGuests: true, resultsVisibility: AFTER_VOTE}) { userErrors { code } } }`,
				map[string]any{"id": poll.id}); err != nil {
				return err
			}
			if err := s.presentPoll(ctx, showID, poll); err != nil {
				return err
			}
			row, err := s.tapAtOnce(ctx, poll, guests, phones)
			if err != nil {
				return err
			}
			printRow(append([]string{fmt.Sprint(i + 1)}, row...))
		}
		return nil
	})
}

// tapAtOnce sends a refused ballot again after a second, as the page does. It fails unless all count within ten tries.
func (s *server) tapAtOnce(ctx context.Context, poll entity, guests []string, phones *load.Audience) ([]string, error) {
	const tries = 10
	if err := phones.Await(0); err != nil {
		return nil, err
	}
	ballot, refusals := pollKind.body(poll, pollOptions-1), 0
	var began time.Time
	for try, waiting := 0, guests; try < tries && len(waiting) > 0; try++ {
		plan := load.Plan{Addr: s.addr, Connections: len(waiting), Requests: len(waiting), Request: func(phone int) (string, []byte) { return waiting[phone], ballot }}
		if try == 0 {
			plan.Before = func(context.Context) error { began = time.Now(); return nil }
		} else {
			time.Sleep(time.Second)
		}
		taps, err := load.Run(ctx, plan)
		if err != nil {
			return nil, err
		}
		var refused []string
		for phone, tap := range taps {
			if tap.Outcome == rateLimited {
				refused = append(refused, waiting[phone])
			}
		}
		waiting, refusals = refused, refusals+len(refused)
	}
	counted := time.Since(began)
	if err := s.expectRows(ctx, len(guests), "votes WHERE target_id = $1", poll.id); err != nil {
		return nil, err
	}
	err := phones.Await(len(guests))
	return []string{fmt.Sprint(len(guests)), fmt.Sprint(refusals), format(milliseconds(counted)), format(milliseconds(time.Since(began)))}, err
}

package main

import (
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/bench/load"
)

// hall has phones behind one address sign in at once, as the ballot page does while it waits, and then tap at once in two polls.
func hall(s *site) {
	guests := make([]string, scaled(5000))
	signIn := &crowd{site: s, token: always(""), body: always(operation("mutation { guestSignIn { token } }", nil))}
	s.reportTime("All are signed in after", signIn.send(load.Plan{
		Connections: len(guests), Requests: len(guests),
		Reply: func(phone int, body []byte) { guests[phone] = gjson.GetBytes(body, "data.guestSignIn.token").String() },
	}).Span())

	terms := object{"allowGuests": true, "resultsVisibility": "AFTER_VOTE"}
	polls := []poll{s.createPoll(terms), s.createPoll(terms)}
	evening := s.createShow(polls...)
	// An Audience goes by the last ballotCount that it is sent. Here that is the last option's votes, which only a voter sees.
	phones := s.subscribe(operation(`subscription($code: String!) { liveShow(code: $code) { current { id options { id ballotCount: votes } } } }`,
		object{"code": evening.code}), guests)
	defer phones.Close()
	for i, p := range polls {
		label := fmt.Sprintf("Poll %d: ", i+1)
		s.admin(presentPoll, object{"show": evening.id, "id": p.id})
		check(phones.Await(0))
		p.options = p.options[pollOptions-1:]
		began, refusals := tapAtOnce(s.ballotsIn(p, bareReply), guests)
		s.reportTime(label+"all are counted after", time.Since(began))
		check(phones.Await(len(guests)))
		s.reportTime(label+"all have the results after", time.Since(began))
		s.report(label+"ballots refused, and sent again", float64(refusals))
	}
}

// tapAtOnce sends a request for each token, and a refused one again after a second, as the pages do. All must count within ten tries.
func tapAtOnce(c *crowd, tokens []string) (began time.Time, refusals int) {
	const tries = 10
	for try := range tries {
		first, plan := c.sent, load.Plan{Connections: len(tokens), Requests: len(tokens)}
		if try == 0 {
			plan.Before = func() { began = time.Now() }
		}
		c.token = func(number int) string { return tokens[number-first] }
		var refused []string
		for phone, tap := range c.send(plan, rateLimited) {
			if tap.Outcome == rateLimited {
				refused = append(refused, tokens[phone])
			}
		}
		if len(refused) == 0 {
			return began, refusals
		}
		tokens, refusals = refused, refusals+len(refused)
		time.Sleep(time.Second)
	}
	failf("%d phones were refused %d times", len(tokens), tries)
	return began, refusals
}

package main

import (
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/bench/load"
)

// hall has phones behind one address sign in at once, as the ballot page does while it waits, and then tap at once in two polls.
func hall(s *site) {
	guests, took := s.signInGuests(scaled(5000))
	s.reportTime("All are signed in after", took)

	terms := object{"allowGuests": true, "resultsVisibility": "AFTER_VOTE"}
	polls := []poll{s.createPoll(terms), s.createPoll(terms)}
	evening := s.createShow(polls...)
	// An Audience goes by the first ballotCount that it is sent. Here that is the first option's votes, which only a voter sees.
	phones := s.subscribe(guests, operation(`subscription($code: String!) { liveShow(code: $code) { current { id options { id ballotCount: votes } } } }`,
		object{"code": evening.code}))
	defer phones.Close()
	for i, p := range polls {
		label := fmt.Sprintf("Poll %d: ", i+1)
		s.admin(presentPoll, object{"show": evening.id, "id": p.id})
		check(phones.Await(0))
		p.options = p.options[:1]
		voters := s.ballotsIn(p, bareReply)
		voters.token = inTurn(guests)
		began, refusals := allAtOnce(voters, len(guests))
		s.reportTime(label+"all are counted after", time.Since(began))
		check(phones.Await(len(guests)))
		s.reportTime(label+"all have the results after", time.Since(began))
		s.report(label+"ballots refused, and sent again", float64(refusals))
	}
}

// signInGuests signs in so many phones at once, and returns their tokens.
func (s *site) signInGuests(phones int) (guests []string, took time.Duration) {
	guests = make([]string, phones)
	signIn := &crowd{site: s, token: always(""), body: always(operation("mutation { guestSignIn { token } }", nil))}
	keep := func(phone int, body []byte) { guests[phone] = gjson.GetBytes(body, "data.guestSignIn.token").String() }
	return guests, signIn.send(load.Plan{Connections: phones, Requests: phones, Reply: keep}).Span()
}

// allAtOnce has so many phones each send their request of a crowd, and a refused one again after a second, as the pages do.
// All must be accepted within ten tries.
func allAtOnce(c *crowd, phones int) (began time.Time, refusals int) {
	const tries = 10
	token, body, waiting := c.token, c.body, make([]int, phones)
	for phone := range waiting {
		waiting[phone] = phone
	}
	for try := range tries {
		first, plan := c.sent, load.Plan{Connections: len(waiting), Requests: len(waiting)}
		if try == 0 {
			plan.Before = func() { began = time.Now() }
		}
		c.token = func(number int) string { return token(waiting[number-first]) }
		c.body = func(number int) []byte { return body(waiting[number-first]) }
		var refused []int
		for i, sample := range c.send(plan, rateLimited) {
			if sample.Outcome == rateLimited {
				refused = append(refused, waiting[i])
			}
		}
		if len(refused) == 0 {
			return began, refusals
		}
		waiting, refusals = refused, refusals+len(refused)
		time.Sleep(time.Second)
	}
	failf("%d phones were refused %d times", len(waiting), tries)
	return began, refusals
}

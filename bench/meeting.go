package main

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/ovation/ovation/bench/load"
)

// meeting goes through a large members' meeting: its roll and passes, the door, weighted and secret ballots, and the sealing.
func meeting(s *site) {
	var members, holders []object
	var tokens []string
	for number := range scaled(10_000) {
		id, name := fmt.Sprintf("member%d@example.com", number), fmt.Sprint("Member Number ", number)
		members = append(members, object{"userId": id, "name": name, "weight": fmt.Sprintf("%d.25", 1+number%40)})
		holders, tokens = append(holders, object{"userId": id, "name": name}), append(tokens, sign(id))
	}
	roll := s.timed("Saving the roll (target 5,000)", `mutation($members: [MemberInput!]!) { rollCreate(input: {name: "Members", members: $members}) { roll { id } userErrors { message } } }`,
		object{"members": members}).Get("rollCreate.roll.id").String()
	codes := s.timed("Making its passes (target 5,000)", `mutation($holders: [PassInput!]!) { passesCreate(holders: $holders, idempotencyKey: "all") { passes { code } userErrors { message } } }`,
		object{"holders": holders}).Get("passesCreate.passes.#.code").Array()

	arriving := &crowd{site: s, token: always(""), body: func(member int) []byte {
		return operation(`mutation($code: String!) { passSignIn(code: $code) { token userErrors { code } } }`, object{"code": codes[member].String()})
	}}
	began, _ := allAtOnce(arriving, len(members)/5)
	s.reportTime(fmt.Sprintf("%d members behind one address are signed in after (target 10,000)", len(members)/5), time.Since(began))

	// A poll lasts only as long as its members do, so each kind has several, in turn.
	const pollsOfEachKind = 3
	var open, weighted, secret []float64
	s.castAll(s.createPoll(nil), tokens)
	for range pollsOfEachKind {
		open = append(open, s.castAll(s.createPoll(nil), tokens))
		motion := s.createPoll(object{"rollId": roll})
		s.timed("Noting a proxy at the door, at the slowest", `mutation($id: ID!, $put: [MemberInput!]) { rollUpdate(id: $id, input: {put: $put}) { userErrors { message } } }`,
			object{"id": roll, "put": []object{{"userId": members[0]["userId"], "proxyId": rand.Text()}}})
		weighted = append(weighted, s.castAll(motion, tokens))
		election := s.createPoll(object{"rollId": roll, "secret": true, "weighted": false})
		secret = append(secret, s.castAll(election, tokens))
		s.seal(election, len(members))
	}
	s.report("Ballots a second in an open poll", median(open))
	s.report("Weighted ballots on the roll, as a share of that (target 0.9)", median(ratios(weighted, open)))
	s.report("Secret ballots on the roll, as a share of that (target 0.9)", median(ratios(secret, open)))
}

// castAll returns the rate at which a poll takes a ballot from each token. Each has a random key, as the ballot page's has.
func (s *site) castAll(p poll, tokens []string) float64 {
	voters := s.keyedBallotsIn(p, realReply)
	voters.token = inTurn(tokens)
	return voters.send(exactly(len(tokens))).PerSecond()
}

// seal closes a secret poll while another takes 1,000 ballots a second. The published list must have every ballot, and match the digest.
func (s *site) seal(p poll, ballotCount int) {
	others, plan, started := ballots(s), steady(scaled(1000), 10*time.Second), make(chan struct{})
	plan.Before = func() { close(started) }
	stop := inBackground(func(ctx context.Context) {
		samples := others.try(ctx, plan)
		check(samples.Expect(load.OK))
		s.reportTime("The slowest ballot in another poll meanwhile", samples.Latency(1))
	})
	<-started
	time.Sleep(scaled(time.Second))
	digest := s.timed("Sealing, at the slowest (target 2,000)", `mutation($id: ID!) { pollClose(id: $id) { poll { ballotsDigest } userErrors { message } } }`,
		object{"id": p.id}).Get("pollClose.poll.ballotsDigest").String()
	stop()
	others.checkRecords()
	_, list := get("http://" + s.addrs[0] + "/polls/" + p.id + "/ballots.csv")
	if rows := strings.Count(string(list), "\n") - 1; rows != ballotCount || fmt.Sprintf("%x", sha256.Sum256(list)) != digest {
		failf("%d ballots were sealed with the digest %q, and their list has %d rows: %.200s", ballotCount, digest, rows, list)
	}
}

//go:build unix && !race

package failure

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// shownFields say whether a target is closed, and how many records it has. A coupon gives the stock that is left.
var shownFields = map[entity]string{
	article: "state: votingOpen count: votes",
	poll:    "state: status count: ballotCount",
	coupon:  "state: status count: leftCount",
}

var crowdMutations = map[entity]string{
	article: `mutation($id: ID!) { it: articleVote(id: $id) { shown: article { ` + shownFields[article] + ` } userErrors { code } } }`,
	poll: `mutation($id: ID!, $option: ID!, $key: String) { it: pollVote(id: $id, optionIds: [$option], idempotencyKey: $key) {
		record: ballot { id } shown: poll { ` + shownFields[poll] + ` } userErrors { code } } }`,
	coupon: `mutation($id: ID!, $key: String) { it: couponClaim(id: $id, idempotencyKey: $key) { record: claim { id } userErrors { code } } }`,
}

// crowdCall is one sending of a command, and its answer.
type crowdCall struct {
	command
	// number goes into SQL with a vote or a ballot, as the voter's address.
	number         int
	sent, answered time.Time
	outcome        string
	// recordID is empty for a vote on an article, whose answer has none.
	recordID string
	// frozen is set if the server was frozen at some time during the call.
	frozen bool
}

func (c *crowdCall) String() string {
	return fmt.Sprintf("call %d, %s to %s: %s: %s %s", c.number, c.sent.Format(clockTime), c.answered.Format(clockTime), c.command, c.outcome, c.recordID)
}

const clockTime = "15:04:05.000"

// sighting is a reply that showed a target as closed, and the number of records that it showed.
type sighting struct {
	on      *target
	at      time.Time
	records int
}

// send makes one call and records it. It returns nil if the server is down.
func (c *crowd) send(s *server, q command) *crowdCall {
	process := s.process.Load()
	if process == nil {
		return nil
	}
	call, vars := &crowdCall{command: q, number: int(c.numbers.Add(1))}, kit.Vars{"id": q.on.id}
	if q.on.kind == poll {
		vars["option"] = q.option()
	}
	if q.key != "" {
		vars["key"] = q.key
	}
	client, freezes := process.AsCaller(identity.Caller{ID: q.voterID(), Guest: q.byGuest()}).From(addressOf(call.number).String()), s.freezes.Load()
	call.sent = time.Now()
	reply := client.Try(crowdMutations[q.on.kind], vars)
	call.answered, call.outcome, call.recordID = time.Now(), reply.Outcome(), reply.Text("it.record.id")
	call.frozen = s.frozenSince(freezes)
	c.noteIfClosed(q.on, reply, "it.shown")

	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, call)
	return call
}

// read checks that a server shows a target, or else says that it cannot.
func (c *crowd) read(s *server, t *target) {
	process := s.process.Load()
	if process == nil {
		return
	}
	reply := process.Anonymous().Try(fmt.Sprintf("query($id: ID!) { shown: %s(id: $id) { %s } }", t.kind, shownFields[t.kind]), kit.Vars{"id": t.id})
	if !unsettled(reply.Outcome()) {
		assert.True(c.t, reply.Get("shown.count").Exists(), "a read of %s showed missing state: %s", t, reply)
		c.noteIfClosed(t, reply, "shown")
	}
}

func (c *crowd) noteIfClosed(t *target, reply *kit.Reply, path string) {
	if reply.Text(path+".state") != map[entity]string{article: "false", poll: "CLOSED", coupon: "EXPIRED"}[t.kind] {
		return
	}
	seen := sighting{on: t, at: time.Now(), records: reply.Int(path + ".count")}
	if t.kind == coupon {
		seen.records = t.stock - seen.records
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sightings = append(c.sightings, seen)
}

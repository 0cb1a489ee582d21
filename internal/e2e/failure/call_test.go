//go:build unix && !race

package failure

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

type entity string

const (
	article entity = "article"
	poll    entity = "poll"
	coupon  entity = "coupon"
	offer   entity = "offer"
	motion  entity = "motion"
)

var entities = []entity{article, poll, coupon}

type action string

const (
	vote      action = "vote"
	unvote    action = "unvote"
	ballot    action = "ballot"
	change    action = "change"
	claim     action = "claim"
	redeem    action = "redeem"
	refund    action = "refund"
	edit      action = "edit"
	void      action = "void"
	closePoll action = "close"
	reopen    action = "reopen"
	pause     action = "pause"
	resume    action = "resume"
	restock   action = "restock"
	applyCode action = "apply"
	adjust    action = "adjust"
	cancel    action = "cancel"
	// These are the motion's.
	enrol          action = "enrol"
	strikeOff      action = "strike off"
	weightedBallot action = "weighted ballot"
	// expire is no request: it is a release that SQL has on record.
	expire action = "expire"
	// tally is no request: it ends a history with the figures in SQL.
	tally action = "tally"
)

// A user has more keys than ballots or claims, so that the limit is tried.
const (
	keysPerUser    = 3
	limitPerUser   = 2
	ordersPerClaim = 2
)

// replacedBy has, for each key of a change, the key of the ballot that it replaces. Two changes compete for the
// first ballot, and one replaces another change.
var replacedBy = map[int]int{3: 0, 4: 0, 5: 1, 6: 2, 7: 3}

const unavailable = "UNAVAILABLE"

// request is a mutation that may be sent several times.
type request struct {
	entity           entity
	action           action
	user, key, order int
	total            int
	claimID          string
	// ballotID is what a change replaces.
	ballotID string
	// shares and proxy are what an enrol gives a member. In a weighted ballot, proxy is who casts it.
	shares, proxy int
}

// call is one sending of a request, and its answer.
type call struct {
	request
	// number goes into SQL with the call's effect, as the voter's address or in the actor's id.
	number         int
	sent, answered time.Duration
	outcome        string
	// value is the id of the record, or how many votes were voided.
	value string
}

func unknown(outcome string) bool { return outcome == unavailable || outcome == kit.NoReply }

// busy is the answer to a request that has waited too long in its lane, as behind a stalled store. It has had no effect.
const busy = "RATE_LIMITED"

// unsettled reports whether a client sends its request again.
func unsettled(outcome string) bool { return unknown(outcome) || outcome == busy }

func (c *call) unknown() bool { return unknown(c.outcome) }

func (c *call) String() string {
	return fmt.Sprintf("call %d, %s to %s: %+v: %s %s", c.number, c.sent, c.answered, c.request, c.outcome, c.value)
}

func addressOf(number int) netip.Addr {
	return netip.AddrFrom4([4]byte{10, byte(number >> 16), byte(number >> 8), byte(number)})
}

func (c *call) address() netip.Addr { return addressOf(c.number) }
func (c *call) actorID() string     { return fmt.Sprint("staff", c.number) }
func (q request) userID() string    { return fmt.Sprint("user", q.user) }
func (q request) orderID() string   { return fmt.Sprint(q.claimID, "-", q.order) }

// mutation returns the field that a call sends, what to select of its payload, and whether staff send it.
func (r *trial) mutation(c *call) (field, selection string, byStaff bool) {
	if c.entity == offer {
		return r.offerMutation(c)
	}
	if c.entity == motion {
		return r.motionMutation(c)
	}
	id := "id: " + strconv.Quote(r.ids[c.entity])
	switch c.action {
	case vote:
		return "articleVote(" + id + ")", "", false
	case unvote:
		return "articleUnvote(" + id + ")", "", false
	case ballot, change:
		option, replaces := r.options[(c.user+c.key)%len(r.options)], "null"
		if c.action == change {
			replaces = strconv.Quote(c.ballotID)
		}
		return fmt.Sprintf(`pollVote(%s, optionIds: [%q], idempotencyKey: "%d", replaces: %s)`, id, option, c.key, replaces), "record: ballot { id }", false
	case claim:
		return fmt.Sprintf(`couponClaim(%s, idempotencyKey: "%d")`, id, c.key), "record: claim { id }", false
	case redeem:
		return fmt.Sprintf(`couponRedeem(claimId: %q, orderId: %q, userId: %q, subtotal: {amount: "50", currency: "USD"})`,
			c.claimID, c.orderID(), c.userID()), "record: redemption { id }", true
	case refund:
		return fmt.Sprintf(`couponRefund(claimId: %q, orderId: %q)`, c.claimID, c.orderID()), "", true
	case void:
		return fmt.Sprintf(`votesVoid(filter: {%sId: %q, voterIds: [%q]}, atMost: 9, reason: "a bot")`, c.entity, r.ids[c.entity], c.userID()), "count", true
	case closePoll:
		return "pollClose(" + id + ")", "", true
	case reopen:
		return "pollOpen(" + id + ")", "", true
	case pause, resume:
		return fmt.Sprintf("couponUpdate(%s, input: {paused: %t})", id, c.action == pause), "", true
	case restock:
		return fmt.Sprintf("couponUpdate(%s, input: {totalCount: %d})", id, c.total), "", true
	default:
		change := map[entity]string{article: `title: "Edited"`, poll: "listed: true", coupon: `name: "Edited"`}[c.entity]
		return fmt.Sprintf("%sUpdate(%s, input: {%s})", c.entity, id, change), "", true
	}
}

// send makes one call and records it. It returns nil if the server is down.
func (r *trial) send(s *server, q request) *call {
	process := s.process.Load()
	if process == nil {
		return nil
	}
	c := &call{request: q, number: int(r.numbers.Add(1))}
	field, selection, byStaff := r.mutation(c)
	client := process.As(cmp.Or(c.proxyID(), c.userID())).From(c.address().String())
	if byStaff {
		client = process.As(c.actorID(), identity.Admin)
	}
	freezes := s.freezes.Load()
	c.sent = time.Since(r.began)
	reply := client.Try(fmt.Sprintf("mutation { it: %s { %s userErrors { code } } }", field, selection))
	c.answered, c.outcome, c.value = time.Since(r.began), reply.Outcome(), reply.Text("it.record.id")+reply.Text("it.count")

	r.mu.Lock()
	defer r.mu.Unlock()
	r.history = append(r.history, c)
	if c.outcome == kit.OK {
		r.report.writes[mutationOf(field)]++
	}
	if !s.frozenSince(freezes) && c.outcome == unavailable {
		r.report.slowestUnavailable = max(r.report.slowestUnavailable, c.answered-c.sent)
	}
	if c.action == applyCode && c.outcome == kit.OK {
		r.sales = append(r.sales, request{entity: offer, user: c.user, order: c.order, claimID: reply.Text("it.record.claim.id")})
	}
	if c.entity == coupon && c.action == claim && c.outcome == kit.OK && !slices.ContainsFunc(r.claims, func(known request) bool { return known.claimID == c.value }) {
		r.claims = append(r.claims, request{entity: coupon, user: c.user, key: c.key, claimID: c.value})
	}
	if (c.action == ballot || c.action == change) && c.outcome == kit.OK {
		for _, key := range slices.Sorted(maps.Keys(replacedBy)) {
			if replacedBy[key] == c.key {
				r.changes = append(r.changes, request{entity: poll, user: c.user, key: key, ballotID: c.value})
			}
		}
	}
	return c
}

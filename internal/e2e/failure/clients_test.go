//go:build unix && !race

package failure

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	thinkTime = 100 * time.Millisecond
	maxSends  = 4
	// The users at work slide upwards, so that there are always some new ones and some that meet on two servers.
	usersAtWork   = 5
	callsPerUser  = 16
	recentClaims  = 4
	recentChanges = 6
)

// work is one client. It keeps to one entity, and to one server except when it repeats a request.
func (r *round) work(ctx context.Context, dice *rand.Rand, home int, on entity) {
	think := func() { time.Sleep(time.Duration(dice.Int64N(int64(2 * thinkTime)))) }
	for ctx.Err() == nil {
		if dice.IntN(8) == 0 {
			r.read(r.servers[home])
		}
		for _, q := range r.plan(dice, on) {
			for sends := 0; sends < maxSends; sends++ {
				think()
				if c := r.send(r.servers[(home+sends/2)%serverCount], q); c != nil && !unsettled(c.outcome) {
					break
				}
			}
		}
	}
}

func (r *round) plan(dice *rand.Rand, on entity) (plan []request) {
	q := request{entity: on, user: r.firstUser() + dice.IntN(usersAtWork), key: dice.IntN(keysPerUser)}
	var actions []action
	switch roll := dice.IntN(100); {
	case on == offer:
		q, actions = r.planOffer(dice, q, roll)
	case roll < 4:
		actions = []action{edit}
	case on == coupon:
		q, actions = r.planCoupon(dice, q, roll)
	case roll < 9:
		actions = []action{void}
	case on == poll && roll < 13:
		actions = []action{shut, reopen}
	case on == poll && roll < 16:
		actions = []action{reopen}
	case on == poll:
		q, actions = r.planPoll(dice, q, roll)
	case roll < 40:
		actions = []action{unvote}
	default:
		actions = []action{vote}
	}
	for _, q.action = range actions {
		plan = append(plan, q)
	}
	return plan
}

func (r *round) planPoll(dice *rand.Rand, q request, roll int) (request, []action) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if roll < 65 || len(r.changes) < recentChanges {
		return q, []action{ballot}
	}
	return r.changes[len(r.changes)-1-dice.IntN(recentChanges)], []action{change}
}

func (r *round) planCoupon(dice *rand.Rand, q request, roll int) (request, []action) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case roll < 7:
		return q, []action{pause, resume}
	case roll < 9:
		return q, []action{resume}
	case roll < 19:
		// The stock stays close to running out.
		q.total = max(1, len(r.claims)-1+dice.IntN(12))
		return q, []action{restock}
	case roll < 65 || len(r.claims) < recentClaims:
		return q, []action{claim}
	}
	q = r.claims[len(r.claims)-1-dice.IntN(recentClaims)]
	q.order = dice.IntN(ordersPerClaim)
	if roll < 90 {
		return q, []action{redeem}
	}
	return q, []action{refund}
}

func (r *round) firstUser() int { return int(r.numbers.Load()) / callsPerUser }

// read checks that a server shows everything, and every claim acknowledged so far, or else says that it cannot.
func (r *round) read(s *server) {
	process := s.process.Load()
	if process == nil {
		return
	}
	r.mu.Lock()
	claimed := len(r.claims)
	r.mu.Unlock()
	reply := process.As("reader").Try(`query($article: ID!, $poll: ID!, $coupon: ID!) {
		articles(first: 10) { nodes { id } } article(id: $article) { votes } poll(id: $poll) { id } coupon(id: $coupon) { totalCount leftCount } }`,
		kit.Vars{"article": r.ids[article], "poll": r.ids[poll], "coupon": r.ids[coupon]})
	if unsettled(reply.Outcome()) {
		return
	}
	ranked := 1
	if r.crowd != nil {
		ranked = 10
	}
	whole := len(reply.Texts("articles.nodes")) == ranked && reply.Int("article.votes") > 0 && reply.Text("poll.id") != "" && reply.Int("coupon.totalCount") > 0
	assert.True(r.t, whole, "a read showed missing state: %s", reply)
	if !r.mayBeStale.Load() {
		assert.GreaterOrEqual(r.t, reply.Int("coupon.totalCount")-reply.Int("coupon.leftCount"), claimed, "a read went back in time")
	}
}

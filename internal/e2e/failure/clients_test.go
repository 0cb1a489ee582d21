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
	// The clients pick from a sliding window of user numbers, so some users are always new and some are on two servers at once.
	usersAtWork   = 5
	callsPerUser  = 16
	recentClaims  = 4
	recentChanges = 6
)

// work is one client. It keeps to one entity, and to one server except when it repeats a request.
func (r *trial) work(ctx context.Context, random *rand.Rand, home int, on entity) {
	think := func() { time.Sleep(time.Duration(random.Int64N(int64(2 * thinkTime)))) }
	for ctx.Err() == nil {
		if random.IntN(8) == 0 {
			r.read(r.servers[home])
		}
		for _, q := range r.plan(random, on) {
			for sends := 0; sends < maxSends; sends++ {
				think()
				if c := r.send(r.servers[(home+sends/2)%serverCount], q); c != nil && !unsettled(c.outcome) {
					break
				}
			}
		}
	}
}

func (r *trial) plan(random *rand.Rand, on entity) (plan []request) {
	q := request{entity: on, user: r.firstUser() + random.IntN(usersAtWork), key: random.IntN(keysPerUser)}
	var actions []action
	switch roll := random.IntN(100); {
	case on == offer:
		q, actions = r.planOffer(random, q, roll)
	case on == motion:
		q, actions = r.planMotion(random, roll)
	case roll < 4:
		actions = []action{edit}
	case on == coupon:
		q, actions = r.planCoupon(random, q, roll)
	case roll < 9:
		actions = []action{void}
	case on == poll && roll < 13:
		actions = []action{closePoll, reopen}
	case on == poll && roll < 16:
		actions = []action{reopen}
	case on == poll:
		q, actions = r.planPoll(random, q, roll)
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

func (r *trial) planPoll(random *rand.Rand, q request, roll int) (request, []action) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if roll < 65 || len(r.changes) < recentChanges {
		return q, []action{ballot}
	}
	return r.changes[len(r.changes)-1-random.IntN(recentChanges)], []action{change}
}

func (r *trial) planCoupon(random *rand.Rand, q request, roll int) (request, []action) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case roll < 7:
		return q, []action{pause, resume}
	case roll < 9:
		return q, []action{resume}
	case roll < 19:
		// The stock stays close to running out.
		q.total = max(1, len(r.claims)-1+random.IntN(12))
		return q, []action{restock}
	case roll < 65 || len(r.claims) < recentClaims:
		return q, []action{claim}
	}
	q = r.claims[len(r.claims)-1-random.IntN(recentClaims)]
	q.order = random.IntN(ordersPerClaim)
	if roll < 90 {
		return q, []action{redeem}
	}
	return q, []action{refund}
}

func (r *trial) firstUser() int { return int(r.numbers.Load()) / callsPerUser }

// read checks that a server shows everything, and every claim acknowledged so far, or else says that it cannot.
func (r *trial) read(s *server) {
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

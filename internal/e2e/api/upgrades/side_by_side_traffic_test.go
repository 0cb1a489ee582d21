package upgrades

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	upgradeClients = 12
	// repeatPause keeps one user's repeats under the rate limit.
	repeatPause = 25 * time.Millisecond
	// refusedByRelease is the release's answer to a request that needs a table which has been renamed.
	refusedByRelease = "INTERNAL"
)

// upgradeTraffic is clients who use every kind of write, on the release and then on both servers.
type upgradeTraffic struct {
	t       *testing.T
	release *kit.Endpoint
	// successor is nil until the new server is ready.
	successor atomic.Pointer[kit.Endpoint]

	poll            api.Poll
	article, coupon string

	visitors, finished atomic.Int64
	enough             atomic.Bool
	clients            sync.WaitGroup

	mu sync.Mutex
	// acknowledged has the records that the servers' answers vouch for, under the queries that find them in SQL.
	acknowledged map[string][]string
}

const (
	storedBallots     = `SELECT voter_id || ' ' || id FROM votes WHERE option_ids <> ''`
	storedVotes       = `SELECT voter_id FROM votes WHERE option_ids = '' AND voter_id <> 'admin'`
	storedClaims      = `SELECT user_id || ' ' || id FROM claims`
	storedRedemptions = `SELECT user_id || ' ' || id FROM coupon_redemptions`
	storedRefunds     = `SELECT order_id FROM coupon_redemptions WHERE refunded_at IS NOT NULL UNION ALL SELECT order_id FROM coupon_early_refunds`
	storedCreates     = `SELECT id FROM polls WHERE idempotency_key IS NOT NULL UNION ALL SELECT id FROM coupons WHERE idempotency_key IS NOT NULL`
)

func startUpgradeTraffic(t *testing.T, release *kit.Endpoint) *upgradeTraffic {
	// Where a user may have several records, no unique index would stop one request from counting twice under two slots.
	admin := release.Admin()
	created := admin.Must(api.PollCreate, api.PollInput(vars{"ballotsPerVoter": 2}))
	u := &upgradeTraffic{
		t: t, release: release, acknowledged: map[string][]string{}, article: api.PostArticle(admin),
		poll: api.CreatedPoll(created),
	}
	u.coupon = admin.Must(api.CouponCreate, api.CouponInput(vars{"totalCount": 1_000_000, "claimsPerUser": 2, "requiresPollId": u.poll.ID})).
		Text("couponCreate.coupon.id")
	for range upgradeClients {
		u.clients.Go(func() {
			for !u.enough.Load() && !t.Failed() {
				u.visit(int(u.visitors.Add(1)))
				u.finished.Add(1)
			}
		})
	}
	return u
}

// flow waits until visits that began after the call have ended.
func (u *upgradeTraffic) flow() {
	u.t.Helper()
	goal := u.visitors.Load() + 2*upgradeClients
	kit.Eventually(u.t, "the clients get on", func() bool { return u.finished.Load() >= goal || u.t.Failed() })
	require.False(u.t, u.t.Failed())
}

// stop lets each client finish its visit, so that no outcome stays unknown.
func (u *upgradeTraffic) stop() {
	u.enough.Store(true)
	u.clients.Wait()
}

// visit takes a new user through every write. Each locks the tables in an order of its own, which the migration must survive.
func (u *upgradeTraffic) visit(number int) {
	user, order := identity.Caller{ID: fmt.Sprint("user", number)}, fmt.Sprint("order", number)
	checkout := identity.Caller{ID: "till", Roles: []identity.Role{identity.Checkout}}
	admin := identity.Caller{ID: "admin", Roles: []identity.Role{identity.Admin}}

	u.note(storedBallots, user.ID, u.settle(user, api.PollVote, u.poll.Keyed("key", number%3)).Text("pollVote.ballot.id"))
	u.settle(user, api.ArticleVote, vars{"id": u.article})
	u.note(storedVotes, user.ID)
	claim := u.settle(user, api.CouponClaim, vars{"id": u.coupon, "key": "key"}).Text("couponClaim.claim.id")
	u.note(storedClaims, user.ID, claim)

	// One visitor in three keeps the redemption, one has it refunded, and one has a refund with no redemption.
	status := "AVAILABLE"
	if number%3 != 2 {
		redeemed := u.settle(checkout, api.CouponRedeem, vars{"claim": claim, "user": user.ID, "order": order, "subtotal": api.USD("50")})
		u.note(storedRedemptions, user.ID, redeemed.Text("couponRedeem.redemption.id"))
	}
	if number%3 == 0 {
		status = "REDEEMED"
	} else {
		u.settle(checkout, api.CouponRefund, vars{"claim": claim, "order": order})
		u.note(storedRefunds, order)
	}
	assert.Equal(u.t, []string{status}, u.settle(user, api.WalletQuery, nil).Texts("claims.nodes.#.status"), user.ID)

	switch key := (vars{"key": user.ID}); number % 8 {
	case 0:
		u.note(storedCreates, u.settle(admin, api.PollCreate, api.Merged(api.PollInput(), key)).Text("pollCreate.poll.id"))
	case 4:
		u.note(storedCreates, u.settle(admin, api.CouponCreate, api.Merged(api.CouponInput(), key)).Text("couponCreate.coupon.id"))
	}
}

// settle sends a request to the servers in turn, the release first, until one says that it has taken effect.
func (u *upgradeTraffic) settle(caller identity.Caller, query string, arguments vars) (reply *kit.Reply) {
	for try, deadline := 0, time.Now().Add(kit.Timeout); time.Now().Before(deadline) && !u.t.Failed(); try++ {
		server := u.release
		if successor := u.successor.Load(); successor != nil && try%2 == 1 {
			server = successor
		}
		reply = server.AsCaller(caller).Try(query, arguments)
		switch outcome := reply.Outcome(); {
		case outcome == kit.OK, outcome == "ALREADY_VOTED" && query == api.ArticleVote && try > 0:
			return reply
		case outcome == kit.Unavailable, outcome == refusedByRelease && server == u.release:
			time.Sleep(repeatPause)
		default:
			u.t.Errorf("%s got %s from %s for %s", caller.ID, reply, server.Base, query)
		}
	}
	if !u.t.Failed() {
		u.t.Errorf("%s gave up after %s for %s", caller.ID, reply, query)
	}
	return &kit.Reply{}
}

func (u *upgradeTraffic) note(query string, columns ...string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.acknowledged[query] = append(u.acknowledged[query], strings.Join(columns, " "))
}

// assertStoredOnce checks that SQL has each acknowledged record once, and no other. Call stop first.
func (u *upgradeTraffic) assertStoredOnce(site *kit.Site) {
	u.t.Helper()
	for query, acknowledged := range u.acknowledged {
		var stored []string
		site.Scan(&stored, query)
		api.AssertSameRecords(u.t, acknowledged, stored)
	}
}

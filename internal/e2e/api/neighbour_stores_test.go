package api

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// lock runs a statement that takes a lock, and keeps that until unlock is called or the test ends.
func lock(t *testing.T, site *kit.Site, statement string) (unlock func()) {
	locked, done, ended := make(chan error, 1), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		ctx, cancel := context.WithTimeout(context.Background(), kit.Patience)
		defer cancel()
		_ = site.SQL().Write(ctx, func(tx *gorm.DB) error {
			locked <- tx.Exec("SET LOCAL idle_in_transaction_session_timeout = 0; " + statement).Error
			<-done
			return nil
		})
	}()
	unlock = sync.OnceFunc(func() { close(done); <-ended })
	t.Cleanup(unlock)
	require.NoError(t, <-locked)
	return unlock
}

func waitingForLocks(site *kit.Site) int {
	return site.Count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
}

func TestAVotesReplyHasReadersThatNoQueryCanTake(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	poll, admin := createPoll(server, vars{"ballotsPerVoter": 2}), server.Admin()
	unlock := lock(t, site, "LOCK TABLE audit_entries")
	var reads []func() *kit.Reply
	for range 10 {
		reads = append(reads, admin.Begin(`{ auditLog { nodes { at } } }`), admin.Begin(`{ auditLog { totalCount } }`))
	}
	const ofLightReads, ofReports = 4, 2
	kit.Eventually(t, "the readers are taken", func() bool { return waitingForLocks(site) == ofLightReads+ofReports })

	cast := server.As("alice").Must(`mutation($id: ID!, $options: [ID!]!) { pollVote(id: $id, optionIds: $options, idempotencyKey: "k") {
		poll { viewerBallot { optionIds } viewerBallotsLeft unlocks { id } } userErrors { code } } }`, poll.ballot(1))
	assert.Equal(t, poll.options[1:2], cast.Texts("pollVote.poll.viewerBallot.optionIds"))
	unlock()
	for _, read := range reads {
		assert.Equal(t, kit.OK, read().Outcome(), "the ballot was answered while they waited, and not after they had timed out")
	}
}

func TestAScanEndsWhenItsCallerHangsUp(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	unlock := lock(t, site, "LOCK TABLE article_groups")
	earlier := server.Anonymous().Begin(`{ articles(group: "go", postedSince: "2021-01-01T00:00:00Z") { nodes { id } } }`)
	kit.Eventually(t, "an earlier scan waits", func() bool { return waitingForLocks(site) == 1 })
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	body := `{"query": "{ articles(group: \"go\", postedSince: \"2020-01-01T00:00:00Z\") { nodes { id } } }"}`
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.Base+"/graphql", strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	go func() { _, _ = server.HTTP.Do(request) }()
	kit.Eventually(t, "the scan waits", func() bool { return waitingForLocks(site) == 2 })

	hangUp()
	kit.Eventually(t, "the scan has ended", func() bool { return waitingForLocks(site) < 2 })
	unlock()
	assert.Equal(t, kit.OK, earlier().Outcome(), "it ended by the hang-up, since the earlier one would have timed out first")
}

func TestAShopsRushOnOneCouponHoldsOneConnection(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := shop{site.Start()}
	coupon := s.create()
	var orders []vars
	for i := range 40 {
		claim := s.claim(coupon, fmt.Sprint("user", i))
		orders = append(orders, vars{"claim": claim.id, "user": claim.user, "order": "first", "subtotal": usd("50")})
	}
	unlock := lock(t, site, "SELECT 1 FROM coupons FOR UPDATE")
	var redeems []func() *kit.Reply
	for _, order := range orders {
		redeems = append(redeems, s.checkout().Begin(couponRedeem, order))
	}
	kit.Eventually(t, "a redeem waits", func() bool { return waitingForLocks(site) > 0 })
	assert.Never(t, func() bool { return waitingForLocks(site) > 1 }, 300*time.Millisecond, 20*time.Millisecond)
	unlock()

	for _, redeem := range redeems {
		assert.Equal(t, kit.OK, redeem().Outcome())
	}
	assert.Equal(t, []int{100, 60, 40}, s.books(coupon))
	assert.Less(t, site.Count("(SELECT DISTINCT xmin::text FROM coupon_redemptions) AS transactions"), 20)
}

func TestOrdersThatShareATransactionGetTheirOwnAnswers(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := shop{site.Start()}
		coupon, other := s.create(), s.create()
		const users = 30
		var claims, others []ownedClaim
		for i := range users {
			claims, others = append(claims, s.claim(coupon, fmt.Sprint("user", i))), append(others, s.claim(other, fmt.Sprint("user", i)))
		}
		// Each user tries one claim on two orders, one of them twice, and another coupon's claim on both.
		outcomes := atOnce(5*users, func(i int) *kit.Reply {
			claim := [][]ownedClaim{claims, claims, claims, others, others}[i%5][i/5]
			return s.redeem(claim, []string{"a", "a", "b", "a", "b"}[i%5], usd("50"))
		})
		assert.Equal(t, 5*users, outcomes[kit.OK]+outcomes["ALREADY_REDEEMED"]+outcomes["CONFLICT"], outcomes)
		assert.Equal(t, []int{users, users}, []int{s.books(coupon)[2], s.books(other)[2]})

		atOnce(4*users, func(i int) *kit.Reply { return s.refund(claims[i/4], []string{"a", "b"}[i%2]) })
		assert.Equal(t, []int{0, users}, []int{s.books(coupon)[2], s.books(other)[2]})
		assert.Equal(t, users, site.Count("coupon_early_refunds"))
		assert.Equal(t, map[string]int{"REFUNDED": 2 * users}, atOnce(2*users, func(i int) *kit.Reply {
			return s.redeem(claims[i/2], []string{"a", "b"}[i%2], usd("50"))
		}))
	})
}

func TestAListByStatusFollowsTheClockAndEveryEdit(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		tap := kit.NewTap(t, "poll")
		tap.SetClock(time.Now())
		server := site.StartTapped(tap).Server
		admin := server.Admin()
		poll := createPoll(server, vars{"opensAt": fromNow(time.Hour), "closesAt": fromNow(3 * time.Hour)})
		assertListedAs := func(want string) {
			t.Helper()
			for _, status := range []string{"SCHEDULED", "OPEN", "CLOSED"} {
				listed := admin.Must(`query($status: PollStatus) { polls(status: $status) { totalCount nodes { status } } }`, vars{"status": status})
				assert.Equal(t, status == want, listed.Int("polls.totalCount") == 1 && listed.Text("polls.nodes.0.status") == want, "%s, in %s", want, status)
			}
		}
		assertListedAs("SCHEDULED")
		tap.AdvanceClock(90 * time.Minute)
		assertListedAs("OPEN")
		admin.Must(pollUpdate, vars{"id": poll.id, "input": vars{"opensAt": fromNow(2 * time.Hour)}})
		assertListedAs("SCHEDULED")
		tap.AdvanceClock(time.Hour)
		assertListedAs("OPEN")
		tap.AdvanceClock(time.Hour)
		assertListedAs("CLOSED")
		admin.Must(pollOpen, vars{"id": poll.id})
		assertListedAs("OPEN")
	})
}

func TestAListByStatusIsWholeWhileManyStartsAreNotYetOnRecord(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		site.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)
			INSERT INTO polls (id, number, created_by, input_digest, question, options, opens_at, max_choices, ballots_per_voter,
				allow_guests, listed, results_visibility, option_votes, ballot_count, voter_count)
			SELECT 'poll' || i, i, 'admin', '', 'Which?', '[]', ` + fmt.Sprint(time.Now().UnixMilli()-1000) + `, 1, 1, false, true, 'ALWAYS', '[]', 0, 0 FROM n`)
		for range 4 {
			assert.Equal(t, 1200, server.Anonymous().Must(`{ polls(status: OPEN) { totalCount } }`).Int("polls.totalCount"))
		}
		assert.Equal(t, 1200, site.Count("polls WHERE stage = 'OPEN'"))
	})
}

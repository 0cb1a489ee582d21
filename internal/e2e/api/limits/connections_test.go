package limits

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAVotesReplyHasReadersThatNoQueryCanTake(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	poll, admin := api.CreatePoll(server, vars{"ballotsPerVoter": 2}), server.Admin()
	unlock := api.HoldLock(t, site, "LOCK TABLE audit_entries")
	var reads []func() *kit.Reply
	for range 10 {
		reads = append(reads, admin.Begin(`{ auditLog { nodes { at } } }`), admin.Begin(`{ auditLog { totalCount } }`))
	}
	const ofLightReads, ofReports = 4, 2
	kit.Eventually(t, "the readers are taken", func() bool { return api.WaitingForLocks(site) == ofLightReads+ofReports })

	cast := server.As("alice").Must(`mutation($id: ID!, $options: [ID!]!) { pollVote(id: $id, optionIds: $options, idempotencyKey: "k") {
		poll { viewerBallot { optionIds } viewerBallotsLeft unlocks { id } } userErrors { code } } }`, poll.Ballot(1))
	assert.Equal(t, poll.Options[1:2], cast.Texts("pollVote.poll.viewerBallot.optionIds"))
	unlock()
	for _, read := range reads {
		assert.Equal(t, kit.OK, read().Outcome(), "the ballot was answered while they waited, and not after they had timed out")
	}
}

func TestAScanEndsWhenItsCallerHangsUp(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	unlock := api.HoldLock(t, site, "LOCK TABLE article_groups")
	earlier := server.Anonymous().Begin(`{ articles(group: "go", postedSince: "2021-01-01T00:00:00Z") { nodes { id } } }`)
	kit.Eventually(t, "an earlier scan waits", func() bool { return api.WaitingForLocks(site) == 1 })
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	body := `{"query": "{ articles(group: \"go\", postedSince: \"2020-01-01T00:00:00Z\") { nodes { id } } }"}`
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.Base+"/graphql", strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	go func() { _, _ = server.HTTP.Do(request) }()
	kit.Eventually(t, "the scan waits", func() bool { return api.WaitingForLocks(site) == 2 })

	hangUp()
	kit.Eventually(t, "the scan has ended", func() bool { return api.WaitingForLocks(site) < 2 })
	unlock()
	assert.Equal(t, kit.OK, earlier().Outcome(), "it ended by the hang-up, since the earlier one would have timed out first")
}

func TestAShopsRushOnOneCouponHoldsOneConnection(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.Shop{Server: site.Start()}
	coupon := s.Create()
	var orders []vars
	for i := range 40 {
		claim := s.Claim(coupon, fmt.Sprint("user", i))
		orders = append(orders, vars{"claim": claim.ID, "user": claim.User, "order": "first", "subtotal": api.USD("50")})
	}
	unlock := api.HoldLock(t, site, "SELECT 1 FROM coupons FOR UPDATE")
	var redeems []func() *kit.Reply
	for _, order := range orders {
		redeems = append(redeems, s.Checkout().Begin(api.CouponRedeem, order))
	}
	kit.Eventually(t, "a redeem waits", func() bool { return api.WaitingForLocks(site) > 0 })
	assert.Never(t, func() bool { return api.WaitingForLocks(site) > 1 }, 300*time.Millisecond, 20*time.Millisecond)
	unlock()

	for _, redeem := range redeems {
		assert.Equal(t, kit.OK, redeem().Outcome())
	}
	assert.Equal(t, []int{100, 60, 40}, s.Counts(coupon))
	assert.Less(t, site.Count("(SELECT DISTINCT xmin::text FROM coupon_redemptions) AS transactions"), 20)
}

func TestOrdersThatShareATransactionGetTheirOwnAnswers(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		coupon, other := s.Create(), s.Create()
		const users = 30
		var claims, others []api.Claim
		for i := range users {
			claims, others = append(claims, s.Claim(coupon, fmt.Sprint("user", i))), append(others, s.Claim(other, fmt.Sprint("user", i)))
		}
		// Each user tries one claim on two orders, one of them twice, and another coupon's claim on both.
		outcomes := api.AtOnce(5*users, func(i int) *kit.Reply {
			claim := [][]api.Claim{claims, claims, claims, others, others}[i%5][i/5]
			return s.Redeem(claim, []string{"a", "a", "b", "a", "b"}[i%5], api.USD("50"))
		})
		assert.Equal(t, 5*users, outcomes[kit.OK]+outcomes["ALREADY_REDEEMED"]+outcomes["CONFLICT"], outcomes)
		assert.Equal(t, []int{users, users}, []int{s.Counts(coupon)[2], s.Counts(other)[2]})

		api.AtOnce(4*users, func(i int) *kit.Reply { return s.Refund(claims[i/4], []string{"a", "b"}[i%2]) })
		assert.Equal(t, []int{0, users}, []int{s.Counts(coupon)[2], s.Counts(other)[2]})
		assert.Equal(t, users, site.Count("coupon_early_refunds"))
		assert.Equal(t, map[string]int{"REFUNDED": 2 * users}, api.AtOnce(2*users, func(i int) *kit.Reply {
			return s.Redeem(claims[i/2], []string{"a", "b"}[i%2], api.USD("50"))
		}))
	})
}

func TestAListByStatusFollowsTheClockAndEveryEdit(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		tap := kit.NewTap(t, "poll")
		tap.SetClock(time.Now())
		server := site.StartTapped(tap).Server
		admin := server.Admin()
		poll := api.CreatePoll(server, vars{"opensAt": api.FromNow(time.Hour), "closesAt": api.FromNow(3 * time.Hour)})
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
		admin.Must(api.PollUpdate, vars{"id": poll.ID, "input": vars{"opensAt": api.FromNow(2 * time.Hour)}})
		assertListedAs("SCHEDULED")
		tap.AdvanceClock(time.Hour)
		assertListedAs("OPEN")
		tap.AdvanceClock(time.Hour)
		assertListedAs("CLOSED")
		admin.Must(api.PollOpen, vars{"id": poll.ID})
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

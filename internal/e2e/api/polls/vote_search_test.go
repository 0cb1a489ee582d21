package polls

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	sourcesQuery  = `query($filter: VoteFilter!, $first: Int! = 10) { voteSources(filter: $filter, first: $first) { network votes voters } }`
	timelineQuery = `query($id: ID!, $seconds: Int! = 60) { poll(id: $id) { timeline(bucketSeconds: $seconds) { start votes } } }`
)

// searchable has six ballots, cast 40 seconds apart from the start of 1970, of which e's is voided.
func searchable(site *kit.Site) (*kit.Client, api.Poll) {
	server := api.BehindProxy(site).Start()
	poll := api.CreatePoll(server, vars{"ballotsPerVoter": 2, "maxChoices": 2})
	for i, ballot := range []struct {
		voter, address string
		choices        []int
	}{
		{"a", "203.0.113.0", []int{0}}, {"a", "203.0.113.255", []int{0, 1}}, {"b", "::ffff:203.0.113.7", []int{1}},
		{"c", "2001:db8:1:2::1", []int{2}}, {"d", "2001:db8:1:ffff::9", []int{2}}, {"e", "203.0.114.0", []int{0}},
	} {
		server.As(ballot.voter).From(ballot.address).Must(api.PollVote, poll.Keyed(fmt.Sprint(i), ballot.choices...))
		site.Exec("UPDATE votes SET cast_at = ? WHERE idempotency_key = ?", i*40000, fmt.Sprint(i))
	}
	api.VotesChanged(server, api.VoidVotes, poll.Filter(vars{"voterIds": []string{"e"}}))
	return server.Admin(), poll
}

func TestEveryFieldOfTheVoteFilter(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin, poll := searchable(site)
		for _, c := range []struct {
			fields vars
			voters string
		}{
			{vars{}, "[a a b c d e]"},
			{vars{"optionId": poll.Options[1]}, "[a b]"},
			{vars{"voterIds": []string{"b", "d", "z"}}, "[b d]"},
			{vars{"voterIds": []string{}}, "[]"},
			{vars{"network": " 203.0.113.9/24\n"}, "[a a b]"},
			{vars{"network": "203.0.113.128/25"}, "[a]"},
			{vars{"network": "203.0.113.7"}, "[b]"},
			{vars{"network": "0.0.0.0/0"}, "[a a b e]"},
			{vars{"network": "2001:DB8:1::/48"}, "[c d]"},
			{vars{"network": "2001:db8:1:2::/64"}, "[c]"},
			{vars{"from": "1970-01-01T00:00:40Z", "until": "1970-01-01T00:02:00Z"}, "[a b]"},
			{vars{"status": "VOIDED"}, "[e]"},
			{vars{"status": "COUNTED", "optionId": poll.Options[0], "from": "1970-01-01T00:00:01Z"}, "[a]"},
		} {
			assert.Equal(t, c.voters, fmt.Sprint(admin.Must(api.VotesQuery, poll.Filter(c.fields)).Texts("votes.nodes.#.voterId")), c.fields)
		}
		assert.Contains(t, admin.Do(api.VotesQuery, poll.Filter(vars{"network": "203.0.113"})).Message(), "CIDR")
		assert.Contains(t, admin.Do(api.VotesQuery, poll.Filter(vars{"articleId": "1"})).Message(), "exactly one")
	})
}

func TestSourcesAndTheTimeline(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin, poll := searchable(site)
		assert.JSONEq(t, `[{"network": "203.0.113.0/24", "votes": 3, "voters": 2}, {"network": "2001:db8:1::/48", "votes": 2, "voters": 2},
			{"network": "203.0.114.0/24", "votes": 1, "voters": 1}]`, admin.Must(sourcesQuery, poll.Filter()).Get("voteSources").Raw)
		assert.JSONEq(t, `[{"network": "203.0.113.0/24", "votes": 2, "voters": 1}]`,
			admin.Must(sourcesQuery, poll.Filter(vars{"optionId": poll.Options[0]}), vars{"first": 1}).Get("voteSources").Raw)
		assert.Equal(t, "[]", admin.Must(sourcesQuery, poll.Filter(vars{"status": "WITHDRAWN"})).Get("voteSources").Raw)

		assert.JSONEq(t, `[{"start": "1970-01-01T00:00:00Z", "votes": [2, 1, 0]}, {"start": "1970-01-01T00:01:00Z", "votes": [0, 1, 0]},
			{"start": "1970-01-01T00:02:00Z", "votes": [0, 0, 2]}]`, admin.Must(timelineQuery, vars{"id": poll.ID}).Get("poll.timeline").Raw)
		assert.Equal(t, []int{2, 2, 2}, admin.Must(timelineQuery, vars{"id": poll.ID, "seconds": 2147483647}).Ints("poll.timeline.0.votes"))
		api.AssertRefused(t, admin.Do(timelineQuery, vars{"id": poll.ID, "seconds": 0}), "BAD_USER_INPUT")
	})
}

func TestTheAuditLogHasEveryAdminActionAndNoOther(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll, coupon := server.Admin(), api.CreatePoll(server), api.Shop{Server: server}.Create(vars{"allowSelfRedeem": true})
		article, claim := api.PostArticle(admin), api.Shop{Server: server}.Claim(coupon, "bob")
		api.PostArticle(server.As("alice"))
		admin.Must(api.ArticleUpdate, vars{"id": article, "input": vars{"title": "1 < 2"}})
		admin.Must(api.ArticleRemove, vars{"id": article})
		admin.Must(api.PollUpdate, vars{"id": poll.ID, "input": vars{"listed": true}})
		api.AssertRefused(t, admin.Do(api.PollFinalize, vars{"id": poll.ID}), "INVALID")
		for _, mutation := range []string{api.PollClose, api.PollOpen, api.PollClose} {
			admin.Must(mutation, vars{"id": poll.ID})
		}
		api.VotesChanged(server, api.VoidVotes, poll.Filter(vars{"until": "2030-01-02T03:04:05Z"}))
		api.VotesChanged(server, api.RestoreVotes, poll.Filter())
		admin.Must(api.PollFinalize, vars{"id": poll.ID})
		api.Shop{Server: server}.Update(coupon, vars{"paused": false})
		admin.Must(api.CouponRedeem, vars{"claim": claim.ID, "user": "bob", "order": "o1", "subtotal": api.USD("50")})
		admin.Must(api.CouponRefund, vars{"claim": claim.ID, "order": "o1"})

		log := admin.Must(api.AuditQuery)
		assert.Equal(t, "[couponRefund couponRedeem couponUpdate pollFinalize votesRestore votesVoid pollClose pollOpen pollClose pollUpdate "+
			"articleRemove articleUpdate articlePost couponCreate pollCreate]", fmt.Sprint(log.Texts("auditLog.nodes.#.action")))
		assert.Equal(t, []string{"admin", poll.ID}, log.Texts("auditLog.nodes.5.[actorId,targetId]"))
		assert.JSONEq(t, `{"filter": {"pollId": "`+poll.ID+`", "until": "2030-01-02T03:04:05Z"}, "atMost": 100000, "reason": "bots", "count": 0}`,
			log.Text("auditLog.nodes.5.detail"))
		assert.Equal(t, `{"title":"1 < 2"}`, admin.Must(api.AuditQuery, vars{"id": article}).Text("auditLog.nodes.1.detail"))

		site.Exec("DROP TABLE audit_entries")
		api.AssertRefused(t, api.Shop{Server: server}.Update(coupon, vars{"totalCount": 7}), "INTERNAL")
		assert.Equal(t, 1, site.Count("coupons WHERE total_count = 100"), "an action that cannot be logged does not happen")
	})
}

func TestOldAddressesAreErasedAndTheirVotesStay(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.CreatePoll(server)
		server.As("young").Must(api.PollVote, poll.Ballot(0))
		site.Exec("UPDATE votes SET cast_at = ?", time.Now().Add(-89*24*time.Hour).UnixMilli())
		server.Stop()
		site.SeedBallots(poll.ID, poll.Options[0], 1500)
		site.Exec("UPDATE votes SET address = (SELECT address FROM votes WHERE id > 0), cast_at = ? WHERE id < 0", time.Now().Add(-91*24*time.Hour).UnixMilli())
		admin := site.Start().Admin()
		kit.Eventually(t, "the old addresses are gone", func() bool { return site.Count("votes WHERE id < 0 AND address IS NOT NULL") == 0 })
		assert.Equal(t, 1501, site.Count("votes WHERE status = 'COUNTED'"))
		assert.True(t, admin.Must(api.VotesQuery, poll.Filter()).IsNull("votes.nodes.0.ip"))
		assert.Equal(t, []int{1}, admin.Must(sourcesQuery, poll.Filter()).Ints("voteSources.#.votes"))
	})
}

func TestEachSourceIsAFilterForExactlyItsVotes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		api.BehindProxy(site)
		server := site.Start()
		poll := api.CreatePoll(server)
		for _, address := range []string{"192.168.1.5", "192.168.1.6", "::1", "2001:db8::1"} {
			server.As(address).From(address).Must(api.PollVote, poll.Ballot(0))
		}
		matching := func(filter vars) *kit.Reply {
			return server.Admin().Do(api.VotesQuery, vars{"filter": api.Merged(vars{"pollId": " " + strings.ToUpper(poll.ID)}, filter)})
		}
		for network, want := range map[string]int{"192.168.1.0/24": 2, "::/48": 1, "2001:db8::/48": 1, "::/0": 2, "0.0.0.0/0": 2} {
			assert.Equal(t, want, matching(vars{"network": network, "optionId": poll.Options[0] + "\n"}).Int("votes.totalCount"), network)
		}
		api.AssertRefused(t, matching(vars{"optionId": "%"}), "BAD_USER_INPUT")
	})
}

package api

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	voidVotes    = `mutation($filter: VoteFilter!, $atMost: Int! = 100000, $reason: String! = "bots") { votesVoid(filter: $filter, atMost: $atMost, reason: $reason) { count ` + refusalFields + ` } }`
	restoreVotes = `mutation($filter: VoteFilter!) { votesRestore(filter: $filter, atMost: 100000, reason: "a mistake") { count ` + refusalFields + ` } }`
	// firstHoldVoids is how many votes one hold changes.
	firstHoldVoids = 2500
)

func behindProxy(site *kit.Site) *kit.Site {
	site.Settings.TrustedProxies = []string{"127.0.0.1"}
	return site
}

func (p testPoll) filter(fields ...vars) vars {
	return vars{"filter": merged(vars{"pollId": p.id}, fields...)}
}

func (p testPoll) totals(client *kit.Client) []int {
	return p.read(client).Ints("poll.[ballotCount,voterCount]")
}

// changed runs a void or a restore, and returns its count.
func changed(server *kit.Server, mutation string, arguments vars) int {
	return server.Admin().Must(mutation, arguments).Int("*.count")
}

func TestVoidingANetworkLeavesItsRecordsAndGivesNoNewBallot(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := behindProxy(site).TwoServers()
		poll, admin := createPoll(servers[0]), servers[0].Admin()
		cast := func(i int) *kit.Reply {
			if i < 10 {
				return servers[i%2].As(fmt.Sprint("fan", i)).From(fmt.Sprintf("198.51.%d.1", i)).Do(pollVote, poll.ballot(0))
			}
			return servers[i%2].As(fmt.Sprint("bot", i)).From(fmt.Sprint("203.0.113.", i)).Do(pollVote, poll.ballot(1))
		}
		require.Equal(t, map[string]int{kit.OK: 100}, atOnce(100, cast))
		watcher, bots := servers[1].Anonymous().Watch(pollWatch, vars{"id": poll.id}), poll.filter(vars{"network": "203.0.113.0/24"})
		watcher.UntilIs("livePoll.options.#.votes", "[10,90,0]")

		assertRefused(t, admin.Do(voidVotes, bots, vars{"atMost": 89}), "CONFLICT", "atMost")
		assertRefused(t, admin.Do(voidVotes, bots, vars{"atMost": -1}), "INVALID", "atMost")
		assertRefused(t, admin.Do(voidVotes, bots, vars{"reason": " "}), "INVALID", "reason")
		assertRefused(t, admin.Do(voidVotes, testPoll{id: "none"}.filter()), "NOT_FOUND", "filter", "pollId")
		assert.Equal(t, 90, admin.Must(voidVotes, bots, vars{"atMost": 90}).Int("votesVoid.count"))
		watcher.UntilIs("livePoll.options.#.votes", "[10,0,0]")
		assert.Equal(t, []int{10, 10}, poll.totals(admin))
		assert.Equal(t, 100, admin.Must(votesQuery, poll.filter()).Int("votes.totalCount"))
		assert.Equal(t, []string{"VOIDED", "bots"}, admin.Must(votesQuery, bots).Texts("votes.nodes.0.[status,voidReason]"))
		assert.Equal(t, map[string]int{"ALREADY_VOTED": 100}, atOnce(100, cast))
		assert.Zero(t, changed(servers[1], voidVotes, bots))
		assertVerified(t, site)

		assert.Equal(t, 90, changed(servers[1], restoreVotes, poll.filter()))
		watcher.UntilIs("livePoll.options.#.votes", "[10,90,0]")
		assert.True(t, admin.Must(votesQuery, bots).IsNull("votes.nodes.0.voidReason"))
	})
}

func TestAVoterCountsWhileOneOfTheirBallotsDoes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, bob := createPoll(server, vars{"ballotsPerVoter": 3, "maxChoices": 2}), server.As("bob")
		bob.Must(pollVote, poll.keyed("1", 0))
		bob.Must(pollVote, poll.keyed("2", 1, 2))
		server.As("carol").Must(pollVote, poll.keyed("1", 1))

		assert.Equal(t, 2, changed(server, voidVotes, poll.filter(vars{"optionId": poll.options[1]})))
		assert.Equal(t, []int{1, 1}, poll.totals(bob))
		assert.Equal(t, []int{1, 0, 0}, poll.counts(bob))
		assert.Equal(t, 1, changed(server, voidVotes, poll.filter(vars{"voterIds": []string{"bob"}})))
		assert.Equal(t, []int{0, 0}, poll.totals(bob))
		bob.Must(pollVote, poll.keyed("1", 0))
		assert.Equal(t, []int{0, 0}, poll.totals(bob), "a repeat does not bring a ballot back")
		bob.Must(pollVote, poll.keyed("3", 2))
		assertRefused(t, bob.Do(pollVote, poll.keyed("4", 2)), "ALREADY_VOTED")
		assert.Equal(t, []int{1, 1}, poll.totals(bob))

		assert.Equal(t, 3, changed(server, restoreVotes, poll.filter()))
		server.As("carol").Must(pollVote, poll.keyed("2", 0))
		assert.Equal(t, []int{5, 2}, poll.totals(bob))
		assertVerified(t, site)
	})
}

func TestVoidingAnArticlesVotesMovesItInTheRankings(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		bob, first, second := server.As("bob"), postArticle(server.As("alice")), postArticle(server.As("alice"))
		site.AwaitRankings()
		bob.Must(articleVote, vars{"id": first})
		order := func(order string) []string {
			return bob.Must(rankingQuery, vars{"order": order}).Texts("articles.nodes.#.id")
		}
		bobs := vars{"filter": vars{"articleId": first, "voterIds": []string{"bob"}}}

		assert.Equal(t, 1, changed(server, voidVotes, bobs))
		assert.Equal(t, [][]string{{second, first}, {second, first}}, [][]string{order("TOP"), order("HOT")})
		assertRefused(t, bob.Do(articleVote, vars{"id": first}), "ALREADY_VOTED")
		assertRefused(t, bob.Do(articleUnvote, vars{"id": first}), "NOT_VOTED")
		assertVerified(t, site)

		assert.Equal(t, 1, changed(server, restoreVotes, bobs))
		assert.Equal(t, [][]string{{first, second}, {first, second}}, [][]string{order("TOP"), order("HOT")})
		assert.Equal(t, 1, bob.Must(articleUnvote, vars{"id": first}).Int("articleUnvote.article.votes"))
		assert.Zero(t, changed(server, voidVotes, bobs), "a withdrawn vote stays withdrawn")
		assertRefused(t, server.Admin().Do(voidVotes, vars{"filter": vars{"articleId": "77"}}), "NOT_FOUND", "filter", "articleId")
	})
}

// halfVoided starts a void of a closed poll's ballots, and stops it after its first hold's commit.
func halfVoided(t *testing.T, site *kit.Site) (kit.Tapped, testPoll, *kit.ScriptCall, func() *kit.Reply) {
	server := site.StartTapped(kit.NewTap(t, "poll"))
	poll := createPoll(server.Server)
	server.Admin().Must(pollClose, vars{"id": poll.id})
	site.SeedBallots(poll.id, poll.options[0], firstHoldVoids+100)
	release := server.Catch(kit.ReleaseScript)
	reply := server.Admin().Begin(voidVotes, poll.filter())
	return server, poll, release(), reply
}

func loggedVoids(admin *kit.Client, poll testPoll) (counts []int64) {
	for _, detail := range admin.Must(auditQuery, vars{"id": poll.id}).Texts(`auditLog.nodes.#(action=="votesVoid")#.detail`) {
		counts = append(counts, gjson.Get(detail, "count").Int())
	}
	return counts
}

func TestAFinalizeBetweenTwoHoldsStopsAVoid(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	_, poll, release, reply := halfVoided(t, site)
	// The void's server takes no other change of a poll until its hold is released.
	admin := site.Start().Admin()
	assert.Equal(t, 100, admin.Must(pollFinalize, vars{"id": poll.id}).Int("pollFinalize.poll.ballotCount"))
	release.Pass()
	stopped := reply()
	assertRefused(t, stopped, "LOCKED")
	assert.Equal(t, firstHoldVoids, stopped.Int("votesVoid.count"))
	assertRefused(t, admin.Do(restoreVotes, poll.filter()), "LOCKED")
	assertRefused(t, admin.Do(pollOpen, vars{"id": poll.id}), "LOCKED")
	assert.Equal(t, []int{100, 0, 0}, poll.counts(admin))
	assert.Equal(t, []int64{firstHoldVoids}, loggedVoids(admin, poll))
}

func TestAVoidThatIsCutOffCanBeRepeated(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server, poll, release, reply := halfVoided(t, site)
		nextHold := server.Catch(kit.HoldScript)
		release.Pass()
		nextHold().Lose()
		assertRefused(t, reply(), kit.Unavailable)
		assert.Equal(t, 100, server.Admin().Insist(voidVotes, poll.filter()).Int("votesVoid.count"))
		assert.Equal(t, []int{0, 0}, poll.totals(server.Admin()))
		assert.Equal(t, []int64{100, firstHoldVoids}, loggedVoids(server.Admin(), poll))
	})
}

package polls

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// firstHoldVoids is how many votes one hold changes.
const firstHoldVoids = 2500

func TestVoidingANetworkLeavesItsRecordsAndGivesNoNewBallot(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := api.BehindProxy(site).TwoServers()
		poll, admin := api.CreatePoll(servers[0]), servers[0].Admin()
		cast := func(i int) *kit.Reply {
			if i < 10 {
				return servers[i%2].As(fmt.Sprint("fan", i)).From(fmt.Sprintf("198.51.%d.1", i)).Do(api.PollVote, poll.Ballot(0))
			}
			return servers[i%2].As(fmt.Sprint("bot", i)).From(fmt.Sprint("203.0.113.", i)).Do(api.PollVote, poll.Ballot(1))
		}
		require.Equal(t, map[string]int{kit.OK: 100}, api.AtOnce(100, cast))
		watcher, bots := servers[1].Anonymous().Watch(api.PollWatch, vars{"id": poll.ID}), poll.Filter(vars{"network": "203.0.113.0/24"})
		watcher.UntilIs("livePoll.options.#.votes", "[10,90,0]")

		api.AssertRefused(t, admin.Do(api.VoidVotes, bots, vars{"atMost": 89}), "CONFLICT", "atMost")
		api.AssertRefused(t, admin.Do(api.VoidVotes, bots, vars{"atMost": -1}), "INVALID", "atMost")
		api.AssertRefused(t, admin.Do(api.VoidVotes, bots, vars{"reason": " "}), "INVALID", "reason")
		api.AssertRefused(t, admin.Do(api.VoidVotes, api.Poll{ID: "none"}.Filter()), "NOT_FOUND", "filter", "pollId")
		assert.Equal(t, 90, admin.Must(api.VoidVotes, bots, vars{"atMost": 90}).Int("votesVoid.count"))
		watcher.UntilIs("livePoll.options.#.votes", "[10,0,0]")
		assert.Equal(t, []int{10, 10}, poll.Totals(admin))
		assert.Equal(t, 100, admin.Must(api.VotesQuery, poll.Filter()).Int("votes.totalCount"))
		assert.Equal(t, []string{"VOIDED", "bots"}, admin.Must(api.VotesQuery, bots).Texts("votes.nodes.0.[status,voidReason]"))
		assert.Equal(t, map[string]int{"ALREADY_VOTED": 100}, api.AtOnce(100, cast))
		assert.Zero(t, api.VotesChanged(servers[1], api.VoidVotes, bots))
		api.AssertVerified(t, site)

		assert.Equal(t, 90, api.VotesChanged(servers[1], api.RestoreVotes, poll.Filter()))
		watcher.UntilIs("livePoll.options.#.votes", "[10,90,0]")
		assert.True(t, admin.Must(api.VotesQuery, bots).IsNull("votes.nodes.0.voidReason"))
	})
}

func TestAVoterCountsWhileOneOfTheirBallotsDoes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, bob := api.CreatePoll(server, vars{"ballotsPerVoter": 3, "maxChoices": 2}), server.As("bob")
		bob.Must(api.PollVote, poll.Keyed("1", 0))
		bob.Must(api.PollVote, poll.Keyed("2", 1, 2))
		server.As("carol").Must(api.PollVote, poll.Keyed("1", 1))

		assert.Equal(t, 2, api.VotesChanged(server, api.VoidVotes, poll.Filter(vars{"optionId": poll.Options[1]})))
		assert.Equal(t, []int{1, 1}, poll.Totals(bob))
		assert.Equal(t, []int{1, 0, 0}, poll.Counts(bob))
		assert.Equal(t, 1, api.VotesChanged(server, api.VoidVotes, poll.Filter(vars{"voterIds": []string{"bob"}})))
		assert.Equal(t, []int{0, 0}, poll.Totals(bob))
		bob.Must(api.PollVote, poll.Keyed("1", 0))
		assert.Equal(t, []int{0, 0}, poll.Totals(bob), "a repeat does not bring a ballot back")
		bob.Must(api.PollVote, poll.Keyed("3", 2))
		api.AssertRefused(t, bob.Do(api.PollVote, poll.Keyed("4", 2)), "ALREADY_VOTED")
		assert.Equal(t, []int{1, 1}, poll.Totals(bob))

		assert.Equal(t, 3, api.VotesChanged(server, api.RestoreVotes, poll.Filter()))
		server.As("carol").Must(api.PollVote, poll.Keyed("2", 0))
		assert.Equal(t, []int{5, 2}, poll.Totals(bob))
		api.AssertVerified(t, site)
	})
}

func TestVoidingAnArticlesVotesMovesItInTheRankings(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		bob, first, second := server.As("bob"), api.PostArticle(server.As("alice")), api.PostArticle(server.As("alice"))
		site.AwaitRankings()
		bob.Must(api.ArticleVote, vars{"id": first})
		order := func(order string) []string {
			return bob.Must(api.RankingQuery, vars{"order": order}).Texts("articles.nodes.#.id")
		}
		bobs := vars{"filter": vars{"articleId": first, "voterIds": []string{"bob"}}}

		assert.Equal(t, 1, api.VotesChanged(server, api.VoidVotes, bobs))
		assert.Equal(t, [][]string{{second, first}, {second, first}}, [][]string{order("TOP"), order("HOT")})
		api.AssertRefused(t, bob.Do(api.ArticleVote, vars{"id": first}), "ALREADY_VOTED")
		api.AssertRefused(t, bob.Do(api.ArticleUnvote, vars{"id": first}), "NOT_VOTED")
		api.AssertVerified(t, site)

		assert.Equal(t, 1, api.VotesChanged(server, api.RestoreVotes, bobs))
		assert.Equal(t, [][]string{{first, second}, {first, second}}, [][]string{order("TOP"), order("HOT")})
		assert.Equal(t, 1, bob.Must(api.ArticleUnvote, vars{"id": first}).Int("articleUnvote.article.votes"))
		assert.Zero(t, api.VotesChanged(server, api.VoidVotes, bobs), "a withdrawn vote stays withdrawn")
		api.AssertRefused(t, server.Admin().Do(api.VoidVotes, vars{"filter": vars{"articleId": "77"}}), "NOT_FOUND", "filter", "articleId")
	})
}

// halfVoided starts a void of a closed poll's ballots, and stops it after its first hold's commit.
func halfVoided(site *kit.Site, tap *kit.Tap) (kit.Tapped, api.Poll, *kit.ScriptCall, func() *kit.Reply) {
	server := site.StartTapped(tap)
	poll := api.CreatePoll(server.Server)
	server.Admin().Must(api.PollClose, vars{"id": poll.ID})
	site.SeedBallots(poll.ID, poll.Options[0], firstHoldVoids+100)
	release := server.Catch(kit.ReleaseScript)
	reply := server.Admin().Begin(api.VoidVotes, poll.Filter())
	return server, poll, release(), reply
}

func loggedVoids(admin *kit.Client, poll api.Poll) (counts []int64) {
	for _, detail := range admin.Must(api.AuditQuery, vars{"id": poll.ID}).Texts(`auditLog.nodes.#(action=="votesVoid")#.detail`) {
		counts = append(counts, gjson.Get(detail, "count").Int())
	}
	return counts
}

func TestAFinalizeBetweenTwoHoldsStopsAVoid(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	_, poll, release, reply := halfVoided(site, kit.NewTap(t, "poll"))
	// The void's server takes no other change of a poll until its hold is released.
	admin := site.Start().Admin()
	assert.Equal(t, 100, admin.Must(api.PollFinalize, vars{"id": poll.ID}).Int("pollFinalize.poll.ballotCount"))
	release.Pass()
	stopped := reply()
	api.AssertRefused(t, stopped, "LOCKED")
	assert.Equal(t, firstHoldVoids, stopped.Int("votesVoid.count"))
	api.AssertRefused(t, admin.Do(api.RestoreVotes, poll.Filter()), "LOCKED")
	api.AssertRefused(t, admin.Do(api.PollOpen, vars{"id": poll.ID}), "LOCKED")
	assert.Equal(t, []int{100, 0, 0}, poll.Counts(admin))
	assert.Equal(t, []int64{firstHoldVoids}, loggedVoids(admin, poll))
}

func TestAVoidThatIsCutOffCanBeRepeated(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		// On a running clock the sweep would take over a slow first hold, and its hold could be caught in place of the void's.
		tap := kit.NewTap(t, "poll")
		tap.SetClock(time.Now())
		server, poll, release, reply := halfVoided(site, tap)
		nextHold := server.Catch(kit.HoldScript)
		release.Pass()
		nextHold().Lose()
		api.AssertRefused(t, reply(), kit.Unavailable)
		assert.Equal(t, 100, server.Admin().Retry(api.VoidVotes, poll.Filter()).Int("votesVoid.count"))
		assert.Equal(t, []int{0, 0}, poll.Totals(server.Admin()))
		assert.Equal(t, []int64{100, firstHoldVoids}, loggedVoids(server.Admin(), poll))
	})
}

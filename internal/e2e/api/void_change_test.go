package api

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const botNetwork = "203.0.113.0/24"

// stillClock stops a partition's clock, and returns a function that moves it on and gives a time between the two readings.
func stillClock(t *testing.T, partition string) (*kit.Tap, func() string) {
	tap, now := kit.NewTap(t, partition), time.Now()
	tap.SetClock(now)
	return tap, func() string {
		now = now.Add(2 * time.Second)
		tap.SetClock(now)
		return now.Add(-time.Second).UTC().Format(time.RFC3339Nano)
	}
}

func TestAVoidReachesTheBallotThatReplacedAMatchingOne(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		tap, pass := stillClock(t, "poll")
		server := behindProxy(site).Start(kit.WithHook(tap))
		admin, poll := server.Admin(), createPoll(server, vars{"allowChange": true, "ballotsPerVoter": 2})
		bot, elsewhere, ann := server.As("bot").From("203.0.113.9"), server.As("bot").From("198.51.100.9"), server.As("ann").From("192.0.2.1")
		anns := castBallot(ann, poll.keyed("1", 0))
		from := pass()
		bots := castBallot(bot, poll.keyed("1", 0))
		until := pass()
		ann.Must(pollChange, poll.change(anns, "2", 2))
		for _, key := range []string{"2", "3"} {
			bots = elsewhere.Must(pollChange, poll.change(bots, key, 1)).Text("pollVote.ballot.id")
		}
		// The bot's other ballot has replaced none that matches.
		elsewhere.Must(pollChange, poll.change(castBallot(elsewhere, poll.keyed("4", 1)), "5", 2))

		for _, fields := range []vars{
			{"network": botNetwork, "until": until}, {"network": botNetwork}, {"from": from, "until": until},
			{"voterIds": []string{"bot"}, "until": until}, {"pollId": nil, "voterIds": []string{"bot"}, "until": until},
			{"optionId": poll.options[0], "network": botNetwork},
		} {
			preview := admin.Must(votesQuery, poll.filter(fields, vars{"status": "COUNTED"}))
			assert.Equal(t, []string{bots}, preview.Texts("votes.nodes.#.id"), fields)
			assert.Equal(t, 1, changed(server, voidVotes, merged(poll.filter(fields), vars{"atMost": 1})), fields)
			assert.Equal(t, []int{0, 0, 2}, poll.counts(admin), fields)
			assert.Equal(t, 1, changed(server, restoreVotes, poll.filter(fields)), fields)
		}
		assert.Equal(t, []string{"WITHDRAWN"}, admin.Must(votesQuery, poll.filter(vars{"network": botNetwork})).Texts("votes.nodes.#.status"))
		assert.Empty(t, admin.Must(`query($filter: VoteFilter!) { voteSources(filter: $filter) { network } }`,
			poll.filter(vars{"network": botNetwork, "status": "COUNTED"})).Texts("voteSources.#.network"), "no network outside the search")
		assert.Zero(t, changed(server, voidVotes, poll.filter(vars{"optionId": poll.options[0], "until": until})), "all have left that option")
		assertVerified(t, site)
	})
}

func TestAVoidReachesAVoteThatWasTakenBackAndCastAgain(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		tap, pass := stillClock(t, "article")
		server := site.Start(kit.WithHook(tap))
		bot, id := server.As("bot"), vars{"id": postArticle(server.As("ann"))}
		from := pass()
		bot.Must(articleVote, id)
		until := pass()
		bot.Must(articleUnvote, id)
		bot.Must(articleVote, id)
		server.As("bob").Must(articleVote, id)

		assert.Equal(t, 1, changed(server, voidVotes, vars{"filter": vars{"articleId": id["id"], "from": from, "until": until}}))
		assert.Equal(t, "VOIDED", bot.Must(`query($id: ID!) { article(id: $id) { viewerVoteStatus } }`, id).Text("article.viewerVoteStatus"))
	})
}

func TestABallotThatChangesDuringAVoidIsVoided(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		// The void's first hold is on the article, and its second on the poll.
		articles := kit.NewTap(t, "article")
		server := site.Start(kit.WithHook(articles))
		bot, poll := server.As("bot"), createPoll(server, vars{"allowChange": true})
		bot.Must(articleVote, vars{"id": postArticle(server.As("ann"))})
		first := castBallot(bot, poll.keyed("1", 0))

		caught := articles.Catch(kit.ReleaseScript)
		voided := server.Admin().Begin(voidVotes, vars{"filter": vars{"voterIds": []string{"bot"}}})
		release := caught()
		bot.Must(pollChange, poll.change(first, "2", 1))
		release.Pass()
		assert.Equal(t, 2, voided().Int("votesVoid.count"))
		assert.Equal(t, []int{0, 0, 0}, poll.counts(bot))
	})
}

func TestAVoidOfAnOptionSparesWhoeverLeavesItMeanwhile(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		polls := kit.NewTap(t, "poll")
		server := site.Start(kit.WithHook(polls))
		ann, poll := server.As("ann"), createPoll(server, vars{"allowChange": true})
		first := castBallot(ann, poll.keyed("1", 0))
		castBallot(server.As("bot"), poll.keyed("1", 0))

		caught := polls.Catch(kit.HoldScript)
		voided := server.Admin().Begin(voidVotes, poll.filter(vars{"optionId": poll.options[0]}))
		hold := caught()
		ann.Must(pollChange, poll.change(first, "2", 1))
		hold.Pass()
		assert.Equal(t, 1, voided().Int("votesVoid.count"))
		assert.Equal(t, []int{0, 1, 0}, poll.counts(ann))
	})
}

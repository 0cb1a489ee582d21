package polls

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// stoppedClock stops a partition's clock, and returns a function that moves it on and gives a time between the two readings.
func stoppedClock(t *testing.T, partition string) (*kit.Tap, func() string) {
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
		tap, pass := stoppedClock(t, "poll")
		server := api.BehindProxy(site).Start(kit.WithHook(tap))
		admin, poll := server.Admin(), api.CreatePoll(server, vars{"allowChange": true, "ballotsPerVoter": 2})
		bot, elsewhere, ann := server.As("bot").From("203.0.113.9"), server.As("bot").From("198.51.100.9"), server.As("ann").From("192.0.2.1")
		anns := api.CastBallot(ann, poll.Keyed("1", 0))
		from := pass()
		bots := api.CastBallot(bot, poll.Keyed("1", 0))
		until := pass()
		ann.Must(api.PollChange, poll.Change(anns, "2", 2))
		for _, key := range []string{"2", "3"} {
			bots = elsewhere.Must(api.PollChange, poll.Change(bots, key, 1)).Text("pollVote.ballot.id")
		}
		// The bot's other ballot has replaced none that matches.
		elsewhere.Must(api.PollChange, poll.Change(api.CastBallot(elsewhere, poll.Keyed("4", 1)), "5", 2))

		for _, fields := range []vars{
			{"network": api.BotNetwork, "until": until}, {"network": api.BotNetwork}, {"from": from, "until": until},
			{"voterIds": []string{"bot"}, "until": until}, {"pollId": nil, "voterIds": []string{"bot"}, "until": until},
			{"optionId": poll.Options[0], "network": api.BotNetwork},
		} {
			preview := admin.Must(api.VotesQuery, poll.Filter(fields, vars{"status": "COUNTED"}))
			assert.Equal(t, []string{bots}, preview.Texts("votes.nodes.#.id"), fields)
			assert.Equal(t, 1, api.VotesChanged(server, api.VoidVotes, api.Merged(poll.Filter(fields), vars{"atMost": 1})), fields)
			assert.Equal(t, []int{0, 0, 2}, poll.Counts(admin), fields)
			assert.Equal(t, 1, api.VotesChanged(server, api.RestoreVotes, poll.Filter(fields)), fields)
		}
		assert.Equal(t, []string{"WITHDRAWN"}, admin.Must(api.VotesQuery, poll.Filter(vars{"network": api.BotNetwork})).Texts("votes.nodes.#.status"))
		assert.Empty(t, admin.Must(`query($filter: VoteFilter!) { voteSources(filter: $filter) { network } }`,
			poll.Filter(vars{"network": api.BotNetwork, "status": "COUNTED"})).Texts("voteSources.#.network"), "no network outside the search")
		assert.Zero(t, api.VotesChanged(server, api.VoidVotes, poll.Filter(vars{"optionId": poll.Options[0], "until": until})), "all have left that option")
		api.AssertVerified(t, site)
	})
}

func TestAVoidReachesAVoteThatWasTakenBackAndCastAgain(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		tap, pass := stoppedClock(t, "article")
		server := site.Start(kit.WithHook(tap))
		bot, id := server.As("bot"), vars{"id": api.PostArticle(server.As("ann"))}
		from := pass()
		bot.Must(api.ArticleVote, id)
		until := pass()
		bot.Must(api.ArticleUnvote, id)
		bot.Must(api.ArticleVote, id)
		server.As("bob").Must(api.ArticleVote, id)

		assert.Equal(t, 1, api.VotesChanged(server, api.VoidVotes, vars{"filter": vars{"articleId": id["id"], "from": from, "until": until}}))
		assert.Equal(t, "VOIDED", bot.Must(`query($id: ID!) { article(id: $id) { viewerVoteStatus } }`, id).Text("article.viewerVoteStatus"))
	})
}

func TestABallotThatChangesDuringAVoidIsVoided(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		// The void's first hold is on the article, and its second on the poll.
		articles := kit.NewTap(t, "article")
		server := site.Start(kit.WithHook(articles))
		bot, poll := server.As("bot"), api.CreatePoll(server, vars{"allowChange": true})
		bot.Must(api.ArticleVote, vars{"id": api.PostArticle(server.As("ann"))})
		first := api.CastBallot(bot, poll.Keyed("1", 0))

		caught := articles.Catch(kit.ReleaseScript)
		voided := server.Admin().Begin(api.VoidVotes, vars{"filter": vars{"voterIds": []string{"bot"}}})
		release := caught()
		bot.Must(api.PollChange, poll.Change(first, "2", 1))
		release.Pass()
		assert.Equal(t, 2, voided().Int("votesVoid.count"))
		assert.Equal(t, []int{0, 0, 0}, poll.Counts(bot))
	})
}

func TestAVoidOfAnOptionSparesWhoeverLeavesItMeanwhile(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		polls := kit.NewTap(t, "poll")
		server := site.Start(kit.WithHook(polls))
		ann, poll := server.As("ann"), api.CreatePoll(server, vars{"allowChange": true})
		first := api.CastBallot(ann, poll.Keyed("1", 0))
		api.CastBallot(server.As("bot"), poll.Keyed("1", 0))

		caught := polls.Catch(kit.HoldScript)
		voided := server.Admin().Begin(api.VoidVotes, poll.Filter(vars{"optionId": poll.Options[0]}))
		hold := caught()
		ann.Must(api.PollChange, poll.Change(first, "2", 1))
		hold.Pass()
		assert.Equal(t, 1, voided().Int("votesVoid.count"))
		assert.Equal(t, []int{0, 1, 0}, poll.Counts(ann))
	})
}

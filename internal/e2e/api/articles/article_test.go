package articles

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const week = 7 * 24 * time.Hour

func voteUp(t *testing.T, server *kit.Server, id string, votes int) {
	t.Helper()
	require.Equal(t, map[string]int{kit.OK: votes}, api.AtOnce(votes, func(i int) *kit.Reply {
		return server.As(fmt.Sprint("fan", i)).Do(api.ArticleVote, vars{"id": id})
	}))
}

func TestAnArticleCountsEachUserOnce(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poster, bob, first := server.As("poster"), server.As("bob"), vars{"id": "1"}

		posted := poster.Must(api.ArticlePost, api.ArticleInput(vars{"title": " Q&A: 1 < 2\n"}))
		assert.Equal(t, "1", posted.Text("articlePost.article.id"))
		assert.Equal(t, "Q&A: 1 < 2", posted.Text("articlePost.article.title"))
		assert.Equal(t, []int{1, 432}, posted.Ints("articlePost.article.[votes,score]"))
		postedAt := posted.Get("articlePost.article.postedAt").Time()
		assert.Equal(t, int(postedAt.Unix())+432, posted.Int("articlePost.article.hotScore"))
		assert.Equal(t, week, posted.Get("articlePost.article.votingEndsAt").Time().Sub(postedAt))
		api.AssertRefused(t, poster.Do(api.ArticleVote, first), "OWN_ARTICLE")
		api.AssertRefused(t, poster.Do(api.ArticleUnvote, first), "OWN_ARTICLE")

		voteUp(t, server, "1", 9)
		assert.JSONEq(t, `{"votes":11,"score":4752,"viewerHasVoted":true}`, bob.Must(api.ArticleVote, first).Get("articleVote.article").Raw)
		again := bob.Do(api.ArticleVote, first)
		api.AssertRefused(t, again, "ALREADY_VOTED")
		assert.Equal(t, 11, again.Int("articleVote.article.votes"))
		assert.Equal(t, 11, site.Count("votes"))
		for _, id := range []string{"2", "01", "x", "", "\x00"} {
			api.AssertRefused(t, bob.Do(api.ArticleVote, vars{"id": id}), "NOT_FOUND", "id")
			assert.True(t, bob.Must(api.ArticleQuery, vars{"id": id}).IsNull("article"))
		}
	})
}

func TestFiftyVotesOfOneUserAtOnceCountOnce(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		article := vars{"id": api.PostArticle(servers[0].As("poster"))}
		outcomes := api.AtOnce(50, func(i int) *kit.Reply { return servers[i%2].As("bob").Do(api.ArticleVote, article) })
		assert.Equal(t, map[string]int{kit.OK: 1, "ALREADY_VOTED": 49}, outcomes)
		assert.Equal(t, 2, servers[1].Anonymous().Must(api.ArticleQuery, article).Int("article.votes"))
		assert.Equal(t, 1, site.Count("votes WHERE voter_id = 'bob'"))
	})
}

func TestVotesAndUnvotesInOneBatchAddUp(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		article := vars{"id": api.PostArticle(server.As("poster"))}
		outcomes := api.AtOnce(180, func(i int) *kit.Reply {
			return server.As(fmt.Sprint("user", i%3)).Do([]string{api.ArticleVote, api.ArticleUnvote}[i%2], article)
		})
		counted, withdrawn := site.Count("votes WHERE status = 'COUNTED'"), site.Count("votes WHERE status = 'WITHDRAWN'")
		assert.Equal(t, 180, outcomes[kit.OK]+outcomes["ALREADY_VOTED"]+outcomes["NOT_VOTED"], outcomes)
		assert.Equal(t, outcomes[kit.OK], counted-1+2*withdrawn)
		assert.Equal(t, counted, server.Anonymous().Must(api.ArticleQuery, article).Int("article.votes"))
		assert.Equal(t, 1, site.Count("articles WHERE votes = ?", counted))
	})
}

func TestVotingEndsAfterSevenDaysAndTheVotersLeaveRedis(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		outside := vars{"id": api.PostArticle(server.Admin(), vars{"postedAt": api.FromNow(-week - time.Second)})}
		api.AssertRefused(t, server.As("bob").Do(api.ArticleVote, outside), "VOTING_CLOSED")

		inside := vars{"id": api.PostArticle(server.Admin(), vars{"postedAt": api.FromNow(-week + 4*time.Second)})}
		server.As("bob").Must(api.ArticleVote, inside)
		participants := func() []string { return site.Redis().Keys(t.Context(), "*:members:*").Val() }
		assert.Contains(t, participants(), site.Key("article", fmt.Sprint("members:", inside["id"])))
		kit.Eventually(t, "the voters have left Redis", func() bool { return len(participants()) == 0 })

		api.AssertRefused(t, server.As("carol").Do(api.ArticleVote, inside), "VOTING_CLOSED")
		api.AssertRefused(t, server.As("bob").Do(api.ArticleVote, inside), "ALREADY_VOTED")
		api.AssertRefused(t, server.As("bob").Do(api.ArticleUnvote, inside), "VOTING_CLOSED")
		api.AssertRefused(t, server.Admin().Do(api.ArticleVote, inside), "OWN_ARTICLE")
		assert.Equal(t, `[2,false,true]`, server.As("bob").Must(api.ArticleQuery, inside).Get("article.[votes,votingOpen,viewerHasVoted]").Raw)
	})
}

func TestALinkIsADuplicateWhileItsArticleIsOpen(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		alice := server.As("alice")
		api.PostArticle(server.Admin(), vars{"link": "https://example.com/a", "postedAt": api.FromNow(-2 * week)})
		open := api.PostArticle(alice, vars{"link": "https://example.com/a"})
		for _, same := range []string{"https://EXAMPLE.com/a?utm_source=x", " HTTPS://example.com:443/a#top "} {
			refused := alice.Do(api.ArticlePost, api.ArticleInput(vars{"link": same}))
			api.AssertRefused(t, refused, "DUPLICATE_LINK", "input", "link")
			assert.Equal(t, open, refused.Text("articlePost.article.id"))
		}
		assert.Equal(t, "3", api.PostArticle(alice, vars{"link": "https://example.com/a?id=2"}))
		assert.Equal(t, "4", api.PostArticle(alice, vars{"link": "https://example.com/A"}))
		alice.Must(api.ArticleRemove, vars{"id": open})
		assert.Equal(t, "5", api.PostArticle(alice, vars{"link": "https://example.com/a"}))
	})
}

func TestABadArticleIsRefusedByItsField(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		for field, inputs := range map[string][]vars{
			"title":    {{"title": " \t\u200b"}, {"title": strings.Repeat("界", 301)}, {"title": "a\x00b"}},
			"link":     {{"link": "javascript:alert(1)"}, {"link": "example"}, {"link": "https://"}, {"link": "https://a.com/" + strings.Repeat("a", 2048)}},
			"groups":   {{"groups": strings.Fields("a b c d e f")}},
			"groups.1": {{"groups": []string{"a", strings.Repeat("b", 41)}}, {"groups": []string{"a", " "}}},
			"postedAt": {{"postedAt": api.FromNow(time.Hour)}},
		} {
			for _, input := range inputs {
				api.AssertRefused(t, server.Admin().Do(api.ArticlePost, api.ArticleInput(input)), "INVALID", strings.Split("input."+field, ".")...)
			}
		}
		api.AssertRefused(t, server.As("alice").Do(api.ArticlePost, api.ArticleInput(vars{"postedAt": api.FromNow(-time.Hour)})), "FORBIDDEN")
		assert.Equal(t, "1", api.PostArticle(server.As("alice"), vars{"title": strings.Repeat("界", 300)}))
	})
}

func TestOnlyItsPosterOrAnAdminChangesAnArticle(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		alice, bob := server.As("alice"), server.As("bob")
		id := api.PostArticle(alice, vars{"groups": []string{"go"}})
		article := vars{"id": id}
		bob.Must(api.ArticleVote, article)
		api.AssertRefused(t, bob.Do(api.ArticleUpdate, vars{"id": id, "input": vars{"title": "Mine"}}), "FORBIDDEN")
		api.AssertRefused(t, bob.Do(api.ArticleRemove, article), "FORBIDDEN")

		edited := alice.Must(api.ArticleUpdate, vars{"id": id, "input": vars{"title": "New"}})
		assert.Equal(t, `["New",["go"],2]`, edited.Get("articleUpdate.article.[title,groups,votes]").Raw)
		server.Admin().Must(api.ArticleUpdate, vars{"id": id, "input": vars{"groups": []string{}}})
		assert.Zero(t, bob.Must(api.RankingQuery, vars{"group": "go"}).Int("articles.totalCount"))
		api.AssertRefused(t, bob.Do(api.ArticleVote, article), "ALREADY_VOTED")

		assert.Equal(t, id, alice.Must(api.ArticleRemove, article).Text("articleRemove.removedId"))
		assert.True(t, bob.Must(api.ArticleQuery, article).IsNull("article"))
		assert.Empty(t, api.RankedIDs(bob, nil))
		api.AssertRefused(t, server.As("carol").Do(api.ArticleVote, article), "NOT_FOUND")
		api.AssertRefused(t, alice.Do(api.ArticleRemove, article), "NOT_FOUND")
	})
}

func TestAWatcherHearsOnlyOfItsOwnArticles(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		alice, bob := servers[0].As("alice"), servers[0].As("bob")
		a, b := api.PostArticle(alice), api.PostArticle(alice)
		watcher := servers[1].Anonymous().Watch(`subscription($ids: [ID!]!) { liveArticles(ids: $ids) { votes } }`, vars{"ids": []string{"99", a}})
		ranking := servers[1].Anonymous().Watch(`subscription { liveRanking(order: TOP) { id votes } }`)
		assert.Equal(t, `[null,{"votes":1}]`, watcher.Next().Get("liveArticles").Raw)

		bob.Must(api.ArticleVote, vars{"id": b})
		ranking.UntilIs("liveRanking", `[{"id":"2","votes":2},{"id":"1","votes":1}]`)
		watcher.Quiet(1200 * time.Millisecond)
		bob.Must(api.ArticleVote, vars{"id": a})
		assert.Equal(t, `[null,{"votes":2}]`, watcher.Next().Get("liveArticles").Raw)
		alice.Must(api.ArticleRemove, vars{"id": a})
		watcher.UntilIs("liveArticles", `[null,null]`)
	})
}

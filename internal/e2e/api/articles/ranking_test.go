package articles

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

var orders = []string{"HOT", "TOP", "NEW"}

func TestAnUnvoteUndoesAVoteInEveryRanking(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		bob, first := server.As("bob"), vars{"id": api.PostArticle(server.As("alice"))}
		api.PostArticle(server.As("alice"))
		site.AwaitRankings()
		everyRanking := func() (pages []string) {
			for _, order := range orders {
				pages = append(pages, bob.Must(api.RankingQuery, vars{"order": order}).Body)
			}
			return pages
		}
		before := everyRanking()

		bob.Must(api.ArticleVote, first)
		for order, want := range map[string]string{"HOT": "1 2", "TOP": "1 2", "NEW": "2 1", "top": "1 2"} {
			assert.Equal(t, want, api.RankedIDs(bob, vars{"order": order}), order)
		}
		assert.Equal(t, `[true,false]`, bob.Must(api.RankingQuery).Get("articles.edges.#.node.viewerHasVoted").Raw)
		assert.JSONEq(t, `{"votes":1,"viewerHasVoted":false}`, bob.Must(api.ArticleUnvote, first).Get("articleUnvote.article").Raw)
		assert.Equal(t, before, everyRanking())
		api.AssertRefused(t, bob.Do(api.ArticleUnvote, first), "NOT_VOTED")

		bob.Must(api.ArticleVote, first)
		archived := server.Admin().Must(api.VotesQuery, vars{"filter": vars{"articleId": "1"}})
		assert.Equal(t, []string{"alice", "bob", "bob"}, archived.Texts("votes.nodes.#.voterId"))
		assert.Equal(t, []string{"COUNTED", "WITHDRAWN", "COUNTED"}, archived.Texts("votes.nodes.#.status"))
	})
}

func TestTwoHundredVotesAreWorthADay(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, noon := server.Admin(), time.Now().Add(-time.Hour)
		older := api.PostArticle(admin, vars{"postedAt": noon.Add(-24 * time.Hour)})
		api.PostArticle(admin, vars{"postedAt": noon})
		site.AwaitRankings()
		voteUp(t, server, older, 200)
		scores := admin.Must(api.RankingQuery).Ints("articles.nodes.#.hotScore")
		assert.Equal(t, scores[0], scores[1])
		assert.Equal(t, "2 1", api.RankedIDs(admin, nil))
		server.As("one more").Must(api.ArticleVote, vars{"id": older})
		assert.Equal(t, "1 2", api.RankedIDs(admin, nil))
	})
}

func TestTiedArticlesComeOnceInOneOrder(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin, at := site.Start().Admin(), api.FromNow(-time.Hour)
		for range 11 {
			api.PostArticle(admin, vars{"postedAt": at, "groups": []string{"all"}})
		}
		site.AwaitRankings()
		for _, order := range orders {
			// A group is always ranked by SQL, so the pages take turns going on from each other's cursors.
			arguments := vars{"order": order, "first": 3}
			for i, want := range []string{"11 10 9", "8 7 6", "5 4 3", "2 1"} {
				arguments["group"] = []any{"all", nil}[i%2]
				page := admin.Must(api.RankingQuery, arguments)
				assert.Equal(t, want, strings.Join(page.Texts("articles.nodes.#.id"), " "))
				assert.Equal(t, 11, page.Int("articles.totalCount"))
				assert.Equal(t, i < 3, page.Get("articles.pageInfo.hasNextPage").Bool())
				assert.Equal(t, i > 0, page.Get("articles.pageInfo.hasPreviousPage").Bool())
				assert.Equal(t, want, api.RankedIDs(admin, vars{"order": order, "first": 3, "offset": 3 * i}))
				arguments["after"] = page.Text("articles.pageInfo.endCursor")
			}
			assert.Empty(t, api.RankedIDs(admin, arguments))
		}
	})
}

func TestACursorKeepsItsPlaceWhileTheRankingMoves(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		alice := server.As("alice")
		for range 4 {
			api.PostArticle(alice)
		}
		site.AwaitRankings()
		next := vars{"first": 2, "after": alice.Must(api.RankingQuery, vars{"first": 2}).Text("articles.pageInfo.endCursor")}
		server.As("bob").Must(api.ArticleVote, vars{"id": "3"})
		assert.Equal(t, "2 1", api.RankedIDs(alice, next))
		api.PostArticle(alice)
		alice.Must(api.ArticleRemove, vars{"id": "3"})
		assert.Equal(t, "2 1", api.RankedIDs(alice, next))

		for _, bad := range []vars{{"after": next["after"], "order": "TOP"}, {"after": next["after"], "offset": 0}, {"after": "x"}, {"offset": -1}, {"first": -1}, {"poster": "\x00"}} {
			api.AssertRefused(t, alice.Do(api.RankingQuery, bad), "BAD_USER_INPUT")
		}
		api.AssertRefused(t, alice.Do(api.RankingQuery, vars{"first": 101}), "LIMIT_EXCEEDED")
	})
}

func TestARankingNarrowsByGroupPosterAndPeriod(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		alice := server.As("alice")
		api.PostArticle(server.Admin(), vars{"groups": []string{"go"}, "postedAt": api.FromNow(-2 * week)})
		posted := alice.Must(api.ArticlePost, api.ArticleInput(vars{"groups": []string{" Go ", "GO", "Cafe\u0301"}}))
		api.PostArticle(alice)
		assert.Equal(t, []string{"go", "café"}, posted.Texts("articlePost.article.groups"))
		assert.Equal(t, "2 1", api.RankedIDs(alice, vars{"group": "gO "}))
		assert.Equal(t, "2", api.RankedIDs(alice, vars{"group": "CAFÉ"}))
		assert.Equal(t, "3 2", api.RankedIDs(alice, vars{"poster": "alice"}))
		assert.Empty(t, api.RankedIDs(alice, vars{"poster": "Alice"}))
		assert.Equal(t, "2", api.RankedIDs(alice, vars{"group": "go", "since": api.FromNow(-week)}))
	})
}

package articles

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	removeShowing = `mutation($id: ID!, $reason: String, $show: Boolean! = false) { articleRemove(id: $id, reason: $reason, showReason: $show) { ` + api.RefusalFields + ` } }`
	lastRemoved   = `query($poster: ID, $group: String, $first: Int! = 25, $after: String) {
		articles(removed: true, order: REMOVED, poster: $poster, group: $group, first: $first, after: $after) {
			totalCount nodes { id removalReason removalReasonShown } pageInfo { endCursor } } }`
)

func TestRemovedArticlesAreListedByTheirRemoval(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		tap := kit.NewTap(t, "article")
		tap.SetClock(time.Now())
		server := site.StartTapped(tap)
		moderator := server.As("mod", identity.Moderator)
		for range 4 {
			api.PostArticle(server.As("ann"), vars{"groups": []string{"go"}})
		}
		for _, id := range []string{"2", "3", "1"} {
			tap.AdvanceClock(time.Second)
			moderator.Must(api.ArticleRemove, vars{"id": id})
		}
		for _, filter := range []vars{{}, {"poster": "ann"}, {"group": "go"}} {
			first := moderator.Must(lastRemoved, filter, vars{"first": 2})
			rest := moderator.Must(lastRemoved, filter, vars{"after": first.Text("articles.pageInfo.endCursor")})
			assert.Equal(t, []string{"1", "3", "2"}, append(first.Texts("articles.nodes.#.id"), rest.Texts("articles.nodes.#.id")...))
			assert.Equal(t, 3, first.Int("articles.totalCount"))
		}
		api.AssertRefused(t, moderator.Do(api.RankingQuery, vars{"order": "REMOVED"}), "BAD_USER_INPUT")
		api.AssertRefused(t, moderator.Watch(`subscription { liveRanking(order: REMOVED) { id } }`).Next(), "BAD_USER_INPUT")
	})
}

func TestAPosterReadsTheirRemovedArticlesAndOnlyTheReasonsThatWereShown(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		ann, moderator, own := server.As("ann@example.com"), server.As("mod", identity.Moderator), vars{"poster": "ann@example.com"}
		pseudonym := ann.Must(api.ArticlePost, api.ArticleInput()).Text("articlePost.article.poster")
		api.PostArticle(ann)
		api.PostArticle(ann)
		moderator.Must(removeShowing, vars{"id": "1", "reason": "off topic", "show": true})
		server.Admin().Must(removeShowing, vars{"id": "2", "reason": "a ring at 192.0.2.7"})
		ann.Must(removeShowing, vars{"id": "3", "reason": "a typo"})
		moderator.Must(api.ArticleRemove, vars{"id": api.PostArticle(server.As("bob"))})

		reasons := func(reader *kit.Client, poster vars) []string {
			return reader.Must(lastRemoved, poster).Texts("articles.nodes.#.removalReason")
		}
		assert.Equal(t, []string{"a typo", "", "off topic"}, reasons(ann, own))
		assert.Equal(t, []string{"a typo", "", "off topic"}, reasons(ann, vars{"poster": pseudonym}))
		assert.Equal(t, []string{"a typo", "a ring at hidden", "off topic"}, reasons(moderator, own))
		assert.Contains(t, reasons(server.Admin(), own), "a ring at 192.0.2.7")
		assert.Equal(t, []string{"true", "false", "true"}, moderator.Must(lastRemoved, own).Texts("articles.nodes.#.removalReasonShown"))
		for _, stranger := range []*kit.Client{server.As("bob"), api.NamedGuest(server.Endpoint, "ann@example.com")} {
			api.AssertRefused(t, stranger.Do(lastRemoved, own), "FORBIDDEN")
			api.AssertRefused(t, stranger.Do(lastRemoved, vars{"poster": pseudonym}), "FORBIDDEN")
		}

		moderator.Must(api.RestoreArticle, vars{"id": "1"})
		moderator.Must(removeShowing, vars{"id": "1", "reason": "the same ring"})
		assert.ElementsMatch(t, []string{"a typo", "", ""}, reasons(ann, own))
	})
}

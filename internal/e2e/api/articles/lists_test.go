package articles

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const votedByMe = `query($order: ArticleOrder! = NEW, $group: String, $first: Int! = 25, $after: String) {
	articles(votedByViewer: true, order: $order, group: $group, first: $first, after: $after) { totalCount nodes { id } pageInfo { endCursor } } }`

func inGroups(names ...string) vars { return vars{"groups": names} }

func groupSizes(reader *kit.Client) string {
	return reader.Must(`{ groups { name articleCount } }`).Get("groups.#.[name,articleCount]").Raw
}

func TestGroupsAndTotalsFollowEveryChange(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		ann, moderator := server.As(api.AnnsAddress), server.As("mo", identity.Moderator)
		assert.Equal(t, `[]`, groupSizes(ann))
		first := vars{"id": api.PostArticle(ann, inGroups("Fußball", "go"))}
		second := vars{"id": api.PostArticle(ann, inGroups("FUSSBALL", "art"))}
		api.PostArticle(server.As("bob"))
		pseudonym := api.PosterOf(ann, "1")
		assertTotals := func(groups string, all, anns, football int) {
			t.Helper()
			total := func(filter vars) int {
				return server.Anonymous().Must(api.RankingQuery, filter).Int("articles.totalCount")
			}
			assert.Equal(t, groups, groupSizes(server.Anonymous()))
			assert.Equal(t, []int{all, anns, football}, []int{total(nil), total(vars{"poster": pseudonym}), total(vars{"group": "fussball"})})
			api.AssertVerified(t, site)
		}
		server.As("bob").Must(api.ArticleVote, first)
		assertTotals(`[["fußball",2],["art",1],["go",1]]`, 3, 2, 2)
		assert.Equal(t, 1, ann.Must(`{ groups(first: 1) { name } }`).Int("groups.#"))
		api.AssertRefused(t, ann.Do(`{ groups(first: -1) { name } }`), "BAD_USER_INPUT")
		assert.Equal(t, 2, moderator.Must(api.RankingQuery, vars{"poster": api.AnnsAddress}).Int("articles.totalCount"))
		assert.Equal(t, api.AnnsAddress, moderator.Must(api.PosterQuery, first).Text("article.posterId"))

		moderator.Must(api.ArticleRemove, first)
		assertTotals(`[["art",1],["fussball",1]]`, 2, 1, 1)
		ann.Must(api.ArticleUpdate, second, vars{"input": inGroups("go")})
		moderator.Must(api.RestoreArticle, first)
		assertTotals(`[["go",2],["fußball",1]]`, 3, 2, 1)

		site.Exec("UPDATE article_counts SET articles = 5 WHERE name = 'go'")
		assert.Contains(t, site.Run("verify").Stdout, `group "go": articles: the counter in SQL is 5, the records give 2`)
	})
}

func TestAUserListsTheArticlesThatTheyVotedFor(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		ann, bob := server.As("ann"), server.As("bob")
		for range 5 {
			bob.Must(api.ArticleVote, vars{"id": api.PostArticle(ann, inGroups("go"))})
		}
		api.PostArticle(ann)
		api.PostArticle(bob)
		poll := api.CreatePoll(server)
		bob.Must(api.PollVote, poll.Ballot(0))
		server.As("cy").Must(api.ArticleVote, vars{"id": "1"})
		bob.Must(api.ArticleUnvote, vars{"id": "2"})
		ann.Must(api.ArticleRemove, vars{"id": "3"})
		ann.Must(api.ArticleUpdate, vars{"id": "4", "input": inGroups("art")})

		listed := func(filter vars) string {
			return strings.Join(bob.Must(votedByMe, filter).Texts("articles.nodes.#.id"), " ")
		}
		assert.Equal(t, "5 4 1", listed(nil))
		assert.Equal(t, "1 5 4", listed(vars{"order": "TOP"}))
		assert.Equal(t, "5 1", listed(vars{"group": "go"}))
		top := bob.Must(votedByMe, vars{"first": 1})
		assert.Equal(t, 3, top.Int("articles.totalCount"))
		assert.Equal(t, "4 1", listed(vars{"after": top.Text("articles.pageInfo.endCursor")}))
		assert.Zero(t, ann.Must(votedByMe).Int("articles.totalCount"))
		api.AssertRefused(t, server.Anonymous().Do(votedByMe), "UNAUTHENTICATED")
		assert.Equal(t, 6, server.Anonymous().Must(`{ articles(votedByViewer: false, removed: false) { totalCount } }`).Int("articles.totalCount"))
	})
}

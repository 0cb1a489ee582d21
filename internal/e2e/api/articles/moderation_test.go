package articles

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	unlockArticle  = `mutation($id: ID!) { articleUnlock(id: $id) { ` + api.ModeratedFields + ` } }`
	retitleArticle = `mutation($id: ID!, $title: String! = "Another title") { articleUpdate(id: $id, input: {title: $title}) { ` + api.ModeratedFields + ` } }`

	spamLink = "https://example.com/spam"
)

func TestAModeratorsEditLocksAnArticle(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		ann, moderator := servers[0].As("ann"), servers[1].As("mo", identity.Moderator)
		article := vars{"id": api.PostArticle(ann)}
		assert.False(t, ann.Must(retitleArticle, article).Get("articleUpdate.article.locked").Bool())
		api.AssertRefused(t, servers[0].As("bob").Do(retitleArticle, article), "FORBIDDEN")

		assert.True(t, moderator.Must(retitleArticle, article, vars{"title": "A sober title"}).Get("articleUpdate.article.locked").Bool())
		site.FlushRedis()
		refused := ann.Retry(retitleArticle, article)
		api.AssertRefused(t, refused, "LOCKED", "id")
		assert.Equal(t, "A sober title", refused.Text("articleUpdate.article.title"))
		api.AssertRefused(t, ann.Do(unlockArticle, article), "FORBIDDEN")

		assert.Equal(t, "false", moderator.Retry(unlockArticle, article).Text("articleUnlock.article.locked"))
		ann.Must(retitleArticle, article)
		api.AssertRefused(t, moderator.Do(unlockArticle, vars{"id": "99"}), "NOT_FOUND")
		own := vars{"id": api.PostArticle(moderator)}
		assert.Equal(t, "false", moderator.Must(retitleArticle, own).Text("articleUpdate.article.locked"))

		logged := servers[0].Admin().Must(api.ArticleLog, article)
		assert.Equal(t, []string{"articleUnlock", "articleUpdate"}, logged.Texts("auditLog.nodes.#.action"))
		assert.Equal(t, []string{"mo", "mo"}, logged.Texts("auditLog.nodes.#.actorId"))
		api.AssertVerifiedAfterReset(t, site)
	})
}

func TestARemovedLinkStaysOutUntilItsVotingWouldHaveEnded(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		ann, moderator := server.As("ann"), server.As("mo", identity.Moderator)
		assertOut := func(link string) {
			t.Helper()
			refused := server.As("bob").Do(api.ArticlePost, api.ArticleInput(vars{"link": link + "?utm_source=again"}))
			api.AssertRefused(t, refused, "DUPLICATE_LINK", "input", "link")
			assert.True(t, refused.IsNull("articlePost.article"))
		}
		moderator.Must(api.ArticleRemove, vars{"id": api.PostArticle(ann, vars{"link": spamLink})})
		assertOut(spamLink)

		locked := vars{"id": api.PostArticle(ann, vars{"link": spamLink + "/locked"})}
		moderator.Must(retitleArticle, locked)
		ann.Must(api.ArticleRemove, locked)
		assertOut(spamLink + "/locked")

		own := vars{"link": spamLink + "/own"}
		ann.Must(api.ArticleRemove, vars{"id": api.PostArticle(ann, own)})
		api.PostArticle(ann, own)

		old := vars{"link": spamLink + "/old"}
		moderator.Must(api.ArticleRemove, vars{"id": api.PostArticle(server.Admin(), old, vars{"postedAt": api.FromNow(-week)})})
		api.PostArticle(ann, old)
	})
}

func TestARemovalIsUndoneWithItsVotes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		moderator, bob := servers[0].As("mo", identity.Moderator), servers[1].As("bob")
		id := api.PostArticle(servers[0].As("ann"), vars{"groups": []string{"go"}})
		article := vars{"id": id}
		bob.Must(api.ArticleVote, article)
		site.AwaitRankings()
		watcher := bob.Watch(`subscription { liveRanking { votes } }`)

		api.AssertRefused(t, moderator.Do(api.RemoveWithReason, article, vars{"reason": strings.Repeat("x", 501)}), "INVALID", "reason")
		moderator.Must(api.RemoveWithReason, article, vars{"reason": " <b>Spam</b> "})
		watcher.UntilIs("liveRanking", `[]`)
		for _, reader := range []*kit.Client{moderator, servers[1].As("auditor", identity.Observer)} {
			assert.Equal(t, []string{id, "2", "false", "<b>Spam</b>", "MODERATOR"},
				reader.Must(api.RemovedArticles).Texts("articles.nodes.0.[id,votes,votingOpen,removalReason,removedBy]"))
		}
		assert.NotEmpty(t, moderator.Must(api.RemovedArticles, vars{"group": "GO", "poster": "ann"}).Text("articles.nodes.0.removedAt"))
		assert.Zero(t, moderator.Must(api.RemovedArticles, vars{"group": "rust"}).Int("articles.totalCount"))
		api.AssertRefused(t, bob.Do(api.RemovedArticles), "FORBIDDEN")
		api.AssertRefused(t, servers[0].Anonymous().Do(api.RemovedArticles), "UNAUTHENTICATED")
		api.AssertRefused(t, bob.Do(api.RestoreArticle, article), "FORBIDDEN")
		api.AssertVerified(t, site)

		for range 2 {
			assert.JSONEq(t, `{"id": "1", "title": "A title", "votes": 2, "votingOpen": true, "locked": false, "removedAt": null, "removalReason": null, "removedBy": null}`,
				moderator.Must(api.RestoreArticle, article).Get("articleRestore.article").Raw)
		}
		api.AssertRefused(t, bob.Do(api.ArticleVote, article), "ALREADY_VOTED")
		servers[1].As("cy").Must(api.ArticleVote, article)
		watcher.UntilIs("liveRanking", `[{"votes":3}]`)
		assert.Equal(t, id, api.RankedIDs(bob, vars{"group": "go"}))
		assert.Zero(t, moderator.Must(api.RemovedArticles).Int("articles.totalCount"))
		logged := servers[0].Admin().Must(api.ArticleLog, article)
		assert.Equal(t, []string{"articleRestore", "articleRemove"}, logged.Texts("auditLog.nodes.#.action"))
		assert.Equal(t, `{"reason":"<b>Spam</b>"}`, logged.Text("auditLog.nodes.1.detail"))
		api.AssertVerified(t, site)
	})
}

func TestWhatARestoreRefuses(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		ann, moderator := server.As("ann"), server.As("mo", identity.Moderator)
		for _, id := range []string{"7", "seven"} {
			api.AssertRefused(t, moderator.Do(api.RestoreArticle, vars{"id": id}), "NOT_FOUND")
		}
		own := vars{"id": api.PostArticle(ann)}
		ann.Must(api.ArticleRemove, own)
		api.AssertRefused(t, server.Admin().Do(api.RestoreArticle, own), "CONFLICT", "id")

		old := vars{"id": api.PostArticle(server.Admin(), vars{"link": spamLink, "postedAt": api.FromNow(-week)})}
		moderator.Must(api.ArticleRemove, old)
		again := api.PostArticle(ann, vars{"link": spamLink})
		refused := moderator.Do(api.RestoreArticle, old)
		api.AssertRefused(t, refused, "DUPLICATE_LINK")
		assert.Equal(t, again, refused.Text("articleRestore.article.id"))

		ann.Must(api.ArticleRemove, vars{"id": again})
		assert.Equal(t, "false", moderator.Must(api.RestoreArticle, old).Text("articleRestore.article.votingOpen"))
		api.AssertRefused(t, ann.Do(api.ArticleVote, old), "VOTING_CLOSED")
	})
}

func TestOnlyAnAdminUndoesAnAdminsActOnAnArticle(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		ann, moderator, admin := server.As("ann"), server.As("mo", identity.Moderator), server.Admin()
		article := vars{"id": api.PostArticle(ann)}
		admin.Must(retitleArticle, article)
		api.AssertRefused(t, moderator.Do(retitleArticle, article), "FORBIDDEN")
		api.AssertRefused(t, moderator.Do(unlockArticle, article), "FORBIDDEN")
		admin.Must(unlockArticle, article)

		admin.Must(api.ArticleRemove, article)
		api.AssertRefused(t, moderator.Do(api.RestoreArticle, article), "FORBIDDEN")
		admin.Must(api.RestoreArticle, article)
		api.AssertRefused(t, moderator.Do(api.ArticleRemove, article), "FORBIDDEN")

		ann.Must(retitleArticle, article, vars{"title": "Spam after all"})
		moderator.Must(api.ArticleRemove, article)
		server.As("another", identity.Moderator).Must(api.RestoreArticle, article)

		own := vars{"id": api.PostArticle(moderator)}
		admin.Must(retitleArticle, own)
		api.AssertRefused(t, moderator.Do(retitleArticle, own), "LOCKED")
		api.AssertVerified(t, site)
	})
}

func TestAnOlderArticleDoesNotBringBackALinkThatAnAdminRemoved(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		moderator, admin := server.As("mo", identity.Moderator), server.Admin()
		older := vars{"id": api.PostArticle(admin, vars{"link": spamLink, "postedAt": api.FromNow(-week)})}
		moderator.Must(api.ArticleRemove, older)
		admin.Must(api.ArticleRemove, vars{"id": api.PostArticle(server.As("ann"), vars{"link": spamLink})})

		refused := moderator.Do(api.RestoreArticle, older)
		api.AssertRefused(t, refused, "DUPLICATE_LINK", "id")
		assert.True(t, refused.IsNull("articleRestore.article"))
		admin.Must(api.RestoreArticle, older)
	})
}

package upgrades

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestTheReleasesLinksGroupsAndPostersGoByTodaysRules(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		const everything = `{ articles(order: NEW) { nodes { id title link groups postedAt votes } } }`
		site.Unmigrated()
		release := site.LaunchCommit(kit.FirstRelease).AwaitReady()
		ann, alice := release.As(api.AnnsAddress), release.As("alice")
		api.PostArticle(ann, vars{"link": "https://www.example.com/twin/", "groups": []string{"Fußball", "FUSSBALL", "ｍｕｓｉｃ", "ć"}})
		api.PostArticle(ann, vars{"link": "http://example.com/twin", "groups": []string{"fussball", "music", "c", "\u200e"}})
		for _, refusedToday := range []string{"https://example.com/a and some words", "https://https://example.com/a", "https://example.com:999999/a"} {
			api.PostArticle(alice, vars{"link": refusedToday})
		}
		old := api.ArticleInput(vars{"link": "http://www.example.com/old/", "postedAt": "2020-01-01T00:00:00Z"})
		imported := release.Admin().Must(api.ArticlePost, old).Text("articlePost.article.id")
		pages := api.PostSamePages(alice)
		stored := alice.Must(everything).Get("articles").Raw
		require.NoError(t, release.Process.Signal(syscall.SIGTERM))
		require.Zero(t, release.Result().Status)

		server := site.Start()
		alice = server.As("alice")
		assert.JSONEq(t, stored, alice.Must(everything).Get("articles").Raw)
		for group, want := range map[string]string{"fußball": "2 1", "FUSSBALL": "2 1", "music": "2 1", "ｍｕｓｉｃ": "2 1", "ć": "1", "c": "2"} {
			assert.Equal(t, want, api.RankedIDs(alice, vars{"group": group}), group)
		}
		api.AssertOnlySamePagesAreDuplicates(t, alice, pages)
		api.AssertDuplicateOf(t, imported, server.Admin().Do(api.ArticlePost, old))
		api.AssertPrivatePoster(t, server, api.AnnsAddress, api.PostArticle(server.As(api.AnnsAddress)), "2", "1")

		// The two articles on one page both stay open, and either keeps the link taken.
		for _, twin := range []string{"1", "2"} {
			assert.Equal(t, 2, alice.Must(api.ArticleVote, vars{"id": twin}).Int("articleVote.article.votes"))
			api.AssertRefused(t, alice.Do(api.ArticlePost, api.ArticleInput(vars{"link": "example.com/twin"})), "DUPLICATE_LINK")
			server.As(api.AnnsAddress).Must(api.ArticleRemove, vars{"id": twin})
		}
		api.PostArticle(alice, vars{"link": "example.com/twin"})
		api.AssertVerified(t, site)
	})
}

// addToRelease stores articles in the release's format, by seven posters with addresses, from the id 4 to last.
func addToRelease(site *kit.Site, last int) {
	site.Exec(fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO articles (id, title, link, link_digest, poster, group_names, posted_at, voting_ends_at, votes)
		SELECT i, 'A title', 'http://www.example.com/' || i, 'old', 'user' || (i %% 7) || '@example.com', '["fußball"]', i, 7258118400000, 0 FROM n`, last))
	site.Exec("INSERT INTO article_groups (name, article_id) SELECT 'fußball', id FROM articles WHERE id >= 4")
}

func assertAddedArticlesAreFound(t *testing.T, server *kit.Server, last int) {
	t.Helper()
	alice := server.As("alice")
	assert.Equal(t, last-3, alice.Must(api.RankingQuery, vars{"group": "FUSSBALL"}).Int("articles.totalCount"))
	for _, id := range []int{4, 1000, 1001, last} {
		api.AssertDuplicateOf(t, fmt.Sprint(id), alice.Do(api.ArticlePost, api.ArticleInput(vars{"link": fmt.Sprint("https://example.com/", id)})))
	}
	pseudonym := api.PosterOf(alice, "7")
	assert.Regexp(t, api.PseudonymForm, pseudonym)
	assert.Equal(t, pseudonym, api.PosterOf(alice, fmt.Sprint(last-last%7)))
	assert.Equal(t, last/7, alice.Must(api.RankingQuery, vars{"poster": pseudonym}).Int("articles.totalCount"))
}

// severalBatches is more articles than the migration takes at a time.
const severalBatches = 2500

func TestTheUpgradeReachesEveryArticle(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		loadRelease(t, site)
		addToRelease(site, severalBatches)
		assertAddedArticlesAreFound(t, site.Start(), severalBatches)
		api.AssertVerified(t, site)
	})
}

func TestACopyKeepsDigestsGroupsAndPseudonyms(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	to.Unmigrated()
	loadRelease(t, from)
	addToRelease(from, severalBatches)
	server := from.Start()
	pseudonym := api.PosterOf(server.Anonymous(), "7")
	server.Stop()
	copied := from.Run("copy", "--to", to.Settings.DatabaseURL)
	require.Zero(t, copied.Status, copied.Stderr)

	server = to.Start()
	assertAddedArticlesAreFound(t, server, severalBatches)
	assert.Equal(t, pseudonym, api.PosterOf(server.Anonymous(), api.PostArticle(server.As("user0@example.com"))))
}

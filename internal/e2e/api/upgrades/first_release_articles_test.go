package upgrades

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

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
		loadStored(t, site, firstRelease)
		addToRelease(site, severalBatches)
		assertAddedArticlesAreFound(t, site.Start(), severalBatches)
		api.AssertVerified(t, site)
	})
}

func TestACopyKeepsDigestsGroupsAndPseudonyms(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	to.Unmigrated()
	loadStored(t, from, firstRelease)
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

package articles

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestTheRankingsLoadInChunksAfterAFlush(t *testing.T) {
	t.Parallel()
	const articles = 1200
	site := kit.Real(t)
	server := site.Start()
	site.Exec(`INSERT INTO articles (id, title, link, link_digest, poster, group_names, posted_at, voting_ends_at, votes)
		SELECT i, 'A title', 'https://example.com/' || i, i, 'alice', '[]', i * 1000, i * 1000 + 1, i % 7 FROM generate_series(1, ?::int) i`, articles)
	site.FlushRedis()
	site.AwaitRankings()

	for _, order := range orders {
		assert.EqualValues(t, articles, site.Redis().ZCard(t.Context(), site.Key("article", "ranking:"+order)).Val())
		for _, offset := range []int{0, 490, articles - 10} {
			fromSQL := api.RankedIDs(server.Anonymous(), vars{"order": order, "offset": offset, "poster": "alice"})
			assert.Equal(t, fromSQL, api.RankedIDs(server.Anonymous(), vars{"order": order, "offset": offset}))
		}
	}
}

func TestAVoteAndARemovalDuringTheRankingsLoadStand(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.StartTapped(kit.NewTap(t, "article"))
	alice := server.As("alice")
	voted, untouched, removed := api.PostArticle(alice), api.PostArticle(alice), api.PostArticle(alice)
	site.AwaitRankings()

	goesOn := func(step *kit.ScriptCall) bool { return strings.Contains(fmt.Sprint(step.Pass()), "go_on") }

	// The loader is kept from the new generation until its calls can be counted.
	step := server.Catch(kit.RankingLoadScript)()
	site.ForceReset("article")
	for claimed := false; !claimed; {
		next := server.Catch(kit.RankingLoadScript)
		claimed = goesOn(step)
		step = next()
	}
	server.As("bob").Must(api.ArticleVote, vars{"id": voted})
	alice.Must(api.ArticleRemove, vars{"id": removed})
	assert.Equal(t, voted+" "+untouched, api.RankedIDs(alice, vars{"order": "TOP"}), "a half-loaded ranking was shown")
	require.True(t, goesOn(step))

	site.AwaitRankings()
	page := alice.Must(api.RankingQuery, vars{"order": "TOP", "first": 1})
	assert.Equal(t, 2, page.Int("articles.totalCount"))
	assert.EqualValues(t, 2, site.Redis().ZCard(t.Context(), site.Key("article", "ranking:TOP")).Val())
	assert.Equal(t, voted+" "+untouched, api.RankedIDs(alice, vars{"order": "TOP"}))
}

package articles

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	searchQuery = `query($board: ID! = "main", $search: String, $order: ArticleOrder! = NEW, $first: Int! = 25, $after: String, $offset: Int,
		$group: String, $poster: ID, $status: ArticleStatus, $removed: Boolean, $voted: Boolean, $keys: [String!]) {
		articles(board: $board, search: $search, order: $order, first: $first, after: $after, offset: $offset, group: $group, poster: $poster,
			status: $status, removed: $removed, votedByViewer: $voted, keys: $keys) { nodes { id title } totalCount pageInfo { endCursor hasNextPage } } }`
	searchedBoard = `mutation { boardCreate(input: {title: "Ideas"}) { board { id } ` + api.RefusalFields + ` } }`
	searchedItems = `mutation($board: ID!, $items: [ItemInput!]!) { articlesPut(board: $board, items: $items) { ` + api.RefusalFields + ` } }`
	markDone      = `mutation($id: ID!, $status: ArticleStatus! = DONE) { articleSetStatus(id: $id, status: $status) { ` + api.RefusalFields + ` } }`
)

func titlesFound(t *testing.T, caller *kit.Client, search string, filters ...vars) []string {
	t.Helper()
	reply := caller.Must(searchQuery, append(filters, vars{"search": search})...)
	assert.Len(t, reply.Texts("articles.nodes.#.id"), reply.Int("articles.totalCount"))
	return reply.Texts("articles.nodes.#.title")
}

func TestASearchFollowsPostsEditsAndEveryFilter(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, ann, anyone := server.Admin(), server.As("ann"), server.Anonymous()
		post := func(poster *kit.Client, input vars) vars {
			return vars{"id": poster.Must(api.ArticlePost, api.ArticleInput(input)).Text("articlePost.article.id")}
		}
		mode := post(ann, vars{"title": "Dark mode", "body": "支持深色模式 at the Café", "groups": []string{"ui"}})
		roast, matter, ages := post(admin, vars{"title": "Dark roast"}), post(admin, vars{"title": "Dark matter"}), post(admin, vars{"title": "Dark ages"})
		ann.Must(api.ArticleVote, roast)
		admin.Must(markDone, roast)
		admin.Must(markDone, matter, vars{"status": "PENDING"})
		admin.Must(api.ArticleRemove, ages)

		for _, typed := range []string{"CAFE dark", "深色", "色", `"mode" -(dark*`} {
			assert.Equal(t, []string{"Dark mode"}, titlesFound(t, anyone, typed), typed)
		}
		for _, typed := range []string{"dark light", "?", "mode OR roast"} {
			assert.Empty(t, titlesFound(t, anyone, typed), typed)
		}
		assert.Equal(t, []string{"Dark roast", "Dark mode"}, titlesFound(t, anyone, "dark"))
		assert.Len(t, titlesFound(t, anyone, " "), 2)
		assert.Equal(t, []string{"Dark mode"}, titlesFound(t, anyone, "dark", vars{"group": "UI"}))
		assert.Equal(t, []string{"Dark mode"}, titlesFound(t, anyone, "dark", vars{"poster": "ann"}))
		assert.Empty(t, titlesFound(t, anyone, "dark roast", vars{"poster": "ann"}))
		assert.Equal(t, []string{"Dark roast"}, titlesFound(t, anyone, "dark", vars{"status": "DONE"}))
		assert.Equal(t, []string{"Dark roast"}, titlesFound(t, ann, "dark", vars{"voted": true}))
		assert.Empty(t, titlesFound(t, ann, "dark", vars{"status": "PENDING"}))
		assert.Equal(t, []string{"Dark matter"}, titlesFound(t, admin, "dark", vars{"status": "PENDING"}))
		assert.Equal(t, []string{"Dark ages"}, titlesFound(t, admin, "dark", vars{"removed": true, "order": "REMOVED"}))
		assert.Contains(t, anyone.Do(searchQuery, vars{"search": strings.Repeat("a", 301)}).Message(), "search has 301 characters; the limit is 300")

		ann.Must(api.ArticleUpdate, mode, vars{"input": vars{"title": "Night theme", "body": nil}})
		assert.Empty(t, titlesFound(t, anyone, "mode"))
		assert.Equal(t, []string{"Night theme"}, titlesFound(t, anyone, "night"))

		board := vars{"board": admin.Must(searchedBoard).Text("boardCreate.board.id")}
		for _, title := range []string{"Light post", "Dark post"} {
			admin.Must(searchedItems, board, vars{"items": []vars{{"key": "a", "title": title}, {"key": "b", "title": "!"}}})
		}
		assert.Equal(t, []string{"Dark post"}, titlesFound(t, anyone, "dark", board))
		assert.Equal(t, []string{"Dark post"}, titlesFound(t, anyone, "post", board, vars{"keys": []string{"a", "b"}}))
		assert.Empty(t, titlesFound(t, anyone, "light", board))
		assert.Empty(t, titlesFound(t, anyone, "post"))
		api.AssertVerified(t, site)

		site.Exec("UPDATE article_words SET words = 'other' WHERE article_id = 1")
		api.AssertDifferences(t, site, "article 1: words: a search does not have those of its title and body; an edit of it stores them again")
	})
}

// The articles are seeded with no words, as an older server posts them during an upgrade. The newest 4,500 lack the word "old".
func TestACommonWordIsPagedInEveryOrderWhereverItsArticlesRank(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 7000)
			INSERT INTO articles (id, title, link, link_digest, poster, group_names, posted_at, voting_ends_at, votes, settled)
			SELECT i, CASE WHEN i <= 2500 THEN 'old ' ELSE '' END || CASE WHEN i % 2 = 0 THEN 'even' ELSE 'odd' END, '', '', 'ann', '[]', i * 1000, 1, 0, true FROM n`)
		admin := site.Start().Admin()
		admin.Must(api.ArticleRemove, vars{"id": 2})
		for _, order := range []string{"HOT", "TOP", "NEW"} {
			for word, want := range map[string][3]int{"even": {7000, 2, 3499}, "old": {2500, 1, 2499}} {
				highest, step, total := want[0], want[1], want[2]
				search := vars{"search": word, "order": order, "first": 2}
				first := admin.Must(searchQuery, search)
				second := admin.Must(searchQuery, search, vars{"after": first.Text("articles.pageInfo.endCursor")})
				assert.Equal(t, []int{highest, highest - step, highest - 2*step, highest - 3*step}, append(first.Ints("articles.nodes.#.id"), second.Ints("articles.nodes.#.id")...))
				assert.Equal(t, []int{total, total}, []int{first.Int("articles.totalCount"), second.Int("articles.totalCount")})
			}
		}
		last := admin.Must(searchQuery, vars{"search": "even", "offset": 3497})
		assert.Equal(t, `[["6","4"],false]`, last.Get("articles.[nodes.#.id,pageInfo.hasNextPage]").Raw)
	})
}

func TestACopyKeepsTheBoardMainAndTheSearch(t *testing.T) {
	from, to := kit.Embedded(t), kit.Real(t)
	server := from.Start()
	server.Admin().Must(api.ArticlePost, api.ArticleInput(vars{"title": "深色 mode"}))
	server.Admin().Must(`mutation { boardUpdate(id: "main", input: {title: "News"}) { ` + api.RefusalFields + ` } }`)
	server.Stop()
	copied := from.Run("copy", "--to", to.Settings.DatabaseURL)
	require.Zero(t, copied.Status, copied.Stderr)
	require.Equal(t, 1, to.Count("article_words"))

	anyone := to.Start().Anonymous()
	assert.Equal(t, []string{"深色 mode"}, titlesFound(t, anyone, "深"))
	assert.Equal(t, "News", anyone.Must(`{ board(id: "main") { title } }`).Text("board.title"))
}

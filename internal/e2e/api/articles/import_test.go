package articles

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	importHeader = "title,link,poster,poster_name,posted_at,votes,groups\n"
	importedPage = `{ articles(order: TOP) { totalCount nodes { id title link poster posterName postedAt votes groups votingOpen } } }`
)

func importText(t *testing.T, site *kit.Site, text string, flags ...string) kit.Result {
	t.Helper()
	return site.Run(append([]string{"import", "articles", fileWith(t, text)}, flags...)...)
}

func fileWith(t *testing.T, text string) string {
	name := filepath.Join(t.TempDir(), "articles")
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

// assertImportedVotes checks article 1, which came from ann with 40 votes and is open.
func assertImportedVotes(t *testing.T, site *kit.Site, server *kit.Server) {
	t.Helper()
	article := vars{"id": "1"}
	api.AssertRefused(t, server.As("ann").Do(api.ArticleVote, article), "OWN_ARTICLE")
	assert.Equal(t, 41, server.As("bob").Must(api.ArticleVote, article).Int("articleVote.article.votes"))
	records := server.Admin().Must(api.VotesQuery, vars{"filter": vars{"articleId": "1"}})
	assert.Equal(t, []string{"ann", "bob"}, records.Texts("votes.nodes.#.voterId"))
	assert.True(t, records.IsNull("votes.nodes.0.ip"))
	server.Admin().Must(`mutation { votesVoid(filter: {articleId: "1"}, atMost: 100, reason: "All") { userErrors { code } } }`)
	assert.Equal(t, 39, server.Anonymous().Must(api.ArticleQuery, article).Int("article.votes"))
	api.AssertVerified(t, site)
}

func TestAnAdminPostsAnotherSitesArticle(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin := server.AsCaller(identity.Caller{ID: "admin", Name: new("The admin"), Roles: []identity.Role{identity.Admin}})
		for _, field := range []vars{{"poster": "ann"}, {"posterName": "Ann"}, {"votes": 2}} {
			api.AssertRefused(t, server.As("mo", identity.Moderator).Do(api.ArticlePost, api.ArticleInput(field)), "FORBIDDEN")
		}
		api.AssertRefused(t, admin.Do(api.ArticlePost, api.ArticleInput(vars{"votes": 0})), "INVALID", "input", "votes")
		api.AssertRefused(t, admin.Do(api.ArticlePost, api.ArticleInput(vars{"poster": ""})), "INVALID", "input", "poster")
		id := api.PostArticle(admin, vars{"poster": "ann", "votes": 40})
		assert.True(t, admin.Must(api.PosterQuery, vars{"id": id}).IsNull("article.posterName"))
		assertImportedVotes(t, site, server)

		pseudonym := api.PosterOf(admin, api.PostArticle(server.As(api.AnnsAddress)))
		id = api.PostArticle(admin, vars{"poster": pseudonym, "posterName": " Ann "})
		assert.Equal(t, []string{pseudonym, api.AnnsAddress, "Ann"}, admin.Must(api.PosterQuery, vars{"id": id}).Texts("article.[poster,posterId,posterName]"))
	})
}

func TestAnImportBesideAServerKeepsPostersAndCounts(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		site.AwaitRankings()
		watcher := server.Anonymous().Watch(`subscription { liveRanking(order: TOP) { votes } }`)
		watcher.UntilIs("liveRanking", `[]`)
		recent := api.FromNow(-time.Hour)
		file := importHeader + "Open,https://example.com/open,ann,," + recent + ",40,\n" +
			"Old,example.com/old," + api.AnnsAddress + ",Ann Lee,2020-01-02T03:04:05+01:00,7,Go|web\n"

		assert.Equal(t, kit.Result{Stdout: "Dry run, so nothing was changed. Would add 2, already there 0, refused 0.\n"}, importText(t, site, file, "--dry-run"))
		assert.Zero(t, site.Count("articles")+site.Count("pseudonyms"))
		assert.Equal(t, kit.Result{Stdout: "Added 2, already there 0, refused 0.\n"}, importText(t, site, file))
		watcher.UntilIs("liveRanking.#.votes", `[40,7]`)
		pseudonym := api.AssertPrivatePoster(t, server, api.AnnsAddress, "2")
		assert.JSONEq(t, `{"id": "2", "title": "Old", "link": "https://example.com/old", "poster": "`+pseudonym+`", "posterName": "Ann Lee",
			"postedAt": "2020-01-02T02:04:05Z", "votes": 7, "groups": ["go", "web"], "votingOpen": false}`, server.Anonymous().Must(importedPage).Get("articles.nodes.1").Raw)
		api.AssertRefused(t, server.As("bob").Do(api.ArticleVote, vars{"id": "2"}), "VOTING_CLOSED")
		assert.Equal(t, "3", api.PostArticle(server.As("bob")))
		assertImportedVotes(t, site, server)

		server.As(api.AnnsAddress).Must(api.ArticleRemove, vars{"id": "2"})
		again := strings.Replace(file, api.AnnsAddress, pseudonym, 1)
		assert.Equal(t, kit.Result{Stdout: "Added 0, already there 2, refused 0.\n"}, importText(t, site, again))
	})
}

func TestAnImportNamesEachRefusedRowAndTakesTheRest(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		api.PostArticle(server.As("ann"), vars{"link": "https://example.com/open"})
		server.Admin().Must(api.ArticleRemove, vars{"id": api.PostArticle(server.As("ann"), vars{"link": spamLink})})
		const old = "2020-01-02T03:04:05Z"
		rows := []struct{ cells, refusal string }{
			{"Good,https://example.com/a,ann,," + old + ",2,", ""},
			{",https://example.com/b,ann,," + old + ",2,", "title must not be blank"},
			{"A,ftp://example.com/b,ann,," + old + ",2,", "link must be a URL"},
			{"A,https://example.com/b,1.08235E+20,," + old + ",2,", "poster \"1.08235E+20\" is an id that a spreadsheet has rounded"},
			{"A,https://example.com/b,ann,,03/04/2020,2,", "posted_at \"03/04/2020\" is ambiguous"},
			{"A,https://example.com/b,ann,," + api.FromNow(time.Hour) + ",2,", "posted_at is in the future"},
			{"A,https://example.com/b,ann,," + old + ",0,", "votes is 0"},
			{"A,https://example.com/b,ann,," + old + ",2,a|b|c|d|e|f", "groups has more than 5"},
			{"A,https://www.example.com/open/,ann,," + api.FromNow(-time.Hour) + ",2,", "link is a duplicate: article 1 already"},
			{"A," + spamLink + ",ann,," + old + ",2,", "link is a duplicate: an article with this link was removed"},
			{"A,https://example.com/a,bob,," + old + ",2,", "link is a duplicate: article 3 already"},
			{"Posted again,https://example.com/a,bob,,2021-01-01T00:00:00Z,,", ""},
		}
		file, want := importHeader, "^"
		for i, row := range rows {
			if file += row.cells + "\n"; row.refusal != "" {
				want += fmt.Sprintf("line %d: %s.*\n", i+2, regexp.QuoteMeta(row.refusal))
			}
		}
		for _, flags := range [][]string{{"--dry-run"}, nil} {
			result := importText(t, site, file, flags...)
			assert.Equal(t, 1, result.Status)
			assert.Regexp(t, want+".* 2, already there 0, refused 10.\n$", result.Stdout)
		}
		assert.Equal(t, "1 4 3", api.RankedIDs(server.Anonymous(), vars{"order": "NEW"}))
		assert.Contains(t, importText(t, site, file, "--dates", "DMY", "--zone", "Asia/Tokyo").Stdout, "Added 1, already there 2")
		assert.Equal(t, "2020-04-02T15:00:00Z", server.Anonymous().Must(api.ArticleQuery, vars{"id": "5"}).Text("article.postedAt"))
		api.AssertVerified(t, site)
	})
}

func TestAnImportThatWasKilledGoesOnAndDoublesNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		site.AwaitRankings()
		const rows = 2200
		var file strings.Builder
		file.WriteString(importHeader)
		for i := range rows {
			fmt.Fprintf(&file, "Story,https://example.com/%d,user%d,,%d,%d,group%d\n", i, i%50, 1600000000+i, 1+i%9, i%3)
		}
		name := fileWith(t, file.String())
		first := site.Launch(site.Command("import", "articles", name))
		kit.Eventually(t, "the first rows are in", func() bool { return site.Count("articles") > 0 })
		first.Kill()

		// Two at once must not double anything either.
		second, third := site.Launch(site.Command("import", "articles", name)), site.Launch(site.Command("import", "articles", name))
		assert.Zero(t, second.Result().Status)
		assert.Zero(t, third.Result().Status)
		kit.Eventually(t, "every article is ranked", func() bool { return server.Anonymous().Must(importedPage).Int("articles.totalCount") == rows })
		assert.Equal(t, []int{rows, rows}, []int{site.Count("articles WHERE id <= ?", rows), site.Count("votes")})
		api.AssertVerified(t, site)
	})
}

func TestAnImportWithNoServerLeavesTheIndexesAsTheyWereEvenIfItIsKilled(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	indexes := func() (definitions []string) {
		site.Scan(&definitions, "SELECT sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL ORDER BY name")
		return definitions
	}
	site.Spawn().AwaitReady().Kill()
	before := indexes()
	require.Zero(t, importText(t, site, importHeader+"Story,https://example.com,ann,,1600000000,1,\n").Status)
	assert.Equal(t, before, indexes())

	var file strings.Builder
	file.WriteString(importHeader)
	for i := range 100_000 {
		fmt.Fprintf(&file, "Story,https://example.com/%d,user%d,,%d,1,\n", i, i%50, 1600000000+i)
	}
	killed := site.Launch(site.Command("import", "articles", fileWith(t, file.String())))
	kit.Eventually(t, "the indexes are suspended", func() bool { return !slices.Equal(before, indexes()) })
	killed.Kill()
	server := site.Start()
	assert.Equal(t, before, indexes())
	assert.Equal(t, []string{"1"}, server.Anonymous().Must(`{ articles(poster: "ann") { nodes { id } } }`).Texts("articles.nodes.#.id"))
	api.AssertVerified(t, site)
}

func TestAnImportReadsWhatAnExportWrites(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		api.PostArticle(server.Admin(), vars{"title": "=SUM(1;-2), \"Café\"\nand more", "poster": "+14155550123", "posterName": "@ann", "votes": 1000}, inGroups("a,b", `c|d\`, "-e"))
		api.PostArticle(server.Admin(), vars{"poster": "00123", "postedAt": "2020-01-02T03:04:05.678Z"}, inGroups("go"))
		all := site.Run("export", "articles")
		server.Admin().Must(api.ArticleRemove, vars{"id": api.PostArticle(server.As("spammer"))})
		assert.Contains(t, all.Stdout, `"'=SUM(1;'-2)`)
		assert.Equal(t, 2, strings.Count(site.Run("export", "articles", "--group", "GO").Stdout, "\n"))
		if site.Real {
			return
		}
		for format, elsewhere := range map[string]func(testing.TB) *kit.Site{"csv": kit.Real, "jsonl": kit.Embedded} {
			t.Run(format, func(t *testing.T) {
				other := elsewhere(t)
				other.Unmigrated()
				command := other.Command("import", "articles", "-")
				command.Stdin = strings.NewReader(site.Run("export", "articles", "--format", format).Stdout)
				assert.Equal(t, kit.Result{Stdout: "Added 2, already there 0, refused 0.\n"}, other.Launch(command).Result())
				assert.Equal(t, all, other.Run("export", "articles"))
				assert.Equal(t, "1 2", api.RankedIDs(other.Start().Anonymous(), nil))
			})
		}
	})
}

func TestAnErasedUserIsNoImportsPoster(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		api.PostArticle(server.As("ann"), inGroups("go"))
		server.Admin().Must(`mutation { userErase(userId: "ann") { userErrors { code } } }`)
		api.AssertRefused(t, server.Admin().Do(api.ArticlePost, api.ArticleInput(vars{"poster": "ann"})), "BANNED", "input", "poster")
		assert.Contains(t, importText(t, site, importHeader+"A,https://example.com/a,ann,,1600000000,,").Stdout, "line 2: poster is a user who was erased")
		assert.Equal(t, []int{1, 0}, []int{site.Count("articles"), site.Count("article_counts WHERE name = 'ann'")})
	})
}

func TestBringingInAnOldArticleCanBeRepeated(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin, old := site.Start().Admin(), vars{"link": "https://example.com/100%", "postedAt": "2020-01-01T00:00:00Z", "groups": []string{"ΟΔΟΣ", "οδος"}}
		assert.Equal(t, []string{"οδος"}, admin.Must(api.ArticlePost, api.ArticleInput(old)).Texts("articlePost.article.groups"))
		api.AssertRefused(t, admin.Do(api.ArticlePost, api.ArticleInput(old)), "DUPLICATE_LINK")
		admin.Must(api.ArticleRemove, vars{"id": "1"})
		api.AssertRefused(t, admin.Do(api.ArticleUnvote, vars{"id": "1"}), "OWN_ARTICLE")
	})
}

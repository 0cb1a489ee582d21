package articles

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func assertImports(t *testing.T, site *kit.Site, summary, text string, flags ...string) {
	t.Helper()
	result := importText(t, site, text, flags...)
	assert.Equal(t, summary+"\n", result.Stdout, result.Stderr)
}

const addedOne = "Added 1, already there 0, refused 0."

func TestAnImportFindsTheVotesOrStopsBeforeItWrites(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	assertImports(t, site, addedOne, "title,url,num_points,author,created_at\nA,https://example.com/a,386,ann,1600000000\n")

	const liked = "title,url,Story Likes,num_comments,author,created_at\nB,https://example.com/b,25,3,ann,1600000000\n"
	api.AssertStoppedWith(t, importText(t, site, liked), "nothing was imported", `--column votes="Story Likes"`)
	api.AssertStoppedWith(t, importText(t, site, `{"title": "B", "url": "https://example.com/b", "by": "ann", "time": 1600000000, "voteTotal": 25}`), `--column votes="voteTotal"`)
	api.AssertStoppedWith(t, importText(t, site, liked, "--column", "votes=hearts"), "hearts")
	api.AssertStoppedWith(t, importText(t, site, `{"title": "B", "url": "https://example.com/b", "by": "ann", "time": 1600000000}`, "--column", "votes=hearts"), "hearts")
	api.AssertStoppedWith(t, importText(t, site, liked, "--column", "stars=Story Likes"), "--column", "stars")
	api.AssertStoppedWith(t, importText(t, site, liked, "--column", "title="), "--column", "required")
	assertImports(t, site, addedOne, liked, "--column", "Votes=story_likes")
	assertImports(t, site, addedOne, strings.Replace(liked, "/b", "/c", 1), "--column", "votes=")

	const unsigned = "name,link,votes,date\nD,https://example.com/d,7,1600000000\n"
	api.AssertStoppedWith(t, importText(t, site, unsigned, "--column", "title=name"), "--poster")
	assertImports(t, site, addedOne, unsigned, "--column", "title=name", "--poster", "editors")

	columns := api.Exported(t, site, "articles")
	assert.Equal(t, []string{"386", "25", "1", "7"}, columns["votes"])
	assert.Equal(t, []string{"ann", "ann", "ann", "editors"}, columns["poster"])
}

func TestAnImportPrefersATimeInUTC(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	assertImports(t, site, addedOne, `{"title": "A", "url": "https://example.com/a", "author": "ann", "created": 1600028800.0, "created_utc": 1600000000.0}`)
	assertImports(t, site, addedOne, "title,url,author,created_utc\nB,https://example.com/b,ann,1600000000\n")
	assertImports(t, site, addedOne, "title,url,author,created_utc\nC,https://example.com/c,ann,2020-09-13 12:26:40\n", "--zone", "Asia/Tokyo")
	const at = "2020-09-13T12:26:40Z"
	assert.Equal(t, []string{at, at, at}, api.Exported(t, site, "articles")["posted_at"])
}

func TestAnImportKeepsATitlesOwnApostrophe(t *testing.T) {
	t.Parallel()
	site, other := kit.Embedded(t), kit.Embedded(t)
	assertImports(t, site, "Added 3, already there 0, refused 0.", `title,url,author,time
'--force' considered harmful,https://example.com/a,ann,1600000000
'=quoted,https://example.com/b,ann,1600000000
=bare,https://example.com/c,ann,1600000000`)
	assertImports(t, other, "Added 3, already there 0, refused 0.", site.Run("export", "articles").Stdout)
	for _, site := range []*kit.Site{site, other} {
		lines := site.Run("export", "articles", "--format", "jsonl").Stdout
		for _, title := range []string{"'--force' considered harmful", "'=quoted", "=bare"} {
			assert.Contains(t, lines, `"title":"`+title+`"`)
		}
	}
}

func TestAnImportWithACorrectedZoneOrDateOrderDoublesNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		// The second row is a repost, just as far from the first as another zone's reading would be.
		const file = "title,link,poster,posted_at\nA,https://example.com/a,ann,03/04/2020 10:00\nAgain,https://example.com/a,ann,03/04/2020 18:00\n"
		const there = "Added 0, already there 2, refused 0."
		assertImports(t, site, "Added 2, already there 0, refused 0.", file, "--zone", "UTC", "--dates", "dmy")
		assertImports(t, site, there, file, "--zone", "Asia/Kathmandu", "--dates", "dmy")
		assertImports(t, site, there, file, "--zone", "UTC", "--dates", "mdy")
		assertImports(t, site, "Dry run, so nothing was changed. Would add 0, already there 2, refused 0.", file, "--zone", "America/Denver", "--dates", "mdy", "--dry-run")

		assertImports(t, site, "Added 3, already there 0, refused 0.", `title,link,poster,posted_at
Another poster,https://example.com/a,bob,2020-04-03T11:00:00Z
Another minute,https://example.com/a,ann,2020-04-03T11:07:00Z
The next day,https://example.com/a,ann,2020-04-04T18:00:00Z`, "--zone", "UTC")
		assertImports(t, site, addedOne, "title,link,poster,posted_at\nA repost in a second file,https://example.com/a,bob,2020-04-03T12:00:00Z")
	})
}

func TestARepeatedImportAddsTheRepostsThatTheLastRunMissed(t *testing.T) {
	t.Parallel()
	const header, first = "title,link,poster,posted_at\n", "A,https://example.com/a,bob,2020-04-03 11:00\n"
	site := kit.Embedded(t)
	assertImports(t, site, addedOne, header+first, "--zone", "UTC")
	// More rows than a batch has.
	var between strings.Builder
	for n := range 10_000 {
		fmt.Fprintf(&between, "B,https://example.com/%d,ann,2020-04-03 11:00\n", n)
	}
	assertImports(t, site, "Added 10001, already there 1, refused 0.",
		header+"A repost,https://example.com/a,bob,2020-04-03 12:00\n"+between.String()+first, "--zone", "UTC")
}

func TestAnImportStopsWhereTheFileContradictsItsDateOrder(t *testing.T) {
	t.Parallel()
	const file = "title,link,poster,posted_at\nA,https://example.com/a,ann,03/04/2020\nB,https://example.com/b,ann,04/25/2020\n"
	site := kit.Embedded(t)
	api.AssertStoppedWith(t, importText(t, site, file, "--zone", "UTC", "--dates", "dmy"), "nothing was imported", "--dates mdy")
	assertImports(t, site, "Added 2, already there 0, refused 0.", file, "--zone", "UTC", "--dates", "mdy")
}

func TestAnImportTakesTheNewestRowFirstToo(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Start()
		file := "title,link,poster,posted_at\nOpen,https://example.com/a,ann," + api.FromNow(-time.Hour) + "\nOld,https://example.com/a,bob,1600000000\n"
		assertImports(t, site, "Added 2, already there 0, refused 0.", file)
		api.AssertVerified(t, site)
	})
}

func TestAnImportRefusesRowsThatAStrayQuoteHasJoined(t *testing.T) {
	t.Parallel()
	assertImports(t, kit.Embedded(t), "line 2: a quote is not closed, so everything up to line 4 was taken for one row\nAdded 2, already there 0, refused 1.",
		`title,url,author,time,text
"Move fast,https://example.com/a,ann,1600000000,
Between,,ann,1600000001,
A monitor of 27",https://example.com/c,ann,1600000002,
"Two
lines",https://example.com/d,ann,1600000003,
Prose,https://example.com/e,ann,1600000004,"First,
red, green, blue, in 2012, and more"`)
}

func TestAnImportRefusesATimeThatAChangeOfClocksDoublesOrSkips(t *testing.T) {
	t.Parallel()
	result := importText(t, kit.Embedded(t), `title,link,poster,posted_at
Twice,https://example.com/a,ann,2020-10-25 02:30
Never,https://example.com/b,ann,2020-03-29 02:30
Once,https://example.com/c,ann,2020-10-25 03:00`, "--zone", "Europe/Paris")
	assert.Regexp(t, `^line 2: posted_at "2020-10-25 02:30" came twice .*\+02:00 or \+01:00.*\nline 3: .* never came .*\nAdded 1, already there 0, refused 2`, result.Stdout)
}

package articles

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// The packages link and group test many more spellings. These tests show that the API goes by them.

func TestAPageInAnotherSpellingIsADuplicate(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		alice := site.Start().As("alice")
		api.AssertOnlySamePagesAreDuplicates(t, alice, api.PostSamePages(alice))
	})
}

func TestArticlesAndPicturesReadLinksAlike(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin := site.Start().Admin()
		post := func(link string) *kit.Reply { return admin.Do(api.ArticlePost, api.ArticleInput(vars{"link": link})) }
		picture := func(link string) *kit.Reply {
			return admin.Do(api.PollCreate, api.PollInput(vars{"options": []vars{{"label": "A", "imageUrl": link}, {"label": "B"}}}))
		}
		assert.Equal(t, "https://www.example.com/a", post("www.example.com/a").Text("articlePost.article.link"))
		assert.Equal(t, "https://www.example.com/a", picture("www.example.com/a").Text("pollCreate.poll.options.0.imageUrl"))
		for link, cause := range map[string]string{
			"https://example.com/a and some words": "has a space",
			"https://https://example.com/a":        "https:// twice",
			"https://example.com:999999/a":         "has a port",
			"https://ann:secret@example.com/a":     "a password",
			"cat.png":                              "must be a URL",
		} {
			posted, pictured := post(link), picture(link)
			api.AssertRefused(t, posted, "INVALID", "input", "link")
			api.AssertRefused(t, pictured, "INVALID", "input", "options", "0", "imageUrl")
			assert.Contains(t, posted.Message(), cause)
			assert.Contains(t, pictured.Message(), cause)
		}
	})
}

func TestAnySpellingOfAGroupFindsAllOfIt(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		alice := site.Start().As("alice")
		watcher := alice.Watch(`subscription { liveRanking(order: NEW, group: "FUẞBALL") { groups } }`)
		api.PostArticle(alice, vars{"groups": []string{"music", "Fußball", "ｍｕｓｉｃ", "FUSSBALL", "ć", "MUSIC"}})
		second := api.PostArticle(alice, vars{"groups": []string{"ｍｕｓｉｃ", "FUSSBALL", "c"}})
		for group, want := range map[string]string{"music": "2 1", "ＭＵＳＩＣ": "2 1", "Fußball": "2 1", "FUSSBALL": "2 1", "ć": "1", "c": "2"} {
			assert.Equal(t, want, api.RankedIDs(alice, vars{"group": group}), group)
		}
		watcher.UntilIs("liveRanking", `[{"groups":["ｍｕｓｉｃ","fussball","c"]},{"groups":["music","fußball","ć"]}]`)

		alice.Must(api.ArticleUpdate, vars{"id": second, "input": vars{"groups": []string{"Ｃ\u0301", "Ć"}}})
		assert.Equal(t, "2 1", api.RankedIDs(alice, vars{"group": "ć"}))
		assert.Equal(t, "1", api.RankedIDs(alice, vars{"group": "music"}))
	})
}

package articles

import (
	"encoding/xml"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

type atomText struct {
	Type string `xml:"type,attr"`
	Text string `xml:",chardata"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}

type atomFeed struct {
	XMLName xml.Name   `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string     `xml:"id"`
	Title   string     `xml:"title"`
	Updated string     `xml:"updated"`
	Links   []atomLink `xml:"link"`
	Entries []struct {
		ID      string     `xml:"id"`
		Title   atomText   `xml:"title"`
		Summary atomText   `xml:"summary"`
		Content atomText   `xml:"content"`
		Author  string     `xml:"author>name"`
		Updated string     `xml:"updated"`
		Posted  string     `xml:"published"`
		Links   []atomLink `xml:"link"`
	} `xml:"entry"`
}

func TestEachRankingHasAFeedInWhichTextStaysText(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		read := func(path string) (feed atomFeed) {
			t.Helper()
			reply := server.Fetch(path)
			require.Equal(t, http.StatusOK, reply.Status, reply)
			assert.Equal(t, "application/atom+xml; charset=utf-8", reply.Header.Get("Content-Type"))
			assert.NotContains(t, reply.Body, api.AnnsAddress)
			require.NoError(t, xml.Unmarshal([]byte(reply.Body), &feed))
			assert.NotEmpty(t, feed.Updated)
			return feed
		}
		assert.Empty(t, read("/feeds/hot.atom").Entries)
		server.Admin().Must(`mutation { siteUpdate(input: {name: "Q&A <Day>"}) { __typename } }`)
		assert.Equal(t, "New articles in go · Q&A <Day>", read("/feeds/new.atom?group=go").Title)
		const title, link, group = `<script>alert(1)</script> &amp; ]]>`, `https://example.com/?a=1&b="2"`, "<i>&"
		marked := api.PostArticle(server.As(api.AnnsAddress), vars{"title": title, "link": link}, inGroups(group))
		api.PostArticle(server.As("bob"), vars{"title": "A bell \a rings"})
		server.As("bob").Must(api.ArticleVote, vars{"id": marked})

		top, newest := read("/feeds/top.atom"), read("/feeds/new.atom")
		require.Len(t, top.Entries, 2)
		entry := top.Entries[0]
		assert.Equal(t, atomText{Text: title}, entry.Title)
		assert.Equal(t, atomText{Type: "text", Text: "Votes: 2. Groups: " + group + ". Vote at " + server.Base + "/?article=" + marked}, entry.Summary)
		assert.Equal(t, "https://example.com/?a=1&b=%222%22", entry.Links[0].Href)
		assert.Regexp(t, api.PseudonymForm, entry.Author)
		assert.Equal(t, entry.ID, newest.Entries[1].ID)
		assert.NotEqual(t, entry.ID, newest.Entries[0].ID)
		assert.NotEqual(t, top.ID, newest.ID)

		assert.Equal(t, top.Entries[:1], read("/feeds/hot.atom?group="+url.QueryEscape("<I>&")).Entries)
		assert.Equal(t, top.Entries[:1], read("/feeds/new.atom?poster="+entry.Author).Entries)
		assert.NotContains(t, server.Fetch("/feeds/new.atom?poster="+api.AnnsAddress).Body, "<entry>")
		assert.Equal(t, http.StatusBadRequest, server.Fetch("/feeds/hot.atom?group="+strings.Repeat("x", 41)).Status)
		server.Admin().Must(api.ArticleRemove, vars{"id": marked})
		assert.Len(t, read("/feeds/top.atom").Entries, 1)
	})
}

func TestAFeedHasWholeLinksAndTrueTimes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		read := func(header ...string) (feed atomFeed) {
			require.NoError(t, xml.Unmarshal([]byte(api.CallFeed(t, server, http.MethodGet, "/feeds/new.atom?group=c%2B%2B", header...).Body), &feed))
			return feed
		}
		timeOf := func(text string) time.Time {
			at, err := time.Parse(time.RFC3339, text)
			require.NoError(t, err)
			return at
		}
		empty := read()
		assert.WithinDuration(t, time.Now(), timeOf(empty.Updated), 25*time.Hour)
		assert.Equal(t, []atomLink{{"self", server.Base + "/feeds/new.atom?group=c%2B%2B"}, {"alternate", server.Base + "/?group=c%2B%2B&order=new"}}, empty.Links)
		secure := read("X-Forwarded-Proto", "https")
		assert.Equal(t, strings.Replace(empty.Links[0].Href, "http", "https", 1), secure.Links[0].Href)
		assert.Equal(t, empty.ID, secure.ID)

		const posted = "2020-01-02T03:04:05Z"
		id := api.PostArticle(server.Admin(), vars{"link": "https://example.com/a|b?c[]={d}", "postedAt": posted}, inGroups("c++"))
		before := read()
		assert.Equal(t, []atomLink{{"alternate", "https://example.com/a%7Cb?c%5B%5D=%7Bd%7D"}, {"related", server.Base + "/?article=" + id}}, before.Entries[0].Links)
		assert.Equal(t, []string{posted, posted}, []string{before.Updated, before.Entries[0].Updated})

		server.Admin().Must(api.ArticleUpdate, vars{"id": id, "input": vars{"title": "Edited"}})
		after := read()
		assert.WithinDuration(t, time.Now(), timeOf(after.Entries[0].Updated), time.Hour)
		assert.Equal(t, []string{after.Entries[0].Updated, posted}, []string{after.Updated, after.Entries[0].Posted})
	})
}

package api

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func AssertDuplicateOf(t *testing.T, first string, reply *kit.Reply) {
	t.Helper()
	AssertRefused(t, reply, "DUPLICATE_LINK", "input", "link")
	assert.Equal(t, first, reply.Text("articlePost.article.id"), reply)
}

// samePages has, for each first link, others that lead to its page.
var samePages = map[string][]string{
	"https://xn--bcher-kva.example/a": {"https://bücher.example/a"},
	"https://example.com/s?q=投票":      {"https://example.com/s?q=%E6%8A%95%E7%A5%A8"},
	"https://example.com/a": {
		"http://example.com/a", "www.example.com/a", "https://m.example.com/a", "https://example.com/a/",
		"https://example.com/b/../a", "https://example.com/a?ref=x", "https://example.com/a?smid=tw",
	},
	"https://example.com/folder/":                 {"https://example.com/folder/index.html"},
	"https://www.youtube.com/watch?v=AAAAAAAAAAA": {"https://youtu.be/AAAAAAAAAAA?si=x", "https://m.youtube.com/watch?v=AAAAAAAAAAA&t=90"},
}

// PostSamePages posts the first link of each page, and returns the articles' ids by that link.
func PostSamePages(poster *kit.Client) map[string]string {
	ids := map[string]string{}
	for first := range samePages {
		ids[first] = PostArticle(poster, vars{"link": first})
	}
	return ids
}

func AssertOnlySamePagesAreDuplicates(t *testing.T, poster *kit.Client, ids map[string]string) {
	t.Helper()
	for first, others := range samePages {
		for _, link := range append([]string{first}, others...) {
			AssertDuplicateOf(t, ids[first], poster.Do(ArticlePost, ArticleInput(vars{"link": link})))
		}
	}
	for _, link := range []string{
		"https://example.com/a?id=1", "https://example.com/a?id=2", "https://example.com/A", "https://youtu.be/BBBBBBBBBBB",
		"https://example.com/#/one", "https://example.com/#/two",
	} {
		assert.Equal(t, link, poster.Must(ArticlePost, ArticleInput(vars{"link": link})).Text("articlePost.article.link"))
	}
}

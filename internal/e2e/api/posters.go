package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	AnnsAddress   = "ann@example.com"
	PseudonymForm = `^poster-[a-z2-7]{20}$`
	PosterQuery   = `query($id: ID!) { article(id: $id) { poster posterId posterName } }`
)

func PosterOf(reader *kit.Client, id string) string {
	return reader.Must(PosterQuery, vars{"id": id}).Text("article.poster")
}

// AssertPrivatePoster checks who can tell that some articles, and only those, are by a user. It returns the pseudonym.
func AssertPrivatePoster(t *testing.T, server *kit.Server, user string, newestFirst ...string) string {
	t.Helper()
	pseudonym, all := PosterOf(server.Anonymous(), newestFirst[0]), strings.Join(newestFirst, " ")
	assert.Regexp(t, PseudonymForm, pseudonym)
	assertSees := func(reader *kit.Client, posterID any, byRealID string) {
		t.Helper()
		for _, id := range newestFirst {
			read := reader.Must(PosterQuery, vars{"id": id})
			assert.Equal(t, pseudonym, read.Text("article.poster"))
			assert.Equal(t, posterID, read.Get("article.posterId").Value())
		}
		assert.Equal(t, all, RankedIDs(reader, vars{"order": "NEW", "poster": pseudonym}))
		assert.Equal(t, byRealID, RankedIDs(reader, vars{"order": "NEW", "poster": user}))
	}
	for _, knowing := range []*kit.Client{server.As(user), server.Admin(), server.As("auditor", identity.Observer)} {
		assertSees(knowing, user, all)
	}
	for _, stranger := range []*kit.Client{server.Anonymous(), server.As("bob"), server.As("shop", identity.Checkout), NamedGuest(server.Endpoint, user)} {
		assertSees(stranger, nil, "")
		assert.Equal(t, stranger.Must(RankingQuery, vars{"poster": "nobody@example.com"}).Body, stranger.Must(RankingQuery, vars{"poster": user}).Body)
	}
	return pseudonym
}

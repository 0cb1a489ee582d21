package upgrades

import (
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

var oldImport = api.ArticleInput(vars{"link": "http://www.example.com/old/", "postedAt": "2020-01-01T00:00:00Z"})

// recordOldRules sends what the first release accepted, and later ones refuse or read in another way.
func recordOldRules(t *testing.T, release *kit.Endpoint) {
	ann, alice := release.As(api.AnnsAddress), release.As("alice")
	api.PostArticle(ann, vars{"link": "https://www.example.com/twin/", "groups": []string{"Fußball", "FUSSBALL", "ｍｕｓｉｃ", "ć"}})
	api.PostArticle(ann, vars{"link": "http://example.com/twin", "groups": []string{"fussball", "music", "c", "\u200e"}})
	for _, refusedToday := range []string{"https://example.com/a and some words", "https://https://example.com/a", "https://example.com:999999/a"} {
		api.PostArticle(alice, vars{"link": refusedToday})
	}
	release.Admin().Must(api.ArticlePost, oldImport)
	api.PostSamePages(alice)

	poll := api.CreatedPoll(release.Admin().Must(api.PollCreate, api.PollInput(vars{"allowGuests": true})))
	providersAlice(t, release, true).Must(api.PollVote, poll.Ballot(0))
}

// providersAlice has the claim by which Supabase marks an anonymous user, which the first release did not read.
func providersAlice(t *testing.T, server *kit.Endpoint, anonymous bool) *kit.Client {
	claims := jwt.MapClaims{"sub": "alice", "exp": time.Now().Add(time.Hour).Unix(), "is_anonymous": anonymous}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(kit.Secret))
	require.NoError(t, err)
	return server.WithToken(token)
}

func TestTheReleasesLinksGroupsAndPostersGoByTodaysRules(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		u := startUpgraded(site, loadStored(t, site, firstReleaseOldRules))
		server, alice := u.Server, u.As("alice")
		stored, ids := gjson.GetBytes(u.release["query newest"], "articles"), map[string]string{}
		for _, article := range stored.Get("nodes").Array() {
			ids[article.Get("link").String()] = article.Get("id").String()
		}

		assert.JSONEq(t, stored.Raw, alice.Must(newestArticles).Get("articles").Raw)
		for group, want := range map[string]string{"fußball": "2 1", "FUSSBALL": "2 1", "music": "2 1", "ｍｕｓｉｃ": "2 1", "ć": "1", "c": "2"} {
			assert.Equal(t, want, api.RankedIDs(alice, vars{"group": group}), group)
		}
		api.AssertOnlySamePagesAreDuplicates(t, alice, ids)
		api.AssertDuplicateOf(t, ids["http://www.example.com/old/"], server.Admin().Do(api.ArticlePost, oldImport))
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

func TestABallotThatTheReleaseTookFromAnAnonymousUserStaysSpent(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		u := startUpgraded(site, loadStored(t, site, firstReleaseOldRules))
		poll := u.poll("Which?")
		for _, anonymous := range []bool{true, false} {
			voter := providersAlice(t, u.Endpoint, anonymous)
			assert.Equal(t, anonymous, voter.Must(`{ viewer { guest } }`).Get("viewer.guest").Bool())
			api.AssertRefused(t, voter.Do(api.PollVote, poll.Ballot(0)), "ALREADY_VOTED")
		}
		assert.Equal(t, 1, poll.Read(u.Admin()).Int("poll.ballotCount"))
	})
}

package operations

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

func TestAVoterSeesThatTheirVoteIsVoided(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		bob, poll, article := server.As("bob"), api.CreatePoll(server), api.PostArticle(server.As("alice"))
		statuses := func() string {
			return bob.Must(`query($poll: ID!) { poll(id: $poll) { viewerBallot { status } } articles { nodes { viewerVoteStatus } } }`, vars{"poll": poll.ID}).
				Get("[poll.viewerBallot.status,articles.nodes.0.viewerVoteStatus]").Raw
		}
		assert.Equal(t, `[null]`, statuses())
		assert.Equal(t, "COUNTED", bob.Must(`mutation($id: ID!, $options: [ID!]!) { pollVote(id: $id, optionIds: $options) { ballot { status } } }`,
			poll.Ballot(0)).Text("pollVote.ballot.status"))
		bob.Must(api.ArticleVote, vars{"id": article})
		assert.Equal(t, `["COUNTED","COUNTED"]`, statuses())
		api.VotesChanged(server, api.VoidVotes, poll.Filter())
		api.VotesChanged(server, api.VoidVotes, vars{"filter": vars{"articleId": article, "voterIds": []string{"bob"}}})
		assert.Equal(t, `["VOIDED","VOIDED"]`, statuses())
	})
}

func TestALiveWalletFollowsItsClaims(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id := s.Create()
		claim := s.Claim(id, "bob")
		s.Claim(id, "carol")
		wallet := s.As("bob").Watch(`subscription { liveClaims { status coupon { status } } }`)
		wallet.UntilIs("liveClaims", `[{"status":"AVAILABLE","coupon":{"status":"ACTIVE"}}]`)
		s.Redeem(claim, "o1", api.USD("50"))
		s.Update(id, vars{"paused": true})
		wallet.UntilIs("liveClaims", `[{"status":"REDEEMED","coupon":{"status":"PAUSED"}}]`)
	})
}

func TestTheLogNamesItsAdminsAndTargets(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Settings.JWTNameClaim = "name"
		server := site.Start()
		poll, article := api.CreatePoll(server), api.PostArticle(server.As("alice"))
		coupon := api.Shop{Server: server}.Create(vars{"requiresPollId": poll.ID})
		ann := server.AsCaller(identity.Caller{ID: "ann", Name: new("Ann Lee"), Roles: []identity.Role{identity.Admin}})
		ann.Must(api.ArticleRemove, vars{"id": article})
		log := ann.Must(`{ auditLog { nodes { at actorName targetType targetName } } }`)
		assert.Equal(t, `[["Ann Lee","ARTICLE","A title"],[null,"COUPON","Ten off"],[null,"POLL","Which?"]]`,
			log.Get("auditLog.nodes.#.[actorName,targetType,targetName]").Raw)

		read := server.Anonymous().Must(`query($poll: ID!, $coupon: ID!) { poll(id: $poll) { createdAt }
			coupon(id: $coupon) { createdAt requiresBallot requiresPoll { id } } }`, vars{"poll": poll.ID, "coupon": coupon})
		assert.Equal(t, `[true,null]`, read.Get("coupon.[requiresBallot,requiresPoll]").Raw)
		assert.WithinDuration(t, log.Get("auditLog.nodes.1.at").Time(), read.Get("coupon.createdAt").Time(), time.Millisecond)
		assert.WithinDuration(t, log.Get("auditLog.nodes.2.at").Time(), read.Get("poll.createdAt").Time(), time.Millisecond)
	})
}

func TestTheAPINamesTheOperatorsSignInPage(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "null", kit.Embedded(t).Start().Anonymous().Must(`{ signInUrl }`).Get("signInUrl").Raw)
	site := kit.Embedded(t)
	site.Settings.SignInURL = "https://id.example/login?app=1"
	assert.Equal(t, site.Settings.SignInURL, site.Start().Anonymous().Must(`{ signInUrl }`).Text("signInUrl"))
}

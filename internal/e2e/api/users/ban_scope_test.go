package users

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

func TestAnAdminsBanTakesEveryRoleButAdmin(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		admin, poll := shop.Admin(), api.CreatePoll(shop.Server, vars{"resultsVisibility": "HIDDEN"})
		claim := shop.Claim(shop.Create(vars{"code": "TENOFF", "allowSelfRedeem": true}), "leaked")
		checkout, observer, display := shop.As("leaked", identity.Checkout), shop.As("leaked", identity.Observer), shop.As("leaked", identity.Display)
		feed := "/polls/" + poll.ID + "/results.json"
		assert.NotEqual(t, shop.Fetch(feed).Body, shop.Fetch(feed+"?token="+display.Token).Body)

		admin.Must(api.UserBan, api.UserID("leaked"), vars{"until": api.FarFuture})
		api.AssertRefused(t, checkout.Do(api.CouponApply, api.Applying("TENOFF", "bob", "1", api.USD("50"))), "FORBIDDEN")
		api.AssertRefused(t, observer.Do(api.VotesQuery, poll.Filter()), "FORBIDDEN")
		assert.Equal(t, http.StatusForbidden, api.Download(t, shop.Server, observer, "votes?poll="+poll.ID).Status)
		assert.True(t, poll.Read(display).IsNull("poll.options.0.votes"))
		assert.Equal(t, shop.Fetch(feed).Body, shop.Fetch(feed+"?token="+display.Token).Body)
		assert.JSONEq(t, `{"roles":[],"bannedUntil":"`+api.FarFuture+`"}`, checkout.Must(api.ViewersBan).Get("viewer").Raw)
		assert.JSONEq(t, `{"roles":["ADMIN"],"bannedUntil":null}`, shop.As("leaked", identity.Admin).Must(api.ViewersBan).Get("viewer").Raw)

		// Losing its role must not let a token act as its user.
		api.AssertRefused(t, display.Do(api.WalletQuery), "FORBIDDEN")
		api.AssertRefused(t, observer.Do(api.CouponRedeem, vars{"claim": claim.ID, "order": "1", "subtotal": api.USD("50")}), "FORBIDDEN")

		admin.Must(api.UserUnban, api.UserID("leaked"))
		checkout.Must(api.CouponApply, api.Applying("TENOFF", "bob", "1", api.USD("50")))
	})
}

func TestABannedDisplaysOpenSocketGetsNoMoreHiddenCounts(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	poll := api.CreatePoll(server, vars{"resultsVisibility": "HIDDEN"})
	socket := server.As("overlay", identity.Display).Watch(api.PollWatch, vars{"id": poll.ID})
	socket.UntilIs("livePoll.options.#.votes", "[0,0,0]")
	server.Admin().Must(api.UserBan, api.UserID("overlay"))
	server.As("bob").Must(api.PollVote, poll.Ballot(0))
	api.AssertRefused(t, socket.Next(), "FORBIDDEN")
}

func TestAModeratorsBanReachesOnlyPostsAndVotesOnArticles(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		moderator, voter, colleague := shop.As("mod", identity.Moderator), shop.As("voter"), shop.As("colleague", identity.Moderator)
		poll, coupon, own := api.CreatePoll(shop.Server), shop.Create(vars{"code": "TENOFF"}), vars{"id": api.PostArticle(voter)}
		moderator.Must(api.UserBan, api.UserID("voter"), vars{"until": api.FarFuture})
		moderator.Must(api.UserBan, api.UserID("colleague"))
		moderator.Must(api.UserBan, api.UserID("till"))

		for _, banned := range []*kit.Client{voter, colleague} {
			api.AssertRefused(t, banned.Do(api.ArticlePost, api.ArticleInput()), "BANNED")
			api.AssertRefused(t, banned.Do(api.ArticleVote, own), "BANNED")
			api.AssertRefused(t, banned.Do(api.ArticleUnvote, own), "BANNED")
			banned.Must(api.PollVote, poll.Ballot(0))
			banned.Must(api.CouponClaim, vars{"id": coupon})
			shop.Spend("TENOFF", banned.ID, "1", api.USD("50"))
		}
		api.AssertRefused(t, voter.Do(api.ArticleUpdate, own, vars{"input": vars{"title": "Spam"}}), "BANNED")
		api.AssertRefused(t, voter.Do(api.ArticleRemove, own), "BANNED")
		assert.Equal(t, api.FarFuture, voter.Must(api.ViewersBan).Text("viewer.bannedUntil"))
		assert.JSONEq(t, `{"roles":["MODERATOR"],"bannedUntil":null}`, colleague.Must(api.ViewersBan).Get("viewer").Raw)
		colleague.Must(api.ArticleUpdate, own, vars{"input": vars{"title": "Better"}})
		colleague.Must(api.ArticleRemove, own)
		colleague.Must(api.RestoreArticle, own)
		api.AssertRefused(t, colleague.Do(api.UserUnban, api.UserID("colleague")), "FORBIDDEN")
	})
}

func TestAModeratorUndoesNoAdminsPardonOrRestore(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, moderator, article := server.Admin(), server.As("mod", identity.Moderator), api.PostArticle(server.As("alice"))
		moderator.Must(api.UserBan, api.UserID("bob"))
		admin.Must(api.UserUnban, api.UserID("bob"))
		moderator.Must(api.UserUnban, api.UserID("bob"))
		api.AssertRefused(t, moderator.Do(api.UserBan, api.UserID("bob")), "FORBIDDEN")
		admin.Must(api.UserBan, api.UserID("bob"), vars{"until": api.FromNow(time.Hour)})
		endBanSoon(site, "bob")
		awaitVoteOutcome(t, server.As("bob"), "NOT_FOUND")
		moderator.Must(api.UserBan, api.UserID("bob"))
		moderator.Must(api.UserUnban, api.UserID("bob"))
		moderator.Must(api.UserBan, api.UserID("bob"))

		for _, voter := range []string{"carol", "dave"} {
			server.As(voter).Must(api.ArticleVote, vars{"id": article})
		}
		both := api.ByVoters([]string{"carol", "dave"})
		moderator.Must(api.VoidVotes, both)
		admin.Must(api.RestoreVotes, api.ByVoters([]string{"carol"}))
		moderator.Must(api.RestoreVotes, both)
		api.AssertRefused(t, moderator.Do(api.VoidVotes, api.ByVoters([]string{"carol"}, vars{"articleId": article})), "FORBIDDEN")
		assert.Equal(t, 1, moderator.Must(api.VoidVotes, both).Int("votesVoid.count"), "only the vote that a moderator restored")
		assert.Equal(t, 1, api.VotesChanged(server, api.VoidVotes, both))
	})
}

func TestAModeratorReadsNoAddressInABansReason(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	const reason = "From 203.0.113.7 and 2001:db8::7"
	server.Admin().Must(api.UserBan, api.UserID("bot"), vars{"reason": reason})
	assert.Equal(t, "From hidden and hidden", server.As("mod", identity.Moderator).Must(api.BansQuery).Text("bans.nodes.0.reason"))
	assert.Equal(t, reason, server.As("auditor", identity.Observer).Must(api.BansQuery).Text("bans.nodes.0.reason"))
}

func TestNobodyBansOrErasesThemselves(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	self := server.As(api.AnnsAddress, identity.Admin)
	pseudonym := self.Must(api.ArticlePost, api.ArticleInput()).Text("articlePost.article.poster")
	for _, typed := range []string{api.AnnsAddress, " " + api.AnnsAddress, pseudonym} {
		api.AssertRefused(t, server.As(api.AnnsAddress, identity.Moderator).Do(api.UserBan, api.UserID(typed)), "INVALID", "userId")
		api.AssertRefused(t, self.Do(api.UserErase, api.UserID(typed)), "INVALID", "userId")
	}
	assert.Equal(t, "NOT_FOUND", api.VoteOutcome(server.As(api.AnnsAddress)))
}

package api

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const viewersBan = `{ viewer { roles bannedUntil } }`

func TestAnAdminsBanTakesEveryRoleButAdmin(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		till := shop{site.Start()}
		admin, poll := till.Admin(), createPoll(till.Server, vars{"resultsVisibility": "HIDDEN"})
		claim := till.claim(till.create(vars{"code": "TENOFF", "allowSelfRedeem": true}), "leaked")
		checkout, observer, display := till.As("leaked", identity.Checkout), till.As("leaked", identity.Observer), till.As("leaked", identity.Display)
		feed := "/polls/" + poll.id + "/results.json"
		assert.NotEqual(t, till.Fetch(feed).Body, till.Fetch(feed+"?token="+display.Token).Body)

		admin.Must(userBan, userID("leaked"), vars{"until": farFuture})
		assertRefused(t, checkout.Do(couponApply, applying("TENOFF", "bob", "1", usd("50"))), "FORBIDDEN")
		assertRefused(t, observer.Do(votesQuery, poll.filter()), "FORBIDDEN")
		assert.Equal(t, http.StatusForbidden, download(t, till.Server, observer, "votes?poll="+poll.id).Status)
		assert.True(t, poll.read(display).IsNull("poll.options.0.votes"))
		assert.Equal(t, till.Fetch(feed).Body, till.Fetch(feed+"?token="+display.Token).Body)
		assert.JSONEq(t, `{"roles":[],"bannedUntil":"`+farFuture+`"}`, checkout.Must(viewersBan).Get("viewer").Raw)
		assert.JSONEq(t, `{"roles":["ADMIN"],"bannedUntil":null}`, till.As("leaked", identity.Admin).Must(viewersBan).Get("viewer").Raw)

		// Losing its role must not let a token act as its user.
		assertRefused(t, display.Do(walletQuery), "FORBIDDEN")
		assertRefused(t, observer.Do(couponRedeem, vars{"claim": claim.id, "order": "1", "subtotal": usd("50")}), "FORBIDDEN")

		admin.Must(userUnban, userID("leaked"))
		checkout.Must(couponApply, applying("TENOFF", "bob", "1", usd("50")))
	})
}

func TestABannedDisplaysOpenSocketGetsNoMoreHiddenCounts(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	poll := createPoll(server, vars{"resultsVisibility": "HIDDEN"})
	socket := server.As("overlay", identity.Display).Watch(pollWatch, vars{"id": poll.id})
	socket.UntilIs("livePoll.options.#.votes", "[0,0,0]")
	server.Admin().Must(userBan, userID("overlay"))
	server.As("bob").Must(pollVote, poll.ballot(0))
	assertRefused(t, socket.Next(), "FORBIDDEN")
}

func TestAModeratorsBanReachesOnlyPostsAndVotesOnArticles(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		till := shop{site.Start()}
		moderator, voter, colleague := till.As("mod", identity.Moderator), till.As("voter"), till.As("colleague", identity.Moderator)
		poll, coupon, own := createPoll(till.Server), till.create(vars{"code": "TENOFF"}), vars{"id": postArticle(voter)}
		moderator.Must(userBan, userID("voter"), vars{"until": farFuture})
		moderator.Must(userBan, userID("colleague"))
		moderator.Must(userBan, userID("till"))

		for _, banned := range []*kit.Client{voter, colleague} {
			assertRefused(t, banned.Do(articlePost, articleInput()), "BANNED")
			assertRefused(t, banned.Do(articleVote, own), "BANNED")
			assertRefused(t, banned.Do(articleUnvote, own), "BANNED")
			banned.Must(pollVote, poll.ballot(0))
			banned.Must(couponClaim, vars{"id": coupon})
			till.spend("TENOFF", banned.ID, "1", usd("50"))
		}
		assertRefused(t, voter.Do(articleUpdate, own, vars{"input": vars{"title": "Spam"}}), "BANNED")
		assertRefused(t, voter.Do(articleRemove, own), "BANNED")
		assert.Equal(t, farFuture, voter.Must(viewersBan).Text("viewer.bannedUntil"))
		assert.JSONEq(t, `{"roles":["MODERATOR"],"bannedUntil":null}`, colleague.Must(viewersBan).Get("viewer").Raw)
		colleague.Must(articleUpdate, own, vars{"input": vars{"title": "Better"}})
		colleague.Must(articleRemove, own)
		colleague.Must(restoreArticle, own)
		assertRefused(t, colleague.Do(userUnban, userID("colleague")), "FORBIDDEN")
	})
}

func TestAModeratorUndoesNoAdminsPardonOrRestore(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, moderator, article := server.Admin(), server.As("mod", identity.Moderator), postArticle(server.As("alice"))
		moderator.Must(userBan, userID("bob"))
		admin.Must(userUnban, userID("bob"))
		moderator.Must(userUnban, userID("bob"))
		assertRefused(t, moderator.Do(userBan, userID("bob")), "FORBIDDEN")
		admin.Must(userBan, userID("bob"), vars{"until": fromNow(time.Second)})
		awaitVoteOutcome(t, server.As("bob"), "NOT_FOUND")
		moderator.Must(userBan, userID("bob"))
		moderator.Must(userUnban, userID("bob"))
		moderator.Must(userBan, userID("bob"))

		for _, voter := range []string{"carol", "dave"} {
			server.As(voter).Must(articleVote, vars{"id": article})
		}
		both := byVoters([]string{"carol", "dave"})
		moderator.Must(voidVotes, both)
		admin.Must(restoreVotes, byVoters([]string{"carol"}))
		moderator.Must(restoreVotes, both)
		assertRefused(t, moderator.Do(voidVotes, byVoters([]string{"carol"}, vars{"articleId": article})), "FORBIDDEN")
		assert.Equal(t, 1, moderator.Must(voidVotes, both).Int("votesVoid.count"), "only the vote that a moderator restored")
		assert.Equal(t, 1, changed(server, voidVotes, both))
	})
}

func TestAModeratorReadsNoAddressInABansReason(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	const reason = "From 203.0.113.7 and 2001:db8::7"
	server.Admin().Must(userBan, userID("bot"), vars{"reason": reason})
	assert.Equal(t, "From hidden and hidden", server.As("mod", identity.Moderator).Must(bansQuery).Text("bans.nodes.0.reason"))
	assert.Equal(t, reason, server.As("auditor", identity.Observer).Must(bansQuery).Text("bans.nodes.0.reason"))
}

func TestNobodyBansOrErasesThemselves(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	self := server.As(annsAddress, identity.Admin)
	pseudonym := self.Must(articlePost, articleInput()).Text("articlePost.article.poster")
	for _, typed := range []string{annsAddress, " " + annsAddress, pseudonym} {
		assertRefused(t, server.As(annsAddress, identity.Moderator).Do(userBan, userID(typed)), "INVALID", "userId")
		assertRefused(t, self.Do(userErase, userID(typed)), "INVALID", "userId")
	}
	assert.Equal(t, "NOT_FOUND", voteOutcome(server.As(annsAddress)))
}

package users

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	checkFiftyDollars = `query($code: String!, $user: ID) { couponCheck(code: $code, userId: $user, subtotal: {amount: "50", currency: "USD"}) { ` + api.RefusalFields + ` } }`
	applyFiftyDollars = `mutation($code: String!, $user: ID!, $order: String!) {
		couponApply(code: $code, userId: $user, orderId: $order, subtotal: {amount: "50", currency: "USD"}) { redemption { claim { id } } ` + api.RefusalFields + ` } }`
)

func awaitVoteOutcome(t *testing.T, user *kit.Client, outcome string) {
	t.Helper()
	kit.Eventually(t, "a vote of "+user.ID+" is "+outcome, func() bool { return api.VoteOutcome(user) == outcome })
}

// endBanSoon brings the end of a ban forward in SQL. The API refuses an end that has passed, as a near one may have when a slow request arrives.
func endBanSoon(site *kit.Site, user string) {
	site.Exec("UPDATE bans SET ends_at = ?, number = (SELECT ban_changes + 1 FROM installation) WHERE user_id = ?", time.Now().Add(time.Second).UnixMilli(), user)
	site.Exec("UPDATE installation SET ban_changes = ban_changes + 1")
}

func TestABanStopsEveryWayOfTakingPartAndLeavesWhatWasDone(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		moderator, cheat, shop := servers[0].As("mod", identity.Moderator), servers[1].As("cheat"), api.Shop{Server: servers[1]}
		own, voted, other := api.PostArticle(cheat), api.PostArticle(moderator), api.PostArticle(moderator)
		poll, coupon := api.CreatePoll(servers[0]), shop.Create(vars{"code": "TENOFF", "claimsPerUser": 5})
		cheat.Must(api.ArticleVote, vars{"id": voted})
		claim := api.Claim{ID: cheat.Must(api.CouponClaim, vars{"id": coupon, "key": "1"}).Text("couponClaim.claim.id"), User: "cheat"}

		assert.Equal(t, "cheat", servers[0].Admin().Must(api.UserBan, api.UserID("cheat")).Text("userBan.userId"))
		assert.Equal(t, "BANNED", api.VoteOutcome(servers[0].As("cheat")), "at once on the server that was asked")
		awaitVoteOutcome(t, cheat, "BANNED")
		site.FlushRedis()
		for name, reply := range map[string]*kit.Reply{
			"post":         cheat.Do(api.ArticlePost, api.ArticleInput()),
			"edit":         cheat.Do(api.ArticleUpdate, vars{"id": own, "input": vars{"title": "Spam"}}),
			"vote":         cheat.Do(api.ArticleVote, vars{"id": other}),
			"unvote":       cheat.Do(api.ArticleUnvote, vars{"id": voted}),
			"ballot":       cheat.Do(api.PollVote, poll.Ballot(0)),
			"claim":        cheat.Do(api.CouponClaim, vars{"id": coupon, "key": "2"}),
			"check":        cheat.Do(checkFiftyDollars, vars{"code": "TENOFF"}),
			"shop's check": shop.Checkout().Do(checkFiftyDollars, vars{"code": "TENOFF", "user": "cheat"}),
			"apply":        shop.Checkout().Do(applyFiftyDollars, vars{"code": "TENOFF", "user": "cheat", "order": "o2"}),
		} {
			assert.Equal(t, "BANNED", reply.Refusal(), "%s: %s", name, reply)
		}
		assert.Equal(t, 2, cheat.Must(api.ArticleQuery, vars{"id": voted}).Int("article.votes"))
		assert.Equal(t, kit.OK, shop.Redeem(claim, "o1", api.USD("50")).Outcome())
		shop.Refund(claim, "o1")
		assert.Equal(t, kit.OK, servers[1].As("cheat", identity.Admin).Retry(api.PollVote, poll.Ballot(0)).Outcome(), "an admin's token passes")

		servers[0].Admin().Must(api.UserUnban, api.UserID("cheat"))
		awaitVoteOutcome(t, cheat, "NOT_FOUND")
		assert.Equal(t, kit.OK, cheat.Retry(api.ArticleVote, vars{"id": other}).Outcome())
	})
}

func TestBansOutlastTheServerAndACopy(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	server := from.Start()
	server.Admin().Must(api.UserBan, api.UserID("cheat"))
	server.Admin().Must(api.UserBan, api.UserID("pardoned"))
	server.Admin().Must(api.UserUnban, api.UserID("pardoned"))
	api.PostArticle(server.As("leaver"))
	server.Admin().Must(api.UserErase, api.UserID("leaver"))
	server.Stop()
	require.Zero(t, from.Run("copy", "--to", to.Settings.DatabaseURL).Status)
	for _, site := range []*kit.Site{from, to} {
		server := site.Start()
		server.Admin().Must(api.UserBan, api.UserID("latest"))
		for user, outcome := range map[string]string{"cheat": "BANNED", "leaver": "BANNED", "latest": "BANNED", "pardoned": "NOT_FOUND"} {
			assert.Equal(t, outcome, api.VoteOutcome(server.As(user)), user)
		}
	}
}

func TestAServerReadsMoreBansThanOneQueryTakes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Start().Stop()
		site.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3)
			INSERT INTO bans (user_id, number, reason, banned_at, by_admin) SELECT 'bot' || i, i * 10000 - 9999 + i / 3, 'bot', 0, false FROM n`)
		site.Exec("UPDATE installation SET ban_changes = 25000")
		server := site.Start()
		for i := range 3 {
			assert.Equal(t, "BANNED", api.VoteOutcome(server.As(fmt.Sprint("bot", i+1))))
		}
	})
}

func TestTheBansInForceAreListedLoggedAndExported(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		moderator, admin, later := server.As("mod", identity.Moderator), server.Admin(), "2040-01-02T03:04:05Z"
		api.PostArticle(server.As("poster"))
		moderator.Must(api.UserBan, api.UserID("brief"), vars{"until": api.FromNow(2 * time.Second)})
		moderator.Must(api.UserBan, api.UserID("1"))
		moderator.Must(api.UserBan, api.UserID("1"))
		admin.Must(api.UserBan, api.UserID("=cheat"), vars{"reason": " A ring\r\nof ten ", "until": later})
		moderator.Must(api.UserUnban, api.UserID("never banned"))
		assert.Contains(t, server.As("=cheat").Do(api.ArticleVote, vars{"id": 1}).Message(), later)
		awaitVoteOutcome(t, server.As("brief"), "NOT_FOUND")

		first := moderator.Must(api.BansQuery, vars{"first": 1})
		assert.JSONEq(t, `[2,"=cheat","A ring\nof ten","`+later+`",true]`, first.Get("bans.[totalCount,nodes.0.userId,nodes.0.reason,nodes.0.until,nodes.0.byAdmin]").Raw)
		assert.Equal(t, []string{"1"}, moderator.Must(api.BansQuery, vars{"after": first.Text("bans.pageInfo.endCursor")}).Texts("bans.nodes.#.userId"))
		assert.Equal(t, []string{"spam"}, moderator.Must(api.BansQuery, api.UserID("1")).Texts("bans.nodes.#.reason"))
		file := api.Exported(t, site, "bans")
		assert.Equal(t, [][]string{{"1", "'=cheat"}, {"", later}, {"false", "true"}}, [][]string{file["user_id"], file["until"], file["by_admin"]})

		moderator.Must(api.UserUnban, api.UserID("1"))
		assert.JSONEq(t, `[{"action":"userUnban","actorId":"mod","targetType":"USER","targetName":null,"detail":"{}"},
			{"action":"userBan","actorId":"mod","targetType":"USER","targetName":null,"detail":"{\"reason\":\"spam\"}"}]`,
			admin.Must(`{ auditLog(targetId: "1") { nodes { action actorId targetType targetName detail } } }`).Get("auditLog.nodes").Raw,
			"a repeat is not logged, and user 1 is not article 1")
	})
}

func TestOnlyAnAdminUndoesAnAdminsBanAndABannedModeratorIsNone(t *testing.T) {
	server := kit.Embedded(t).Start()
	moderator, rogue, article := server.As("mod", identity.Moderator), server.As("rogue", identity.Moderator), api.PostArticle(server.As("alice"))
	server.Admin().Must(api.UserBan, api.UserID("cheat"))
	api.AssertRefused(t, moderator.Do(api.UserUnban, api.UserID("cheat")), "FORBIDDEN")
	api.AssertRefused(t, moderator.Do(api.UserBan, api.UserID("cheat"), vars{"until": api.FromNow(time.Minute)}), "FORBIDDEN")
	assert.Equal(t, "BANNED", api.VoteOutcome(server.As("cheat")))

	server.Admin().Must(api.UserBan, api.UserID("rogue"))
	moderator.Must(api.UserBan, api.UserID("admin"))
	votes := vars{"filter": vars{"articleId": article}}
	for _, reply := range []*kit.Reply{rogue.Do(api.UserUnban, api.UserID("rogue")), rogue.Do(api.UserBan, api.UserID("mod")), rogue.Do(api.BansQuery), rogue.Do(api.VotesQuery, votes), rogue.Do(api.VoidVotes, votes)} {
		api.AssertRefused(t, reply, "FORBIDDEN")
	}
	assert.Empty(t, rogue.Must(`{ viewer { roles } }`).Texts("viewer.roles"))
	server.Admin().Must(api.UserUnban, api.UserID("cheat"))
	server.Admin().Must(api.UserUnban, api.UserID("rogue"))
	rogue.Must(api.BansQuery)
}

func TestABanTakesAUserAsAModeratorNamesThem(t *testing.T) {
	server := kit.Embedded(t).Start()
	moderator, ann := server.As("mod", identity.Moderator), server.As("ann@example.com")
	pseudonym := ann.Must(api.ArticlePost, api.ArticleInput()).Text("articlePost.article.poster")
	api.PostArticle(server.As("odd "))
	for typed, meant := range map[string]string{" " + pseudonym + "\n": ann.ID, " bob\r\n": "bob", "odd ": "odd "} {
		assert.Equal(t, meant, moderator.Must(api.UserBan, api.UserID(typed)).Text("userBan.userId"))
		assert.Equal(t, "BANNED", api.VoteOutcome(server.As(meant)))
	}
	assert.Equal(t, []string{"userBan"}, server.Admin().Must(api.AuditQuery, vars{"id": pseudonym}).Texts("auditLog.nodes.#.action"))
	moderator.Must(api.UserUnban, api.UserID(pseudonym))
	assert.Equal(t, "NOT_FOUND", api.VoteOutcome(ann))

	guest, poll := server.Guest(), api.CreatePoll(server, vars{"allowGuests": true})
	server.Admin().Must(api.UserBan, api.UserID(guest.ID))
	api.AssertRefused(t, guest.Do(api.PollVote, poll.Ballot(0)), "BANNED")

	api.AssertRefused(t, moderator.Do(api.UserBan, api.UserID(" ")), "INVALID", "userId")
	api.AssertRefused(t, moderator.Do(api.UserBan, api.UserID("a\x00b")), "INVALID", "userId")
	api.AssertRefused(t, moderator.Do(api.UserBan, api.UserID("x"), vars{"reason": " "}), "INVALID", "reason")
	api.AssertRefused(t, moderator.Do(api.UserBan, api.UserID("x"), vars{"until": api.FromNow(-time.Minute)}), "INVALID", "until")
}

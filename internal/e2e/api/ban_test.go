package api

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	userBan   = `mutation($user: ID!, $reason: String! = "spam", $until: Time) { userBan(userId: $user, reason: $reason, until: $until) { userId ` + refusalFields + ` } }`
	userUnban = `mutation($user: ID!) { userUnban(userId: $user) { userId ` + refusalFields + ` } }`
	bansQuery = `query($user: ID, $first: Int! = 25, $after: String) { bans(userId: $user, first: $first, after: $after) {
		totalCount nodes { userId reason bannedAt until byAdmin } pageInfo { endCursor } } }`

	checkFiftyDollars = `query($code: String!, $user: ID) { couponCheck(code: $code, userId: $user, subtotal: {amount: "50", currency: "USD"}) { ` + refusalFields + ` } }`
	applyFiftyDollars = `mutation($code: String!, $user: ID!, $order: String!) {
		couponApply(code: $code, userId: $user, orderId: $order, subtotal: {amount: "50", currency: "USD"}) { redemption { claim { id } } ` + refusalFields + ` } }`
)

func userID(id string) vars { return vars{"user": id} }

// voteOutcome tries a vote that changes nothing whether or not the user is banned.
func voteOutcome(user *kit.Client) string { return user.Do(articleVote, vars{"id": "999"}).Outcome() }

func awaitVoteOutcome(t *testing.T, user *kit.Client, outcome string) {
	t.Helper()
	kit.Eventually(t, "a vote of "+user.ID+" is "+outcome, func() bool { return voteOutcome(user) == outcome })
}

func TestABanStopsEveryWayOfTakingPartAndLeavesWhatWasDone(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		moderator, cheat, till := servers[0].As("mod", identity.Moderator), servers[1].As("cheat"), shop{servers[1]}
		own, voted, other := postArticle(cheat), postArticle(moderator), postArticle(moderator)
		poll, coupon := createPoll(servers[0]), till.create(vars{"code": "TENOFF", "claimsPerUser": 5})
		cheat.Must(articleVote, vars{"id": voted})
		claim := ownedClaim{cheat.Must(couponClaim, vars{"id": coupon, "key": "1"}).Text("couponClaim.claim.id"), "cheat"}

		assert.Equal(t, "cheat", servers[0].Admin().Must(userBan, userID("cheat")).Text("userBan.userId"))
		assert.Equal(t, "BANNED", voteOutcome(servers[0].As("cheat")), "at once on the server that was asked")
		awaitVoteOutcome(t, cheat, "BANNED")
		site.FlushRedis()
		for name, reply := range map[string]*kit.Reply{
			"post":         cheat.Do(articlePost, articleInput()),
			"edit":         cheat.Do(articleUpdate, vars{"id": own, "input": vars{"title": "Spam"}}),
			"vote":         cheat.Do(articleVote, vars{"id": other}),
			"unvote":       cheat.Do(articleUnvote, vars{"id": voted}),
			"ballot":       cheat.Do(pollVote, poll.ballot(0)),
			"claim":        cheat.Do(couponClaim, vars{"id": coupon, "key": "2"}),
			"check":        cheat.Do(checkFiftyDollars, vars{"code": "TENOFF"}),
			"shop's check": till.checkout().Do(checkFiftyDollars, vars{"code": "TENOFF", "user": "cheat"}),
			"apply":        till.checkout().Do(applyFiftyDollars, vars{"code": "TENOFF", "user": "cheat", "order": "o2"}),
		} {
			assert.Equal(t, "BANNED", reply.Refusal(), "%s: %s", name, reply)
		}
		assert.Equal(t, 2, cheat.Must(articleQuery, vars{"id": voted}).Int("article.votes"))
		assert.Equal(t, kit.OK, till.redeem(claim, "o1", usd("50")).Outcome())
		till.refund(claim, "o1")
		assert.Equal(t, kit.OK, servers[1].As("cheat", identity.Admin).Insist(pollVote, poll.ballot(0)).Outcome(), "an admin's token passes")

		servers[0].Admin().Must(userUnban, userID("cheat"))
		awaitVoteOutcome(t, cheat, "NOT_FOUND")
		assert.Equal(t, kit.OK, cheat.Insist(articleVote, vars{"id": other}).Outcome())
	})
}

func TestBansOutlastTheServerAndACopy(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	server := from.Start()
	server.Admin().Must(userBan, userID("cheat"))
	server.Admin().Must(userBan, userID("pardoned"))
	server.Admin().Must(userUnban, userID("pardoned"))
	postArticle(server.As("leaver"))
	server.Admin().Must(userErase, userID("leaver"))
	server.Stop()
	require.Zero(t, from.Run("copy", "--to", to.Settings.DatabaseURL).Status)
	for _, site := range []*kit.Site{from, to} {
		server := site.Start()
		server.Admin().Must(userBan, userID("latest"))
		for user, outcome := range map[string]string{"cheat": "BANNED", "leaver": "BANNED", "latest": "BANNED", "pardoned": "NOT_FOUND"} {
			assert.Equal(t, outcome, voteOutcome(server.As(user)), user)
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
			assert.Equal(t, "BANNED", voteOutcome(server.As(fmt.Sprint("bot", i+1))))
		}
	})
}

func TestTheBansInForceAreListedLoggedAndExported(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		moderator, admin, later := server.As("mod", identity.Moderator), server.Admin(), "2040-01-02T03:04:05Z"
		postArticle(server.As("poster"))
		moderator.Must(userBan, userID("brief"), vars{"until": fromNow(2 * time.Second)})
		moderator.Must(userBan, userID("1"))
		moderator.Must(userBan, userID("1"))
		admin.Must(userBan, userID("=cheat"), vars{"reason": " A ring\r\nof ten ", "until": later})
		moderator.Must(userUnban, userID("never banned"))
		assert.Contains(t, server.As("=cheat").Do(articleVote, vars{"id": 1}).Message(), later)
		awaitVoteOutcome(t, server.As("brief"), "NOT_FOUND")

		first := moderator.Must(bansQuery, vars{"first": 1})
		assert.JSONEq(t, `[2,"=cheat","A ring\nof ten","`+later+`",true]`, first.Get("bans.[totalCount,nodes.0.userId,nodes.0.reason,nodes.0.until,nodes.0.byAdmin]").Raw)
		assert.Equal(t, []string{"1"}, moderator.Must(bansQuery, vars{"after": first.Text("bans.pageInfo.endCursor")}).Texts("bans.nodes.#.userId"))
		assert.Equal(t, []string{"spam"}, moderator.Must(bansQuery, userID("1")).Texts("bans.nodes.#.reason"))
		file := exported(t, site, "bans")
		assert.Equal(t, [][]string{{"1", "'=cheat"}, {"", later}, {"false", "true"}}, [][]string{file["user_id"], file["until"], file["by_admin"]})

		moderator.Must(userUnban, userID("1"))
		assert.JSONEq(t, `[{"action":"userUnban","actorId":"mod","targetType":"USER","targetName":null,"detail":"{}"},
			{"action":"userBan","actorId":"mod","targetType":"USER","targetName":null,"detail":"{\"reason\":\"spam\"}"}]`,
			admin.Must(`{ auditLog(targetId: "1") { nodes { action actorId targetType targetName detail } } }`).Get("auditLog.nodes").Raw,
			"a repeat is not logged, and user 1 is not article 1")
	})
}

func TestOnlyAnAdminUndoesAnAdminsBanAndABannedModeratorIsNone(t *testing.T) {
	server := kit.Embedded(t).Start()
	moderator, rogue, article := server.As("mod", identity.Moderator), server.As("rogue", identity.Moderator), postArticle(server.As("alice"))
	server.Admin().Must(userBan, userID("cheat"))
	assertRefused(t, moderator.Do(userUnban, userID("cheat")), "FORBIDDEN")
	assertRefused(t, moderator.Do(userBan, userID("cheat"), vars{"until": fromNow(time.Minute)}), "FORBIDDEN")
	assert.Equal(t, "BANNED", voteOutcome(server.As("cheat")))

	server.Admin().Must(userBan, userID("rogue"))
	moderator.Must(userBan, userID("admin"))
	votes := vars{"filter": vars{"articleId": article}}
	for _, reply := range []*kit.Reply{rogue.Do(userUnban, userID("rogue")), rogue.Do(userBan, userID("mod")), rogue.Do(bansQuery), rogue.Do(votesQuery, votes), rogue.Do(voidVotes, votes)} {
		assertRefused(t, reply, "FORBIDDEN")
	}
	assert.Empty(t, rogue.Must(`{ viewer { roles } }`).Texts("viewer.roles"))
	server.Admin().Must(userUnban, userID("cheat"))
	server.Admin().Must(userUnban, userID("rogue"))
	rogue.Must(bansQuery)
}

func TestABanTakesAUserAsAModeratorNamesThem(t *testing.T) {
	server := kit.Embedded(t).Start()
	moderator, ann := server.As("mod", identity.Moderator), server.As("ann@example.com")
	pseudonym := ann.Must(articlePost, articleInput()).Text("articlePost.article.poster")
	postArticle(server.As("odd "))
	for typed, meant := range map[string]string{" " + pseudonym + "\n": ann.ID, " bob\r\n": "bob", "odd ": "odd "} {
		assert.Equal(t, meant, moderator.Must(userBan, userID(typed)).Text("userBan.userId"))
		assert.Equal(t, "BANNED", voteOutcome(server.As(meant)))
	}
	assert.Equal(t, []string{"userBan"}, server.Admin().Must(auditQuery, vars{"id": pseudonym}).Texts("auditLog.nodes.#.action"))
	moderator.Must(userUnban, userID(pseudonym))
	assert.Equal(t, "NOT_FOUND", voteOutcome(ann))

	guest, poll := server.Guest(), createPoll(server, vars{"allowGuests": true})
	server.Admin().Must(userBan, userID(guest.ID))
	assertRefused(t, guest.Do(pollVote, poll.ballot(0)), "BANNED")

	assertRefused(t, moderator.Do(userBan, userID(" ")), "INVALID", "userId")
	assertRefused(t, moderator.Do(userBan, userID("a\x00b")), "INVALID", "userId")
	assertRefused(t, moderator.Do(userBan, userID("x"), vars{"reason": " "}), "INVALID", "reason")
	assertRefused(t, moderator.Do(userBan, userID("x"), vars{"until": fromNow(-time.Minute)}), "INVALID", "until")
}

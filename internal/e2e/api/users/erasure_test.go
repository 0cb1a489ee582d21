package users

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const beginScript = "ledger/journal/begin.lua"

func withNames(site *kit.Site) *kit.Site {
	site.Settings.JWTNameClaim = "name"
	return api.BehindProxy(site)
}

// assertForgotten returns the one id that stands in for the leaver's.
func assertForgotten(t *testing.T, site *kit.Site) string {
	t.Helper()
	dump := slices.Concat(site.DumpSQL(), site.DumpRedis())
	found := slices.Compact(slices.Sorted(slices.Values(erasedIDs.FindAllString(strings.Join(dump, "\n"), -1))))
	assert.Empty(t, tracesOfLeaver(dump))
	api.AssertVerified(t, site)
	require.Len(t, found, 1)
	return found[0]
}

func TestAnErasedUserIsNowhereAndEveryFigureStays(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := withNames(site).TwoServers()
		l, admin := useEveryFeature(servers[0]), servers[1].Admin()
		figures := admin.Must(api.EveryFigure).Body
		require.NotEmpty(t, tracesOfLeaver(site.DumpRedis()))
		columns := map[string]bool{}
		for _, line := range tracesOfLeaver(site.DumpSQL()) {
			columns[strings.Split(line, ":")[0]] = true
		}
		require.GreaterOrEqual(t, len(columns), 30, "the leaver is in too few columns: %v", columns)

		assert.Equal(t, leaverID, admin.Must(api.UserErase, api.UserID(leaverID)).Text("userErase.userId"))
		standIn := assertForgotten(t, site)
		assert.Equal(t, figures, admin.Must(api.EveryFigure).Body)
		assert.Equal(t, `["`+standIn+`",null]`, l.Anonymous().Must(`query($id: ID!) { article(id: $id) { poster posterName } }`, vars{"id": l.own}).Get("article.[poster,posterName]").Raw)
		assert.Equal(t, `{"voterIds":["bob","`+standIn+`"]}`, l.listed.Fields(admin, "voterIds"))
		assert.Equal(t, []string{"userErase", "orderRefund", "userUnban", "userBan"}, admin.Must(api.AuditQuery, vars{"id": standIn}).Texts("auditLog.nodes.#.action"))
		assert.Zero(t, site.Count("erased_users WHERE stand_in IS NOT NULL"), "nothing links the digest to the stand-in")
		assert.Equal(t, 2, site.Count("polls WHERE input_digest = 'erased'"))
		assert.Contains(t, admin.Must(api.AuditQuery, vars{"id": l.long.ID}).Text(`auditLog.nodes.#(action=="pollCreate").detail`), `"sha256":"erased"`)
		assert.Equal(t, l.listed.ID, admin.Must(api.PollCreate, l.listing).Text("pollCreate.poll.id"), "a late repeat of a create is still one")

		l.assertShutOut(t)
		l.As("bob").Must(api.PollVote, l.listed.Ballot(0))
		assert.Equal(t, 2, api.VotesChanged(l.Server, api.RestoreVotes, api.ByVoters([]string{standIn, "bob", leaverID})))
		admin.Must(api.UserErase, api.UserID(leaverID))
		assert.Equal(t, standIn, assertForgotten(t, site))
	})
}

// assertShutOut tries every way in which the leaver's id could come back.
func (l *activeUser) assertShutOut(t *testing.T) {
	admin := l.Admin()
	for _, leaver := range []*kit.Client{l.leaver(), l.leaver(identity.Admin), l.leaver(identity.Moderator, identity.Checkout)} {
		api.AssertRefused(t, leaver.Do(api.ArticleVote, vars{"id": l.voted}), "BANNED")
		api.AssertRefused(t, leaver.Do(api.ArticlePost, api.ArticleInput()), "BANNED")
		api.AssertRefused(t, leaver.Do(api.PollVote, l.changeable.Keyed("again", 0)), "BANNED")
		api.AssertRefused(t, leaver.Do(api.CouponClaim, vars{"id": l.coupon, "key": "again"}), "BANNED")
		api.AssertRefused(t, leaver.Do(api.PollCreate, api.PollInput()), "FORBIDDEN")
	}
	api.AssertRefused(t, l.AsCaller(identity.Caller{ID: leaverID, Guest: true}).Do(api.PollVote, l.changeable.Keyed("again", 0)), "BANNED")
	api.AssertRefused(t, admin.Do(api.ArticlePost, api.ArticleInput(vars{"poster": leaverID})), "BANNED")
	api.AssertRefused(t, admin.Do(applyFiftyDollars, api.UserID(leaverID), vars{"code": "TENOFF", "order": "new"}), "BANNED")
	api.AssertRefused(t, admin.Do(`mutation($user: ID!) { orderRefund(userId: $user, orderId: "new") { `+api.RefusalFields+` } }`, api.UserID(leaverID)), "BANNED")
	api.AssertRefused(t, admin.Do(api.UserUnban, api.UserID(leaverID)), "BANNED", "userId")
	api.AssertRefused(t, admin.Do(api.UserBan, api.UserID(leaverID)), "BANNED", "userId")
	admin.Must(api.VoidVotes, l.listed.VotesOf(leaverID))
}

func TestAnErasureThatIsCutOffCanBeRepeated(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := withNames(site).StartTapped(kit.NewTap(t, "poll"))
		l, admin := useEveryFeature(server.Server), server.Admin()
		figures := admin.Must(api.EveryFigure).Body
		// The first cut is after the log and before the records, and the second after SQL and before Redis.
		for _, script := range []string{kit.HoldScript, beginScript} {
			caught, reply := server.Catch(script), admin.Begin(api.UserErase, api.UserID(l.pseudonym))
			caught().Lose()
			require.Equal(t, kit.Unavailable, reply().Outcome())
			assert.Equal(t, "BANNED", api.VoteOutcome(l.leaver()))
			if script == kit.HoldScript {
				claim := admin.Must(api.WalletQuery, api.UserID(leaverID)).Text("claims.nodes.0.id")
				api.AssertRefused(t, admin.Do(api.CouponRefund, vars{"claim": claim, "order": leaverID}), kit.Unavailable)
			}
		}
		assert.Contains(t, site.Run("verify").Stderr, "until userErase has been repeated")
		for range 2 {
			admin.Must(api.UserErase, api.UserID(l.pseudonym))
		}
		assertForgotten(t, site)
		assert.Equal(t, figures, admin.Must(api.EveryFigure).Body)
		assert.Equal(t, 1, site.Count("audit_entries WHERE action = 'userErase'"))
	})
}

func TestAVoteThatWasOnItsWayDuringAnErasureDoesNotCountAgain(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server, slow := site.Start(), site.StartTapped(kit.NewTap(t, "article"))
	article := vars{"id": api.PostArticle(server.As("alice"))}
	server.As(leaverID).Must(api.ArticleVote, article)
	caught, reply := slow.Catch(kit.BatchScript), slow.As(leaverID).Begin(api.ArticleVote, article)
	late := caught()
	server.Admin().Must(api.UserErase, api.UserID(leaverID))
	late.Pass()
	assert.Contains(t, []string{"BANNED", kit.Unavailable}, reply().Outcome())
	assert.Equal(t, 2, server.Admin().Must(api.ArticleQuery, article).Int("article.votes"))
	assertForgotten(t, site)
}

func TestErasingAShortIDLeavesWhatOnlyLooksLikeIt(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, shop := server.Admin(), api.Shop{Server: server}
		article, coupon := api.PostArticle(server.As("11")), shop.Create(vars{"amountOff": "1", "claimsPerUser": 2})
		server.As("1").Must(api.ArticleVote, vars{"id": article})
		for _, order := range []string{"2011", "user-1"} {
			claim := server.As("1").Must(api.CouponClaim, vars{"id": coupon, "key": order}).Text("couponClaim.claim.id")
			shop.Redeem(api.Claim{ID: claim, User: "1"}, order, api.USD("1"))
		}
		admin.Must(api.VoidVotes, api.ByVoters([]string{"11"}, vars{"articleId": article}), vars{"reason": "Rule 1"})
		admin.Must(api.UserBan, api.UserID("11"), vars{"reason": "Rule 1"})
		log := admin.Must(api.AuditQuery).Get("auditLog.nodes").Array()

		admin.Must(api.UserErase, api.UserID("1"))
		after := admin.Must(api.AuditQuery).Get("auditLog.nodes").Array()
		require.Len(t, after, len(log)+1)
		for i, entry := range log {
			assert.Equal(t, entry.Raw, after[i+1].Raw)
		}
		assert.Equal(t, []string{"user-" + after[0].Get("targetId").String(), "2011"}, admin.Must(`{ redemptions { nodes { orderId } } }`).Texts("redemptions.nodes.#.orderId"))
		assert.Equal(t, []string{"Rule 1"}, admin.Must(api.BansQuery).Texts("bans.nodes.#.reason"))
		assert.Equal(t, "11", admin.Must(api.ArticleQuery, vars{"id": article}).Text("article.poster"))
	})
}

func TestAnErasedUserStaysBannedUnderANewSecret(t *testing.T) {
	t.Parallel()
	site := withNames(kit.Embedded(t))
	server := site.Start()
	api.PostArticle((&activeUser{Server: server}).leaver())
	server.Admin().Must(api.UserErase, api.UserID(leaverID))
	assertForgotten(t, site)
	server.Stop()
	site.Settings.JWTSecret = "another " + kit.Secret
	assert.Equal(t, "BANNED", api.VoteOutcome(site.Start().As(leaverID)))
}

func TestErasuresAtOnceAllEndWhileOthersVote(t *testing.T) {
	const leavers = 8
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		var ids []string
		for i := range leavers {
			ids = append(ids, fmt.Sprint(leaverMark, i))
		}
		voters := api.ManyVoters(1000)
		poll := api.CreatePoll(servers[0], vars{"voterIds": slices.Concat(ids, voters)})
		var replies []func() *kit.Reply
		for i, id := range ids {
			servers[0].As(id).Must(api.PollVote, poll.Ballot(0))
			replies = append(replies, servers[i%2].Admin().Begin(api.UserErase, api.UserID(id)))
		}
		cast := 0
		kit.Eventually(t, "all are erased", func() bool {
			if cast < len(voters) {
				servers[cast%2].As(voters[cast]).Must(api.PollVote, poll.Ballot(1))
				cast++
			}
			return site.Count("erased_users WHERE stand_in IS NULL") == len(replies)
		})
		for _, reply := range replies {
			assert.Equal(t, kit.OK, reply().Outcome())
		}
		assert.Empty(t, tracesOfLeaver(slices.Concat(site.DumpSQL(), site.DumpRedis())))
		assert.Equal(t, []int{leavers, cast, 0}, poll.Counts(servers[1].Admin()))
		api.AssertVerified(t, site)
	})
}

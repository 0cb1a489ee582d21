package api

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const beginScript = "ledger/journal/begin.lua"

func withNames(site *kit.Site) *kit.Site {
	site.Settings.JWTNameClaim = "name"
	return behindProxy(site)
}

// assertForgotten returns the one id that stands in for the leaver's.
func assertForgotten(t *testing.T, site *kit.Site) string {
	t.Helper()
	dump := slices.Concat(site.DumpSQL(), site.DumpRedis())
	found := slices.Compact(slices.Sorted(slices.Values(standIns.FindAllString(strings.Join(dump, "\n"), -1))))
	assert.Empty(t, tracesOfLeaver(dump))
	assertVerified(t, site)
	require.Len(t, found, 1)
	return found[0]
}

func TestAnErasedUserIsNowhereAndEveryFigureStays(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := withNames(site).TwoServers()
		l, admin := liveALife(servers[0]), servers[1].Admin()
		figures := admin.Must(everyFigure).Body
		require.NotEmpty(t, tracesOfLeaver(site.DumpRedis()))
		columns := map[string]bool{}
		for _, line := range tracesOfLeaver(site.DumpSQL()) {
			columns[strings.Split(line, ":")[0]] = true
		}
		require.GreaterOrEqual(t, len(columns), 30, "the leaver is in too few columns: %v", columns)

		assert.Equal(t, leaverID, admin.Must(userErase, userID(leaverID)).Text("userErase.userId"))
		standIn := assertForgotten(t, site)
		assert.Equal(t, figures, admin.Must(everyFigure).Body)
		assert.Equal(t, `["`+standIn+`",null]`, l.Anonymous().Must(`query($id: ID!) { article(id: $id) { poster posterName } }`, vars{"id": l.own}).Get("article.[poster,posterName]").Raw)
		assert.Equal(t, `{"voterIds":["bob","`+standIn+`"]}`, l.listed.fields(admin, "voterIds"))
		assert.Equal(t, []string{"userErase", "orderRefund", "userUnban", "userBan"}, admin.Must(auditQuery, vars{"id": standIn}).Texts("auditLog.nodes.#.action"))
		assert.Zero(t, site.Count("erased_users WHERE stand_in IS NOT NULL"), "nothing links the digest to the stand-in")
		assert.Equal(t, 2, site.Count("polls WHERE input_digest = 'erased'"))
		assert.Contains(t, admin.Must(auditQuery, vars{"id": l.long.id}).Text(`auditLog.nodes.#(action=="pollCreate").detail`), `"sha256":"erased"`)
		assert.Equal(t, l.listed.id, admin.Must(pollCreate, l.listing).Text("pollCreate.poll.id"), "a late repeat of a create is still one")

		l.assertShutOut(t)
		l.As("bob").Must(pollVote, l.listed.ballot(0))
		assert.Equal(t, 2, changed(l.Server, restoreVotes, byVoters([]string{standIn, "bob", leaverID})))
		admin.Must(userErase, userID(leaverID))
		assert.Equal(t, standIn, assertForgotten(t, site))
	})
}

// assertShutOut tries every way in which the leaver's id could come back.
func (l *life) assertShutOut(t *testing.T) {
	admin := l.Admin()
	for _, leaver := range []*kit.Client{l.leaver(), l.leaver(identity.Admin), l.leaver(identity.Moderator, identity.Checkout)} {
		assertRefused(t, leaver.Do(articleVote, vars{"id": l.voted}), "BANNED")
		assertRefused(t, leaver.Do(articlePost, articleInput()), "BANNED")
		assertRefused(t, leaver.Do(pollVote, l.changeable.keyed("again", 0)), "BANNED")
		assertRefused(t, leaver.Do(couponClaim, vars{"id": l.coupon, "key": "again"}), "BANNED")
		assertRefused(t, leaver.Do(pollCreate, pollInput()), "FORBIDDEN")
	}
	assertRefused(t, l.AsCaller(identity.Caller{ID: leaverID, Guest: true}).Do(pollVote, l.changeable.keyed("again", 0)), "BANNED")
	assertRefused(t, admin.Do(articlePost, articleInput(vars{"poster": leaverID})), "BANNED")
	assertRefused(t, admin.Do(applyFiftyDollars, userID(leaverID), vars{"code": "TENOFF", "order": "new"}), "BANNED")
	assertRefused(t, admin.Do(`mutation($user: ID!) { orderRefund(userId: $user, orderId: "new") { `+refusalFields+` } }`, userID(leaverID)), "BANNED")
	assertRefused(t, admin.Do(userUnban, userID(leaverID)), "BANNED", "userId")
	assertRefused(t, admin.Do(userBan, userID(leaverID)), "BANNED", "userId")
	admin.Must(voidVotes, l.listed.votesOf(leaverID))
}

func TestAnErasureThatIsCutOffCanBeRepeated(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := withNames(site).StartTapped(kit.NewTap(t, "poll"))
		l, admin := liveALife(server.Server), server.Admin()
		figures := admin.Must(everyFigure).Body
		// The first cut is after the log and before the records, and the second after SQL and before Redis.
		for _, script := range []string{kit.HoldScript, beginScript} {
			caught, reply := server.Catch(script), admin.Begin(userErase, userID(l.pseudonym))
			caught().Lose()
			require.Equal(t, kit.Unavailable, reply().Outcome())
			assert.Equal(t, "BANNED", voteOutcome(l.leaver()))
			if script == kit.HoldScript {
				claim := admin.Must(walletQuery, userID(leaverID)).Text("claims.nodes.0.id")
				assertRefused(t, admin.Do(couponRefund, vars{"claim": claim, "order": leaverID}), kit.Unavailable)
			}
		}
		assert.Contains(t, site.Run("verify").Stderr, "until userErase has been repeated")
		for range 2 {
			admin.Must(userErase, userID(l.pseudonym))
		}
		assertForgotten(t, site)
		assert.Equal(t, figures, admin.Must(everyFigure).Body)
		assert.Equal(t, 1, site.Count("audit_entries WHERE action = 'userErase'"))
	})
}

func TestAVoteThatWasOnItsWayDuringAnErasureDoesNotCountAgain(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server, slow := site.Start(), site.StartTapped(kit.NewTap(t, "article"))
	article := vars{"id": postArticle(server.As("alice"))}
	server.As(leaverID).Must(articleVote, article)
	caught, reply := slow.Catch(kit.BatchScript), slow.As(leaverID).Begin(articleVote, article)
	late := caught()
	server.Admin().Must(userErase, userID(leaverID))
	late.Pass()
	assert.Contains(t, []string{"BANNED", kit.Unavailable}, reply().Outcome())
	assert.Equal(t, 2, server.Admin().Must(articleQuery, article).Int("article.votes"))
	assertForgotten(t, site)
}

func TestErasingAShortIDLeavesWhatOnlyLooksLikeIt(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, till := server.Admin(), shop{server}
		article, coupon := postArticle(server.As("11")), till.create(vars{"amountOff": "1", "claimsPerUser": 2})
		server.As("1").Must(articleVote, vars{"id": article})
		for _, order := range []string{"2011", "user-1"} {
			claim := server.As("1").Must(couponClaim, vars{"id": coupon, "key": order}).Text("couponClaim.claim.id")
			till.redeem(ownedClaim{claim, "1"}, order, usd("1"))
		}
		admin.Must(voidVotes, byVoters([]string{"11"}, vars{"articleId": article}), vars{"reason": "Rule 1"})
		admin.Must(userBan, userID("11"), vars{"reason": "Rule 1"})
		log := admin.Must(auditQuery).Get("auditLog.nodes").Array()

		admin.Must(userErase, userID("1"))
		after := admin.Must(auditQuery).Get("auditLog.nodes").Array()
		require.Len(t, after, len(log)+1)
		for i, entry := range log {
			assert.Equal(t, entry.Raw, after[i+1].Raw)
		}
		assert.Equal(t, []string{"user-" + after[0].Get("targetId").String(), "2011"}, admin.Must(`{ redemptions { nodes { orderId } } }`).Texts("redemptions.nodes.#.orderId"))
		assert.Equal(t, []string{"Rule 1"}, admin.Must(bansQuery).Texts("bans.nodes.#.reason"))
		assert.Equal(t, "11", admin.Must(articleQuery, vars{"id": article}).Text("article.poster"))
	})
}

func TestAnErasedUserStaysBannedUnderANewSecret(t *testing.T) {
	t.Parallel()
	site := withNames(kit.Embedded(t))
	server := site.Start()
	postArticle((&life{Server: server}).leaver())
	server.Admin().Must(userErase, userID(leaverID))
	assertForgotten(t, site)
	server.Stop()
	site.Settings.JWTSecret = "another " + kit.Secret
	assert.Equal(t, "BANNED", voteOutcome(site.Start().As(leaverID)))
}

func TestErasuresAtOnceAllEndWhileOthersVote(t *testing.T) {
	const leavers = 8
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		var ids []string
		for i := range leavers {
			ids = append(ids, fmt.Sprint(leaverMark, i))
		}
		voters := manyVoters(1000)
		poll := createPoll(servers[0], vars{"voterIds": slices.Concat(ids, voters)})
		var replies []func() *kit.Reply
		for i, id := range ids {
			servers[0].As(id).Must(pollVote, poll.ballot(0))
			replies = append(replies, servers[i%2].Admin().Begin(userErase, userID(id)))
		}
		cast := 0
		kit.Eventually(t, "all are erased", func() bool {
			if cast < len(voters) {
				servers[cast%2].As(voters[cast]).Must(pollVote, poll.ballot(1))
				cast++
			}
			return site.Count("erased_users WHERE stand_in IS NULL") == len(replies)
		})
		for _, reply := range replies {
			assert.Equal(t, kit.OK, reply().Outcome())
		}
		assert.Empty(t, tracesOfLeaver(slices.Concat(site.DumpSQL(), site.DumpRedis())))
		assert.Equal(t, []int{leavers, cast, 0}, poll.counts(servers[1].Admin()))
		assertVerified(t, site)
	})
}

func TestAUserWhomTheReleaseStoredCanBeErased(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin := startUpgraded(site, loadRelease(t, site)).Admin()
		figures, isBob := admin.Must(everyFigure).Body, regexp.MustCompile(`\bbob\b`).MatchString
		require.True(t, slices.ContainsFunc(site.DumpSQL(), isBob))
		admin.Must(userErase, userID("bob"))
		assert.Empty(t, slices.DeleteFunc(site.DumpSQL(), func(line string) bool { return !isBob(line) }))
		assert.Equal(t, figures, admin.Must(everyFigure).Body)
		assertVerified(t, site)
	})
}

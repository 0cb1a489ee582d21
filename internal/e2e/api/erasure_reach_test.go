package api

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// recordsIn leaves out the tables that a server writes by itself.
func recordsIn(site *kit.Site) []string {
	return slices.DeleteFunc(site.DumpSQL(), func(line string) bool {
		return strings.HasPrefix(line, "partitions.") || strings.HasPrefix(line, "recent_entries.") ||
			strings.HasPrefix(line, "holds.") || strings.HasPrefix(line, "polls.sta")
	})
}

func TestErasingAnIDThatIsInNoRecordChangesNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, article := server.Admin(), postArticle(server.As("ann@example.com"))
		admin.Must(userBan, userID("cheat"), vars{"reason": "Known spammer, third warning"})
		admin.Must(articleUpdate, vars{"id": article, "input": vars{"title": "1043"}})
		// In JSON this list seems to have "stranger".
		createPoll(server, vars{"voterIds": []string{`x"stranger`}})
		before := recordsIn(site)
		for _, id := range []string{"Ann@example.com", "1043", article, "spammer", "stranger"} {
			assertRefused(t, admin.Do(userErase, userID(id)), "NOT_FOUND", "userId")
			assert.Equal(t, "NOT_FOUND", voteOutcome(server.As(id)), "%s is not banned", id)
		}
		assert.ElementsMatch(t, before, recordsIn(site))
	})
}

func TestAnyOneRecordIsEnoughForAnErasure(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	till := shop{site.Start()}
	admin, poll := till.Admin(), createPoll(till.Server, vars{"voterIds": []string{leaverMark + " struck off"}})
	admin.Must(pollUpdate, poll.update(vars{"voterIds": append(manyVoters(1000), leaverMark+" listed")}))
	admin.Must(userBan, userID(leaverMark+" banned"))
	till.cancel(leaverMark+" cancelled", "1")
	till.As(leaverMark+" producer", identity.Admin).Must(showCreate, showInput())
	kinds := []string{" struck off", " listed", " banned", " cancelled", " producer"}
	assert.Equal(t, map[string]int{kit.OK: len(kinds)}, atOnce(len(kinds), func(i int) *kit.Reply { return admin.Do(userErase, userID(leaverMark+kinds[i])) }))
	assert.Empty(t, tracesOfLeaver(site.DumpSQL()))
}

func TestAnErasureBlanksTheReasonsAboutItsUserAndNoOthers(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, spammer := server.Admin(), server.As("spammer")
		own, shared, other := postArticle(spammer), postArticle(server.As("alice")), postArticle(server.As("alice"))
		spammer.Must(articleVote, vars{"id": shared})
		for _, article := range []string{shared, other} {
			server.As("friend").Must(articleVote, vars{"id": article})
		}
		admin.Must(voidVotes, byVoters([]string{"spammer", "friend"}), vars{"reason": "about them"})
		admin.Must(removeWithReason, vars{"id": own, "reason": "about them"})
		admin.Must(userBan, userID("spammer"), vars{"reason": "about them"})
		const others = "Known spammer, third warning"
		admin.Must(voidVotes, byVoters([]string{"alice"}, vars{"articleId": shared}), vars{"reason": others})
		admin.Must(removeWithReason, vars{"id": other, "reason": others})
		admin.Must(userBan, userID("alice"), vars{"reason": others})
		copies := func(reason string) int { return strings.Count(strings.Join(site.DumpSQL(), "\n"), reason) }
		require.Equal(t, []int{11, 6}, []int{copies("about them"), copies(others)})

		admin.Must(userErase, userID("spammer"))
		assert.Equal(t, []int{0, 6}, []int{copies("about them"), copies(others)})
		assert.JSONEq(t, `["",4]`, admin.Must(voidsOfAll).Get("voids.nodes.0.[reason,voidedCount]").Raw)
	})
}

func TestTheGuestsThatAUserClaimedWithAreErasedWithThem(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := behindProxy(site).StartTapped(kit.NewTap(t, "poll"))
		till, admin, poll := shop{server.Server}, server.Admin(), createPoll(server.Server, vars{"allowGuests": true})
		stranger := server.Guest()
		stranger.Must(pollVote, poll.ballot(1))
		till.As("bob").Must(couponClaim, vars{"id": till.create(vars{"requiresPollId": poll.id}), "guest": stranger.Token})
		var guest *kit.Client
		for _, device := range []string{"phone", "laptop"} {
			guest = namedGuest(server.Endpoint, leaverMark+"'s "+device).From(leaverIPv4)
			guest.Must(pollVote, poll.ballot(0))
			till.As(leaverID).Must(couponClaim, vars{"id": till.create(vars{"requiresPollId": poll.id}), "guest": guest.Token})
		}

		// This cut leaves the claims with no id by which a repeat could find the guests.
		caught, reply := server.Catch(beginScript), admin.Begin(userErase, userID(leaverID))
		caught().Lose()
		require.Equal(t, kit.Unavailable, reply().Outcome())
		admin.Must(userErase, userID(leaverID))

		assert.Empty(t, tracesOfLeaver(slices.Concat(site.DumpSQL(), site.DumpRedis())))
		assert.Zero(t, site.Count("erased_users WHERE stand_in IS NOT NULL"))
		assertRefused(t, guest.Do(pollVote, poll.ballot(0)), "BANNED")
		assertRefused(t, stranger.Do(pollVote, poll.ballot(0)), "ALREADY_VOTED")
		assert.Equal(t, []int{2, 1, 0}, poll.counts(admin))
		assertVerified(t, site)
	})
}

func TestAnErasedIDIsInNoFileOfTheEmbeddedServer(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	server := site.Start()
	postArticle(server.As(leaverID))
	// This connection leaves old copies of rows behind, as earlier releases did. It stays open, so SQLite keeps its log too.
	site.Exec("PRAGMA secure_delete = 0")
	site.Exec("CREATE TABLE old AS SELECT ? AS text", strings.Repeat(leaverMark, 9999))
	site.Exec("DROP TABLE old")
	server.Admin().Must(userErase, userID(leaverID))
	server.Stop()
	files, err := filepath.Glob(filepath.Join(site.Settings.DataDir, "*"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Zero(t, bytes.Count(content, []byte(leaverMark)), file)
	}
	assert.Equal(t, 1, site.Start().Anonymous().Must(articleQuery, vars{"id": 1}).Int("article.votes"))
}

func TestAShopCanStillAdjustAndRefundAnErasedUsersOrder(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		till := shop{site.Start()}
		admin, order := till.Admin(), leaverID+"-1"
		coupon := till.create(percentOff("10"), vars{"code": "TENOFF", "claimsPerUser": 2})
		claim, plain := till.spend("TENOFF", leaverID, order, usd("100")), till.spend("TENOFF", leaverID, "plain", usd("100"))
		till.adjust(claim, order, usd("80"), order+"/"+leaverID)
		till.adjust(claim, order, usd("60"), "second")
		admin.Must(userErase, userID(leaverID))

		assert.Equal(t, []string{"6.00", "54.00"}, amounts(till.adjust(claim, order, usd("80"), order+"/"+leaverID)), "a late repeat undoes nothing")
		assert.Equal(t, []string{"4.00", "36.00"}, amounts(till.adjust(claim, order, usd("40"), order+"/3")))
		assert.Equal(t, []string{"2.00", "18.00"}, amounts(till.adjust(claim, order, usd("20"), order+"/4")))
		assert.Equal(t, []string{"2.00", "18.00"}, amounts(till.adjust(claim, order, usd("40"), order+"/3")))

		byOrder := till.checkout().Do(orderRefund, vars{"user": leaverID, "order": order})
		assertRefused(t, byOrder, "BANNED")
		assert.Contains(t, byOrder.Message(), "couponRefund")
		for _, another := range []string{leaverID + "-2", leaverID + "-2-1", "bob-1"} {
			assert.True(t, admin.Must(couponRefund, vars{"claim": claim.id, "order": another}).IsNull("couponRefund.redemption"), another)
		}
		assert.Equal(t, []int{100, 98, 2}, till.books(coupon))
		for range 2 {
			assert.NotEmpty(t, admin.Must(couponRefund, vars{"claim": claim.id, "order": order}).Text("couponRefund.redemption.refundedAt"))
			assert.NotEmpty(t, till.refund(plain, "plain").Text("couponRefund.redemption.refundedAt"))
		}
		assert.Equal(t, []int{100, 100, 0}, till.books(coupon))
		site.Scan(&claim.user, "SELECT user_id FROM claims WHERE id = ?", claim.id)
		assertRefused(t, till.redeem(claim, "new", usd(50)), "NOT_FOUND", "claimId")
		assertForgotten(t, site)
	})
}

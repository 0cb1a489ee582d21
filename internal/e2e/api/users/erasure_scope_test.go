package users

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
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
		admin, article := server.Admin(), api.PostArticle(server.As("ann@example.com"))
		admin.Must(api.UserBan, api.UserID("cheat"), vars{"reason": "Known spammer, third warning"})
		admin.Must(api.ArticleUpdate, vars{"id": article, "input": vars{"title": "1043"}})
		// In JSON this list seems to have "stranger".
		api.CreatePoll(server, vars{"voterIds": []string{`x"stranger`}})
		before := recordsIn(site)
		for _, id := range []string{"Ann@example.com", "1043", article, "spammer", "stranger"} {
			api.AssertRefused(t, admin.Do(api.UserErase, api.UserID(id)), "NOT_FOUND", "userId")
			assert.Equal(t, "NOT_FOUND", api.VoteOutcome(server.As(id)), "%s is not banned", id)
		}
		assert.ElementsMatch(t, before, recordsIn(site))
	})
}

func TestAnyOneRecordIsEnoughForAnErasure(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	shop := api.Shop{Server: site.Start()}
	admin, poll := shop.Admin(), api.CreatePoll(shop.Server, vars{"voterIds": []string{leaverMark + " struck off"}})
	admin.Must(api.PollUpdate, poll.Update(vars{"voterIds": append(api.ManyVoters(1000), leaverMark+" listed")}))
	admin.Must(api.UserBan, api.UserID(leaverMark+" banned"))
	shop.Cancel(leaverMark+" cancelled", "1")
	shop.As(leaverMark+" producer", identity.Admin).Must(api.ShowCreate, api.ShowInput())
	kinds := []string{" struck off", " listed", " banned", " cancelled", " producer"}
	assert.Equal(t, map[string]int{kit.OK: len(kinds)}, api.AtOnce(len(kinds), func(i int) *kit.Reply { return admin.Do(api.UserErase, api.UserID(leaverMark+kinds[i])) }))
	assert.Empty(t, tracesOfLeaver(site.DumpSQL()))
}

func TestAnErasureBlanksTheReasonsAboutItsUserAndNoOthers(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, spammer := server.Admin(), server.As("spammer")
		own, shared, other := api.PostArticle(spammer), api.PostArticle(server.As("alice")), api.PostArticle(server.As("alice"))
		spammer.Must(api.ArticleVote, vars{"id": shared})
		for _, article := range []string{shared, other} {
			server.As("friend").Must(api.ArticleVote, vars{"id": article})
		}
		admin.Must(api.VoidVotes, api.ByVoters([]string{"spammer", "friend"}), vars{"reason": "about them"})
		admin.Must(api.RemoveWithReason, vars{"id": own, "reason": "about them"})
		admin.Must(api.UserBan, api.UserID("spammer"), vars{"reason": "about them"})
		const others = "Known spammer, third warning"
		admin.Must(api.VoidVotes, api.ByVoters([]string{"alice"}, vars{"articleId": shared}), vars{"reason": others})
		admin.Must(api.RemoveWithReason, vars{"id": other, "reason": others})
		admin.Must(api.UserBan, api.UserID("alice"), vars{"reason": others})
		copies := func(reason string) int { return strings.Count(strings.Join(site.DumpSQL(), "\n"), reason) }
		require.Equal(t, []int{11, 6}, []int{copies("about them"), copies(others)})

		admin.Must(api.UserErase, api.UserID("spammer"))
		assert.Equal(t, []int{0, 6}, []int{copies("about them"), copies(others)})
		assert.JSONEq(t, `["",4]`, admin.Must(api.VoidsOfAll).Get("voids.nodes.0.[reason,voidedCount]").Raw)
	})
}

func TestTheGuestsThatAUserClaimedWithAreErasedWithThem(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := api.BehindProxy(site).StartTapped(kit.NewTap(t, "poll"))
		shop, admin, poll := api.Shop{Server: server.Server}, server.Admin(), api.CreatePoll(server.Server, vars{"allowGuests": true})
		stranger := server.Guest()
		stranger.Must(api.PollVote, poll.Ballot(1))
		shop.As("bob").Must(api.CouponClaim, vars{"id": shop.Create(vars{"requiresPollId": poll.ID}), "guest": stranger.Token})
		var guest *kit.Client
		for _, device := range []string{"phone", "laptop"} {
			guest = api.NamedGuest(server.Endpoint, leaverMark+"'s "+device).From(leaverIPv4)
			guest.Must(api.PollVote, poll.Ballot(0))
			shop.As(leaverID).Must(api.CouponClaim, vars{"id": shop.Create(vars{"requiresPollId": poll.ID}), "guest": guest.Token})
		}

		// This cut leaves the claims with no id by which a repeat could find the guests.
		caught, reply := server.Catch(beginScript), admin.Begin(api.UserErase, api.UserID(leaverID))
		caught().Lose()
		require.Equal(t, kit.Unavailable, reply().Outcome())
		admin.Must(api.UserErase, api.UserID(leaverID))

		assert.Empty(t, tracesOfLeaver(slices.Concat(site.DumpSQL(), site.DumpRedis())))
		assert.Zero(t, site.Count("erased_users WHERE stand_in IS NOT NULL"))
		api.AssertRefused(t, guest.Do(api.PollVote, poll.Ballot(0)), "BANNED")
		api.AssertRefused(t, stranger.Do(api.PollVote, poll.Ballot(0)), "ALREADY_VOTED")
		assert.Equal(t, []int{2, 1, 0}, poll.Counts(admin))
		api.AssertVerified(t, site)
	})
}

func TestAnErasedIDIsInNoFileOfTheEmbeddedServer(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	server := site.Start()
	// The index has a word without the beginning that it shares with the one before, so this one begins like no other.
	api.PostArticle(server.As(leaverID), vars{"body": "0" + leaverMark})
	server.Admin().Must(api.ArticleUpdate, vars{"id": 1, "input": vars{"body": "Unsigned"}})
	// This connection leaves old copies of rows behind, as earlier releases did. It stays open, so SQLite keeps its log too.
	site.Exec("PRAGMA secure_delete = 0")
	site.Exec("CREATE TABLE old AS SELECT ? AS text", strings.Repeat(leaverMark, 9999))
	site.Exec("DROP TABLE old")
	server.Admin().Must(api.UserErase, api.UserID(leaverID))
	server.Stop()
	files, err := filepath.Glob(filepath.Join(site.Settings.DataDir, "*"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Zero(t, bytes.Count(content, []byte(leaverMark)), file)
	}
	assert.Equal(t, 1, site.Start().Anonymous().Must(api.ArticleQuery, vars{"id": 1}).Int("article.votes"))
}

func TestAShopCanStillAdjustAndRefundAnErasedUsersOrder(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		admin, order := shop.Admin(), leaverID+"-1"
		coupon := shop.Create(api.PercentOff("10"), vars{"code": "TENOFF", "claimsPerUser": 2})
		claim, plain := shop.Spend("TENOFF", leaverID, order, api.USD("100")), shop.Spend("TENOFF", leaverID, "plain", api.USD("100"))
		shop.Adjust(claim, order, api.USD("80"), order+"/"+leaverID)
		shop.Adjust(claim, order, api.USD("60"), "second")
		admin.Must(api.UserErase, api.UserID(leaverID))

		assert.Equal(t, []string{"6.00", "54.00"}, api.Amounts(shop.Adjust(claim, order, api.USD("80"), order+"/"+leaverID)), "a late repeat undoes nothing")
		assert.Equal(t, []string{"4.00", "36.00"}, api.Amounts(shop.Adjust(claim, order, api.USD("40"), order+"/3")))
		assert.Equal(t, []string{"2.00", "18.00"}, api.Amounts(shop.Adjust(claim, order, api.USD("20"), order+"/4")))
		assert.Equal(t, []string{"2.00", "18.00"}, api.Amounts(shop.Adjust(claim, order, api.USD("40"), order+"/3")))

		byOrder := shop.Checkout().Do(api.OrderRefund, vars{"user": leaverID, "order": order})
		api.AssertRefused(t, byOrder, "BANNED")
		assert.Contains(t, byOrder.Message(), "couponRefund")
		for _, another := range []string{leaverID + "-2", leaverID + "-2-1", "bob-1"} {
			assert.True(t, admin.Must(api.CouponRefund, vars{"claim": claim.ID, "order": another}).IsNull("couponRefund.redemption"), another)
		}
		assert.Equal(t, []int{100, 98, 2}, shop.Counts(coupon))
		for range 2 {
			assert.NotEmpty(t, admin.Must(api.CouponRefund, vars{"claim": claim.ID, "order": order}).Text("couponRefund.redemption.refundedAt"))
			assert.NotEmpty(t, shop.Refund(plain, "plain").Text("couponRefund.redemption.refundedAt"))
		}
		assert.Equal(t, []int{100, 100, 0}, shop.Counts(coupon))
		site.Scan(&claim.User, "SELECT user_id FROM claims WHERE id = ?", claim.ID)
		api.AssertRefused(t, shop.Redeem(claim, "new", api.USD(50)), "NOT_FOUND", "claimId")
		assertForgotten(t, site)
	})
}

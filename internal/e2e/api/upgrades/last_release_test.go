package upgrades

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// What 2be6858 stored, and so what these tests expect, is set out in record_last_release_test.go.

func TestWhatTheLastReleaseStoredOpensWhole(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		startUpgraded(site, loadStored(t, site, lastRelease)).assertLastReleaseIsWhole(t, site)
	})
}

func TestWhatTheLastReleaseStoredEmbeddedCanBeCopiedAfterTheUpgrade(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	to.Unmigrated()
	release := loadStored(t, from, lastRelease)
	startUpgraded(from, release).Stop()
	copied := from.Run("copy", "--to", to.Settings.DatabaseURL)
	require.Zero(t, copied.Status, copied.Stderr)
	startUpgraded(to, release).assertLastReleaseIsWhole(t, to)
}

func (u upgraded) assertLastReleaseIsWhole(t *testing.T, site *kit.Site) {
	api.AssertVerified(t, site)
	u.assertReadsAsTheRelease(t, site)
	assert.Zero(t, site.Count("events WHERE type = 'POLL_OPENED' OR type = 'POLL_FINALIZED'"), "what happened before the upgrade is no news")
	u.assertLaterCreatesRepeat(t)
	u.assertBansAreInForce(t)
	u.assertVoidsAndListsHold(t)
	u.assertCheckoutGoesOn(t)
	u.assertErasureIsInForce(t)
	assert.NotContains(t, strings.Join(site.DumpSQL(), "\n"), storedLeaver)
	api.AssertVerified(t, site)
}

func (u upgraded) stored(query, path string) gjson.Result {
	return gjson.GetBytes(u.release["query "+query], path)
}

func (u upgraded) storedCodes() []string {
	return (&kit.Reply{Body: `{"data":` + string(u.release["query codes"]) + `}`}).Texts(`coupons.nodes.#(name=="single-use").codes.nodes.#.code`)
}

func (u upgraded) claimOfOrder(pattern string) api.Claim {
	return api.Claim{ID: u.stored("redemptions", `redemptions.nodes.#(orderId%"`+pattern+`").claim.id`).String()}
}

func (u upgraded) assertLaterCreatesRepeat(t *testing.T) {
	admin := u.Admin()
	for question, create := range map[string]vars{"listed": listedPollCreate, "with a leaver": leaversPollCreate, "draft": draftPollCreate} {
		assert.Equal(t, u.poll(question).ID, admin.Must(api.PollCreate, create).Text("pollCreate.poll.id"))
	}
	for name, create := range map[string]vars{"single-use": singleUseCreate, "shop": shopCouponCreate} {
		assert.Equal(t, u.coupon(name), admin.Must(api.CouponCreate, create).Text("couponCreate.coupon.id"))
	}
	assert.Equal(t, u.stored("shows", "shows.nodes.0.id").String(), admin.Must(api.ShowCreate, keyedShowCreate(u.poll("listed"), u.poll("draft"))).Text("showCreate.show.id"))
	api.AssertRefused(t, admin.Do(api.ShowCreate, api.ShowInput(), vars{"key": "gala"}), "CONFLICT")
	assert.ElementsMatch(t, u.storedCodes(), admin.Must(api.CodesCreate, vars{"id": u.coupon("single-use"), "count": 2, "key": "first"}).Texts("it.codes"))
}

func (u upgraded) assertBansAreInForce(t *testing.T) {
	listed, moderator := u.poll("listed"), u.As("mod", identity.Moderator)
	byAdmin, byModerator := u.As("banned by an admin", identity.Observer, identity.Checkout), u.As("banned by a moderator", identity.Moderator)
	assert.Equal(t, []string{"BANNED", "BANNED"}, []string{api.VoteOutcome(byAdmin), api.VoteOutcome(byModerator)})
	api.AssertRefused(t, byAdmin.Do(api.PollVote, listed.Ballot(0)), "BANNED")
	assert.JSONEq(t, `{"roles":[],"bannedUntil":"`+api.FarFuture+`"}`, byAdmin.Must(api.ViewersBan).Get("viewer").Raw)
	byModerator.Must(api.PollVote, listed.Ballot(0))
	assert.Equal(t, []string{"From hidden"}, byModerator.Must(api.BansQuery, api.UserID(byAdmin.ID)).Texts("bans.nodes.#.reason"))

	api.AssertRefused(t, moderator.Do(api.UserUnban, api.UserID(byAdmin.ID)), "FORBIDDEN")
	api.AssertRefused(t, moderator.Do(api.UserBan, api.UserID("pardoned by an admin")), "FORBIDDEN")
	assert.Equal(t, "NOT_FOUND", api.VoteOutcome(u.As("pardoned by a moderator")))
	moderator.Must(api.UserBan, api.UserID("pardoned by a moderator"))
}

func (u upgraded) assertVoidsAndListsHold(t *testing.T) {
	listed, bob, moderator := u.poll("listed"), u.As("bob"), u.As("mod", identity.Moderator)
	assert.Equal(t, listed.ID, u.Anonymous().Must(`{ show(code: "gala") { current { id } } }`).Text("show.current.id"))
	api.AssertRefused(t, u.As("stranger").Do(api.PollVote, listed.Ballot(0)), "NOT_ELIGIBLE")
	api.AssertRefused(t, u.As("ring").Do(api.PollVote, listed.Ballot(1)), "ALREADY_VOTED")
	u.As("late<&>").Must(api.PollVote, listed.Ballot(2))
	assert.Equal(t, u.ballotID(listed, 0), bob.Must(api.PollVote, listed.Keyed("first", 0)).Text("pollVote.ballot.id"))
	bob.Must(changeBallot, listed.Keyed("third", 2), vars{"old": u.ballotID(listed, 1)})
	assert.Equal(t, []int{1, 0, 2}, listed.Counts(bob))

	api.AssertRefused(t, u.As(api.AnnsAddress).Do(api.ArticleUpdate, vars{"id": "1", "input": vars{"title": "Mine"}}), "LOCKED")
	api.AssertRefused(t, moderator.Do(api.RestoreVotes, api.ByVoters([]string{"ring"})), "FORBIDDEN")
	assert.Equal(t, 1, moderator.Must(api.RestoreVotes, api.ByVoters([]string{"voided"})).Int("votesRestore.count"))
	assert.Equal(t, 2, api.VotesChanged(u.Server, api.RestoreVotes, api.ByVoters([]string{"ring"}, vars{"voidId": u.stored("voids", "byVoter.nodes.0.id").String()})))
	assert.Equal(t, 5, bob.Must(api.ArticleQuery, vars{"id": "1"}).Int("article.votes"))
}

func (u upgraded) assertCheckoutGoesOn(t *testing.T) {
	var outcomes []string
	for _, code := range u.storedCodes() {
		outcomes = append(outcomes, u.Apply(code, "carol", code, api.USD("100")).Outcome())
	}
	assert.ElementsMatch(t, []string{"CODE_USED", kit.OK}, outcomes)
	for _, order := range []string{"refunded", "barred"} {
		api.AssertRefused(t, u.Apply("SHOP", "bob", order, api.USD("100")), "REFUNDED")
	}
	adjusted := u.claimOfOrder("adjusted")
	assert.Equal(t, []string{"4.00", "36.00"}, api.Amounts(u.Apply("SHOP", "bob", "adjusted", api.USD("100"))))
	assert.Equal(t, []string{"4.00", "36.00"}, api.Amounts(u.Adjust(adjusted, "adjusted", api.USD("80"), "1")), "a late repeat undoes nothing")
	assert.Equal(t, []string{"2.00", "18.00"}, api.Amounts(u.Adjust(adjusted, "adjusted", api.USD("20"), "3")))
}

func (u upgraded) assertErasureIsInForce(t *testing.T) {
	leaver := u.As(storedLeaver)
	api.AssertRefused(t, leaver.Do(api.ArticleVote, vars{"id": "1"}), "BANNED")
	api.AssertRefused(t, leaver.Do(api.PollVote, u.poll("with a leaver").Ballot(0)), "BANNED")
	api.AssertRefused(t, u.Apply("SHOP", storedLeaver, "another", api.USD("100")), "BANNED")
	assert.NotEmpty(t, u.Refund(u.claimOfOrder("erased-*"), storedLeaver+"-1").Text("couponRefund.redemption.refundedAt"))
	u.Admin().Must(api.UserErase, api.UserID(storedLeaver))
}

package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// What 2be6858 stored, and so what these tests expect, is set out in stored_last_record_test.go.

func TestWhatTheLastReleaseStoredOpensWhole(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		startUpgraded(site, loadStored(t, site, kit.LastRelease)).assertLastReleaseIsWhole(t, site)
	})
}

func TestWhatTheLastReleaseStoredEmbeddedCanBeCopiedAfterTheUpgrade(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	to.Unmigrated()
	release := loadStored(t, from, kit.LastRelease)
	startUpgraded(from, release).Stop()
	copied := from.Run("copy", "--to", to.Settings.DatabaseURL)
	require.Zero(t, copied.Status, copied.Stderr)
	startUpgraded(to, release).assertLastReleaseIsWhole(t, to)
}

func (u upgraded) assertLastReleaseIsWhole(t *testing.T, site *kit.Site) {
	assertVerified(t, site)
	u.assertReadsAsTheRelease(t, site)
	u.assertLaterCreatesRepeat(t)
	u.assertBansAreInForce(t)
	u.assertVoidsAndListsHold(t)
	u.assertCheckoutGoesOn(t)
	u.assertErasureIsInForce(t)
	assert.NotContains(t, strings.Join(site.DumpSQL(), "\n"), storedLeaver)
	assertVerified(t, site)
}

func (u upgraded) stored(query, path string) gjson.Result {
	return gjson.GetBytes(u.release["query "+query], path)
}

func (u upgraded) storedCodes() []string {
	return (&kit.Reply{Body: `{"data":` + string(u.release["query codes"]) + `}`}).Texts(`coupons.nodes.#(name=="single-use").codes.nodes.#.code`)
}

func (u upgraded) claimOfOrder(pattern string) ownedClaim {
	return ownedClaim{id: u.stored("redemptions", `redemptions.nodes.#(orderId%"`+pattern+`").claim.id`).String()}
}

func (u upgraded) assertLaterCreatesRepeat(t *testing.T) {
	admin := u.Admin()
	for question, create := range map[string]vars{"listed": listedPollCreate, "with a leaver": leaversPollCreate, "draft": draftPollCreate} {
		assert.Equal(t, u.poll(question).id, admin.Must(pollCreate, create).Text("pollCreate.poll.id"))
	}
	for name, create := range map[string]vars{"single-use": singleUseCreate, "shop": shopCouponCreate} {
		assert.Equal(t, u.coupon(name), admin.Must(couponCreate, create).Text("couponCreate.coupon.id"))
	}
	assert.Equal(t, u.stored("shows", "shows.nodes.0.id").String(), admin.Must(showCreate, keyedShowCreate(u.poll("listed"), u.poll("draft"))).Text("showCreate.show.id"))
	assertRefused(t, admin.Do(showCreate, showInput(), vars{"key": "gala"}), "CONFLICT")
	assert.ElementsMatch(t, u.storedCodes(), admin.Must(codesCreate, vars{"id": u.coupon("single-use"), "count": 2, "key": "first"}).Texts("it.codes"))
}

func (u upgraded) assertBansAreInForce(t *testing.T) {
	listed, moderator := u.poll("listed"), u.As("mod", identity.Moderator)
	byAdmin, byModerator := u.As("banned by an admin", identity.Observer, identity.Checkout), u.As("banned by a moderator", identity.Moderator)
	assert.Equal(t, []string{"BANNED", "BANNED"}, []string{voteOutcome(byAdmin), voteOutcome(byModerator)})
	assertRefused(t, byAdmin.Do(pollVote, listed.ballot(0)), "BANNED")
	assert.JSONEq(t, `{"roles":[],"bannedUntil":"`+farFuture+`"}`, byAdmin.Must(viewersBan).Get("viewer").Raw)
	byModerator.Must(pollVote, listed.ballot(0))
	assert.Equal(t, []string{"From hidden"}, byModerator.Must(bansQuery, userID(byAdmin.ID)).Texts("bans.nodes.#.reason"))

	assertRefused(t, moderator.Do(userUnban, userID(byAdmin.ID)), "FORBIDDEN")
	assertRefused(t, moderator.Do(userBan, userID("pardoned by an admin")), "FORBIDDEN")
	assert.Equal(t, "NOT_FOUND", voteOutcome(u.As("pardoned by a moderator")))
	moderator.Must(userBan, userID("pardoned by a moderator"))
}

func (u upgraded) assertVoidsAndListsHold(t *testing.T) {
	listed, bob, moderator := u.poll("listed"), u.As("bob"), u.As("mod", identity.Moderator)
	assert.Equal(t, listed.id, u.Anonymous().Must(`{ show(code: "gala") { current { id } } }`).Text("show.current.id"))
	assertRefused(t, u.As("stranger").Do(pollVote, listed.ballot(0)), "NOT_ELIGIBLE")
	assertRefused(t, u.As("ring").Do(pollVote, listed.ballot(1)), "ALREADY_VOTED")
	u.As("late<&>").Must(pollVote, listed.ballot(2))
	assert.Equal(t, u.ballotID(listed, 0), bob.Must(pollVote, listed.keyed("first", 0)).Text("pollVote.ballot.id"))
	bob.Must(changeBallot, listed.keyed("third", 2), vars{"old": u.ballotID(listed, 1)})
	assert.Equal(t, []int{1, 0, 2}, listed.counts(bob))

	assertRefused(t, u.As(annsAddress).Do(articleUpdate, vars{"id": "1", "input": vars{"title": "Mine"}}), "LOCKED")
	assertRefused(t, moderator.Do(restoreVotes, byVoters([]string{"ring"})), "FORBIDDEN")
	assert.Equal(t, 1, moderator.Must(restoreVotes, byVoters([]string{"voided"})).Int("votesRestore.count"))
	assert.Equal(t, 2, changed(u.Server, restoreVotes, byVoters([]string{"ring"}, vars{"voidId": u.stored("voids", "byVoter.nodes.0.id").String()})))
	assert.Equal(t, 5, bob.Must(articleQuery, vars{"id": "1"}).Int("article.votes"))
}

func (u upgraded) assertCheckoutGoesOn(t *testing.T) {
	var outcomes []string
	for _, code := range u.storedCodes() {
		outcomes = append(outcomes, u.apply(code, "carol", code, usd("100")).Outcome())
	}
	assert.ElementsMatch(t, []string{"CODE_USED", kit.OK}, outcomes)
	for _, order := range []string{"refunded", "barred"} {
		assertRefused(t, u.apply("SHOP", "bob", order, usd("100")), "REFUNDED")
	}
	adjusted := u.claimOfOrder("adjusted")
	assert.Equal(t, []string{"4.00", "36.00"}, amounts(u.apply("SHOP", "bob", "adjusted", usd("100"))))
	assert.Equal(t, []string{"4.00", "36.00"}, amounts(u.adjust(adjusted, "adjusted", usd("80"), "1")), "a late repeat undoes nothing")
	assert.Equal(t, []string{"2.00", "18.00"}, amounts(u.adjust(adjusted, "adjusted", usd("20"), "3")))
}

func (u upgraded) assertErasureIsInForce(t *testing.T) {
	leaver := u.As(storedLeaver)
	assertRefused(t, leaver.Do(articleVote, vars{"id": "1"}), "BANNED")
	assertRefused(t, leaver.Do(pollVote, u.poll("with a leaver").ballot(0)), "BANNED")
	assertRefused(t, u.apply("SHOP", storedLeaver, "another", usd("100")), "BANNED")
	assert.NotEmpty(t, u.refund(u.claimOfOrder("erased-*"), storedLeaver+"-1").Text("couponRefund.redemption.refundedAt"))
	u.Admin().Must(userErase, userID(storedLeaver))
}

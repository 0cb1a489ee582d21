package upgrades

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func (u upgraded) assertBallotRules(t *testing.T) {
	single, several := u.poll("single"), u.poll("several")
	bob, voided, guest := u.As("bob"), u.As("voided"), api.NamedGuest(u.Endpoint, "used")
	assertRepeats := func(voter *kit.Client, ballot vars, first string) {
		t.Helper()
		assert.Equal(t, first, voter.Must(api.PollVote, ballot).Text("pollVote.ballot.id"))
	}

	assert.JSONEq(t, `{"voidedCount":1,"allowChange":false,"eligibleCount":null,"options":[{"canWin":true},{"canWin":true},{"canWin":true}]}`,
		single.Fields(u.Admin(), "voidedCount allowChange eligibleCount options { canWin }"))
	assertRepeats(bob, single.Keyed("k", 0), u.ballotID(single, 0))
	assertRepeats(voided, single.Keyed("k", 2), u.ballotID(single, 2))
	assertRepeats(guest, single.Keyed("k", 0), u.ballotID(single, 3))
	api.AssertRefused(t, bob.Do(api.PollVote, single.Keyed("k", 1)), "CONFLICT")
	for _, voter := range []*kit.Client{bob, u.As("carol"), voided, guest, api.NamedGuest(u.Endpoint, "unused")} {
		api.AssertRefused(t, voter.Do(api.PollVote, single.Ballot(1)), "ALREADY_VOTED")
		api.AssertRefused(t, voter.Do(api.PollVote, single.Keyed("another", 1)), "ALREADY_VOTED")
	}
	// A user is another voter than the guest with the same id.
	u.As("used").Must(api.PollVote, single.Ballot(1))
	assert.Equal(t, []int{3, 2, 0}, single.Counts(u.Admin()))
	api.AssertRefused(t, voided.Do(api.CouponClaim, vars{"id": u.coupon("gated")}), "NOT_ELIGIBLE")
	assert.Equal(t, 1, api.VotesChanged(u.Server, api.RestoreVotes, single.Filter()))
	assert.Equal(t, []int{3, 2, 1}, single.Counts(u.Admin()))

	assertRepeats(bob, several.Keyed("2", 0, 1), u.ballotID(several, 1))
	assertRepeats(guest, several.Keyed("1", 0), u.ballotID(several, 5))
	api.AssertRefused(t, bob.Do(api.PollVote, several.Keyed("4", 0)), "ALREADY_VOTED")
	assert.Equal(t, []int{5, 2}, several.Totals(u.Admin()))
	// Each has one ballot left. The voter whose others are voided becomes a counted voter by it.
	for _, voter := range []*kit.Client{voided, guest} {
		assert.Equal(t, 1, several.Read(voter).Int("poll.viewerBallotsLeft"))
		voter.Must(api.PollVote, several.Keyed("3", 1))
		api.AssertRefused(t, voter.Do(api.PollVote, several.Keyed("4", 1)), "ALREADY_VOTED")
	}
	assert.Equal(t, []int{7, 3}, several.Totals(u.Admin()))
	assert.Equal(t, 2, api.VotesChanged(u.Server, api.RestoreVotes, several.Filter()))
	assert.Equal(t, []int{9, 3}, several.Totals(u.Admin()))
	assert.Equal(t, []int{5, 5, 2}, several.Counts(u.Admin()))
}

func (u upgraded) assertClosedPollRules(t *testing.T) {
	admin, bob, newcomer := u.Admin(), u.As("bob"), u.As("newcomer")
	for _, question := range []string{"closed", "expired", "finalized"} {
		poll := u.poll(question)
		api.AssertRefused(t, newcomer.Do(api.PollVote, poll.Ballot(1)), "VOTING_CLOSED")
		assert.Equal(t, u.ballotID(poll, 0), bob.Must(api.PollVote, poll.Keyed("k", 0)).Text("pollVote.ballot.id"), question)
		if question == "finalized" {
			api.AssertRefused(t, admin.Do(api.PollOpen, vars{"id": poll.ID}), "LOCKED")
			api.AssertRefused(t, admin.Do(api.VoidVotes, poll.Filter()), "LOCKED")
			continue
		}
		admin.Must(api.PollOpen, vars{"id": poll.ID})
		api.AssertRefused(t, bob.Do(api.PollVote, poll.Ballot(1)), "ALREADY_VOTED")
		newcomer.Must(api.PollVote, poll.Ballot(1))
		assert.Equal(t, []int{1, 1, 0}, poll.Counts(admin), question)
	}
	api.AssertRefused(t, newcomer.Do(api.PollVote, u.poll("scheduled").Ballot(0)), "VOTING_NOT_OPEN")
}

func (u upgraded) assertClaimRules(t *testing.T) {
	several, gated := u.coupon("several"), u.coupon("gated")
	claim := func(user, coupon string, more vars) *kit.Reply {
		return u.As(user).Do(api.CouponClaim, vars{"id": coupon}, more)
	}

	bobs := u.claims("several", "bob")
	assert.Equal(t, bobs[1].ID, claim("bob", several, vars{"key": "1"}).Text("couponClaim.claim.id"))
	assert.Equal(t, bobs[0].ID, claim("bob", several, vars{"key": "2"}).Text("couponClaim.claim.id"))
	api.AssertRefused(t, claim("bob", several, vars{"key": "3"}), "ALREADY_CLAIMED")
	assert.Equal(t, kit.OK, claim("refunded", several, vars{"key": "2"}).Outcome())
	api.AssertRefused(t, claim("refunded", several, vars{"key": "3"}), "ALREADY_CLAIMED")
	assert.Equal(t, map[string]int{kit.OK: 2, "SOLD_OUT": 2},
		api.AtOnce(4, func(i int) *kit.Reply { return claim(api.SeededParticipant(i), several, vars{"key": "1"}) }))
	api.AssertRefused(t, claim("newcomer", u.coupon("paused"), nil), "PAUSED")

	used, unused := api.NamedGuest(u.Endpoint, "used").Token, api.NamedGuest(u.Endpoint, "unused").Token
	// The stranger comes first, so that only the stored claim can say whom this guest's ballot has served.
	api.AssertRefused(t, claim("stranger", gated, vars{"guest": used}), "NOT_ELIGIBLE")
	assert.Equal(t, u.claims("gated", "host")[0].ID, claim("host", gated, vars{"key": "k", "guest": used}).Text("couponClaim.claim.id"))
	api.AssertRefused(t, claim("bob", gated, nil), "ALREADY_CLAIMED")
	api.AssertRefused(t, claim("stranger", gated, nil), "NOT_ELIGIBLE")
	assert.Equal(t, kit.OK, claim("stranger", gated, vars{"guest": unused}).Outcome())
	assert.Equal(t, kit.OK, claim("carol", gated, nil).Outcome())
	assert.Equal(t, []int{100, 96, 0}, u.Counts(gated))
}

func (u upgraded) assertRedemptionRules(t *testing.T) {
	bobs := u.claims("several", "bob")
	unspent, spent := bobs[0], bobs[1]
	assert.Equal(t, u.redemptionID("paid"), u.Redeem(spent, "paid", api.USD("50")).Text("couponRedeem.redemption.id"))
	api.AssertRefused(t, u.Redeem(spent, "paid", api.USD("60")), "CONFLICT")
	api.AssertRefused(t, u.Redeem(spent, "another", api.USD("50")), "ALREADY_REDEEMED")
	api.AssertRefused(t, u.Redeem(unspent, "paid", api.USD("50")), "CONFLICT")
	assert.Equal(t, u.redemptionID("paid"), u.Refund(spent, "paid").Text("couponRefund.redemption.id"))

	refunded, early := u.claims("several", "refunded")[0], u.claims("several", "early")[0]
	assert.Equal(t, u.redemptionID("cancelled"), u.Refund(refunded, "cancelled").Text("couponRefund.redemption.id"))
	for _, claim := range []api.Claim{refunded, early} {
		api.AssertRefused(t, u.Redeem(claim, "cancelled", api.USD("50")), "REFUNDED")
		assert.Equal(t, []string{"6.25", "43.75"}, api.Paid(u.Redeem(claim, "another", api.USD("50"))))
	}
	assert.Equal(t, []int{7, 0, 2}, u.Counts(u.coupon("several")))
}

func (u upgraded) assertExpiredCouponRules(t *testing.T) {
	expired, unspent, spent := u.coupon("expired"), u.claims("expired", "bob")[0], u.claims("expired", "carol")[0]
	api.AssertRefused(t, u.As("newcomer").Do(api.CouponClaim, vars{"id": expired}), "EXPIRED")
	assert.Equal(t, unspent.ID, u.As("bob").Must(api.CouponClaim, vars{"id": expired, "key": "k"}).Text("couponClaim.claim.id"))
	api.AssertRefused(t, u.Redeem(unspent, "too late", api.USD("50")), "EXPIRED")
	assert.Equal(t, u.redemptionID("in time"), u.Redeem(spent, "in time", api.USD("50")).Text("couponRedeem.redemption.id"))

	assert.Equal(t, kit.OK, u.Update(expired, vars{"endsAt": api.FarFuture}).Outcome())
	api.AssertRefused(t, u.As("carol").Do(api.CouponClaim, vars{"id": expired}), "ALREADY_CLAIMED")
	u.Claim(expired, "newcomer")
	assert.Equal(t, kit.OK, u.Redeem(unspent, "revived", api.USD("50")).Outcome())
	assert.Equal(t, []int{100, 97, 2}, u.Counts(expired))
}

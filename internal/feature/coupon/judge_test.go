package coupon

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
)

func claimBy(user string, coupon *Coupon, earlier ...*ClaimRow) *call {
	c := &call{records: records{coupon: coupon}}
	c.Entity, c.Voter.ID = coupon.ID, user
	for _, row := range earlier {
		c.claims = append(c.claims, &Claim{ClaimRow: row, Coupon: coupon})
	}
	return c
}

func applyBy(user string, coupon *Coupon, earlier ...*ClaimRow) *call {
	c := claimBy(user, coupon, earlier...)
	c.setCode(coupon.Code)
	c.orderID, c.subtotal = "order", new(cents(5000))
	return c
}

func TestANewClaimGetsTheFirstRefusalThatApplies(t *testing.T) {
	several := func(r *Row) { r.ClaimsPerUser = 2 }
	singleUse := func(r *Row) { r.SingleUseCodes = true }
	needsBallot := func(r *Row) { r.RequiresPollID = new("poll") }
	faults := []func(*Row){expired, paused, scheduled, soldOut, several, singleUse, needsBallot}
	for i, want := range []string{"expired", "paused", "starts at", "sold out", "idempotencyKey", "single-use", "ballot"} {
		c := claimBy("ann", tenOff(faults[i:]...))
		c.ballot.HasBallot = new(false)
		assert.ErrorContains(t, c.judge(), want)
	}
	assert.Equal(t, errAlreadyClaimed, claimBy("ann", tenOff(expired), &ClaimRow{}).judge())
	assert.NoError(t, claimBy("ann", tenOff(), &ClaimRow{ReleasedAt: new(clock.Time(1))}).judge(), "a released claim frees its place")
}

func TestAClaimWithAUsedKeyIsARepeatWhateverHasHappenedSince(t *testing.T) {
	first := &ClaimRow{IdempotencyKey: "key"}
	c := claimBy("ann", tenOff(expired), first)
	c.Key = "key"
	require.NoError(t, c.judge())
	assert.True(t, c.repeated)
	assert.Same(t, first, c.claim.ClaimRow)
}

func TestAnApplySpendsTheOldestClaimInTheWalletBeforeItTakesOne(t *testing.T) {
	oldest := &ClaimRow{Slot: 1}
	c := applyBy("ann", tenOff(soldOut), &ClaimRow{Slot: 2}, oldest)
	require.NoError(t, c.judge())
	assert.Same(t, oldest, c.claim.ClaimRow)
	assert.EqualValues(t, 1000, c.discount)

	assert.Equal(t, errSoldOut, applyBy("bob", tenOff(soldOut)).judge())
}

func TestAnApplyForAnOrderOnRecordIsAnsweredByThatRecord(t *testing.T) {
	judge := func(redemption *RedemptionRow) fault.Reason {
		c := applyBy("ann", tenOff(expired), &ClaimRow{ID: 1})
		c.redemptions, c.claims[0].Redemption = []*RedemptionRow{redemption}, &Redemption{RedemptionRow: redemption, Claim: c.claims[0]}
		return reasonOf(c.judge())
	}
	assert.Empty(t, judge(&RedemptionRow{ClaimID: 1, SubtotalMinor: 5000}))
	assert.Empty(t, judge(&RedemptionRow{ClaimID: 1, SubtotalMinor: 10, FirstSubtotalMinor: new(int64(5000))}), "it has been adjusted since")
	assert.Equal(t, fault.Conflict, judge(&RedemptionRow{ClaimID: 1, SubtotalMinor: 4000}))
	assert.Equal(t, fault.Conflict, judge(&RedemptionRow{ClaimID: 2, SubtotalMinor: 5000}))
	assert.Equal(t, fault.Refunded, judge(&RedemptionRow{ClaimID: 1, SubtotalMinor: 5000, RefundedAt: new(clock.Time(1))}))
}

func TestCallsThatShareAUserAClaimOrACodeAreNotCommittedTogether(t *testing.T) {
	withCode := func(user string) *call {
		c := claimBy(user, tenOff())
		c.singleUse, c.code = true, "CODE"
		return c
	}
	ann, bob, refund := claimBy("ann", tenOff()), withCode("bob"), &call{claimID: 7}
	assert.Equal(t, []*call{ann, bob, refund}, independent([]*call{ann, bob, refund, applyBy("ann", tenOff()), withCode("cy"), {claimID: 7}}))
}

func TestAnOrderIDThatShowsNothingIsBlank(t *testing.T) {
	for _, id := range []string{"", " ", "\u200e"} {
		var check input.Check
		checkOrderID(&check, id)
		assert.ErrorContains(t, check.Err(), "must not be blank")
	}
}

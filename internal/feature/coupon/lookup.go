package coupon

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/store"
)

var errNoClaim = fault.Refuse(fault.NotFound, "there is no such claim").At("claimId")

// records is what SQL has that bears on a call.
type records struct {
	coupon *Coupon
	// claims are the user's of the coupon, or only the one that the call names. guestClaims are those that its guest's ballot unlocked.
	claims      []*Claim
	guestClaims []*ClaimRow
	// codeClaim is the claim that has the typed single-use code, if any.
	codeClaim *ClaimRow
	// redemptions are the order's, refunded ones too.
	redemptions []*RedemptionRow
	// barred says that the order was refunded before any apply for it came.
	barred bool
	// refundedEarly has the claims for which the order was refunded before their redeem came.
	refundedEarly []int64
	// These are the earlier adjustment with the call's key, whether it was made or refused.
	adjustment *Adjustment
	refused    *refusedAdjustment
}

func (r *records) orderOnRecord() bool { return len(r.redemptions) > 0 || r.barred }

// redemptionOf returns the order's redemption of a claim, standing or refunded, or nil.
func (r *records) redemptionOf(claimID int64) *RedemptionRow {
	if i := slices.IndexFunc(r.redemptions, func(redemption *RedemptionRow) bool { return redemption.ClaimID == claimID }); i >= 0 {
		return r.redemptions[i]
	}
	return nil
}

// lastRedemption returns the order's redemption that stands, or else the last one that was refunded, or nil.
func (r *records) lastRedemption() (last *RedemptionRow) {
	for _, redemption := range r.redemptions {
		if last == nil || (last.RefundedAt != nil && (redemption.RefundedAt == nil || redemption.ID > last.ID)) {
			last = redemption
		}
	}
	return last
}

// lookup reads the records of some calls in one round trip, however many they are.
type lookup struct {
	calls []*call
	steps []store.Step
	// handOuts give the calls what the steps have found.
	handOuts []func()
}

// handOut clears the calls' records and outcomes, and fills in the records. coupons may lack some.
func (l *lookup) handOut(coupons map[string]*Coupon) {
	for _, c := range l.calls {
		c.records, c.outcome = records{coupon: coupons[c.Entity]}, outcome{}
	}
	for _, handOut := range l.handOuts {
		handOut()
	}
}

// find adds a step that looks up, for each call that needs them, the rows of a table, "found", that meet a condition on the call, "wanted".
func find[R any](l *lookup, needs func(*call) bool, table, condition string, keep func(*call, *R)) {
	type wanted struct {
		Place, ClaimID                                     int64
		Entity, VoterID, GuestID, Code, OrderID, WantedKey string
	}
	type placed struct {
		Place int
		Row   R `gorm:"embedded"`
	}
	var all []wanted
	var found []placed
	for i, c := range l.calls {
		if needs(c) {
			all = append(all, wanted{int64(i), c.claimID, c.Entity, c.Voter.ID, c.guestID, c.code, c.orderID, c.Key})
		}
	}
	if len(all) == 0 {
		return
	}
	l.steps = append(l.steps, func(db *gorm.DB) *gorm.DB {
		return store.Lookup(db, all, table, condition).Select("wanted.place, found.*").Find(&found)
	})
	l.handOuts = append(l.handOuts, func() {
		for i := range found {
			keep(l.calls[found[i].Place], &found[i].Row)
		}
	})
}

func hasClaimID(c *call) bool { return c.claimID != 0 }
func hasCoupon(c *call) bool  { return c.Entity != "" }

func (l *lookup) findOrders() {
	const ofOrder = "found.user_id = wanted.voter_id AND found.order_id = wanted.order_id"
	needs := func(c *call) bool { return c.orderID != "" && c.Voter.ID != "" }
	find(l, needs, "coupon_redemptions", ofOrder, func(c *call, redemption *RedemptionRow) { c.redemptions = append(c.redemptions, redemption) })
	find(l, needs, "coupon_order_refunds", ofOrder, func(c *call, _ *orderRefund) { c.barred = true })
}

// findAll adds all that a call is decided by, but its coupon.
func (l *lookup) findAll() *lookup {
	const ofUser = "%[1]s.user_id = wanted.voter_id AND %[1]s.coupon_id BETWEEN wanted.entity AND wanted.entity AND wanted.claim_id IN (0, %[1]s.id)"
	l.findOrders()
	find(l, hasCoupon, "claims", fmt.Sprintf(ofUser, "found"), func(c *call, row *ClaimRow) { c.claims = append(c.claims, &Claim{ClaimRow: row, Coupon: c.coupon}) })
	// The refunded ones are left out in Go. Without statistics PostgreSQL expects one row of "refunded_at IS NULL",
	// and would then scan the claims once for each redemption.
	find(l, hasCoupon, "coupon_redemptions", "found.claim_id IN (SELECT id FROM claims WHERE "+fmt.Sprintf(ofUser, "claims")+")",
		func(c *call, redemption *RedemptionRow) {
			if redemption.RefundedAt == nil {
				claim := c.findClaim(func(claim *Claim) bool { return claim.ID == redemption.ClaimID })
				claim.Redemption = &Redemption{RedemptionRow: redemption, Claim: claim}
			}
		})
	find(l, func(c *call) bool { return c.guestID != "" }, "claims", "found.coupon_id = wanted.entity AND found.guest_id = wanted.guest_id",
		func(c *call, row *ClaimRow) { c.guestClaims = append(c.guestClaims, row) })
	find(l, func(c *call) bool { return c.singleUse }, "claims", "single_use_code = wanted.code AND released_at IS NULL", func(c *call, row *ClaimRow) { c.codeClaim = row })
	find(l, func(c *call) bool { return hasCoupon(c) && c.orderID != "" }, "coupon_early_refunds",
		"found.order_id = wanted.order_id AND found.claim_id IN (SELECT id FROM claims WHERE "+fmt.Sprintf(ofUser, "claims")+")",
		func(c *call, refund *earlyRefund) { c.refundedEarly = append(c.refundedEarly, refund.ClaimID) })

	const ofKey = "idempotency_key = wanted_key AND redemption_id = (SELECT id FROM coupon_redemptions WHERE claim_id = wanted.claim_id AND order_id = wanted.order_id)"
	adjusts := func(c *call) bool { return hasClaimID(c) && c.Key != "" }
	find(l, adjusts, "coupon_adjustments", ofKey, func(c *call, made *Adjustment) { c.adjustment = made })
	find(l, adjusts, "coupon_refused_adjustments", ofKey, func(c *call, refused *refusedAdjustment) { c.refused = refused })
	return l
}

// findClaim returns the user's oldest claim of the coupon that matches, or nil.
func (r *records) findClaim(matches func(*Claim) bool) (oldest *Claim) {
	for _, claim := range r.claims {
		if matches(claim) && (oldest == nil || claim.Slot < oldest.Slot) {
			oldest = claim
		}
	}
	return oldest
}

// locate needs no lock, since a claim's coupon and a single-use code's never change. The later steps read the rest again.
func (s *Service) locate(ctx context.Context, calls []*call) (struct{}, error) {
	type owner struct {
		CouponID, Code     string
		SingleUse, InStock bool
		StartsAt           clock.Time
	}
	// This only spares an apply its screening, so it need not be exact.
	const inStock = "starts_at, claimed_count < total_count AND NOT paused AND NOT settled AND requires_poll_id IS NULL AS in_stock"
	l, owners := &lookup{calls: calls}, map[*call]*owner{}
	keepOwner := func(c *call, found *owner) { owners[c] = found }
	find(l, func(c *call) bool { return len(withoutDashes(c.code)) == singleUseCodeLength }, "(SELECT coupon_id, codes.code, true AS single_use, "+inStock+" FROM coupon_codes AS codes JOIN coupons ON coupons.id = coupon_id)",
		"found.code = replace(wanted.code, '-', '')", keepOwner)
	find(l, func(c *call) bool { return c.code != "" }, "(SELECT id AS coupon_id, code, false AS single_use, "+inStock+" FROM coupons)", "found.code = wanted.code", keepOwner)
	find(l, hasClaimID, "claims", "id = wanted.claim_id", func(c *call, claim *ClaimRow) {
		if c.Voter.ID == "" || c.Voter.ID == claim.UserID {
			c.Entity, c.Voter.ID, c.releases = claim.CouponID, claim.UserID, c.releases && claim.ByApply && claim.ReleasedAt == nil
		}
	})
	l.findOrders()
	if err := s.sql.ReadSteps(ctx, l.steps...); err != nil {
		return struct{}{}, err
	}
	l.handOut(nil)
	for _, c := range calls {
		found := owners[c]
		if c.unknownCode = c.hasCode && (found == nil || (c.subtotal == nil && found.CouponID != c.Entity)); c.hasCode && !c.unknownCode {
			c.Entity, c.code, c.singleUse = found.CouponID, found.Code, found.SingleUse
		}
		if c.inStock = found != nil && found.InStock && found.StartsAt <= clock.Of(time.Now()); hasClaimID(c) && !hasCoupon(c) {
			c.err = errNoClaim
		}
	}
	return struct{}{}, nil
}

package coupon

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// screen judges each call as if it were the only one, and changes nothing.
func (s *Service) screen(ctx context.Context, all []*call) (none struct{}, err error) {
	for calls := range slices.Chunk(all, journal.MaxBatchCommands) {
		var ids []string
		var rows []*Row
		for _, c := range calls {
			ids = append(ids, c.Entity)
		}
		now, l := s.partition.Now(ctx), (&lookup{calls: calls}).findAll()
		if err := s.sql.ReadSteps(ctx, append(l.steps, func(db *gorm.DB) *gorm.DB { return db.Find(&rows, "id IN ?", ledger.Distinct(ids)) })...); err != nil {
			return none, err
		}
		if err := s.partition.Settle(ctx, now, rows...); err != nil {
			return none, err
		}
		l.handOut(couponsAt(kind.ByID(rows), now))
		pollIDs := map[*call]string{}
		for _, c := range calls {
			if c.coupon != nil && c.coupon.RequiresBallot() {
				pollIDs[c] = *c.coupon.RequiresPollID
			}
		}
		if err := s.findBallots(ctx, pollIDs); err != nil {
			return none, err
		}
		for _, c := range calls {
			c.err = cmp.Or(s.checkErased(c.Voter.ID), c.checkSpaces(), c.judge())
		}
	}
	return none, nil
}

// couponsAt makes coupons that will go to many callers. Unlike those of together they share no look-ups, since some depend on who asks.
func couponsAt(rows map[string]*Row, now clock.Time) map[string]*Coupon {
	coupons := map[string]*Coupon{}
	for id, row := range rows {
		coupons[id] = &Coupon{Row: row, At: now}
	}
	return coupons
}

// judge refuses a call that may take a claim, or else finds the claim that it repeats or spends. With neither, it needs a new one.
func (c *call) judge() (err error) {
	switch {
	case c.orderOnRecord():
		c.repeated = true
		c.claim, err = c.earlierApply()
		return err
	case c.coupon == nil && c.subtotal == nil:
		return errNotFound
	// A coupon's own code may have been corrected since it was looked up.
	case c.unknownCode || (c.hasCode && !c.singleUse && c.code != c.coupon.Code):
		return errNoCode
	case c.subtotal != nil:
		c.claim = c.findClaim(func(claim *Claim) bool {
			return claim.ReleasedAt == nil && claim.Redemption == nil && claim.code() == c.code
		})
		if c.discount, err = c.coupon.discountOn(*c.subtotal); c.claim != nil {
			return err
		}
	case c.Key != "":
		if c.claim = c.findClaim(func(claim *Claim) bool { return claim.IdempotencyKey == c.Key }); c.claim == nil {
			break
		}
		// A used key with another code is no repeat, so it is throttled as a guess: its refusal tells that the code exists.
		if c.repeated = c.claim.SingleUseCode == nil || *c.claim.SingleUseCode == c.code; !c.repeated {
			return feature.ErrKeyReused
		}
		return nil
	}
	return cmp.Or(c.refuseNewClaim(), err)
}

// refuseNewClaim refuses in the order of rules.lua, which decides the plain claims.
func (c *call) refuseNewClaim() error {
	kept := slices.DeleteFunc(slices.Clone(c.claims), func(claim *Claim) bool { return claim.ReleasedAt != nil })
	keyless := c.Key == "" && c.subtotal == nil
	servesAnother := func(claim *ClaimRow) bool { return claim.ReleasedAt == nil && claim.UserID != c.Voter.ID }
	switch {
	// ALREADY_CLAIMED is how a user who sent no key learns that their own first try took effect.
	case c.codeClaim != nil && (!keyless || c.codeClaim.UserID != c.Voter.ID):
		return fault.Refuse(fault.CodeUsed, "this code has been used").At("code")
	case len(kept) >= c.coupon.ClaimsPerUser:
		return errAlreadyClaimed
	case c.coupon.Status() != Active:
		return c.coupon.refusal(c.coupon.Status())
	case keyless && c.coupon.ClaimsPerUser > 1:
		return errKeyNeeded
	case c.coupon.SingleUseCodes && !c.singleUse:
		return errCodeNeeded
	case c.coupon.RequiresBallot() && (!*c.ballot.HasBallot || (c.Other != nil && slices.ContainsFunc(c.guestClaims, servesAnother))):
		return errNoBallot
	}
	return nil
}

// earlierApply answers an apply whose order is on record already.
func (c *call) earlierApply() (*Claim, error) {
	last := c.lastRedemption()
	if last == nil || last.RefundedAt != nil {
		return nil, errRefunded
	}
	claim := c.findClaim(func(claim *Claim) bool { return claim.ID == last.ClaimID && claim.code() == c.code })
	if claim == nil {
		return nil, errOrderTaken
	}
	return claim, claim.Redemption.checkRepeat(*c.subtotal)
}

// code returns the one that spends the claim at a checkout.
func (c *Claim) code() string { return *cmp.Or(c.SingleUseCode, &c.Coupon.Code) }

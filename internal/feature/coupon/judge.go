package coupon

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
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
		coupons := kind.ByID(rows)
		l.handOut(eachAt(coupons, now))
		if err := s.proveAll(ctx, calls); err != nil {
			return none, err
		}
		// Each call that needed a ruling gets this error. The others keep their answers while Redis is down.
		_ = s.judge(ctx, calls, coupons, now, true)
	}
	return none, nil
}

// eachAt is for coupons that go to many callers. They must not share their look-ups, of which some depend on who asks.
func eachAt(rows map[string]*Row, now clock.Time) map[string]*Coupon {
	coupons := map[string]*Coupon{}
	for id, row := range rows {
		coupons[id] = &Coupon{Row: row, At: now}
	}
	return coupons
}

// judge gives their outcomes to the calls that may take a new claim, with a ruling of rules.lua where they need one.
// Unless it only asks, each finds the stock as the earlier ones have left it.
func (s *Service) judge(ctx context.Context, calls []*call, coupons map[string]*Row, now clock.Time, onlyAsks bool) error {
	var asking []*call
	var cases []journal.Case
	for _, c := range calls {
		if c.claimID != 0 {
			continue
		}
		if c.err = cmp.Or(s.partition.Readmit(c.Voter.ID), c.checkSpaces()); c.err == nil && c.needsNewClaim() {
			asking, cases = append(asking, c), append(cases, c.toCase(onlyAsks))
		}
	}
	if len(cases) == 0 {
		return nil
	}
	rulings, err := s.partition.Judge(ctx, now, coupons, cases)
	for i, c := range asking {
		switch {
		case err != nil:
			c.err = err
		case rulings[i].Refusal == "":
			c.err = cmp.Or(c.err, json.Unmarshal(rulings[i].Effect, &c.effect))
		case rulings[i].Refusal == ledger.Repeated:
			c.claim, c.err = c.repeatOf(c.findClaim(func(claim *Claim) bool { return claim.IdempotencyKey == c.Key }))
			// A used key with another code is a guess like any other, since its refusal tells that the code exists.
			c.repeated = c.err == nil
		default:
			c.err = c.coupon.explain(rulings[i].Refusal)
		}
	}
	return err
}

// needsNewClaim fills in as much of the outcome as the records tell. If it reports true, a refusal of the subtotal
// stands only if the rules have none of their own.
func (c *call) needsNewClaim() bool {
	switch {
	case c.orderHasPast():
		c.repeated = true
		c.claim, c.err = c.earlierApply()
		return false
	case c.coupon == nil && c.subtotal == nil:
		c.err = errNotFound
		return false
	// A coupon's own code may have been corrected since it was looked up.
	case c.missed || (c.hasCode && !c.singleUse && c.code != c.coupon.Code):
		c.err = errNoCode
		return false
	case c.subtotal == nil:
		return true
	}
	c.discount, c.err = c.coupon.discountOn(*c.subtotal)
	c.claim = c.findClaim(func(claim *Claim) bool {
		return claim.ReleasedAt == nil && claim.Redemption == nil && claim.code() == c.code
	})
	return c.claim == nil
}

// earlierApply answers an apply whose order has a past.
func (c *call) earlierApply() (*Claim, error) {
	last := c.lastUse()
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

func (c *call) toCase(onlyAsks bool) journal.Case {
	detail := c.proof
	detail.HasCode, detail.ForOrder, detail.OnlyAsks = c.singleUse, c.subtotal != nil, onlyAsks || c.err != nil
	// ALREADY_CLAIMED is how a user who sent no key learns that their own first try took effect.
	ownRepeat := c.codeClaim != nil && c.codeClaim.UserID == c.Voter.ID && c.Key == "" && !detail.ForOrder
	detail.CodeUsed = c.codeClaim != nil && !ownRepeat
	asked := journal.Case{Entity: c.Entity, Digest: journal.Digest(c.Key), Detail: detail}
	for _, claim := range c.claims {
		asked.Member = claim.addTo(asked.Member, false)
	}
	if c.Other != nil {
		asked.Other = &journal.Member{}
		for _, claim := range c.guestClaims {
			*asked.Other = claim.addTo(*asked.Other, true)
		}
	}
	return asked
}

package coupon

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// Claiming is a user's request for a claim. Only the first two fields are required.
type Claiming struct {
	CouponID, UserID string
	Key, Code        *string
	// GuestID is a guest whose ballot the user offers.
	GuestID string
}

// Claim takes one from a coupon's stock.
func (s *Service) Claim(ctx context.Context, in Claiming, admit Admit) (*Claim, error) {
	var check input.Check
	c := &call{Command: journal.Command{Entity: in.CouponID, Voter: journal.Voter{ID: in.UserID}, Key: check.Key(in.Key)}, guestID: in.GuestID}
	if err := check.Err(); err != nil {
		return nil, err
	}
	if !random.IsID(in.CouponID) {
		return nil, errNotFound
	}
	if in.Code != nil && !input.Blank(*in.Code) {
		// Only SQL knows the codes.
		c.typed(*in.Code)
	} else if claim, err := s.claimInRedis(ctx, c); !errors.Is(err, errBusy) {
		return claim, err
	}
	c.decide = func(*checkout, *call) (bool, error) { return false, nil }
	if err := s.take(ctx, c, admit); err != nil {
		return nil, err
	}
	return c.claim, nil
}

var errBusy = errors.New("the coupon is under one hold after another")

func (s *Service) claimInRedis(ctx context.Context, c *call) (*Claim, error) {
	pollID, exists, err := s.requiredPoll(ctx, c.Entity)
	if c.proof.LacksBallot = !exists; pollID != nil {
		var voters ledger.Members
		voters, err = s.polls.Members(ctx, c.voters(*pollID))
		c.prove(*pollID, voters)
	}
	if err != nil {
		return nil, err
	}
	outcome, err := s.partition.Do(ctx, c.Command, c.proof)
	if err != nil {
		return nil, err
	}
	coupon := couponOf(outcome.Seen)
	switch outcome.Refusal {
	case "":
		row := effect{TTLSeconds: coupon.ClaimTTLSeconds}.claim(c.Command, outcome.RecordID, outcome.At)
		return &Claim{ClaimRow: &row, Coupon: coupon}, nil
	case ledger.Repeated:
		first, err := s.repeats.First(ctx, s.sql, c.Command, claimsByKey)
		if err != nil {
			return nil, err
		}
		return c.repeatOf(first.of(coupon))
	case ledger.NotFound:
		return nil, errNotFound
	case ledger.Busy:
		return nil, errBusy
	}
	return nil, coupon.explain(outcome.Refusal)
}

// repeatOf returns the claim that the call's key has made, if that was with the same single-use code.
func (c *call) repeatOf(first *Claim) (*Claim, error) {
	if first == nil || (first.SingleUseCode != nil && *first.SingleUseCode != c.code) {
		return nil, feature.ErrKeyReused
	}
	return first, nil
}

// explain turns a refusal's name in rules.lua into the caller's error.
func (c *Coupon) explain(refusal string) error {
	switch reason := fault.Reason(refusal); reason {
	case fault.CodeUsed:
		return fault.Refuse(reason, "this code has been used").At("code")
	case fault.AlreadyClaimed:
		return fault.Refuse(reason, "you have claimed this coupon as often as one user may")
	case "CODE_NEEDED":
		return fault.Refuse(fault.NotEligible, "this coupon needs one of its single-use codes").At("code")
	case fault.NotEligible:
		return fault.Refuse(reason, "this coupon needs a counted ballot in its poll that nobody else has used for it")
	case "KEY_NEEDED":
		return input.Invalid("idempotencyKey", "is required, since a user may claim this coupon %d times", c.ClaimsPerUser)
	case fault.Expired:
		return c.refusal(Expired)
	case fault.Paused:
		return c.refusal(Paused)
	case fault.NotStarted:
		return c.refusal(Scheduled)
	case fault.SoldOut:
		return c.refusal(SoldOut)
	}
	return errors.New("the rules gave the unknown refusal " + refusal)
}

// claimsByKey returns claims with their standing redemptions, and without their coupons.
func claimsByKey(db *gorm.DB, wanted []feature.Keyed) (map[feature.Keyed]*Claim, error) {
	var rows []*ClaimRow
	if err := claimsOf(db, wanted).Where("found.idempotency_key = wanted.idempotency_key").Select("found.*").Scan(&rows).Error; err != nil {
		return nil, err
	}
	claims, err := withRedemptions(db, rows)
	byKey := map[feature.Keyed]*Claim{}
	for _, claim := range claims {
		byKey[feature.Keyed{MemberID: claim.memberID(), IdempotencyKey: claim.IdempotencyKey}] = claim
	}
	return byKey, err
}

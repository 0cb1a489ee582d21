package coupon

import (
	"cmp"
	"context"
	"errors"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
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
		c.setCode(*in.Code)
	} else if claim, err := s.claimInRedis(ctx, c); !errors.Is(err, errAskSQL) {
		return claim, err
	}
	if err := s.runTakingClaim(ctx, c, admit); err != nil {
		return nil, err
	}
	return c.claim, nil
}

// errAskSQL is for a repeat, whose first claim only SQL has, and for a coupon that is under one hold after another.
var errAskSQL = errors.New("redis cannot answer this claim")

func (s *Service) claimInRedis(ctx context.Context, c *call) (*Claim, error) {
	if pollID, needed := s.requiredPolls.Get(c.Entity); needed {
		if err := s.findBallots(ctx, map[*call]string{c: pollID}); err != nil {
			return nil, err
		}
	}
	outcome, err := s.partition.Do(ctx, c.Command, c.ballot)
	if err != nil {
		return nil, err
	}
	coupon := couponOf(outcome.Seen)
	switch outcome.Refusal {
	case "":
		row := effect{TTLSeconds: coupon.ClaimTTLSeconds}.claim(c.Command, outcome.RecordID, outcome.At)
		return &Claim{ClaimRow: &row, Coupon: coupon}, nil
	case "BALLOT_NEEDED":
		s.requiredPolls.Add(c.Entity, *coupon.RequiresPollID)
		return s.claimInRedis(ctx, c)
	case ledger.Repeated, ledger.Busy:
		return nil, errAskSQL
	case "EXPIRED", "PAUSED", "SOLD_OUT":
		return nil, coupon.refusal(Status(outcome.Refusal))
	case "NOT_STARTED":
		return nil, coupon.refusal(Scheduled)
	}
	return nil, cmp.Or(claimRefusals[outcome.Refusal], ledger.UnknownRefusal(outcome.Refusal))
}

var (
	errAlreadyClaimed = fault.Refuse(fault.AlreadyClaimed, "you have claimed this coupon as often as one user may")
	errKeyNeeded      = input.Invalid("idempotencyKey", "is required, since a user may claim this coupon more than once")
	errCodeNeeded     = fault.Refuse(fault.NotEligible, "this coupon needs one of its single-use codes").At("code")
	errNoBallot       = fault.Refuse(fault.NotEligible, "this coupon needs a counted ballot in its poll that nobody else has used for it")

	// claimRefusals go by their names in rules.lua.
	claimRefusals = map[string]error{
		ledger.NotFound: errNotFound, "ALREADY_CLAIMED": errAlreadyClaimed, "KEY_NEEDED": errKeyNeeded, "CODE_NEEDED": errCodeNeeded, "NOT_ELIGIBLE": errNoBallot,
	}
)

package coupon

import (
	"context"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/ledger/journal"
)

const maxOrderID = 255

// call is a request that depends on what only SQL has: a check, an apply, a claim with a code, a redeem, an adjustment or a
// refund. Redis alone judges a plain claim. A call takes up to three steps, each shared by all who come at once:
//
//  1. locate finds its coupon, by the code, the claim or the order that it names.
//  2. screen judges a new claim on a snapshot, with no lock. That answers checks and repeats, and a crowd at a sold-out code.
//  3. commit decides it under its coupon's lock, and writes. A claim and its redemption are in that one transaction, so an
//     apply that is cut off has done all or nothing.
type call struct {
	// The command's entity is the coupon, and its key is a claim's or an adjustment's.
	journal.Command
	guestID string
	// ballot is what findBallots has found, in the form that rules.lua reads.
	ballot detail
	// code is empty if nothing was typed, or nothing that could be a code.
	code    string
	hasCode bool
	// claimID is zero for a call that may take a new claim, and orderID is empty for a claim and a check.
	claimID  int64
	orderID  string
	subtotal *money.Money
	// decide, if set, runs in the last step once the call has its claim, and action is logged if that changes anything.
	decide func(*checkout, *call) (changed bool, err error)
	action audit.Action

	// locate fills these in. releases is for the refund of a claim that an apply took. That claim goes back to the stock, which needs a hold.
	unknownCode, singleUse, inStock, releases bool

	// Each step fills these in afresh.
	records
	outcome
}

// outcome is what a step has made of a call.
type outcome struct {
	// repeated says that an earlier request with the same order or key has settled the answer.
	repeated bool
	// claim is the one to return or to spend. While it is nil, and err too, the call needs a new one.
	claim      *Claim
	discount   int64
	redemption *RedemptionRow
	err        error
	// done is false for a call that depends on another of its batch, and so has to begin again.
	done bool
}

// Admit is asked before a caller learns anything of a typed code, and before it takes effect. unknownCode says that the
// code was unknown. Its error is the answer. It is not asked about a repeat, which must always get its first answer.
type Admit func(unknownCode bool) error

func (c *call) setCode(text string) {
	c.hasCode = true
	if code, ok := typedCode(text); ok {
		c.code = code
	}
}

func (c *call) participantID(voter journal.Voter) journal.ParticipantID {
	return journal.ParticipantID{Entity: c.Entity, Voter: voter}
}

// checkOrderID refuses an id that no order can have, and returns it as it is.
func checkOrderID(check *input.Check, id string) string {
	if input.Blank(id) {
		check.Fail("orderId", "must not be blank")
	}
	return check.Exact("orderId", id, maxOrderID)
}

// checkSpaces refuses an id with spaces around it, which would pass for a new customer or a new order. One that is on record is let through.
func (c *call) checkSpaces() error {
	if c.orderOnRecord() {
		return nil
	} else if c.claimID == 0 && (c.subtotal != nil || c.orderID != "") && input.Trim(c.Voter.ID) != c.Voter.ID {
		return input.Invalid("userId", "must not begin or end with spaces or invisible characters: %q", c.Voter.ID)
	} else if input.Trim(c.orderID) != c.orderID {
		return input.Invalid("orderId", "must not begin or end with spaces or invisible characters: %q", c.orderID)
	}
	return nil
}

func (s *Service) runTakingClaim(ctx context.Context, c *call, admit Admit) error {
	for !c.done {
		if err := s.locateAndScreen(ctx, c, admit); err != nil {
			return err
		}
		if c.err != nil || c.repeated {
			break
		}
		if _, err := s.held.Do(ctx, "", c, s.commitHeld); err != nil {
			return err
		}
	}
	return c.err
}

// locateAndScreen takes a call through the steps that change nothing. A new apply of a coupon that is in stock will most likely
// succeed, so it skips the screening and is judged under the hold alone.
func (s *Service) locateAndScreen(ctx context.Context, c *call, admit Admit) error {
	if _, err := s.lookups.Do(ctx, "", c, s.locate); err != nil {
		return err
	}
	if !c.inStock || c.orderID == "" || c.orderOnRecord() {
		if _, err := s.screenings.Do(ctx, "", c, s.screen); err != nil {
			return err
		}
	}
	if c.repeated || !c.hasCode {
		return nil
	}
	return admit(c.unknownCode)
}

// runOnClaim runs a redeem, an adjustment or a refund of a claim, and returns the order's redemption of it, if any. If the
// call has a voter, the claim must be theirs.
func (s *Service) runOnClaim(ctx context.Context, claimID string, c *call, check *input.Check) (*Redemption, error) {
	if checkOrderID(check, c.orderID); check.Err() != nil {
		return nil, check.Err()
	}
	var ok bool
	if c.claimID, ok = input.Number(claimID); !ok || ban.IsStandIn(c.Voter.ID) {
		return nil, errNoClaim
	}
	if _, err := s.lookups.Do(ctx, "", c, s.locate); err != nil {
		return nil, err
	} else if c.err != nil {
		return nil, c.err
	}
	// The refund of an erased user's order that has spent nothing stores nothing, since no redeem for that user can follow.
	if found, err := s.asStored(ctx, c); err != nil || (!found && c.subtotal == nil) {
		return nil, err
	}
	return s.commitOne(ctx, c)
}

// commitOne takes a call that has found its claim through the last step.
func (s *Service) commitOne(ctx context.Context, c *call) (_ *Redemption, err error) {
	for err == nil && c.err == nil && !c.done {
		if c.releases {
			_, err = s.held.Do(ctx, "", c, s.commitHeld)
		} else {
			_, err = s.unheld.Do(ctx, c.Entity, c, s.commitUnheld)
		}
	}
	// If the wait has timed out, a batch may still be writing to the call, so its fields must not be read.
	if err != nil {
		return nil, err
	} else if c.err != nil || c.redemption == nil {
		return nil, c.err
	}
	return &Redemption{RedemptionRow: c.redemption, Claim: c.claim}, nil
}

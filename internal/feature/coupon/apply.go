package coupon

import (
	"context"
	"strconv"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
)

// Applying is a typed code, and the customer's order to spend it on.
type Applying struct {
	Code, UserID, OrderID string
	Subtotal              money.Input
}

func (in Applying) call(check *input.Check) *call {
	c := &call{}
	c.Voter.ID, c.subtotal = check.Exact("userId", in.UserID, input.MaxUserID), new(in.Subtotal.Check(check, "subtotal"))
	c.setCode(in.Code)
	return c
}

// Apply claims and redeems in one transaction, or returns the redemption that the same request has made.
func (s *Service) Apply(ctx context.Context, actor *identity.Caller, in Applying, admit Admit) (*Redemption, error) {
	var check input.Check
	c := in.call(&check)
	if c.orderID = checkOrderID(&check, in.OrderID); check.Err() != nil {
		return nil, check.Err()
	}
	c.decide = func(out *checkout, c *call) (bool, error) {
		// The log leaves the code out, since a refund makes it spendable again and observers read the log.
		c.action = audit.Action{Actor: actor, Name: "couponApply", Detail: Spending{
			ClaimID: strconv.FormatInt(c.claim.ID, 10), OrderID: c.orderID, UserID: c.Voter.ID,
			Subtotal: money.Input{Amount: c.subtotal.Amount(), Currency: c.subtotal.Currency},
		}}
		return out.redeem(c)
	}
	if err := s.runTakingClaim(ctx, c, admit); err != nil {
		return nil, err
	}
	return c.claim.Redemption, nil
}

// Checked is what a check has found. A refusal leaves the amounts nil, and the coupon too if the code is unknown.
type Checked struct {
	Coupon          *Coupon
	Discount, Total *money.Money
}

// Check returns what Apply would answer for a new order, and takes nothing. It ignores the order's id.
func (s *Service) Check(ctx context.Context, in Applying, admit Admit) (Checked, error) {
	var check input.Check
	c := in.call(&check)
	if err := check.Err(); err != nil {
		return Checked{}, err
	}
	if err := s.locateAndScreen(ctx, c, admit); err != nil {
		return Checked{}, err
	}
	if c.err != nil {
		return Checked{Coupon: c.coupon}, c.err
	}
	return Checked{Coupon: c.coupon, Discount: c.coupon.money(c.discount), Total: c.coupon.money(c.subtotal.Minor - c.discount)}, nil
}

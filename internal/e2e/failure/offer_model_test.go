//go:build unix && !race

package failure

import "github.com/ovation/ovation/internal/e2e/kit"

// checkoutState is the part of a state that only the offer has.
type checkoutState struct {
	// For each code, holders says who has claimed it: the code's position minus the user's number, plus one, which fits a byte.
	// uses says what has become of that claim.
	holders, uses cells
	// For each order: discounts has its dollars off, and adjustments a bit for each key that it has used.
	discounts, adjustments cells
}

// What has become of the claim that has a code.
const (
	available = iota
	spentFromWallet
	spentFromStock
)

func (q request) orderCell() int { return q.user*ordersPerUser + q.order }

func (s state) holds(user, code int) bool { return int(s.holders.at(code)) == code-user+1 }

func (s state) applyToOffer(c *call) (string, state) {
	switch order := s.orders.at(c.orderCell()); {
	case c.action == claim:
		return s.claimCode(c)
	case c.action == expire && (!s.holds(c.user, c.code()) || s.uses.at(c.code()) != available):
		return "no such claim is available", s
	case c.action == expire:
		return kit.OK, s.freeing(c.user, c.code())
	case c.action == cancel:
		return kit.OK, s.cancelling(c)
	case order == orderRefunded:
		return "REFUNDED", s
	case c.action == applyCode && order == orderRedeemed:
		return kit.OK, s
	case c.action == applyCode:
		return s.spendCode(c)
	case order != orderRedeemed:
		return "no such redemption", s
	}
	if used, key := s.adjustments.at(c.orderCell()), byte(1)<<c.key; used&key == 0 {
		s.adjustments = s.adjustments.with(c.orderCell(), used|key)
		s = s.discounting(c, c.adjustedDollars())
	}
	return kit.OK, s
}

func (s state) claimCode(c *call) (string, state) {
	used, key := s.keys.at(c.user), byte(1)<<c.key
	if used&key != 0 {
		return kit.OK, s
	}
	outcome, s := s.takeCode(c)
	if outcome == kit.OK {
		s.keys = s.keys.with(c.user, used|key)
	}
	return outcome, s
}

func (s state) takeCode(c *call) (string, state) {
	switch {
	case s.holders.at(c.code()) != 0:
		return "CODE_USED", s
	case s.counted.at(c.user) == limitPerUser:
		return "ALREADY_CLAIMED", s
	case s.count == s.total:
		return "SOLD_OUT", s
	}
	s.holders = s.holders.with(c.code(), byte(c.code()-c.user+1))
	return kit.OK, s.adding(c.user, 1)
}

func (s state) spendCode(c *call) (string, state) {
	use := byte(spentFromWallet)
	if !s.holds(c.user, c.code()) || s.uses.at(c.code()) != available {
		outcome, taken := s.takeCode(c)
		if outcome != kit.OK {
			return outcome, s
		}
		s, use = taken, spentFromStock
	}
	s.uses, s.orders, s.used = s.uses.with(c.code(), use), s.orders.with(c.orderCell(), orderRedeemed), s.used+1
	return kit.OK, s.discounting(c, appliedDollars)
}

func (s state) cancelling(c *call) state {
	if s.orders.at(c.orderCell()) == orderRedeemed {
		code := request{action: applyCode, user: c.user, order: c.order}.code()
		if s.uses.at(code) == spentFromStock {
			s = s.freeing(c.user, code)
		}
		s.uses, s.used = s.uses.with(code, available), s.used-1
		s = s.discounting(c, 0)
	}
	s.orders = s.orders.with(c.orderCell(), orderRefunded)
	return s
}

func (s state) freeing(user, code int) state {
	s.holders = s.holders.with(code, 0)
	return s.adding(user, -1)
}

func (s state) discounting(c *call, subtotalDollars int) state {
	discount := subtotalDollars / 10
	s.discountDollars += discount - int(s.discounts.at(c.orderCell()))
	s.discounts = s.discounts.with(c.orderCell(), byte(discount))
	return s
}

//go:build unix && !race

package failure

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// cells is a list of small numbers that can be compared with ==, and is zero past its end.
type cells string

func (c cells) at(i int) byte {
	if i < len(c) {
		return c[i]
	}
	return 0
}

func (c cells) with(i int, value byte) cells {
	list := append([]byte(c), make([]byte, max(0, i+1-len(c)))...)
	list[i] = value
	return cells(strings.TrimRight(string(list), "\x00"))
}

// state is one entity as a single server with no faults would keep it.
type state struct {
	// keys has a bit for each key that a user has spent, and counted says how many of those records count.
	keys, counted cells
	// ballots has, at limitPerUser cells a user, the keys of their counted ballots, oldest first and each plus one.
	ballots cells
	orders  cells
	checkoutState
	rollState
	figures
}

// figures is the part of a state that ends a history.
type figures struct {
	count, used, total int
	stopped            bool
	// discountDollars is the dollars that the offer's redemptions take off.
	discountDollars int
	// These are the motion's weights.
	castShares, eligibleShares int
}

// What an order has done with its claim.
const (
	orderRedeemed = 1
	orderRefunded = 2
)

func (s state) adding(user, records int) state {
	s.counted, s.count = s.counted.with(user, byte(int(s.counted.at(user))+records)), s.count+records
	return s
}

// apply returns the one right outcome of a call, and the state after it.
func (s state) apply(c *call) (string, state) {
	if c.entity == offer {
		return s.applyToOffer(c)
	}
	if c.entity == motion {
		return s.applyToMotion(c)
	}
	switch c.action {
	case vote, unvote:
		return s.applyVote(c)
	case ballot:
		return s.applyKeyed(c, "ALREADY_VOTED", "VOTING_CLOSED")
	case change:
		return s.applyChange(c)
	case claim:
		return s.applyKeyed(c, "ALREADY_CLAIMED", "PAUSED")
	case redeem, refund:
		return s.applyOrder(c)
	case void:
		// A void chooses its votes before it takes the hold, so it may leave some.
		voided, _ := strconv.Atoi(c.value)
		if voided > int(s.counted.at(c.user)) {
			return "no such votes", s
		}
		if s = s.adding(c.user, -voided); c.entity == poll {
			// Those that it leaves were cast after it chose.
			s = s.withBallots(c.user, s.ballotsOf(c.user)[voided:])
		}
	case closePoll, pause, reopen, resume:
		s.stopped = c.action == closePoll || c.action == pause
	case restock:
		if c.total < s.count {
			return "INVALID", s
		}
		s.total = c.total
	}
	return kit.OK, s
}

func (s state) applyVote(c *call) (string, state) {
	switch {
	case c.action == vote && s.keys.at(c.user) != 0:
		return "ALREADY_VOTED", s
	case c.action == vote:
		s.keys = s.keys.with(c.user, 1)
		return kit.OK, s.adding(c.user, 1)
	case s.counted.at(c.user) == 0:
		return "NOT_VOTED", s
	}
	s.keys = s.keys.with(c.user, 0)
	return kit.OK, s.adding(c.user, -1)
}

func (s state) applyKeyed(c *call, atLimit, whileStopped string) (string, state) {
	spent, key := s.keys.at(c.user), byte(1)<<c.key
	switch {
	case spent&key != 0:
		return kit.OK, s
	case bits.OnesCount8(spent&firstKeys) == limitPerUser:
		return atLimit, s
	case s.stopped:
		return whileStopped, s
	case c.action == claim && s.count == s.total:
		return "SOLD_OUT", s
	}
	if s.keys = s.keys.with(c.user, spent|key); c.action == ballot {
		s = s.withBallots(c.user, append(s.ballotsOf(c.user), c.key))
	}
	return kit.OK, s.adding(c.user, 1)
}

// firstKeys has the bits of the keys that use up an allowance, which those of changes do not.
const firstKeys = 1<<keysPerUser - 1

func (s state) applyChange(c *call) (string, state) {
	spent, key, ballots := s.keys.at(c.user), byte(1)<<c.key, s.ballotsOf(c.user)
	old := slices.Index(ballots, replacedBy[c.key])
	switch {
	case spent&key != 0:
		return kit.OK, s
	case s.stopped:
		return "VOTING_CLOSED", s
	case old < 0:
		return "NOT_VOTED", s
	}
	s.keys = s.keys.with(c.user, spent|key)
	return kit.OK, s.withBallots(c.user, append(slices.Delete(ballots, old, old+1), c.key))
}

func (s state) ballotsOf(user int) (keys []int) {
	for i := range limitPerUser {
		if cell := s.ballots.at(user*limitPerUser + i); cell != 0 {
			keys = append(keys, int(cell)-1)
		}
	}
	return keys
}

func (s state) withBallots(user int, keys []int) state {
	for i := range limitPerUser {
		var cell byte
		if i < len(keys) {
			cell = byte(keys[i] + 1)
		}
		s.ballots = s.ballots.with(user*limitPerUser+i, cell)
	}
	return s
}

func (s state) applyOrder(c *call) (string, state) {
	first := (c.user*keysPerUser + c.key) * ordersPerClaim
	this, other := first+c.order, first+1-c.order
	switch {
	case s.keys.at(c.user)&(1<<c.key) == 0:
		return "no such claim", s
	case c.action == refund:
		if s.orders.at(this) == orderRedeemed {
			s.used--
		}
		s.orders = s.orders.with(this, orderRefunded)
	case s.orders.at(this) == orderRefunded:
		return "REFUNDED", s
	case s.orders.at(this) == orderRedeemed:
	case s.orders.at(other) == orderRedeemed:
		return "ALREADY_REDEEMED", s
	case s.stopped:
		return "PAUSED", s
	default:
		s.orders, s.used = s.orders.with(this, orderRedeemed), s.used+1
	}
	return kit.OK, s
}

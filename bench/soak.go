package main

import (
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ovation/ovation/bench/load"
)

// An act is a new poll and a new coupon, from their creation to their end. Acts overlap evenly, so the load is steady.
// That load must leave two cores some room in production's shape, or acts outlast their length and pile up like a leak.
const (
	actsAtOnce, actLength  = 5, 20 * time.Second
	actSockets, actStreams = 100, 20
	// These are for a second of one act.
	actBallots, actCustomers = 100, 10
)

// soak keeps a steady load on the servers, and fails unless what the first one holds levels off, and falls back afterwards.
// Beside the acts that come and go, one poll and its watchers stay throughout.
func soak(s *site) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	check(listener.Close())
	metricsAddr := listener.Addr().String()
	s.restart("--metrics-addr", metricsAddr)
	idle, length := readGauges(metricsAddr), flags.SoakFor
	if flags.Smoke {
		length = 2 * time.Second
	}

	standing := s.createPoll(nil)
	audience := s.subscribe(newcomers(scaled(200)), livePoll(standing, scoreboardFields))
	var (
		standingBallots atomic.Int64
		acts            sync.WaitGroup
		readings        []reading
		pace            = scaled(actLength) / actsAtOnce
		starts          = time.Tick(pace)
	)
	for number := range int(length / pace) {
		<-starts
		if readings = append(readings, readGauges(metricsAddr)); len(readings)%int(time.Minute/pace) == 0 {
			progress("minute %d: %s", len(readings)/int(time.Minute/pace), readings[number])
		}
		acts.Go(func() { s.playPoll(number%2 == 0) })
		acts.Go(s.playCoupon)
		acts.Go(func() {
			// Other acts vote in this poll meanwhile, so its rows are counted only at the end.
			standingBallots.Add(int64(forAnAct(&crowd{site: s, body: s.ballotsIn(standing, realReply).body}, 1)))
		})
	}
	acts.Wait()
	s.admin(closePoll, object{"id": standing.id})
	check(audience.Await(int(standingBallots.Load())))
	s.expectRows(int(standingBallots.Load()), standing.ballotRows())
	audience.Close()
	s.judgeGauges(idle, readings, metricsAddr)
	run(s.command("verify"))
}

// forAnAct sends at a rate for the length of an act, from newcomers unless the crowd has tokens. It returns how many were sent.
func forAnAct(c *crowd, perSecond int) int {
	const connections = 8
	if c.token == nil {
		c.token = newcomer
	}
	plan := steady(perSecond, scaled(actLength))
	plan.Connections = min(plan.Connections, connections)
	return len(c.send(plan))
}

func (s *site) playPoll(remove bool) {
	p := s.createPoll(nil)
	sockets := s.subscribe(newcomers(scaled(actSockets)), livePoll(p, scoreboardFields))
	defer sockets.Close()
	// The viewer's field gives each stream a live document of its own.
	streams := must(load.Streams(s.addrs, livePoll(p, "viewerBallotsLeft ballotCount"), newcomers(scaled(actStreams))))
	defer streams.Close()
	cast := forAnAct(s.ballotsIn(p, realReply), actBallots)
	s.admin(closePoll, object{"id": p.id})
	check(sockets.Await(cast))
	check(streams.Await(cast))
	if remove {
		s.admin(`mutation($id: ID!) { pollRemove(id: $id) { userErrors { message } } }`, object{"id": p.id})
	}
}

// playCoupon has half of the customers apply the code, and the rest claim the coupon and let that expire.
// Some orders are then cancelled, and the stock must come back to all but those that stand.
func (s *site) playCoupon() {
	c := s.createCoupon(object{"claimTtlSeconds": 1})
	customer := func(number int) string { return fmt.Sprint(c.id, number) }
	claimed := make(chan int)
	go func() { claimed <- forAnAct(&crowd{site: s, body: claimsOf(s, c).body}, actCustomers/2) }()
	orders := forAnAct(&crowd{site: s, token: always(checkoutToken), body: func(number int) []byte { return applyBody(c, customer(number), "order") }}, actCustomers/2)
	s.expectRows(orders+<-claimed, c.rowsIn("claims"))

	cancelled := orders / 4
	for number := range cancelled {
		s.admin(`mutation($user: ID!) { orderRefund(userId: $user, orderId: "order") { userErrors { code } } }`, object{"user": customer(number)})
	}
	await("the expired claims are back in stock", func() bool {
		return int(s.admin(`query($id: ID!) { coupon(id: $id) { leftCount } }`, object{"id": c.id}).Get("coupon.leftCount").Int()) >= ampleStock-(orders-cancelled)
	})
	s.admin(`mutation($id: ID!, $end: Time!) { couponUpdate(id: $id, input: {endsAt: $end}) { userErrors { message } } }`,
		object{"id": c.id, "end": time.Now().Add(time.Second)})
	s.expectRows(orders-cancelled, c.rowsIn("claims")+" AND released_at IS NULL")
	s.expectRows(orders-cancelled, c.rowsIn("coupon_redemptions")+" AND refunded_at IS NULL")
}

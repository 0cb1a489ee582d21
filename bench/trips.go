package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/ovation/ovation/bench/load"
)

const (
	// loneCalls go to each server, and betweenCalls lets whatever follows a reply end before the next is counted.
	loneCalls    = 20
	betweenCalls = 25 * time.Millisecond

	refundOrder = `mutation($user: ID!, $order: String!) { orderRefund(userId: $user, orderId: $order) { redemption { id } userErrors { code } } }`
	closePoll   = `mutation($id: ID!) { pollClose(id: $id) { poll { status } userErrors { code } } }`
)

// loneTrips counts the round trips, to either store and from any server, between a lone call and its reply.
func loneTrips(ctx context.Context, r *rig) error {
	return r.with(ctx, threeServers, func(s *server) error {
		addrs := append([]string{s.addr}, s.others...)
		calls := len(addrs) * scaled(r, loneCalls)
		polls, err := s.createMany(ctx, pollKind, calls)
		if err != nil {
			return err
		}
		coupon, err := s.createOffer(ctx, nil)
		if err != nil {
			return err
		}
		users, shop, admin := r.users(calls), r.role("checkout"), r.admin()
		cart := func(query string) func(int) (string, []byte) {
			return func(n int) (string, []byte) {
				return shop, cartBody(query, coupon.code, fmt.Sprint("user", n), "order")
			}
		}
		var rows [][]string
		for _, call := range []struct {
			name    string
			request func(number int) (string, []byte)
		}{
			{"A ballot", func(n int) (string, []byte) { return users[n], ballotBody(castBallotForResults)(polls[0], n) }},
			{"A check", cart(checkCode)},
			{"An apply", cart(applyCode)},
			{"A refund", cart(refundOrder)},
			{"A close", func(n int) (string, []byte) { return admin, commandBody(closePoll, polls[n].id, "") }},
		} {
			row, err := r.countTrips(ctx, addrs, calls, call.request)
			if err != nil {
				return fmt.Errorf("%s: %w", call.name, err)
			}
			rows = append(rows, append([]string{call.name}, row...))
		}
		printTable("Trips to the stores for a lone call, on three servers", []string{"", "trips, on the server that needs most", "on the one that needs fewest", "p50 ms"}, rows)
		return s.expectRows(ctx, calls, "votes WHERE target_id = $1", polls[0].id)
	})
}

// countTrips takes each server's fewest, since the servers' checks and sweeps add to some of the counts.
func (r *rig) countTrips(ctx context.Context, addrs []string, calls int, request func(int) (string, []byte)) ([]string, error) {
	counts := make([][]int, len(addrs))
	var all load.Samples
	for number := range calls {
		time.Sleep(betweenCalls)
		to := number % len(addrs)
		before, err := r.network.trips()
		if err != nil {
			return nil, err
		}
		call, err := load.Run(ctx, load.Plan{Addr: addrs[to], Connections: 1, Requests: 1, Request: func(int) (string, []byte) { return request(number) }})
		if err != nil {
			return nil, err
		}
		after, err := r.network.trips()
		if err != nil {
			return nil, err
		}
		all, counts[to] = append(all, call...), append(counts[to], after[0]+after[1]-before[0]-before[1])
	}
	var fewest []int
	for _, ofServer := range counts {
		fewest = append(fewest, slices.Min(ofServer))
	}
	return []string{strconv.Itoa(slices.Max(fewest)), strconv.Itoa(slices.Min(fewest)), latency(all, 0.5)}, all.Expect(load.OK)
}

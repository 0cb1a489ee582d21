package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/ovation/ovation/bench/load"
)

const (
	watcherCount = 10_000
	// updatesASecond leaves each server, and the watchers beside it, time to finish one update before the next.
	updatesASecond = 3

	scoreboardFields = `options { id votes } ballotCount`
)

func livePoll(p poll, fields string) []byte {
	return operation(`subscription($id: ID!) { livePoll(id: $id) { `+fields+` } }`, object{"id": p.id})
}

// subscribe opens a websocket for each token, all with the same subscriptions.
func (s *site) subscribe(tokens []string, subscriptions ...[]byte) *load.Audience {
	return must(load.Sockets(s.addrs, "graphql-transport-ws", len(tokens), func(number int) []string {
		opening := []string{`{"type":"connection_init","payload":{"Authorization":"Bearer ` + tokens[number] + `"}}`}
		for id, subscription := range subscriptions {
			opening = append(opening, fmt.Sprintf(`{"type":"subscribe","id":"%d","payload":%s}`, id, subscription))
		}
		return opening
	}))
}

// watchers reports what the servers spend on each watcher. Each of the updater's requests raises the count that they see by one.
func watchers(s *site) {
	idleBytes, watch := s.residentBytes(), s.watchPoll
	if s.peer == "centrifuge" {
		watch = s.watchCentrifuge
	}
	audience, updater := watch()
	defer audience.Close()
	check(audience.Await(0))
	updates := max(2, int(scaled(flags.Duration).Seconds()*updatesASecond))
	spent, delivered := s.cpuSeconds(), audience.Deliveries()
	updater.send(load.Plan{Connections: 1, Requests: updates, PerSecond: updatesASecond})
	check(audience.Await(updates))
	s.report("Servers, µs a delivery", (s.cpuSeconds()-spent)*1e6/float64(audience.Deliveries()-delivered))
	s.report("Servers, KB a watcher", (s.residentBytes()-idleBytes)/kilobyte/float64(scaled(watcherCount)))
}

func (s *site) watchPoll() (*load.Audience, *crowd) {
	p := s.createPoll(nil)
	return s.subscribe(users(scaled(watcherCount)), livePoll(p, scoreboardFields)), s.ballotsIn(p, bareReply)
}

// watchCentrifuge returns watchers who have a count of 0, and a publisher of values as long as a poll's.
func (s *site) watchCentrifuge() (*load.Audience, *crowd) {
	audience := must(load.Sockets(s.addrs, "centrifuge-json", scaled(watcherCount), always([]string{`{"id":1,"connect":{}}`, ""})))
	options := strings.TrimSuffix(strings.Repeat(`{"id":"aaaaabbbbbcccccddddd","votes":0},`, pollOptions), ",")
	publisher := &crowd{site: s, body: func(count int) []byte {
		return fmt.Appendf(nil, `{"data":{"livePoll":{"options":[%s],"ballotCount":%d}}}`, options, count)
	}}
	// Centrifuge sends a joiner nothing, so the first value is published once each socket has its answer, which follows its subscribing.
	publisher.send(load.Plan{Connections: 1, Requests: 1})
	return audience, publisher
}

// watched measures what watchers take from the ballots, and how fresh their values stay.
// A small room should get ten values a second, however fast the ballots come.
func watched(s *site) {
	const smallRoom = 40
	ballots(s).warmUp(flags.Connections)
	alone := ballots(s).send(flatOut(flags.Connections, scaled(flags.Duration))).PerSecond()
	s.report("No watchers: ballots a second", alone)
	for _, sockets := range []int{scaled(watcherCount), smallRoom} {
		p, label := s.createPoll(nil), fmt.Sprintf("%d watchers: ", sockets)
		audience := s.subscribe(users(sockets), livePoll(p, scoreboardFields))
		check(audience.Await(0))
		var began time.Time
		plan, before := flatOut(flags.Connections, scaled(flags.Duration)), audience.Deliveries()
		plan.Before = func() { began = time.Now() }
		voters := s.ballotsIn(p, realReply)
		cast := voters.try(context.Background(), plan)
		ended, values := time.Now(), audience.Deliveries()-before
		check(cast.Expect(load.OK))
		check(audience.Await(len(cast)))
		s.reportTime(label+"from the last ballot to the true count", time.Since(ended))
		audience.Close()
		voters.checkRecords()
		s.report(label+"ballots a second", cast.PerSecond())
		s.report(label+"share of the rate with no watchers", cast.PerSecond()/alone)
		s.report(label+"values a second for each", float64(values)/float64(sockets)/ended.Sub(began).Seconds())
	}
}

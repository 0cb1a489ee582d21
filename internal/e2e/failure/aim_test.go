//go:build unix && !race

package failure

import (
	"fmt"
	"sync/atomic"
	"syscall"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// statuses is in the insert of any number of votes: the first index of the array of statuses, and its first element.
const statuses = "\x00\x00\x00\x01" + "\x00\x00\x00\x07COUNTED"

// The moments that faults aim at.
var (
	insertsVotes = moment{text: statuses}
	// beginsChange and commitsChange are the two round trips of a hold's transaction.
	beginsChange  = moment{text: "INSERT INTO holds"}
	commitsChange = moment{after: beginsChange.text, text: "COMMIT\x00"}
	announces     = moment{text: `"committed":`}
	// endsHold is a field in the arguments of the script that releases a hold.
	endsHold     = moment{text: `"has_no_records":`}
	commitAnswer = moment{text: "COMMIT\x00"}
	hintMessage  = moment{text: "$7\r\nmessage\r\n"}
)

// stop says how much of the packet with some text still gets through.
type stop func(packet []byte) (passed int)

func beforePacket([]byte) int { return 0 }

// beforeSync lets PostgreSQL run a statement, and keeps back the five bytes on which it would commit.
func beforeSync(packet []byte) int { return len(packet) - 5 }

func (r *round) awaitTrip(wire *tripwire) {
	r.unlockCheckpoint()
	kit.Eventually(r.t, fmt.Sprintf("%q is on the wire", wire.text), func() bool { return wire.trips.Load() > 0 })
}

// deafness waits until a wire has cost a server a hint. Only the latest such wire of a server stays armed.
func (r *round) deafness(s *server, wire *tripwire) {
	if earlier := r.hintWires[s]; earlier != nil {
		earlier.disarm()
	}
	r.hintWires[s] = wire
	r.awaitTrip(wire)
}

func redisOf(s *server) *link    { return s.redis }
func postgresOf(s *server) *link { return s.postgres }

// intercept waits until some server reaches a moment, which for an insert of votes is an archiver. It keeps back that
// packet, or its end, until deliver passes it on or closes the connection.
func (r *round) intercept(linkOf func(*server) *link, when moment, at stop) (caught *server, deliver func(arrives bool)) {
	var first atomic.Pointer[server]
	delivered := make(chan bool, 1)
	for _, s := range r.servers {
		defer linkOf(s).arm(toStore, when, func(packet []byte, pass func([]byte)) bool {
			if first.CompareAndSwap(nil, s) {
				if passed := at(packet); passed > 0 {
					pass(packet[:passed])
					packet = packet[passed:]
				}
				select {
				case arrives := <-delivered:
					if !arrives {
						return true
					}
				case <-r.t.Context().Done():
				}
			}
			pass(packet)
			return false
		}).disarm()
	}
	r.unlockCheckpoint()
	kit.Eventually(r.t, fmt.Sprintf("%q is on the wire", when.text), func() bool { return first.Load() != nil })
	return first.Load(), func(arrives bool) { delivered <- arrives }
}

// archiver returns a server that archives articles or polls.
func (r *round) archiver() *server {
	s, deliver := r.intercept(postgresOf, insertsVotes, beforePacket)
	deliver(true)
	return s
}

// killAtRelease leaves Redis without its packet for now, since that would end the hold.
func (r *round) killAtRelease() {
	s, deliver := r.intercept(redisOf, endsHold, beforePacket)
	s.kill()
	r.later = func() {
		deliver(true)
		r.revive(s)
	}
}

// killArchiver kills a server whose round is on its way to PostgreSQL. Half the time it still arrives.
func (r *round) killArchiver() {
	s, deliver := r.intercept(postgresOf, insertsVotes, beforePacket)
	s.kill()
	deliver(r.dice.IntN(2) == 0)
	r.later = func() { r.revive(s) }
}

// cutArchiver leaves it without one store until the others have recovered, and they are not waiting for it meanwhile.
func (r *round) cutArchiver(linkOf func(*server) *link) {
	s := r.archiver()
	s.freezes.Add(1)
	mend := linkOf(s).cut()
	r.later = func() {
		mend()
		s.freezes.Add(1)
	}
}

// freezeAt keeps a server frozen until the others have recovered. What was kept back then arrives late.
func (r *round) freezeAt(linkOf func(*server) *link, when moment, at stop) {
	s, deliver := r.intercept(linkOf, when, at)
	process := s.process.Load().Process
	s.freezes.Add(1)
	require.NoError(r.t, process.Signal(syscall.SIGSTOP))
	r.later = func() {
		assert.NoError(r.t, process.Signal(syscall.SIGCONT))
		deliver(true)
		s.freezes.Add(1)
	}
}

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

// cutPoint returns how many bytes of an intercepted packet still reach the store.
type cutPoint func(packet []byte) (passed int)

func beforePacket([]byte) int { return 0 }

// beforeSync lets PostgreSQL run a statement, and keeps back the five bytes on which it would commit.
func beforeSync(packet []byte) int { return len(packet) - 5 }

func (r *trial) awaitTrip(wire *tripwire) {
	r.unlockCheckpoint()
	kit.Eventually(r.t, fmt.Sprintf("%q is on the wire", wire.text), func() bool { return wire.trips.Load() > 0 })
}

// awaitLostHint waits until a tripwire has dropped a hint to a server. It disarms that server's earlier one, which
// would otherwise take the hints first.
func (r *trial) awaitLostHint(s *server, wire *tripwire) {
	if earlier := r.hintWires[s]; earlier != nil {
		earlier.disarm()
	}
	r.hintWires[s] = wire
	r.awaitTrip(wire)
}

func redisOf(s *server) *link    { return s.redis }
func postgresOf(s *server) *link { return s.postgres }

// intercept waits until some server reaches a moment, which for an insert of votes is an archiver. It keeps back that
// packet, or its end, until deliver passes it on or closes the connection. Any causes run once the tripwires are armed.
func (r *trial) intercept(linkOf func(*server) *link, when moment, at cutPoint, causes ...func()) (caught *server, deliver func(arrives bool)) {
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
	for _, cause := range causes {
		cause()
	}
	kit.Eventually(r.t, fmt.Sprintf("%q is on the wire", when.text), func() bool { return first.Load() != nil })
	return first.Load(), func(arrives bool) { delivered <- arrives }
}

// archiver returns a server that archives articles or polls.
func (r *trial) archiver() *server {
	s, deliver := r.intercept(postgresOf, insertsVotes, beforePacket)
	deliver(true)
	return s
}

// killAtRelease kills a server that is about to release a hold. The release reaches Redis only after the others have
// recovered, so they must take the hold over.
func (r *trial) killAtRelease() {
	s, deliver := r.intercept(redisOf, endsHold, beforePacket)
	s.kill()
	r.afterRecovery = func() {
		deliver(true)
		r.restart(s)
	}
}

// killArchiver kills a server whose round is on its way to PostgreSQL. Half the time it still arrives.
func (r *trial) killArchiver() {
	s, deliver := r.intercept(postgresOf, insertsVotes, beforePacket)
	s.kill()
	deliver(r.random.IntN(2) == 0)
	r.afterRecovery = func() { r.restart(s) }
}

// cutArchiver cuts the archiver off from one store until the other servers have recovered. It counts as frozen
// meanwhile, so that the test does not wait for its recovery too.
func (r *trial) cutArchiver(linkOf func(*server) *link) {
	s := r.archiver()
	s.freezes.Add(1)
	heal := linkOf(s).cut()
	r.afterRecovery = func() {
		heal()
		s.freezes.Add(1)
	}
}

// freezeAt keeps a server frozen until the others have recovered. What was kept back then arrives late.
func (r *trial) freezeAt(linkOf func(*server) *link, when moment, at cutPoint) {
	s, deliver := r.intercept(linkOf, when, at)
	process := s.process.Load().Process
	s.freezes.Add(1)
	require.NoError(r.t, process.Signal(syscall.SIGSTOP))
	r.afterRecovery = func() {
		assert.NoError(r.t, process.Signal(syscall.SIGCONT))
		deliver(true)
		s.freezes.Add(1)
	}
}

//go:build unix && !race

package failure

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	// Commands come in waves, so that they share batches and holds, and leave the processor to the recovery.
	waveEvery       = 300 * time.Millisecond
	commandsPerWave = 20
	readsPerWave    = 2
	// mostInFlight stops the waves while the servers are stuck.
	mostInFlight = 500
	// closeWindow is how near to its close a target draws extra commands and reads.
	closeWindow = 700 * time.Millisecond
	// timePerFault is about how long a fault takes. The closes are spread over the round by it.
	timePerFault = 2 * time.Second
	mostPause    = time.Second
)

// crowd is many voters on hundreds of targets, beside the round's own clients.
type crowd struct {
	t       *testing.T
	servers []*server
	// targets are all that were seeded: the mixed ones, which the waves go to, and those kept for bursts.
	targets []*target
	mixed   map[entity][]*target

	// life ends with the round's last fault. From then on no command is repeated.
	life     context.Context
	senders  sync.WaitGroup
	inFlight atomic.Int64
	numbers  atomic.Int64

	mu        sync.Mutex
	calls     []*crowdCall
	sightings []sighting
}

func newCrowd(t *testing.T, dice *rand.Rand, faults int) *crowd {
	c := &crowd{t: t, mixed: map[entity][]*target{}}
	for _, kind := range entities {
		for range targetsPerKind {
			c.mixed[kind] = append(c.mixed[kind], c.newMixedTarget(dice, kind, time.Duration(faults+1)*timePerFault))
		}
	}
	return c
}

// start loads the warm targets, and then sends waves until ctx ends.
func (c *crowd) start(ctx context.Context, dice *rand.Rand, servers []*server) {
	c.life, c.servers = ctx, servers
	var warming sync.WaitGroup
	for _, t := range where(c.targets, func(t *target) bool { return t.warm }) {
		q := t.command(dice.IntN(crowdVoters), 0)
		warming.Go(func() { c.insist(slices.Index(entities, t.kind), q) })
	}
	warming.Wait()
	c.senders.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(waveEvery) {
			if c.inFlight.Load() < mostInFlight {
				c.wave(dice)
			}
		}
	})
}

// wave keeps to one partition and mostly to one server, since a batch costs much the same whatever its size.
func (c *crowd) wave(dice *rand.Rand) {
	kind, home := pick(dice, entities), dice.IntN(serverCount)
	for range commandsPerWave {
		q := c.plan(dice, kind)
		c.senders.Go(func() { c.insist(home, q) })
		if dice.IntN(6) == 0 {
			// The same voter is on two servers at once, with the same key or another.
			twin := q.on.command(q.voter, dice.IntN(keysPerUser))
			c.senders.Go(func() { c.insist(home+1, twin) })
		}
	}
	for range readsPerWave {
		t, s := c.nearItsClose(dice, kind), pick(dice, c.servers)
		c.senders.Go(func() { c.read(s, t) })
	}
}

// plan favours the commands that a server with missing state would get wrong.
func (c *crowd) plan(dice *rand.Rand, kind entity) command {
	t, voter := pick(dice, c.mixed[kind]), dice.IntN(crowdVoters)
	switch roll := dice.IntN(100); {
	case roll < 15:
		t = c.nearItsClose(dice, kind)
	case roll < 40 && len(t.earlier) > 0:
		voter = pick(dice, t.earlier).voter
	case roll >= 80:
		// A voter comes back, perhaps after Redis has lost its record.
		c.mu.Lock()
		if past := pick(dice, c.calls); past.on.kind == kind {
			t, voter = past.on, past.voter
		}
		c.mu.Unlock()
	}
	return t.command(voter, dice.IntN(keysPerUser))
}

// nearItsClose returns a target that is about to close or has just closed, or else any.
func (c *crowd) nearItsClose(dice *rand.Rand, kind entity) *target {
	now := time.Now()
	if near := where(c.mixed[kind], func(t *target) bool { return t.closes.Sub(now).Abs() < closeWindow }); len(near) > 0 {
		return pick(dice, near)
	}
	return pick(dice, c.mixed[kind])
}

// insist repeats a command on the next server for as long as its outcome is unknown.
func (c *crowd) insist(home int, q command) {
	c.inFlight.Add(1)
	defer c.inFlight.Add(-1)
	for sends := 0; sends < maxSends && c.life.Err() == nil; sends++ {
		if call := c.send(c.servers[(home+sends)%serverCount], q); call != nil && !unsettled(call.outcome) {
			return
		}
		select {
		case <-time.After(rand.N(mostPause << sends)):
		case <-c.life.Done():
		}
	}
}

func pick[T any](dice *rand.Rand, list []T) T { return list[dice.IntN(len(list))] }

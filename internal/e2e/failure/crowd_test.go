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
	// maxInFlight stops the waves while the servers are stuck.
	maxInFlight = 500
	// closeWindow is how near to its close a target draws extra commands and reads.
	closeWindow = 700 * time.Millisecond
	// timePerFault is about how long a fault takes. The closes are spread over the trial by it.
	timePerFault = 2 * time.Second
	maxPause     = time.Second
)

// crowd is many voters on hundreds of targets, beside the trial's own clients.
type crowd struct {
	t       *testing.T
	servers []*server
	// targets are all that were seeded: the mixed ones, which the waves go to, and those kept for bursts.
	targets []*target
	mixed   map[entity][]*target

	// running ends with the trial's last fault. From then on no command is repeated.
	running  context.Context
	senders  sync.WaitGroup
	inFlight atomic.Int64
	numbers  atomic.Int64

	mu        sync.Mutex
	calls     []*crowdCall
	sightings []sighting
}

func newCrowd(t *testing.T, random *rand.Rand, faults int) *crowd {
	c := &crowd{t: t, mixed: map[entity][]*target{}}
	for _, kind := range entities {
		for range targetsPerKind {
			c.mixed[kind] = append(c.mixed[kind], c.newMixedTarget(random, kind, time.Duration(faults+1)*timePerFault))
		}
	}
	return c
}

// start loads the warm targets, and then sends waves until ctx ends.
func (c *crowd) start(ctx context.Context, random *rand.Rand, servers []*server) {
	c.running, c.servers = ctx, servers
	var warming sync.WaitGroup
	for _, t := range where(c.targets, func(t *target) bool { return t.warm }) {
		q := t.command(random.IntN(crowdVoters), 0)
		warming.Go(func() { c.retry(slices.Index(entities, t.kind), q) })
	}
	warming.Wait()
	c.senders.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(waveEvery) {
			if c.inFlight.Load() < maxInFlight {
				c.wave(random)
			}
		}
	})
}

// wave keeps to one partition and mostly to one server, since a batch costs much the same whatever its size.
func (c *crowd) wave(random *rand.Rand) {
	kind, home := pick(random, entities), random.IntN(serverCount)
	for range commandsPerWave {
		q := c.plan(random, kind)
		c.senders.Go(func() { c.retry(home, q) })
		if random.IntN(6) == 0 {
			// The same voter is on two servers at once, with the same key or another.
			twin := q.on.command(q.voter, random.IntN(keysPerUser))
			c.senders.Go(func() { c.retry(home+1, twin) })
		}
	}
	for range readsPerWave {
		t, s := c.nearItsClose(random, kind), pick(random, c.servers)
		c.senders.Go(func() { c.read(s, t) })
	}
}

// plan favours the commands that a server with missing state would get wrong.
func (c *crowd) plan(random *rand.Rand, kind entity) command {
	t, voter := pick(random, c.mixed[kind]), random.IntN(crowdVoters)
	switch roll := random.IntN(100); {
	case roll < 15:
		t = c.nearItsClose(random, kind)
	case roll < 40 && len(t.earlier) > 0:
		voter = pick(random, t.earlier).voter
	case roll >= 80:
		// A voter comes back, perhaps after Redis has lost its record.
		c.mu.Lock()
		if past := pick(random, c.calls); past.on.kind == kind {
			t, voter = past.on, past.voter
		}
		c.mu.Unlock()
	}
	return t.command(voter, random.IntN(keysPerUser))
}

// nearItsClose returns a target that is about to close or has just closed, or else any.
func (c *crowd) nearItsClose(random *rand.Rand, kind entity) *target {
	now := time.Now()
	if near := where(c.mixed[kind], func(t *target) bool { return t.closes.Sub(now).Abs() < closeWindow }); len(near) > 0 {
		return pick(random, near)
	}
	return pick(random, c.mixed[kind])
}

// retry repeats a command on the next server for as long as its outcome is unknown.
func (c *crowd) retry(home int, q command) {
	c.inFlight.Add(1)
	defer c.inFlight.Add(-1)
	for sends := 0; sends < maxSends && c.running.Err() == nil; sends++ {
		if call := c.send(c.servers[(home+sends)%serverCount], q); call != nil && !unsettled(call.outcome) {
			return
		}
		select {
		case <-time.After(rand.N(maxPause << sends)):
		case <-c.running.Done():
		}
	}
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

//go:build unix && !race

package failure

import (
	"math/rand/v2"
	"sync"
	"time"
)

const (
	// fullBatch and roundCommands are the most that a server puts into a batch, and about the most that it archives in one transaction.
	fullBatch     = 500
	roundCommands = 2000

	burstsPerTrial  = 2
	targetsPerBurst = 60
	votersPerTarget = 40
	// burstStock runs out just before the burst does.
	burstStock = votersPerTarget - 1
	// mixedPerBurst commands go to the waves' targets, so that a full batch also has some that need a load.
	mixedPerBurst = 200

	// redisPause is longer than a server's timeout for Redis, so its first, small batch fails. The commands queue
	// meanwhile, and the two batches that then wait for SQL are large.
	redisPause = 2300 * time.Millisecond
	// maxQueueTime leaves the burst's commands some seconds before they are given up.
	maxQueueTime = 3500 * time.Millisecond
)

// oneBurstAtATime keeps trials that run side by side from timing each other's bursts.
var oneBurstAtATime sync.Mutex

// planBursts picks the faults that get a burst, and gives each burst targets with no records. Once
// loaded, those take commands with no help from SQL, which a burst keeps waiting.
func (r *trial) planBursts() {
	r.burstTargets = map[int][]*target{}
	for _, fault := range r.random.Perm(len(r.faults))[:min(burstsPerTrial, len(r.faults))] {
		kind := pick(r.random, entities)
		for range targetsPerBurst {
			t := r.crowd.newTarget(kind)
			t.stock = burstStock
			r.burstTargets[fault] = append(r.burstTargets[fault], t)
		}
	}
}

// burst sends thousands of commands to the servers while Redis is paused, so that they fill whole batches.
// It returns with them in the journal and the checkpoint locked. The next fault unlocks it, and so
// strikes a backlog that one transaction cannot archive.
func (r *trial) burst(targets []*target) {
	oneBurstAtATime.Lock()
	defer oneBurstAtATime.Unlock()
	kind, home := targets[0].kind, r.random.IntN(serverCount)
	var warming sync.WaitGroup
	for i, t := range targets {
		warming.Go(func() { r.crowd.retry(home, t.command(i%crowdVoters, 0)) })
	}
	warming.Wait()
	commands := r.crowd.planBurst(rand.New(rand.NewPCG(r.random.Uint64(), 0)), targets)

	archived := r.lockCheckpoint(kind)
	r.redisDo(r.master, "CLIENT", "PAUSE", redisPause.Milliseconds(), "WRITE")
	deadline := time.Now().Add(maxQueueTime)
	for i, q := range commands {
		// One server alone would not let so many in at once.
		r.crowd.senders.Go(func() { r.crowd.retry(i%serverCount, q) })
	}
	var piled backlog
	for piled.commands < len(commands) && time.Now().Before(deadline) {
		time.Sleep(thinkTime)
		piled = r.backlog(kind, archived)
	}
	r.report.bursts = append(r.report.bursts, piled)
}

func (c *crowd) planBurst(random *rand.Rand, targets []*target) (commands []command) {
	for _, t := range targets {
		for i := range votersPerTarget {
			// Each voter keeps to a few targets, and so stays far below a user's rate limit.
			commands = append(commands, t.command(crowdVoters+t.number/4*votersPerTarget+i, 0))
		}
	}
	for range mixedPerBurst {
		commands = append(commands, c.plan(random, targets[0].kind))
	}
	random.Shuffle(len(commands), func(i, j int) { commands[i], commands[j] = commands[j], commands[i] })
	return commands
}

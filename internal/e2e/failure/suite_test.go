//go:build unix && !race

package failure

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	faultsPerTrial = 5
	// A run of fewer than longRun faults may miss a mutation by chance, and on a slow machine its few bursts may all stay small.
	longRun = 200
)

var (
	faultCount = flag.Int("faults", 0, "how many faults to run; by default each once")
	onlyFault  = flag.String("only", "", "run only the fault of this name")
	chosenSeed = flag.Uint64("seed", 0, "the seed of the schedule and the clients; by default a new one")
	sideBySide = flag.Int("side-by-side", 2, "how many trials to play at a time")
	measure    = flag.Bool("measure", false, "also run the measurements that load the machine")
)

// Toxiproxy can strand a link's goroutines when a connection ends just as a toxic is added.
func TestMain(m *testing.M) {
	const toxiproxy = "github.com/Shopify/toxiproxy/v2"
	kit.Main(m, goleak.IgnoreAnyFunction(toxiproxy+"/toxics.(*ToxicStub).Run"),
		goleak.IgnoreAnyFunction(toxiproxy+".(*ToxicLink).read"), goleak.IgnoreAnyFunction(toxiproxy+".(*ToxicLink).write"))
}

func TestFaults(t *testing.T) {
	seed := cmp.Or(*chosenSeed, uint64(rand.Uint32()))
	chosen := where(faults, func(f fault) bool { return *onlyFault == "" || f.name == *onlyFault })
	require.NotEmpty(t, chosen, "no fault has the name %q", *onlyFault)
	require.Positive(t, *sideBySide, "-side-by-side")
	t.Logf("seed %d", seed)
	schedules := schedule(chosen, cmp.Or(*faultCount, len(chosen)), rand.New(rand.NewPCG(seed, 0)))
	total, played := newReport(), 0
	var mu sync.Mutex
	runTrials(t, len(schedules), func(i int) {
		passed := t.Run(fmt.Sprint("trial", i+1), func(t *testing.T) {
			p := plan{faults: schedules[i], load: loads[i%len(loads)]}
			t.Log(p)
			r := newTrial(t, p, rand.New(rand.NewPCG(seed, uint64(i+1))))
			defer func() {
				mu.Lock()
				defer mu.Unlock()
				total.add(r.report)
				played++
			}()
			r.play()
			r.check()
		})
		if !passed {
			t.Errorf("for the same schedule: -run TestFaults/trial%d$ -seed %d -faults %d -only=%s", i+1, seed, *faultCount, *onlyFault)
		}
	})
	total.print()
	// A single trial that -run has picked may well be a quiet one.
	if played == len(schedules) {
		assert.Positive(t, total.meeting["weighted ballot OK"], "the run never met a weighted ballot")
		assert.Positive(t, total.meeting["sealed ballots"], "the run never sealed a ballot")
		assert.Positive(t, total.guestVotes, "the run never met a guest's vote")
		// A fault that resets Redis leaves no idle article for the sweep, and a short run may have only such faults.
		assert.True(t, total.idled > 0 || len(total.recoveries) < len(faults), "no idle article ever left Redis")
	}
	if played == len(schedules) && *faultCount >= longRun {
		assert.True(t, slices.ContainsFunc(total.bursts, func(b backlog) bool { return b.fullBatches > 0 }), "the run never met a full batch")
		assert.True(t, slices.ContainsFunc(total.bursts, func(b backlog) bool { return b.commands > roundCommands }), "the run never met a long journal")
		assert.Empty(t, total.neverAcknowledged(), "these mutations were never acknowledged")
	}
}

// runTrials plays a few trials at a time, since a trial mostly sleeps. It starts no more once one has failed.
func runTrials(t *testing.T, trials int, play func(i int)) {
	var players sync.WaitGroup
	var next atomic.Int64
	for range *sideBySide {
		players.Go(func() {
			for i := int(next.Add(1)) - 1; i < trials && !t.Failed(); i = int(next.Add(1)) - 1 {
				play(i)
			}
		})
	}
	players.Wait()
}

// schedule repeats the chosen faults, in a new order each time, and splits them into trials. A failover gets a trial of its own.
func schedule(chosen []fault, count int, random *rand.Rand) (trials [][]fault) {
	var all []fault
	for len(all) < count {
		random.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
		all = append(all, chosen...)
	}
	trials = slices.Collect(slices.Chunk(where(all[:count], func(f fault) bool { return f.name != sentinelFailover }), faultsPerTrial))
	return slices.AppendSeq(trials, slices.Chunk(where(all[:count], func(f fault) bool { return f.name == sentinelFailover }), 1))
}

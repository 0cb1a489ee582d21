//go:build unix && !race

package failure

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// report is what one trial, or all of them, came to. Times are reported and never asserted: they depend on the machine.
type report struct {
	recoveries map[string][]time.Duration
	outcomes   map[string]int
	// changes has the outcomes of changes of ballots, which outcomes counts too.
	changes map[string]int
	// checkouts does the same for the offer, by action and outcome.
	checkouts map[string]int
	// meeting does the same for the motion, and counts what was sealed.
	meeting map[string]int
	// writes counts what was acknowledged to the trial's own clients and to the clerk, by mutation.
	writes             map[string]int
	lost, doubled      int
	slowestUnavailable time.Duration

	trials map[load]int
	// targetsMet has, for each trial with a crowd, how many targets gave it a verdict.
	targetsMet []int
	// closesSeen counts the targets that were shown as closed.
	closesSeen int
	// guestVotes counts those that were accepted on the board, and idled the times that one of its articles left Redis for being idle.
	guestVotes, idled int
	// bursts has what each had piled up when its fault struck.
	bursts []backlog
}

func newReport() *report {
	return &report{recoveries: map[string][]time.Duration{}, outcomes: map[string]int{}, changes: map[string]int{}, checkouts: map[string]int{}, meeting: map[string]int{}, writes: map[string]int{}, trials: map[load]int{}}
}

func (r *report) count(c *call) {
	if r.outcomes[c.outcome]++; c.action == change {
		r.changes[c.outcome]++
	}
	if c.entity == motion {
		r.meeting[fmt.Sprint(c.action, " ", c.outcome)]++
	}
	if c.entity == offer {
		r.checkouts[fmt.Sprint(c.action, " ", c.outcome)]++
	}
}

func (r *report) countCrowd(c *crowd) {
	met := map[*target]bool{}
	for _, call := range c.calls {
		if r.outcomes[call.outcome]++; call.outcome == kit.OK && call.byGuest() {
			r.guestVotes++
		}
		if !unknown(call.outcome) {
			met[call.on] = true
		} else if call.outcome == unavailable && !call.frozen {
			r.slowestUnavailable = max(r.slowestUnavailable, call.answered.Sub(call.sent))
		}
	}
	r.targetsMet = append(r.targetsMet, len(met))
	r.closesSeen += len(groupBy(c.sightings, func(s sighting) *target { return s.on }))
}

func (r *report) add(trial *report) {
	for name, times := range trial.recoveries {
		r.recoveries[name] = append(r.recoveries[name], times...)
	}
	for outcome, calls := range trial.outcomes {
		r.outcomes[outcome] += calls
	}
	for outcome, calls := range trial.changes {
		r.changes[outcome] += calls
	}
	for outcome, calls := range trial.checkouts {
		r.checkouts[outcome] += calls
	}
	for what, count := range trial.meeting {
		r.meeting[what] += count
	}
	for name, count := range trial.writes {
		r.writes[name] += count
	}
	for kind, trials := range trial.trials {
		r.trials[kind] += trials
	}
	r.lost += trial.lost
	r.doubled += trial.doubled
	r.slowestUnavailable = max(r.slowestUnavailable, trial.slowestUnavailable)
	r.targetsMet = append(r.targetsMet, trial.targetsMet...)
	r.closesSeen += trial.closesSeen
	r.guestVotes += trial.guestVotes
	r.idled += trial.idled
	r.bursts = append(r.bursts, trial.bursts...)
}

// neverAcknowledged returns the mutations of the schema that the run has not tried out.
func (r *report) neverAcknowledged() (names []string) {
	for _, field := range generated.NewExecutableSchema(generated.Config{}).Schema().Mutation.Fields {
		if r.writes[field.Name] == 0 {
			names = append(names, field.Name)
		}
	}
	return names
}

func (r *report) print() {
	table, struck, late := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0), 0, 0
	fmt.Fprintln(table, "fault\truns\tmedian recovery\tslowest\ttarget\tover it")
	for _, f := range faults {
		if times := slices.Sorted(slices.Values(r.recoveries[f.name])); len(times) > 0 {
			over := len(where(times, func(d time.Duration) bool { return d > f.target }))
			struck, late = struck+len(times), late+over
			fmt.Fprintf(table, "%s\t%d\t%.2f s\t%.2f s\t%.0f s\t%d\n", f.name, len(times), times[len(times)/2].Seconds(), slices.Max(times).Seconds(),
				f.target.Seconds(), over)
		}
	}
	table.Flush()
	fmt.Printf("%d faults: %d lost, %d doubled, %d recoveries over their target; the slowest UNAVAILABLE took %.1f s\n",
		struck, r.lost, r.doubled, late, r.slowestUnavailable.Seconds())
	r.printLoad()
	for _, outcome := range slices.Sorted(maps.Keys(r.outcomes)) {
		fmt.Printf("%8d %s\n", r.outcomes[outcome], outcome)
	}
}

// printLoad shows that the faults met what the trials were meant to bring.
func (r *report) printLoad() {
	fmt.Printf("trials: %d quiet, %d wide, %d with bursts\n", r.trials[quiet], r.trials[wide], r.trials[bursts])
	if met := slices.Sorted(slices.Values(r.targetsMet)); len(met) > 0 {
		fmt.Printf("a crowd met %d to %d entities a trial, %d in the median; %d were shown as closed\n", met[0], met[len(met)-1], met[len(met)/2], r.closesSeen)
	}
	fmt.Printf("the board: %d votes by guests; %d idle articles left Redis\n", r.guestVotes, r.idled)
	fmt.Printf("changes of ballots: %v\n", r.changes)
	fmt.Printf("checkouts: %v\n", r.checkouts)
	fmt.Printf("the meeting: %v\n", r.meeting)
	fmt.Printf("acknowledged writes: %v\n", r.writes)
	full, long := 0, 0
	for _, burst := range r.bursts {
		full += burst.fullBatches
		if burst.commands > roundCommands {
			long++
		}
	}
	fmt.Printf("%d bursts made %d full batches of %d; %d left over %d commands in the journal for their fault\n", len(r.bursts), full, fullBatch, long, roundCommands)
}

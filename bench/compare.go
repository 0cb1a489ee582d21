package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

const defaultRounds = 3

// figures are what one round has measured.
type figures struct {
	mu     sync.Mutex
	names  []string
	values map[string]float64
}

// report adds a figure. Of several with one name the largest stays, which suits a peak or a longest wait.
func (f *figures) report(name string, value float64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if earlier, found := f.values[name]; found {
		value = max(value, earlier)
	} else {
		f.names = append(f.names, name)
	}
	f.values[name] = value
}

func (f *figures) reportTime(name string, took time.Duration) {
	f.report(name+", ms", took.Seconds()*1000)
}

// compare gives the contenders their rounds in turn, so that a drift in the machine's speed falls on all alike.
func compare(s scenario, in shape) {
	rounds := defaultRounds
	if s.long || flags.Smoke {
		rounds = 1
	}
	rounds = cmp.Or(flags.Rounds, rounds)
	all, began := contenders(s, in), time.Now()
	measured := make([][]*figures, len(all))
	for round := range rounds {
		for i, who := range all {
			progress("%s, round %d: %s", s.name, round+1, who.name)
			measured[i] = append(measured[i], runRound(s, who))
		}
	}
	fmt.Printf("\n### %s\n\n%+v; rounds: %d; took %v\n\n", s.title, in, rounds, time.Since(began).Round(time.Second))
	printTable(all, measured)
}

// printTable has a row for each figure, with each contender's median and this build's ratio to it.
func printTable(all []contender, measured [][]*figures) {
	header := []string{"", all[0].name}
	for _, other := range all[1:] {
		header = append(header, other.name, all[0].name+" ÷ "+other.name)
	}
	printRow(header)
	printRow(slices.Repeat([]string{"---"}, len(header)))
	for _, name := range measured[0][0].names {
		ours := valuesOf(name, measured[0])
		row := []string{name, summary(ours)}
		for _, rounds := range measured[1:] {
			theirs := valuesOf(name, rounds)
			row = append(row, summary(theirs), summary(ratios(ours, theirs)))
		}
		printRow(row)
	}
}

func valuesOf(name string, rounds []*figures) (values []float64) {
	for _, round := range rounds {
		if value, found := round.values[name]; found {
			values = append(values, value)
		}
	}
	return values
}

// ratios divides round by round, because rounds that ran next to each other had nearly the same machine.
func ratios(ours, theirs []float64) (each []float64) {
	for round := range min(len(ours), len(theirs)) {
		if theirs[round] != 0 {
			each = append(each, ours[round]/theirs[round])
		}
	}
	return each
}

// summary is the median of some rounds, and their range.
func summary(rounds []float64) string {
	switch len(rounds) {
	case 0:
		return ""
	case 1:
		return format(rounds[0])
	}
	return fmt.Sprintf("%s (%s to %s)", format(median(rounds)), format(slices.Min(rounds)), format(slices.Max(rounds)))
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func format(value float64) string {
	if value < 100 {
		return fmt.Sprintf("%.3g", value)
	}
	return fmt.Sprintf("%.0f", value)
}

func printRow(cells []string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// progress prints a line apart from the tables. The last one before a failure says where that was.
func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

package main

import (
	"fmt"
	"slices"

	"github.com/ovation/ovation/bench/load"
)

// series has, for each column of a table, a figure from each round.
type series [][]float64

func (s *series) add(round ...float64) {
	for column, figure := range round {
		if column == len(*s) {
			*s = append(*s, nil)
		}
		(*s)[column] = append((*s)[column], figure)
	}
}

func (s series) medians() (cells []string) {
	for _, rounds := range s {
		cells = append(cells, format(median(rounds)))
	}
	return cells
}

// ratioColumns name what ratios returns.
var ratioColumns = []string{"ratio", "range of ratios"}

// ratios divides round by round, because rounds that ran next to each other had nearly the same machine.
func ratios(measured, base []float64) []string {
	each := make([]float64, len(measured))
	for round := range each {
		each[round] = measured[round] / base[round]
	}
	return []string{fmt.Sprintf("%.2f", median(each)), fmt.Sprintf("%.2f to %.2f", slices.Min(each), slices.Max(each))}
}

// sideBySide is a row of labels, the two medians, and ratioColumns.
func sideBySide(measured, base []float64, labels ...string) []string {
	return slices.Concat(labels, series{measured, base}.medians(), ratios(measured, base))
}

// rateAndLatency gives the columns that most comparisons begin with.
func rateAndLatency(samples load.Samples) []float64 {
	return []float64{samples.PerSecond(), milliseconds(samples.Latency(0.5)), milliseconds(samples.Latency(0.99))}
}

func latency(samples load.Samples, share float64) string {
	return format(milliseconds(samples.Latency(share)))
}

func formatAll(figures []float64) (cells []string) {
	for _, figure := range figures {
		cells = append(cells, format(figure))
	}
	return cells
}

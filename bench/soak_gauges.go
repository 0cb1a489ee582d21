package main

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// allowedGrowth is the share by which a gauge's last quarter may pass its second, besides its noise.
	allowedGrowth = 0.1
	// fewestReadings is two minutes of them, at one for each act. In a shorter soak the second quarter is still warming up.
	fewestReadings = int(2 * time.Minute * actsAtOnce / actLength)
	fallBackWithin = 30 * time.Second
)

// gauge is something that a leak would raise.
type gauge struct {
	name string
	// metric is empty for Redis's keys, which the server does not report.
	metric      string
	unit, noise float64
	// fallsBack is false for memory, which Go gives back in its own time.
	fallsBack bool
}

var gauges = []gauge{
	{"Resident MB", "process_resident_memory_bytes", megabyte, 8, false},
	// The collector sets its goal by what was alive at its last run, so this has no sawtooth.
	{"Heap goal MB", "go_memstats_next_gc_bytes", megabyte, 4, false},
	{"Goroutines", "go_goroutines", 1, 60, true},
	{"Open files", "process_open_fds", 1, 60, true},
	{"Watchers", "ovation_watchers", 1, 0, true},
	{"Redis keys", "", 1, 10, true},
}

// reading has a value for each gauge's name.
type reading map[string]float64

func (r reading) String() string {
	var parts []string
	for _, g := range gauges {
		parts = append(parts, fmt.Sprintf("%s %.0f", g.name, r[g.name]))
	}
	return strings.Join(parts, ", ")
}

func readGauges(metricsAddr string) reading {
	_, text := get("http://" + metricsAddr + "/metrics")
	now := reading{"Redis keys": redisKeys()}
	for _, g := range gauges {
		if g.metric != "" {
			// A metric that the server lacks is an empty number, which fails the run.
			_, rest, _ := strings.Cut(string(text), "\n"+g.metric+" ")
			value, _, _ := strings.Cut(rest, "\n")
			now[g.name] = must(strconv.ParseFloat(value, 64)) / g.unit
		}
	}
	return now
}

// judgeGauges compares the soak's last quarter with its second, since the first is for pools and caches to fill.
// Now that the load has gone, the gauges must also fall back to about where they were before it.
func (s *site) judgeGauges(idle reading, readings []reading, metricsAddr string) {
	s.stopOtherWork()
	http.DefaultClient.CloseIdleConnections()
	after := readGauges(metricsAddr)
	staysUp := func(g gauge) bool { return g.fallsBack && after[g.name] > idle[g.name]+g.noise }
	for deadline := time.Now().Add(fallBackWithin); slices.ContainsFunc(gauges, staysUp); after = readGauges(metricsAddr) {
		if time.Now().After(deadline) {
			failf("the gauges stayed at %s after the load, from %s before it", after, idle)
		}
		time.Sleep(100 * time.Millisecond)
	}
	for _, g := range gauges {
		s.report(g.name+", before", idle[g.name])
		if quarter := len(readings) / 4; len(readings) >= fewestReadings {
			early, late := g.medianIn(readings[quarter:2*quarter]), g.medianIn(readings[len(readings)-quarter:])
			if late > early*(1+allowedGrowth)+g.noise {
				failf("%s grew from %.0f in the second quarter to %.0f in the last", g.name, early, late)
			}
			s.report(g.name+", second quarter", early)
			s.report(g.name+", last quarter", late)
		}
		s.report(g.name+", after", after[g.name])
	}
}

func (g gauge) medianIn(readings []reading) float64 {
	var values []float64
	for _, each := range readings {
		values = append(values, each[g.name])
	}
	return median(values)
}

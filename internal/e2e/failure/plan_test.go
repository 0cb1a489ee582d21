//go:build unix && !race

package failure

import (
	"fmt"
	"slices"
	"strings"
)

// load is what a trial has besides its own few clients.
type load string

const (
	quiet load = "quiet"
	// wide adds the crowd.
	wide load = "wide"
	// bursts adds the crowd, and a burst before some of the faults.
	bursts load = "bursts"
)

// loads are taken in turn. Bursts come first, so that even a run of one trial has full batches.
var loads = []load{bursts, wide, quiet}

// plan is what a trial will do.
type plan struct {
	faults []fault
	load   load
}

func (p plan) has(name string) bool {
	return slices.ContainsFunc(p.faults, func(f fault) bool { return f.name == name })
}

func (p plan) String() string {
	var names []string
	for _, f := range p.faults {
		names = append(names, f.name)
	}
	return fmt.Sprintf("%s: %s", p.load, strings.Join(names, ", "))
}

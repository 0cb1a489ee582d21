package live

import (
	"context"
	"slices"
	"time"

	"github.com/ovation/ovation/internal/identity"
)

const (
	lookupGap        = time.Second
	maxLookupCallers = 1000
)

// side says whether a watcher has passed the gate. While that is unknown, the watcher is sent nothing.
type side uint8

const (
	unknown side = iota
	outside
	passed
)

func (s side) has(watcher *Watcher) bool { return watcher.side == s }

// gate is what a feed's last execution asked for with Gate.
type gate struct {
	name   string
	lookup Lookup
	// dueAt is when those outside are next looked up.
	dueAt time.Time
}

func (g *gate) set(run *execution, watchers []*Watcher) {
	if g.name != run.gate {
		for _, watcher := range watchers {
			watcher.side = unknown
		}
	}
	g.name, g.lookup = run.gate, run.lookup
}

// lookUp finds the side of those who have none and, if it is time, of those outside.
func (g *gate) lookUp(ctx context.Context, watchers []*Watcher) error {
	now := time.Now()
	due := !now.Before(g.dueAt)
	if due {
		g.dueAt = now.Add(lookupGap)
	}
	var asking []*Watcher
	for _, watcher := range watchers {
		switch {
		case watcher.caller == nil:
			watcher.side = outside
		case watcher.side == unknown, watcher.side == outside && due:
			asking = append(asking, watcher)
		}
	}
	for chunk := range slices.Chunk(asking, maxLookupCallers) {
		callers := make([]*identity.Caller, len(chunk))
		for i, watcher := range chunk {
			callers[i] = watcher.caller
		}
		answers, err := g.lookup(ctx, callers)
		if err != nil {
			return err
		}
		for i, watcher := range chunk {
			watcher.side = outside
			if answers[i] {
				watcher.side = passed
			}
		}
	}
	return nil
}

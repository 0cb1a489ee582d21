package live_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/live"
)

func TestOnlyACrowdsDeliveriesRestAndOnlyOnAFullServer(t *testing.T) {
	for name, row := range map[string]struct {
		watchers int
		busy     bool
		values   int
	}{
		"a crowd on a full server":      {51, true, 10},
		"a crowd with time to spare":    {51, false, 40},
		"a small room on a full server": {50, true, 40},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				s.sendingTakes, s.scheduler.ProcessorsAreBusy = 100*ms, func() bool { return row.busy }
				var seen *screen
				for range row.watchers {
					seen = s.watch("number", nil, func(context.Context) live.Result { return value(fmt.Sprint(s.number.Load())) })
				}
				for range 400 {
					vote, _ := s.scheduler.Begin(s.Context(), share.Votes, 1)
					vote.Done()
					s.change()
					s.wait(10 * ms)
				}
				assert.InDelta(s, row.values, len(seen.all()), 2)
			})
		})
	}
}

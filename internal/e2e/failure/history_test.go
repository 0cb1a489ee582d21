//go:build unix && !race

package failure

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const searchTime = time.Minute

// checkHistory has porcupine find one order of an entity's mutations that explains every answer, and ends on SQL's figures.
func (r *trial) checkHistory(on entity, a *archive) {
	first, last := map[entity]figures{article: {count: 1}, coupon: {total: firstStock}, offer: {total: offerStock}, motion: {eligibleShares: electors}}[on], map[entity]figures{
		article: {count: len(where(a.votes, counted))},
		poll:    {count: len(where(a.ballots, counted)), stopped: a.terms.Closed},
		coupon:  {count: len(a.claims), used: a.used(), total: a.terms.Total, stopped: a.terms.Paused},
		offer:   a.offer.figures,
		motion:  a.motion.figures,
	}[on]
	model := porcupine.Model{
		Init: func() any { return state{figures: first} },
		Step: func(before, input, _ any) (bool, any) {
			c := input.(*call)
			outcome, after := before.(state).apply(c)
			return outcome == c.outcome && (c.action != tally || after.figures == last), after
		},
		DescribeOperation: func(input, _ any) string { return input.(*call).String() },
	}
	end := time.Since(r.began)
	var history []porcupine.Operation
	for _, c := range append(r.settled(on, a, end), &call{request: request{action: tally}, outcome: kit.OK, sent: end + 1, answered: end + 2}) {
		history = append(history, porcupine.Operation{ClientId: c.number % 16, Input: c, Call: int64(c.sent), Return: int64(c.answered)})
	}
	result, search := porcupine.CheckOperationsVerbose(model, history, searchTime)
	if result != porcupine.Ok {
		picture := filepath.Join(os.TempDir(), fmt.Sprintf("ovation-history-%d-%s.html", r.began.UnixMilli(), on))
		assert.NoError(r.t, porcupine.VisualizePath(model, search, picture))
		assert.Fail(r.t, fmt.Sprintf("porcupine says %s of the %s's history; see %s", result, on, picture))
	}
}

// settled looks up in SQL what became of each call whose outcome was unknown. One that left no trace did nothing.
// Any other must have been accepted, at some time between its sending and the end. If porcupine had to try both
// outcomes for each such call, its search would not finish.
func (r *trial) settled(on entity, a *archive, end time.Duration) (calls []*call) {
	history := where(r.history, func(c *call) bool { return c.entity == on && c.outcome != busy })
	slices.SortFunc(history, func(a, b *call) int { return cmp.Compare(a.sent, b.sent) })
	unvotes, claimed := map[int]int{}, map[request]bool{}
	for _, c := range history {
		if c.action == unvote && c.outcome == kit.OK {
			unvotes[c.user]++
		}
	}
	for _, c := range history {
		if !c.unknown() {
			calls = append(calls, c)
			continue
		}
		// Unvotes and claims leave no call's number. The earliest that could have done it stands for any later one.
		effects := a.traces(c)
		if c.action == unvote && unvotes[c.user] < a.withdrawals(c.request) {
			unvotes[c.user]++
			effects = []string{""}
		} else if c.action == claim && !claimed[c.request] {
			claimed[c.request], effects = true, a.records(c)
		}
		for _, value := range effects {
			accepted := *c
			accepted.outcome, accepted.value, accepted.answered = kit.OK, value, end
			calls = append(calls, &accepted)
		}
	}
	if on == offer {
		expiries := a.offer.expiries(r.began, end)
		r.report.checkouts[string(expire)] += len(expiries)
		calls = append(calls, expiries...)
	}
	return calls
}

package poll

import (
	"slices"

	"github.com/ovation/ovation/internal/feature/roll"
)

// ResultsArePublic reports whether everyone may see the counts.
func (p *Poll) ResultsArePublic() bool {
	return p.ResultsVisibility == Always || (p.ResultsVisibility != Hidden && p.Status() == Closed)
}

// ResultsNeedBallot reports whether those who have voted, and only they, may see the counts.
func (p *Poll) ResultsNeedBallot() bool {
	return p.ResultsVisibility == AfterVote && !p.ResultsArePublic()
}

// countsAreSecret reports whether nobody at all may see the counts. Staff see who votes, so a count that moved would tell them how.
func (p *Poll) countsAreSecret() bool { return p.Secret && p.Status() != Closed }

// Result is an option with its counts, which are nil while they are hidden.
type Result struct {
	Option
	// Of is the poll whose counts these are.
	Of      *Row
	Votes   *int
	Weight  *roll.Weight
	Percent *float64
}

// Results returns the options, with their counts if the caller may see them.
func (p *Poll) Results(visible bool) []*Result {
	visible = visible && !p.countsAreSecret()
	// Every reply to a ballot comes here, so the options share one allocation.
	results, all := make([]*Result, len(p.Options)), make([]struct {
		Result
		weight  roll.Weight
		percent float64
	}, len(p.Options))
	for i, option := range p.Options {
		each := &all[i]
		if each.Result = (Result{Option: option, Of: p.Row}); visible {
			each.weight = p.WeightOf(i)
			each.percent = percentOf(each.weight, p.CastWeight())
			each.Votes, each.Weight, each.Percent = &p.OptionVotes[i], &each.weight, &each.percent
		}
		results[i] = &each.Result
	}
	return results
}

func percentOf(part, whole roll.Weight) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (r *Result) isAmong(results []*Result) bool {
	return slices.ContainsFunc(results, func(other *Result) bool { return other.ID == r.ID })
}

// rank is 1 and the number of options that can win and have more weight, so options in a tie share theirs.
// It is nil for an option that is not running for a seat, and while the counts are hidden.
func (r *Result) rank() *int {
	if r.Weight == nil || r.CannotWin || r.Of.Kind != Choice {
		return nil
	}
	rank := 1
	for i, other := range r.Of.Options {
		if other.CanWin() && r.Of.WeightOf(i) > *r.Weight {
			rank++
		}
	}
	return &rank
}

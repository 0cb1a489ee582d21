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
	// Every reply to a ballot comes here, so the options share their allocations.
	results, all, shares := make([]*Result, len(p.Options)), make([]Result, len(p.Options)), make([]float64, len(p.Options))
	for i, option := range p.Options {
		if all[i] = (Result{Option: option, Of: p.Row}); visible {
			shares[i] = 100 * float64(p.OptionVotes[i]) / float64(max(p.BallotCount, 1))
			all[i].Votes, all[i].Percent = &p.OptionVotes[i], &shares[i]
		}
		results[i] = &all[i]
	}
	return results
}

// Winners returns the options that can win and have the most votes, or nil unless the poll is closed.
func (p *Poll) Winners() []*Result {
	if p.Status() != Closed {
		return nil
	}
	winners, most := []*Result{}, 1
	for _, result := range p.Results(true) {
		switch votes := *result.Votes; {
		case result.CannotWin || votes < most:
		case votes == most:
			winners = append(winners, result)
		default:
			winners, most = []*Result{result}, votes
		}
	}
	return winners
}

func (r *Result) isAmong(results []*Result) bool {
	return slices.ContainsFunc(results, func(other *Result) bool { return other.ID == r.ID })
}

// rank is 1 and the number of options that can win and have more votes, so options in a tie share theirs.
func (r *Result) rank() int {
	rank := 1
	for i, other := range r.Of.Options {
		if other.CanWin() && r.Of.OptionVotes[i] > *r.Votes {
			rank++
		}
	}
	return rank
}

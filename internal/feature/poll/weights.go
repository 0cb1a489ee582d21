package poll

import "github.com/ovation/ovation/internal/feature/roll"

// isWeighted reports whether its ballots can differ in weight. Only then does it store any weights, so other polls pay nothing for them.
// This cannot change after the first ballot.
func (r *Row) isWeighted() bool { return r.RollID != nil && r.Weighted && !r.Secret }

func (r *Row) weigh(number int, weight roll.Weight) roll.Weight {
	if r.isWeighted() {
		return weight
	}
	return roll.Weight(number) * roll.One
}

// WeightOf returns the weight of the counted ballots that chose the option at a position.
func (r *Row) WeightOf(position int) roll.Weight {
	if r.isWeighted() {
		return r.OptionWeights[position]
	}
	return r.weigh(r.OptionVotes[position], 0)
}

// CastWeight returns the weight of the counted ballots.
func (r *Row) CastWeight() roll.Weight { return r.weigh(r.BallotCount, r.BallotWeight) }

// VoterWeight returns the weight of those who have a counted ballot. It is below CastWeight where a voter has several.
func (r *Row) VoterWeight() roll.Weight { return r.weigh(r.VoterCount, r.BallotWeight) }

// EligibleWeight returns the weight of those in EligibleCount, or nil if anyone may vote.
func (r *Row) EligibleWeight() *roll.Weight {
	if r.EligibleCount == nil {
		return nil
	}
	return new(r.weigh(*r.EligibleCount, r.WeightOfEligible))
}

// clearCounts gives a poll with no ballots a counter for each option.
func (r *Row) clearCounts() {
	if r.Counts = (Counts{OptionVotes: make([]int, len(r.Options))}); r.isWeighted() {
		r.OptionWeights = make([]roll.Weight, len(r.Options))
	}
}

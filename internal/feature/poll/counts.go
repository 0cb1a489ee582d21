package poll

import (
	"slices"

	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/vote"
)

// Counts is what ballots change.
type Counts struct {
	// OptionVotes is in the order of the options.
	OptionVotes []int `gorm:"serializer:json" json:"option_votes"`
	BallotCount int   `json:"ballots"`
	VoterCount  int   `json:"voters"`
	// Only a weighted poll has these two.
	OptionWeights []roll.Weight `gorm:"serializer:json" json:"option_weights,omitzero"`
	BallotWeight  roll.Weight   `json:"weight,omitzero"`
}

// addBallots and addVotes take a nil weight unless the poll is weighted.
func (c *Counts) addBallots(times int, weight *roll.Weight) {
	if c.BallotCount += times; weight != nil {
		c.BallotWeight += roll.Weight(times) * *weight
	}
}

func (c *Counts) addVotes(positions []int, times int, weight *roll.Weight) {
	for _, position := range positions {
		if addAt(&c.OptionVotes, position, times); weight != nil {
			addAt(&c.OptionWeights, position, roll.Weight(times)**weight)
		}
	}
}

// addAt lengthens the list as needed, since a round does not know how many options a poll has.
func addAt[N int | roll.Weight](list *[]N, position int, more N) {
	*list = append(*list, make([]N, max(0, position+1-len(*list)))...)
	(*list)[position] += more
}

// count adds a ballot to the counts so many times, which may be negative. It reports false for an unknown option.
func (r *Row) count(ballot *vote.Vote, times int) bool {
	var positions []int
	for _, id := range ballot.OptionIDs() {
		positions = append(positions, r.positionOf(id))
	}
	if slices.Contains(positions, -1) {
		return false
	}
	r.addBallots(times, ballot.Weight)
	r.addVotes(positions, times, ballot.Weight)
	return true
}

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

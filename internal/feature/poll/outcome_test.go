package poll

import (
	"flag"
	"fmt"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ovation/ovation/internal/feature/roll"
)

// meeting is a closed poll with the ballots behind its counts. Its methods work from the ballots, in exact fractions.
type meeting struct {
	*Poll
	ballots []drawnBallot
	absent  *big.Rat
}

type drawnBallot struct {
	weight *big.Rat
	chosen []int
}

// Weights are small multiples of one unit, so that ties and exact thresholds are common. The largest unit passes a float's
// precision and 64 bits once it is multiplied by a large denominator.
func drawMeeting(t *rapid.T) meeting {
	row := &Row{
		Settled: true, Kind: rapid.SampledFrom([]Kind{Choice, Motion, Rating}).Draw(t, "kind"), Seats: 1, RollID: new("roll"),
		Weighted: rapid.Bool().Draw(t, "weighted"), MajorityOf: rapid.SampledFrom([]MajorityBase{ForAndAgainst, Cast, Eligible}).Draw(t, "base"),
		Majority: drawShare(t), Quorum: drawShare(t), MinVoters: rapid.Ptr(rapid.IntRange(1, 4), true).Draw(t, "minVoters"), EligibleCount: new(0),
	}
	positions := []int{0, 1, 2, 3, 4}[:rapid.IntRange(2, 5).Draw(t, "options")]
	for _, position := range positions {
		row.Options = append(row.Options, Option{ID: fmt.Sprint(position), CannotWin: rapid.IntRange(0, 5).Draw(t, "cannotWin") == 5})
	}
	if row.Kind == Choice {
		row.Seats = rapid.IntRange(1, len(positions)).Draw(t, "seats")
	}
	row.clearCounts()

	m, unit := meeting{Poll: &Poll{Row: row}, absent: new(big.Rat)}, rapid.SampledFrom([]roll.Weight{1, 3333, roll.One, 277_777_777_777}).Draw(t, "unit")
	for range rapid.IntRange(1, 12).Draw(t, "members") {
		weight := roll.One
		if row.Weighted {
			weight = unit*roll.Weight(rapid.IntRange(1, 3).Draw(t, "units")) + roll.Weight(rapid.IntRange(0, 8).Draw(t, "extra")/8)
			row.WeightOfEligible += weight
		}
		*row.EligibleCount++
		exact := big.NewRat(int64(weight), int64(roll.One))
		if rapid.IntRange(0, 3).Draw(t, "absent") == 3 {
			m.absent.Add(m.absent, exact)
			continue
		}
		chosen := rapid.SliceOfNDistinct(rapid.SampledFrom(positions), 1, row.Seats, rapid.ID).Draw(t, "chosen")
		m.ballots = append(m.ballots, drawnBallot{exact, chosen})
		row.BallotCount, row.VoterCount = row.BallotCount+1, row.VoterCount+1
		for _, position := range chosen {
			if row.OptionVotes[position]++; row.Weighted {
				row.OptionWeights[position] += weight
			}
		}
		if row.Weighted {
			row.BallotWeight += weight
		}
	}
	return m
}

func drawShare(t *rapid.T) *Share {
	if rapid.IntRange(0, 2).Draw(t, "none") == 0 {
		return nil
	}
	denominator, scale := rapid.IntRange(1, 5).Draw(t, "denominator"), rapid.SampledFrom([]int{1, 429_496_729}).Draw(t, "scale")
	return &Share{Numerator: scale * rapid.IntRange(1, denominator).Draw(t, "numerator"), Denominator: scale * denominator, OrEqual: rapid.Bool().Draw(t, "orEqual")}
}

func (m meeting) cast() *big.Rat {
	sum := new(big.Rat)
	for _, ballot := range m.ballots {
		sum.Add(sum, ballot.weight)
	}
	return sum
}

func (m meeting) weight(position int) *big.Rat {
	sum := new(big.Rat)
	for _, ballot := range m.ballots {
		for _, chosen := range ballot.chosen {
			if chosen == position {
				sum.Add(sum, ballot.weight)
			}
		}
	}
	return sum
}

func reaches(part, whole *big.Rat, share Share) bool {
	order := new(big.Rat).Quo(part, whole).Cmp(big.NewRat(int64(share.Numerator), int64(share.Denominator)))
	return order == 1 || (share.OrEqual && order == 0)
}

func (m meeting) expected() (verdict Verdict, winners, tied []string) {
	eligible := new(big.Rat).Add(m.cast(), m.absent)
	switch {
	case m.Kind == Rating:
		return "", nil, nil
	case m.MinVoters != nil && len(m.ballots) < *m.MinVoters, m.Quorum != nil && !reaches(m.cast(), eligible, *m.Quorum):
		return NoQuorum, nil, nil
	case m.Kind == Choice:
		return m.expectedSeats()
	}
	decided, majority := new(big.Rat).Add(m.weight(0), m.weight(1)), Share{Numerator: 1, Denominator: 2}
	if m.Majority != nil {
		majority = *m.Majority
	}
	switch {
	case decided.Sign() == 0:
		return NoVotes, nil, nil
	case reaches(m.weight(0), map[MajorityBase]*big.Rat{ForAndAgainst: decided, Cast: m.cast(), Eligible: eligible}[m.MajorityOf], majority):
		return Carried, nil, nil
	}
	return Failed, nil, nil
}

// An option has won if it gets a seat however its ties are broken, and is tied if that depends on how.
func (m meeting) expectedSeats() (verdict Verdict, winners, tied []string) {
	for position, option := range m.Options {
		ahead, levelOrAhead := m.rivals(position)
		switch {
		case option.CannotWin || m.weight(position).Sign() == 0:
		case levelOrAhead < m.Seats:
			winners = append(winners, option.ID)
		case ahead < m.Seats:
			tied = append(tied, option.ID)
		}
	}
	switch {
	case tied != nil && m.Seats == 1:
		return Tied, tied, tied
	case tied != nil:
		return Tied, winners, tied
	case winners == nil:
		return NoVotes, nil, nil
	}
	return Won, winners, nil
}

func (m meeting) rivals(position int) (ahead, levelOrAhead int) {
	for other, option := range m.Options {
		if order := m.weight(other).Cmp(m.weight(position)); other != position && option.CanWin() && order >= 0 {
			ahead, levelOrAhead = ahead+order, levelOrAhead+1
		}
	}
	return ahead, levelOrAhead
}

func idsOf(results []*Result) (ids []string) {
	for _, result := range results {
		ids = append(ids, result.ID)
	}
	return ids
}

func TestOutcomesMatchExactFractions(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "5000", "rapid.nofailfile": "true"} {
		if set := flag.Lookup(name); set.Value.String() == set.DefValue {
			require.NoError(t, flag.Set(name, value))
		}
	}
	met := map[Verdict]bool{}
	rapid.Check(t, func(t *rapid.T) {
		m := drawMeeting(t)
		verdict, winners, tied := m.expected()
		met[verdict] = true
		if outcome := m.Outcome(); m.Kind == Rating {
			require.Nil(t, outcome)
		} else {
			require.Equal(t, verdict, outcome.Verdict)
			require.Equal(t, tied, idsOf(outcome.Tied))
		}
		require.NotNil(t, m.Winners())
		require.ElementsMatch(t, winners, idsOf(m.Winners()))

		mean := new(big.Rat)
		for position, result := range m.Results(true) {
			share := new(big.Rat)
			if len(m.ballots) > 0 {
				share.Quo(m.weight(position), m.cast())
			}
			mean.Add(mean, new(big.Rat).Mul(share, big.NewRat(int64(position+1), 1)))
			nearest, _ := share.Float64()
			require.InDelta(t, 100*nearest, *result.Percent, 1e-9)
			if ahead, _ := m.rivals(position); m.Kind == Choice && result.CanWin() {
				require.Equal(t, ahead+1, *result.rank())
			} else {
				require.Nil(t, result.rank())
			}
		}
		if nearest, _ := mean.Float64(); m.Kind == Rating && len(m.ballots) > 0 {
			require.InDelta(t, nearest, *m.Mean(), 1e-9)
		} else {
			require.Nil(t, m.Mean())
		}
	})
	assert.Len(t, met, 7, "the draws reach all six verdicts, and ratings")
}

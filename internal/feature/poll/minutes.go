package poll

import (
	"math"
	"strconv"

	"github.com/ovation/ovation/internal/base/money"
)

// minutes is a poll's rule, turnout and verdict as flat values, for the feeds and the results export. What does not apply is nil.
type minutes struct {
	Kind           *Kind          `json:"kind"`
	Seats          *int           `json:"seats"`
	Majority       *string        `json:"majority"`
	MajorityOf     *MajorityBase  `json:"majorityOf"`
	Quorum         *string        `json:"quorum"`
	MinVoters      *int           `json:"minVoters"`
	EligibleCount  *int           `json:"eligibleCount"`
	CastWeight     *money.Decimal `json:"castWeight"`
	EligibleWeight *money.Decimal `json:"eligibleWeight"`
	Turnout        *float64       `json:"turnout"`
	Verdict        *Verdict       `json:"verdict"`
	Mean           *float64       `json:"mean"`
}

func (m minutes) cells() []any {
	return []any{
		m.Kind, m.Seats, m.Majority, m.MajorityOf, m.Quorum, m.MinVoters,
		m.EligibleCount, m.CastWeight, m.EligibleWeight, twoPlaces(m.Turnout), m.Verdict, twoPlaces(m.Mean),
	}
}

// standing is what an option has come to. All of it is nil while the counts are hidden, and the last two until the poll is closed.
type standing struct {
	Weight *money.Decimal `json:"weight"`
	Winner *bool          `json:"winner"`
	Tied   *bool          `json:"tied"`
}

// minutes takes the results that a caller may see, and gives no verdict, mean or standing unless those have their counts.
func (p *Poll) minutes(results []*Result) (minutes, []standing) {
	m := minutes{Kind: &p.Kind, Quorum: p.Quorum.inWords(), MinVoters: p.MinVoters, EligibleCount: p.EligibleCount, CastWeight: new(p.CastWeight().Decimal())}
	switch p.Kind {
	case Choice:
		m.Seats = &p.Seats
	case Motion:
		m.Majority, m.MajorityOf = p.majority().inWords(), &p.MajorityOf
	}
	if eligible := p.EligibleWeight(); eligible != nil {
		m.EligibleWeight, m.Turnout = new(eligible.Decimal()), new(rounded(percentOf(p.VoterWeight(), *eligible), 2))
	}
	standings := make([]standing, len(results))
	if results[0].Votes == nil {
		return m, standings
	}
	if mean := p.Mean(); mean != nil {
		m.Mean = new(rounded(*mean, 2))
	}
	var tied []*Result
	if outcome := p.Outcome(); outcome != nil {
		m.Verdict, tied = &outcome.Verdict, outcome.Tied
	}
	winners := p.Winners()
	for i, result := range results {
		if standings[i].Weight = new(result.Weight.Decimal()); winners != nil {
			standings[i].Winner, standings[i].Tied = new(result.isAmong(winners)), new(result.isAmong(tied))
		}
	}
	return m, standings
}

func rounded(number float64, places int) float64 {
	return math.Round(number*math.Pow10(places)) / math.Pow10(places)
}

func twoPlaces(number *float64) any {
	if number == nil {
		return nil
	}
	return money.Decimal(strconv.FormatFloat(*number, 'f', 2, 64))
}

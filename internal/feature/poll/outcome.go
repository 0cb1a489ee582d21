package poll

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/ovation/ovation/internal/feature/roll"
)

// Verdict is a value of the schema's Verdict.
type Verdict string

// What a poll can have decided.
const (
	Won      Verdict = "WON"
	Tied     Verdict = "TIED"
	Carried  Verdict = "CARRIED"
	Failed   Verdict = "FAILED"
	NoQuorum Verdict = "NO_QUORUM"
	NoVotes  Verdict = "NO_VOTES"
)

// Outcome is what a closed poll has decided.
type Outcome struct {
	Verdict Verdict
	Tied    []*Result
	winners []*Result
}

// Outcome returns nil until the poll is closed, and for a rating, which decides nothing.
func (p *Poll) Outcome() *Outcome {
	switch {
	case p.Status() != Closed || p.Kind == Rating:
		return nil
	case !p.hasQuorum():
		return &Outcome{Verdict: NoQuorum}
	case p.Kind == Motion:
		return &Outcome{Verdict: p.motionVerdict()}
	}
	return fillSeats(p.Results(true), p.Seats)
}

// Winners returns the options that have won a seat, those with the most weight first, or nil unless the poll is closed.
func (p *Poll) Winners() []*Result {
	if p.Status() != Closed {
		return nil
	}
	if outcome := p.Outcome(); outcome != nil && outcome.winners != nil {
		return outcome.winners
	}
	return []*Result{}
}

// Mean returns a rating's mean by weight, or nil if it has no ballots or nobody may see its counts.
func (p *Poll) Mean() *float64 {
	if p.Kind != Rating || p.CastWeight() == 0 || p.countsAreSecret() {
		return nil
	}
	var sum float64
	for position := range p.Options {
		sum += float64(position+1) * float64(p.WeightOf(position))
	}
	return new(sum / float64(p.CastWeight()))
}

func (r *Row) hasQuorum() bool {
	if r.MinVoters != nil && r.VoterCount < *r.MinVoters {
		return false
	}
	return r.Quorum == nil || r.Quorum.isMet(r.VoterWeight(), r.EligibleWeight())
}

// majority returns the share that carries a motion.
func (r *Row) majority() *Share { return cmp.Or(r.Majority, &Share{Numerator: 1, Denominator: 2}) }

func (r *Row) motionVerdict() Verdict {
	inFavour, against := r.WeightOf(0), r.WeightOf(1)
	base := map[MajorityBase]*roll.Weight{ForAndAgainst: new(inFavour + against), Cast: new(r.CastWeight()), Eligible: r.EligibleWeight()}[r.MajorityOf]
	switch {
	case inFavour+against == 0:
		return NoVotes
	case r.majority().isMet(inFavour, base):
		return Carried
	}
	return Failed
}

// fillSeats never breaks a tie: where more options are level than there are seats left, it names them all.
func fillSeats(options []*Result, seats int) *Outcome {
	running := slices.DeleteFunc(options, func(option *Result) bool { return option.CannotWin || *option.Weight == 0 })
	slices.SortStableFunc(running, func(a, b *Result) int { return cmp.Compare(*b.Weight, *a.Weight) })
	switch {
	case len(running) == 0:
		return &Outcome{Verdict: NoVotes}
	case len(running) <= seats || *running[seats].Weight < *running[seats-1].Weight:
		return &Outcome{Verdict: Won, winners: running[:min(seats, len(running))]}
	}
	outcome, lastSeat := &Outcome{Verdict: Tied}, *running[seats-1].Weight
	for _, option := range running {
		if *option.Weight == lastSeat {
			outcome.Tied = append(outcome.Tied, option)
		}
		// Clients of a poll with one seat read a tie from there being several winners.
		if *option.Weight > lastSeat || (*option.Weight == lastSeat && seats == 1) {
			outcome.winners = append(outcome.winners, option)
		}
	}
	return outcome
}

// isMet compares part/whole with the share by cross-multiplying. The products can pass 64 bits.
func (s Share) isMet(part roll.Weight, whole *roll.Weight) bool {
	if whole == nil {
		return false
	}
	gotHigh, gotLow := bits.Mul64(uint64(part), uint64(s.Denominator))
	neededHigh, neededLow := bits.Mul64(uint64(*whole), uint64(s.Numerator))
	order := cmp.Or(cmp.Compare(gotHigh, neededHigh), cmp.Compare(gotLow, neededLow))
	return order > 0 || (order == 0 && s.OrEqual)
}

// inWords is for the feeds and the exports. A spreadsheet would read a bare 2/3 as a date.
func (s *Share) inWords() *string {
	switch {
	case s == nil:
		return nil
	case s.OrEqual:
		return new(fmt.Sprintf("at least %d/%d", s.Numerator, s.Denominator))
	}
	return new(fmt.Sprintf("more than %d/%d", s.Numerator, s.Denominator))
}

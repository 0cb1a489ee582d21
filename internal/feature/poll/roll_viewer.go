package poll

import (
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// IsEligible reports whether a user is on the poll's roll or list of voters, or it has neither.
func (s *Service) IsEligible(ctx context.Context, poll *Poll, userID string) (bool, error) {
	list, err := s.lists.of(ctx, poll.Row)
	return list == nil || list.has(userID), err
}

// WeightOfMember returns what a user's ballot counts for, or will, or nil if they are not on the poll's roll or list of voters.
func (s *Service) WeightOfMember(ctx context.Context, poll *Poll, userID string) (*roll.Weight, error) {
	list, err := s.lists.of(ctx, poll.Row)
	if list == nil || !list.has(userID) {
		return nil, err
	} else if !poll.isWeighted() {
		return new(roll.One), nil
	}
	ballots, err := s.BallotsOf(ctx, journal.Voter{ID: userID}, poll)
	if len(ballots) > 0 {
		return new(ballots[0].CountsFor()), err
	}
	weight, _ := list.weightOf(userID, nil)
	return &weight, err
}

// Represented is a member whose proxy the caller is.
type Represented struct {
	roll.Member
	HasVoted bool
	// Ballot is nil unless the caller cast it.
	Ballot *vote.Vote
}

// RepresentedBy returns the members whose proxy a user is, in the roll's order.
func (s *Service) RepresentedBy(ctx context.Context, poll *Poll, proxyID string) (all []*Represented, err error) {
	list, err := s.lists.of(ctx, poll.Row)
	if list == nil || len(list.byProxy[proxyID]) == 0 {
		return nil, err
	}
	members, byID := list.byProxy[proxyID], map[string]*Represented{}
	for _, member := range members {
		member.Weight = poll.weigh(1, member.Weight)
		byID[member.UserID] = &Represented{Member: member}
		all = append(all, byID[member.UserID])
	}
	var ballots []*vote.Vote
	err = s.sql.Read(ctx, func(db *gorm.DB) (err error) {
		ballots, err = poll.ballotsOf(db, members, ", found.id, option_ids, cast_at, weight, cast_by")
		return err
	})
	for _, ballot := range ballots {
		member := byID[ballot.VoterID]
		if member.HasVoted, member.Weight = true, ballot.CountsFor(); ballot.CastBy != nil && *ballot.CastBy == proxyID {
			member.Ballot = ballot
		}
	}
	return all, err
}

package poll

import (
	"context"

	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// What a voter has done is read from SQL, which has every ballot that was acknowledged and none that can be lost.

// BallotsOf returns the caller's ballots in a poll, oldest first, voided ones too.
func (s *Service) BallotsOf(ctx context.Context, caller journal.Voter, poll *Poll) ([]*vote.Vote, error) {
	if poll.onlyBallot != nil {
		return []*vote.Vote{poll.onlyBallot}, nil
	}
	return poll.ballots.Get(poll.ID, func(ids []string) (map[string][]*vote.Vote, error) {
		ballots, err := s.ballots.Of(ctx, s.sql, caller, ids)
		byPoll := map[string][]*vote.Vote{}
		for _, ballot := range ballots {
			byPoll[ballot.TargetID] = append(byPoll[ballot.TargetID], ballot)
		}
		return byPoll, err
	})
}

// SpentBy returns how many ballots the caller has in a poll, voided ones too.
func (s *Service) SpentBy(ctx context.Context, caller journal.Voter, poll *Poll) (int, error) {
	if poll.spent != nil {
		return *poll.spent, nil
	}
	ballots, err := s.BallotsOf(ctx, caller, poll)
	return len(ballots), err
}

// Participants returns how many ballots some voters have spent in a poll, and how many of those count.
func (s *Service) Participants(ctx context.Context, wanted []journal.ParticipantID) (ledger.Participants, error) {
	return s.participants.Read(ctx, wanted)
}

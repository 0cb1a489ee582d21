package poll

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/journal"
	"github.com/ovation/ovation/internal/vote"
)

// What a voter has done is read from SQL, which has every ballot that was acknowledged and no other.

const votersPerLookup = 1000

// BallotsOf returns a voter's ballots in some polls, oldest first, voided ones too.
func (s *Service) BallotsOf(ctx context.Context, voter journal.Voter, pollIDs []string) (map[string][]*vote.Vote, error) {
	var ballots []*vote.Vote
	err := s.SQL.Read(ctx, func(db *gorm.DB) error { return vote.Standing(db, pollIDs, voter).Order("slot").Find(&ballots).Error })
	byPoll := map[string][]*vote.Vote{}
	for _, ballot := range ballots {
		byPoll[ballot.TargetID] = append(byPoll[ballot.TargetID], ballot)
	}
	return byPoll, err
}

// HaveVoted returns those of the voters who have cast a ballot in a poll, voided or not.
func (s *Service) HaveVoted(ctx context.Context, pollID string, voters []journal.Voter) (found map[journal.Voter]bool, err error) {
	err = s.SQL.Read(ctx, func(db *gorm.DB) (err error) {
		found, err = votersAmong(db, pollID, voters, vote.Counted, vote.Voided)
		return err
	})
	return found, err
}

// HaveCountedBallots returns those of the voters who have a ballot that counts in a poll.
func (s *Service) HaveCountedBallots(ctx context.Context, pollID string, voters []journal.Voter) (found map[journal.Voter]bool, err error) {
	err = s.SQL.Read(ctx, func(db *gorm.DB) (err error) {
		found, err = votersAmong(db, pollID, voters, vote.Counted)
		return err
	})
	return found, err
}

func votersAmong(db *gorm.DB, pollID string, voters []journal.Voter, statuses ...vote.Status) (map[journal.Voter]bool, error) {
	found := map[journal.Voter]bool{}
	for some := range slices.Chunk(voters, votersPerLookup) {
		var ballots []vote.Vote
		if err := vote.Standing(db, []string{pollID}, some...).Where("status IN ?", statuses).
			Select("voter_id, guest").Find(&ballots).Error; err != nil {
			return nil, err
		}
		for _, ballot := range ballots {
			found[ballot.Voter()] = true
		}
	}
	return found, nil
}

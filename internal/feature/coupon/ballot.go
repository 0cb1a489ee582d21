package coupon

import (
	"context"

	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// findBallots notes what SQL says of the ballots that some calls' coupons need, in one query. It refuses none, since a repeat
// must get its first answer even if the ballot has been voided since.
func (s *Service) findBallots(ctx context.Context, pollIDs map[*call]string) error {
	var wanted []journal.ParticipantID
	for c, pollID := range pollIDs {
		wanted = append(wanted, ledger.ParticipantIDs(pollID, c.Voter, journal.Voter{ID: c.guestID, Guest: true})...)
	}
	if len(wanted) == 0 {
		return nil
	}
	voters, err := s.polls.Participants(ctx, wanted)
	for c, pollID := range pollIDs {
		hasBallot := func(voter journal.Voter) bool {
			return voters[journal.ParticipantID{Entity: pollID, Voter: voter}].Counted > 0
		}
		c.Other, c.ballot = nil, detail{HasBallot: new(hasBallot(c.Voter))}
		if guest := (journal.Voter{ID: c.guestID, Guest: true}); !hasBallot(c.Voter) && hasBallot(guest) {
			c.Other, c.ballot = &guest, detail{HasBallot: new(true), UserDigest: journal.Digest(c.Voter.ID)}
		}
	}
	return err
}

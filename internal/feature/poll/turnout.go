package poll

import (
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// The eligible are those on the list of voters, and anyone else who has a counted ballot. Striking off someone who has voted
// leaves their ballot counted, so leaving them out would raise the turnout, even past 100%.

// countEligible looks up only the listed, so it takes no longer for a poll that a million others have voted in.
func (r *Row) countEligible(db *gorm.DB, listed []string) (int, error) {
	eligible := len(listed) + r.VoterCount
	if r.VoterCount == 0 || len(listed) == 0 {
		return eligible, nil
	}
	wanted := make([]journal.ParticipantID, len(listed))
	for i, id := range listed {
		wanted[i] = journal.ParticipantID{Entity: r.ID, Voter: journal.Voter{ID: id}}
	}
	participants, err := vote.Participants(db, wanted)
	for _, participant := range participants {
		eligible -= min(participant.Counted, 1)
	}
	return eligible, err
}

// moveVoters adds to the counts those who have gained their only counted ballot, with the weight 1, or lost it, with -1.
func (r *Row) moveVoters(tx *gorm.DB, voters map[journal.Voter]bool, weight int) error {
	if r.VoterCount += weight * len(voters); r.VoterListID == nil {
		return nil
	}
	list, err := findVoterList(tx, r.ID)
	unlisted := len(voters)
	for _, id := range list.VoterIDs {
		if voters[journal.Voter{ID: id}] {
			unlisted--
		}
	}
	r.EligibleCount = new(*r.EligibleCount + weight*unlisted)
	return err
}

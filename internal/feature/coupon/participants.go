package coupon

import (
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// participants are the users who have claimed, and the guests whose ballots they used.
func participants(db *gorm.DB, wanted []journal.ParticipantID) (ledger.Participants, error) {
	var claimed, unlocked []*ClaimRow
	// vote.Standing gives the reason for BETWEEN.
	err := store.Lookup(db, wanted, "claims", "NOT voter_guest AND user_id = voter_id AND coupon_id BETWEEN entity AND entity").Select("found.*").Scan(&claimed).Error
	if err == nil && slices.ContainsFunc(wanted, func(id journal.ParticipantID) bool { return id.Voter.Guest }) {
		err = store.Lookup(db, wanted, "claims", "voter_guest AND coupon_id = entity AND guest_id = voter_id").Select("found.*").Scan(&unlocked).Error
	}
	found := ledger.Participants{}
	for _, claim := range claimed {
		id, mark := claim.participantID(), journal.Counted
		if claim.ReleasedAt != nil {
			mark = journal.Replaced
		}
		found[id] = found[id].With(claim.IdempotencyKey, mark)
	}
	for _, claim := range unlocked {
		// A guest's record has, in place of a key, the one user whom its ballot may serve.
		id, user, mark := claim.guestParticipantID(), claim.UserID, journal.Counted
		if claim.ReleasedAt != nil {
			user, mark = "", journal.Replaced
		}
		found[id] = found[id].With(user, mark)
	}
	return found, err
}

func (r *ClaimRow) participantID() journal.ParticipantID {
	return journal.ParticipantID{Entity: r.CouponID, Voter: journal.Voter{ID: r.UserID}}
}

func (r *ClaimRow) guestParticipantID() journal.ParticipantID {
	return journal.ParticipantID{Entity: r.CouponID, Voter: journal.Voter{ID: *r.GuestID, Guest: true}}
}

// participantIDs returns the participants that have the claim among their records.
func (r *ClaimRow) participantIDs() []journal.ParticipantID {
	if r.GuestID == nil {
		return []journal.ParticipantID{r.participantID()}
	}
	return []journal.ParticipantID{r.participantID(), r.guestParticipantID()}
}

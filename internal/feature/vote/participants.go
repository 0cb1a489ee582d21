package vote

import (
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// ofParticipant finds a participant's votes.
//
// BETWEEN is used in place of "=" for PostgreSQL's planner. With "=", it estimates one vote for a target that is newer than
// its statistics, and may scan all of that target's votes. For a range it estimates more, and uses the index by voter.
const ofParticipant = `found.voter_id = wanted.voter_id AND found.target_id BETWEEN wanted.entity AND wanted.entity
	AND found.guest = wanted.voter_guest`

// Ever returns a query for all the votes of some participants.
// W is journal.ParticipantID or embeds it. The votes are "found", and the participants "wanted".
func Ever[W any](db *gorm.DB, wanted []W) *gorm.DB {
	return store.Lookup(db, wanted, "votes", ofParticipant)
}

// Standing is Ever for the votes that keep their participants from voting again: all but the withdrawn.
func Standing[W any](db *gorm.DB, wanted []W) *gorm.DB {
	return store.Lookup(db, wanted, "votes", ofParticipant+" AND found.slot IS NOT NULL")
}

// Participants reads some voters without their withdrawn votes, of which an article may have any number.
func Participants(db *gorm.DB, wanted []journal.ParticipantID) (ledger.Participants, error) {
	return participantsOf(Standing(db, wanted))
}

// ParticipantsWithReplaced reads some voters with their withdrawn ballots too, whose keys stay used.
func ParticipantsWithReplaced(db *gorm.DB, wanted []journal.ParticipantID) (ledger.Participants, error) {
	return participantsOf(Ever(db, wanted))
}

var marks = map[Status]journal.Mark{Counted: journal.Counted, Voided: journal.Voided, Withdrawn: journal.Replaced}

func participantsOf(query *gorm.DB) (ledger.Participants, error) {
	var votes []Vote
	err := query.Select("target_id, found.voter_id, guest, idempotency_key, status").Scan(&votes).Error
	participants := make(ledger.Participants, len(votes))
	for i := range votes {
		id := votes[i].ParticipantID()
		participants[id] = participants[id].With(votes[i].IdempotencyKey, marks[votes[i].Status])
	}
	return participants, err
}

// Voters is a query for all of a target's participants, for verify.
func Voters(db *gorm.DB, targetID string) *gorm.DB {
	return db.Raw("SELECT voter_id AS id, guest FROM votes WHERE target_id = ? AND slot IS NOT NULL", targetID)
}

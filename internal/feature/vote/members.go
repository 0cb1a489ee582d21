package vote

import (
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// ofMember finds a member's votes.
//
// BETWEEN is used in place of "=" for PostgreSQL's planner. With "=", it estimates one vote for a target that is newer than
// its statistics, and may scan all of that target's votes. For a range it estimates more, and uses the index by voter.
const ofMember = `found.voter_id = wanted.voter_id AND found.target_id BETWEEN wanted.entity AND wanted.entity
	AND found.guest = wanted.voter_guest`

// Ever returns a query for all the votes of some members.
// W is journal.MemberID or embeds it. The votes are "found", and the members "wanted".
func Ever[W any](db *gorm.DB, wanted []W) *gorm.DB {
	return store.Lookup(db, wanted, "votes", ofMember)
}

// Standing is Ever for the votes that keep their members from voting again: all but the withdrawn.
func Standing[W any](db *gorm.DB, wanted []W) *gorm.DB {
	return store.Lookup(db, wanted, "votes", ofMember+" AND found.slot IS NOT NULL")
}

// Members reads some voters without their withdrawn votes, of which an article may have any number.
func Members(db *gorm.DB, wanted []journal.MemberID) (ledger.Members, error) {
	return membersOf(Standing(db, wanted))
}

// MembersWithReplaced reads some voters with their withdrawn ballots too, whose keys stay used.
func MembersWithReplaced(db *gorm.DB, wanted []journal.MemberID) (ledger.Members, error) {
	return membersOf(Ever(db, wanted))
}

var marks = map[Status]journal.Mark{Counted: journal.Counted, Voided: journal.Voided, Withdrawn: journal.Replaced}

func membersOf(query *gorm.DB) (ledger.Members, error) {
	var votes []Vote
	err := query.Select("target_id, found.voter_id, guest, idempotency_key, status").Scan(&votes).Error
	members := make(ledger.Members, len(votes))
	for i := range votes {
		id := votes[i].MemberID()
		members[id] = members[id].With(votes[i].IdempotencyKey, marks[votes[i].Status])
	}
	return members, err
}

// Voters is a query for all of a target's members, for verify.
func Voters(db *gorm.DB, targetID string) *gorm.DB {
	return db.Raw("SELECT voter_id AS id, guest FROM votes WHERE target_id = ? AND slot IS NOT NULL", targetID)
}

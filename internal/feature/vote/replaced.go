package vote

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/store"
)

// A changed ballot takes the slot of the one that it replaces, and so does a vote on an article that is taken back and cast
// again. A void follows that slot. Otherwise a bot could escape it by voting once more.

// tookItsSlot is the condition that the row "votes" has the slot that the withdrawn row "earlier" had.
// Queries that use it compare the targets with BETWEEN, for the reason given at ofParticipant.
const tookItsSlot = `earlier.voter_id = votes.voter_id AND earlier.guest = votes.guest AND earlier.slot IS NULL
	AND COALESCE(earlier.withdrawn_slot, 0) = votes.slot`

// orReplacing widens a condition to the votes that have replaced one which meets it. A first ballot has replaced none, and is not looked up.
func orReplacing(condition clause.Expression) clause.Expression {
	return gorm.Expr(`(? OR ((replaces IS NOT NULL OR NOT `+isBallot+`) AND EXISTS (SELECT 1 FROM votes AS earlier
		WHERE earlier.target_id BETWEEN votes.target_id AND votes.target_id AND `+tookItsSlot+` AND ?)))`, condition, condition)
}

// replacementsOf returns, for each vote that has been withdrawn since it was chosen, the one that has its slot now.
func (s *Search) replacementsOf(tx *gorm.DB, chosen []toFlip) (standing []toFlip, err error) {
	withdrawn := store.Lookup(tx, chosen, "votes", "found.target_id = wanted.target AND found.id = wanted.vote AND found.slot IS NULL").Select("found.*, wanted.entry")
	var stillMatches clause.Expression = gorm.Expr("true")
	if s.namesOnlyAnOption() {
		stillMatches = s.hasOption()
	}
	err = tx.Raw(`SELECT * FROM (SELECT target_id AS target, entry, (SELECT id FROM votes WHERE votes.target_id BETWEEN earlier.target_id AND earlier.target_id
		AND `+tookItsSlot+` AND ?) AS vote FROM (?) AS earlier) AS standing WHERE vote IS NOT NULL`, stillMatches, withdrawn).Scan(&standing).Error
	return standing, err
}

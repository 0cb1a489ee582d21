package vote

import (
	"context"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// Lookup finds a voter's own votes. Voters who ask at once share a query.
type Lookup struct {
	ofOne  coalesce.Group[journal.ParticipantID, votesByParticipant]
	ofPage coalesce.Group[journal.Voter, votesByParticipant]
}

type votesByParticipant = map[journal.ParticipantID][]*Vote

// Of returns a voter's counted and voided votes on some targets, each target's oldest first. They have only their ids, choices, times, statuses and weights.
func (l *Lookup) Of(ctx context.Context, sql *store.SQL, voter journal.Voter, targetIDs []string) (votes []*Vote, err error) {
	var found votesByParticipant
	if len(targetIDs) == 1 {
		// A vote's reply asks about one target. All such callers share one query, whatever their targets.
		found, err = l.ofOne.Do(ctx, "", journal.ParticipantID{Entity: targetIDs[0], Voter: voter}, func(ctx context.Context, participants []journal.ParticipantID) (votesByParticipant, error) {
			return findVotes(ctx, sql.ForVotes(), participants, Standing)
		})
	} else {
		// Callers share a query if they ask about the same articles. The key is sorted, since a ranking's order changes more often than its articles.
		key := strings.Join(slices.Sorted(slices.Values(targetIDs)), " ")
		found, err = l.ofPage.Do(ctx, key, voter, func(ctx context.Context, voters []journal.Voter) (votesByParticipant, error) {
			return findVotes(ctx, sql, voters, func(db *gorm.DB, voters []journal.Voter) *gorm.DB { return standingOn(db, targetIDs, voters) })
		})
	}
	for _, id := range ledger.Distinct(targetIDs) {
		votes = append(votes, found[journal.ParticipantID{Entity: id, Voter: voter}]...)
	}
	return votes, err
}

func findVotes[W comparable](ctx context.Context, sql *store.SQL, wanted []W, query func(*gorm.DB, []W) *gorm.DB) (votesByParticipant, error) {
	found := votesByParticipant{}
	for some := range slices.Chunk(ledger.Distinct(wanted), store.IDsPerStatement) {
		var votes []*Vote
		if err := sql.Read(ctx, func(db *gorm.DB) error {
			return query(db, some).Select("target_id, found.id, found.voter_id, guest, option_ids, cast_at, status, weight").Order("found.id").Scan(&votes).Error
		}); err != nil {
			return nil, err
		}
		// A guest and a user with the same id may fall in different chunks, each of which finds the votes of both.
		// So a chunk replaces what was found earlier, and does not add to it.
		ofChunk := votesByParticipant{}
		for _, vote := range votes {
			ofChunk[vote.ParticipantID()] = append(ofChunk[vote.ParticipantID()], vote)
		}
		maps.Copy(found, ofChunk)
	}
	return found, nil
}

// standingOn finds some voters' votes on a page of targets. That costs far less than looking up each pair of voter and target.
func standingOn(db *gorm.DB, targetIDs []string, voters []journal.Voter) *gorm.DB {
	ids := make([]string, len(voters))
	for i, voter := range voters {
		ids[i] = voter.ID
	}
	return db.Table("votes AS found").Where("target_id IN ? AND voter_id IN ? AND slot IS NOT NULL", targetIDs, ids)
}

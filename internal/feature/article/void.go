package article

import (
	"context"

	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

// FlipVotes lets a void or a restore change some articles' votes. A void by voter reaches removed articles too,
// or the votes would count again when one is restored.
func (s *Service) FlipVotes(ctx context.Context, ids []string, named bool, flip vote.Flip) error {
	missing := errNotFound.At("filter", "articleId")
	if !isID(ids[0]) {
		return missing
	}
	return s.partition.ChangeAll(ctx, ids, func(holds *ledger.Holds[Row]) error {
		if named && gone(holds.Entities[ids[0]]) {
			return missing
		}
		flipped, weight, err := flip(holds.Tx, holds.At, ids)
		if err != nil {
			return err
		}
		changes := map[string]int{}
		for i := range flipped {
			holds.Altered = append(holds.Altered, flipped[i].ParticipantID())
			changes[flipped[i].TargetID] += weight
		}
		var added store.Rows[addedVotes]
		var changed []*Row
		for id, row := range holds.Entities {
			if added = append(added, addedVotes{ArticleID: row.ID, Votes: changes[id]}); changes[id] != 0 {
				changed = append(changed, row)
			}
		}
		holds.Last = event.Record(events(event.VotesChanged, holds.At, changed...)...)
		return holds.Tx.Exec(addVotes, added).Error
	})
}

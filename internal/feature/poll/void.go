package poll

import (
	"context"
	"maps"
	"slices"

	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// FlipVotes lets a void or a restore change some polls' ballots.
func (s *Service) FlipVotes(ctx context.Context, ids []string, named bool, flip vote.Flip) error {
	missing := errNotFound.At("filter", "pollId")
	if !random.IsID(ids[0]) {
		return missing
	}
	return s.partition.ChangeAll(ctx, ids, func(holds *ledger.Holds[Row]) error {
		var open []string
		for _, id := range ids {
			switch row := holds.Entities[id]; {
			case row == nil || named && row.RemovedAt != nil:
				return missing
			case row.FinalizedAt == nil:
				open = append(open, id)
			case named:
				return errFinal
			}
		}
		flipped, weight, err := flip(holds.Tx, holds.At, open)
		if err == nil {
			err = recount(holds, flipped, weight)
		}
		for i := 0; err == nil && i < len(open); i++ {
			row := holds.Entities[open[i]]
			err = holds.Tx.Model(row).Select("option_votes", "ballot_count", "voter_count", "eligible_count", "voided_count", "void_revision").Updates(row).Error
		}
		return err
	})
}

// recount brings the held rows into line with ballots that have been flipped in SQL.
func recount(holds *ledger.Holds[Row], flipped []vote.Vote, weight int) error {
	changes := map[journal.ParticipantID]int{}
	for i := range flipped {
		row := holds.Entities[flipped[i].TargetID]
		row.count(&flipped[i], weight)
		row.VoidedCount -= weight
		changes[flipped[i].ParticipantID()] += weight
	}
	holds.Altered = slices.Collect(maps.Keys(changes))
	participants, err := vote.Participants(holds.Tx, holds.Altered)
	if err != nil {
		return err
	}
	moved := map[string]map[journal.Voter]bool{}
	for participant, change := range changes {
		if moved[participant.Entity] == nil {
			moved[participant.Entity] = map[journal.Voter]bool{}
		}
		// A voter counts while one of their ballots does.
		if counted := participants[participant].Counted; counted == 0 || counted == change {
			moved[participant.Entity][participant.Voter] = true
		}
	}
	for id, voters := range moved {
		holds.Entities[id].VoidRevision++
		if err := holds.Entities[id].moveVoters(holds.Tx, voters, weight); err != nil {
			return err
		}
	}
	return nil
}

package poll

import (
	"context"
	"maps"
	"slices"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// Voiding all ballots but one would show that one's choices.
var errSecret = fault.Refuse(fault.Locked, "a secret poll's ballots cannot be voided")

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
			case row.Secret && named:
				return errSecret
			case row.FinalizedAt == nil && !row.Secret:
				open = append(open, id)
			case named:
				return errFinal
			}
		}
		flipped, times, err := flip(holds.Tx, holds.At, open)
		if err == nil {
			err = recount(holds, flipped, times)
		}
		var events []event.New
		for _, id := range vote.TargetsOf(flipped) {
			events = append(events, event.New{Type: event.VotesChanged, At: holds.At, PollID: &id})
		}
		holds.Last = event.Record(events...)
		for i := 0; err == nil && i < len(open); i++ {
			err = holds.Tx.Save(holds.Entities[open[i]]).Error
		}
		return err
	})
}

// recount brings the held rows into line with ballots that have been flipped in SQL.
func recount(holds *ledger.Holds[Row], flipped []vote.Vote, times int) error {
	changes := map[journal.ParticipantID]int{}
	for i := range flipped {
		row := holds.Entities[flipped[i].TargetID]
		row.count(&flipped[i], times)
		row.VoidedCount -= times
		changes[flipped[i].ParticipantID()] += times
	}
	holds.Altered = slices.Collect(maps.Keys(changes))
	participants, err := vote.Participants(holds.Tx, holds.Altered)
	if err != nil {
		return err
	}
	for participant, change := range changes {
		// A voter counts while one of their ballots does.
		if counted := participants[participant].Counted; counted == 0 || counted == change {
			holds.Entities[participant.Entity].VoterCount += times
		}
	}
	for _, id := range vote.TargetsOf(flipped) {
		holds.Entities[id].VoidRevision++
		if err := holds.Entities[id].recountEligible(holds.Tx); err != nil {
			return err
		}
	}
	return nil
}

package poll

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

// WhileNoneIsEdited runs a transaction under the lock on the edits and creates of polls, which CopyAll needs. Ballots go on.
func (s *Service) WhileNoneIsEdited(ctx context.Context, write func(tx *gorm.DB, now clock.Time) error) error {
	_, err := s.partition.Change(ctx, placeholder, func(hold *ledger.Hold[Row]) error { return write(hold.Tx, hold.At) })
	return err
}

// CopyAll makes a draft of each of some polls that has not been removed, with no ballots or schedule, and returns the drafts' ids.
func CopyAll(tx *gorm.DB, now clock.Time, actor *identity.Caller, ids []string) ([]string, error) {
	originals, err := findPresent(tx, ids)
	if err != nil {
		return nil, err
	}
	copies := make([]string, len(originals))
	for i, original := range originals {
		row := original.draft(now)
		err := feature.InsertUnlogged(tx, now, actor, row, &row.Creation, func() error { return row.admitLike(tx, original, now) })
		if refusal := fault.AsRefusal(err); refusal != nil {
			return nil, fault.Refuse(fault.Invalid, "the poll %.60q cannot be copied: %s", row.Question, refusal.Message).At("id")
		} else if err != nil {
			return nil, err
		}
		copies[i] = row.ID
	}
	return copies, nil
}

func (r *Row) draft(now clock.Time) *Row {
	draft := &Row{ID: random.ID(), Options: slices.Clone(r.Options)}
	Fields.Copy(r, draft)
	draft.Draft, draft.OpensAt, draft.ClosesAt = true, now, nil
	for i := range draft.Options {
		draft.Options[i].ID = random.ID()
	}
	draft.clearCounts()
	return draft
}

// admitLike gives a copy its roll's present members, or the original's own list of voters.
func (r *Row) admitLike(tx *gorm.DB, original *Row, now clock.Time) error {
	if r.RollID != nil || original.VoterListID == nil {
		return r.followRoll(tx, &Row{}, now)
	}
	version, err := roll.FindVersion(tx, original.VoterListID)
	if err != nil {
		return err
	}
	return r.admitOnly(tx, append([]string{}, version.Members.UserIDs()...))
}

package poll

import (
	"cmp"
	"context"
	"reflect"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

// Every poll on a roll that has not closed has the roll's present version. A poll's create and edits, and a roll's update and
// removal, all commit under the partition's lock on edits, so none of them can miss another.

// maxUnclosedPolls is how many polls one change of a roll can hold.
const maxUnclosedPolls = 500

// placeholder is for a hold that may have no poll to hold, since a hold needs an entity. No poll has this id.
const placeholder = "roll"

func unclosedOn(db *gorm.DB, rollID string) *gorm.DB {
	return db.Model(&Row{}).Where("roll_id = ? AND NOT settled", rollID)
}

// followRoll gives a poll its roll's present members, if a create or an edit has put it on that roll or opens it again.
// A poll whose roll has been removed opens again with the members that it had.
func (r *Row) followRoll(tx *gorm.DB, before *Row, now clock.Time) error {
	linked := !reflect.DeepEqual(r.RollID, before.RollID)
	reopened := before.Settled && r.schedule().Closes > max(before.schedule().Closes, int64(now))
	reweighed := r.Weighted != before.Weighted || r.Secret != before.Secret
	if r.RollID == nil || !linked && !reopened && !reweighed {
		return nil
	}
	var unclosed int64
	version, err := roll.FindVersion(tx, r.VoterListID)
	if err == nil && (linked || reopened) {
		var found *roll.Roll
		if found, err = roll.Find(tx, *r.RollID); found != nil {
			version, err = roll.PresentVersion(tx, found.ID)
			err = cmp.Or(err, unclosedOn(tx, found.ID).Count(&unclosed).Error)
		} else if linked && err == nil {
			return fault.Refuse(fault.NotFound, "there is no such roll").At("input", "rollId")
		}
	}
	switch {
	case err != nil:
		return err
	case unclosed >= maxUnclosedPolls:
		return fault.Refuse(fault.Invalid, "this poll's roll has %d polls that have not closed, which is the limit; close or remove one", unclosed)
	case r.Secret && r.Weighted && (linked || reweighed) && !version.Members.WeighAlike():
		return input.Invalid("input.weighted", "must be false for a secret poll on a roll with unequal weights, since a weight could give its voter away")
	}
	return cmp.Or(r.useVersion(tx, &version.ID), r.countEligible(tx, version.Members))
}

// useVersion has the poll go by a version, or with nil by none, and deletes the one that it had if nothing else needs it.
func (r *Row) useVersion(tx *gorm.DB, id *string) error {
	last := r.VoterListID
	if r.VoterListID = id; last == nil {
		return nil
	}
	return store.Run(tx, store.Exec("UPDATE polls SET voter_list_id = ? WHERE id = ?", id, r.ID), roll.DropIfUnused(last))
}

// holdSome runs a change under a hold of the polls that a query selects, and under the lock on edits.
func (s *Service) holdSome(ctx context.Context, polls func(*gorm.DB) *gorm.DB, change func(*ledger.Holds[Row]) error) error {
	_, err := s.partition.Create(ctx, func(db *gorm.DB) (ids []string, err error) {
		err = polls(db).Order("id").Pluck("id", &ids).Error
		return append(ids, placeholder), err
	}, change)
	return err
}

// changeRoll runs a change of a roll under a hold of its polls that have not closed, and logs the action.
func (s *Service) changeRoll(ctx context.Context, action audit.Action, change func(*ledger.Holds[Row], *roll.Roll) error) (changed *roll.Roll, err error) {
	if !random.IsID(action.TargetID) {
		return nil, roll.ErrNotFound
	}
	err = s.holdSome(ctx, func(db *gorm.DB) *gorm.DB { return unclosedOn(db, action.TargetID) }, func(holds *ledger.Holds[Row]) (err error) {
		if changed, err = roll.Find(holds.Tx, action.TargetID); changed == nil {
			return cmp.Or[error](err, roll.ErrNotFound)
		}
		if err := change(holds, changed); err != nil {
			return err
		}
		return action.Record(holds.Tx, holds.At)
	})
	if err != nil {
		return nil, err
	}
	return changed, nil
}

// UpdateRoll changes a roll, and in the same transaction each of its polls that has not closed.
func (s *Service) UpdateRoll(ctx context.Context, actor *identity.Caller, id string, in roll.UpdateInput) (*roll.Roll, error) {
	change, err := in.Read(ctx, s.sql)
	if err != nil {
		return nil, err
	}
	action := audit.Action{Actor: actor, Name: "rollUpdate", TargetID: id, Detail: change.Detail()}
	return s.changeRoll(ctx, action, func(holds *ledger.Holds[Row], changed *roll.Roll) error {
		last := changed.VersionID
		before, after, err := changed.Update(holds.Tx, change)
		if err != nil {
			return err
		}
		// A proxy who is noted at the door costs no recount, however many polls are open.
		recount := !before.CountAs(after)
		for _, row := range holds.Entities {
			if row.VoterListID = changed.VersionID; recount {
				if err := row.countEligible(holds.Tx, after); err != nil {
					return err
				}
			}
			holds.Last = append(holds.Last, row.saveMembers)
		}
		holds.Last = append(holds.Last, roll.DropIfUnused(last))
		return nil
	})
}

func (r *Row) saveMembers(db *gorm.DB) *gorm.DB {
	return db.Model(r).Select("voter_list_id", "eligible_count", "eligible_weight").Updates(r)
}

// RemoveRoll removes a roll whose polls have all closed.
func (s *Service) RemoveRoll(ctx context.Context, actor *identity.Caller, id string) error {
	_, err := s.changeRoll(ctx, audit.Action{Actor: actor, Name: "rollRemove", TargetID: id}, func(holds *ledger.Holds[Row], removed *roll.Roll) error {
		if len(holds.Entities) > 0 {
			return fault.Refuse(fault.Locked, "%d of this roll's polls have not closed; close or remove them first", len(holds.Entities)).At("id")
		}
		return removed.Remove(holds.Tx, holds.At)
	})
	return err
}

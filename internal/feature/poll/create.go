package poll

import (
	"cmp"
	"context"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

// Add creates a poll, or returns the one that the same request has created.
func (s *Service) Add(ctx context.Context, actor *identity.Caller, in field.Input, key *string) (*Poll, error) {
	var check input.Check
	row := &Row{ID: random.ID(), Creation: feature.Creation{IdempotencyKey: key}}
	Fields.Create(&check, in, row)
	options := field.List[*OptionInput](in, "options")
	cleanOptions(&check, options)
	check.Key(key)
	if err := check.Err(); err != nil {
		return nil, err
	}
	row.setOptions(options)
	row.clearCounts()
	voters, err := s.readVoters(ctx, in)
	if err = cmp.Or(row.checkRules(in, false), err); err != nil {
		return nil, err
	}
	action := audit.Action{Actor: actor, Name: "pollCreate", TargetID: row.ID, Detail: Fields.LogCreate(in)}
	seen, err := feature.Create(ctx, s.partition, action, row, &row.Creation, func(hold *ledger.Hold[Row]) error {
		if !in.HasValue("opensAt") {
			row.OpensAt = hold.At
		}
		// An ambiguous list is refused only here, so that the repeat of a create which stored such a list is still known.
		return cmp.Or(voters.ambiguous, row.admitOnly(hold.Tx, voters.ids), row.followRoll(hold.Tx, &Row{}, hold.At), row.checkSchedule("input.closesAt"))
	})
	if err == nil && seen.Entity.RemovedAt != nil {
		return nil, fault.Refuse(fault.NotFound, "the poll that this idempotencyKey created has been removed").At("idempotencyKey")
	}
	return pollOf(seen), err
}

package coupon

import (
	"context"
	"math"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

// Add creates a coupon, or returns the one that the same request has created.
func (s *Service) Add(ctx context.Context, actor *identity.Caller, in field.Input, key *string) (*Coupon, error) {
	var check input.Check
	row := &Row{ID: random.ID(), Creation: feature.Creation{IdempotencyKey: key}, Code: random.Code(generatedCodeLength)}
	Fields.Create(&check, in, row)
	currency := money.Zero(&check, "input.currency", *field.Get[string](in, "currency"))
	in["currency"], row.Currency, row.Decimals = currency.Currency, currency.Currency, currency.Decimals
	if in.HasValue("amountOff") == in.HasValue("percentOff") {
		check.Fail("input.amountOff", "or input.percentOff must be given, and not both")
	}
	row.setTerms(&check, in)
	// The tag has no bound, since an update may cut the stock to what is claimed, which can be none.
	check.Between("input.totalCount", row.TotalCount, 1, math.MaxInt32)
	check.Key(key)
	if err := check.Err(); err != nil {
		return nil, err
	}
	action := audit.Action{Actor: actor, Name: "couponCreate", TargetID: row.ID, Detail: Fields.LogCreate(in)}
	seen, err := feature.Create(ctx, s.partition, action, row, &row.Creation, func(hold *ledger.Hold[Row]) error {
		if err := s.checkPoll(hold.Tx, row.RequiresPollID); err != nil {
			return err
		}
		if err := checkCodeFree(hold.Tx, row.Code); err != nil {
			return err
		}
		if !in.HasValue("startsAt") {
			row.StartsAt = hold.At
		}
		return row.checkPeriod("input.endsAt")
	})
	return couponOf(seen), err
}

func (s *Service) checkPoll(tx *gorm.DB, pollID *string) error {
	if pollID == nil {
		return nil
	}
	if exists, err := s.polls.Keep(tx, *pollID); exists || err != nil {
		return err
	}
	return fault.Refuse(fault.NotFound, "there is no such poll").At("input", "requiresPollId")
}

// AnyRequires reports whether some coupon requires a ballot in a poll.
func AnyRequires(tx *gorm.DB, pollID string) (bool, error) {
	var found []string
	err := tx.Model(&Row{}).Where("requires_poll_id = ?", pollID).Limit(1).Pluck("id", &found).Error
	return len(found) > 0, err
}

func (r *Row) checkPeriod(blamed string) error {
	if r.EndsAt <= r.StartsAt {
		return input.Invalid(blamed, "would have the coupon end (%s) no later than it starts (%s)", r.EndsAt, r.StartsAt)
	}
	return nil
}

package coupon

import (
	"context"
	"maps"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

func (s *Service) Update(ctx context.Context, actor *identity.Caller, id string, in field.Input) (*Coupon, error) {
	if !random.IsID(id) {
		return nil, errNotFound
	}
	// The two replace each other, so a null for either means nothing.
	maps.DeleteFunc(in, func(name string, _ any) bool {
		return (name == "amountOff" || name == "percentOff") && !in.HasValue(name)
	})
	action := audit.Action{Actor: actor, Name: "couponUpdate", TargetID: id, Detail: Fields.LogUpdate(in)}
	seen, err := feature.Edit(ctx, s.partition, action, errNotFound, func(hold *ledger.Hold[Row]) error {
		row, oldCode, hadStock := hold.Entity, hold.Entity.Code, hold.Entity.LeftCount() > 0
		if err := row.update(in); err != nil {
			return err
		}
		if row.Code != oldCode {
			if err := checkCodeFree(hold.Tx, row.Code); err != nil {
				return err
			}
		}
		if hadStock && row.LeftCount() == 0 {
			hold.Last = event.Record(event.New{Type: event.CouponSoldOut, At: hold.At, CouponID: &id})
		}
		// Redemptions move used_count meanwhile, so it must not be written back.
		return hold.Tx.Omit("used_count").Save(row).Error
	})
	return couponOf(seen), err
}

// update sets the given fields. A form may send a locked one back as it is.
func (r *Row) update(in field.Input) error {
	var check input.Check
	before := *r
	Fields.Update(&check, in, r)
	if in.HasValue("amountOff") && in.HasValue("percentOff") {
		check.Fail("input.amountOff", "or input.percentOff may be given, and not both")
	}
	r.setTerms(&check, in)
	switch locked := Fields.FirstLocked(in, &before, r); {
	case check.Err() != nil:
		return check.Err()
	case r.LeftCount() < 0:
		return input.Invalid("input.totalCount", "must not be below the %d already claimed", r.ClaimedCount)
	case locked != "" && r.TermsLocked():
		return fault.Refuse(fault.Locked, "input.%s cannot change after the first claim", locked).At("input", locked)
	case in.HasValue("endsAt"):
		return r.checkPeriod("input.endsAt")
	}
	return r.checkPeriod("input.startsAt")
}

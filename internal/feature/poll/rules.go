package poll

import (
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/input"
)

// checkRules refuses fields that do not fit each other, after a create and an update alike. The input only decides which is blamed.
func (r *Row) checkRules(in field.Input) error {
	if !in.HasValue("maxChoices") && len(r.Options) < r.MaxChoices {
		return input.Invalid("input.options", "has fewer than the %d that a ballot may choose", r.MaxChoices)
	}
	var check input.Check
	check.Between("input.maxChoices", r.MaxChoices, 1, len(r.Options))
	return check.Err()
}

func (r *Row) checkSchedule(blamed string) error {
	if r.ClosesAt != nil && *r.ClosesAt <= r.OpensAt {
		return input.Invalid(blamed, "would have the poll close (%s) no later than it opens (%s)", r.ClosesAt, r.OpensAt)
	}
	return nil
}

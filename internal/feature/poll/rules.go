package poll

import (
	"slices"
	"strings"

	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/input"
)

// checkRules refuses fields that do not fit each other, after a create and an update alike. The row has all of the input
// but its list of voters, so hadList says whether it had one before.
func (r *Row) checkRules(in field.Input, hadList bool) error {
	if !in.HasValue("maxChoices") && len(r.Options) < r.MaxChoices {
		return input.Invalid("input.options", "has fewer than the %d that a ballot may choose", r.MaxChoices)
	}
	var check input.Check
	check.Between("input.maxChoices", r.MaxChoices, 1, len(r.Options))
	check.Between("input.seats", r.Seats, 1, len(r.Options))
	r.Majority.check(&check, "input.majority")
	r.Quorum.check(&check, "input.quorum")
	hasList := in.HasValue("voterIds") || hadList && !in.Has("voterIds")
	hasVoters := hasList || r.RollID != nil
	for _, rule := range []struct {
		broken bool
		// The first of the fields that the input gives is blamed, or else the first of all.
		fields  string
		problem string
	}{
		{r.Kind != Choice && r.Seats != 1, "seats kind", "only a CHOICE has seats"},
		{r.Kind != Choice && r.MaxChoices != 1, "maxChoices kind", "a ballot in a MOTION or a RATING has one choice"},
		{r.Kind != Motion && r.Majority != nil, "majority kind", "only a MOTION has a majority"},
		{r.Kind != Motion && r.MajorityOf != ForAndAgainst, "majorityOf kind", "only a MOTION has a majority"},
		{r.Kind == Rating && r.Quorum != nil, "quorum kind", "a RATING decides nothing, and so has no quorum"},
		{r.Kind == Rating && r.MinVoters != nil, "minVoters kind", "a RATING decides nothing, and so has no quorum"},
		{!hasVoters && r.MajorityOf == Eligible, "majorityOf rollId voterIds", "a majority of the ELIGIBLE needs a roll or a list of voters"},
		{r.BallotsPerVoter != 1 && r.MajorityOf == Eligible, "majorityOf ballotsPerVoter", "a majority of the ELIGIBLE needs one ballot each"},
		{!hasVoters && r.Quorum != nil, "quorum rollId voterIds", "a quorum needs a roll or a list of voters; minVoters needs neither"},
		{r.RollID != nil && hasList, "rollId voterIds", "a poll has a roll or a list of voters, not both; set the other to null"},
		{r.RollID != nil && r.AllowGuests, "rollId allowGuests", "a poll on a roll allows no guests"},
		{r.RollID != nil && r.BallotsPerVoter != 1, "ballotsPerVoter rollId", "each member of a roll has one ballot"},
		{r.Secret && !hasVoters, "secret rollId voterIds", "a secret poll needs a roll or a list of voters"},
		{r.Secret && r.BallotsPerVoter != 1, "ballotsPerVoter secret", "a secret poll has one ballot each"},
		{r.Secret && r.AllowChange, "allowChange secret", "a secret ballot cannot be changed"},
	} {
		if rule.broken {
			fields := strings.Fields(rule.fields)
			check.Fail("input."+fields[max(0, slices.IndexFunc(fields, in.Has))], "does not fit: %s", rule.problem)
		}
	}
	return check.Err()
}

func (s *Share) check(check *input.Check, path string) {
	switch {
	case s == nil:
	case s.Numerator < 1 || s.Denominator < s.Numerator:
		check.Fail(path, "is %d/%d; it must be above 0 and at most 1", s.Numerator, s.Denominator)
	case s.Numerator == s.Denominator && !s.OrEqual:
		check.Fail(path, "asks for more than all, which nothing can reach; for all, set orEqual")
	}
}

func (r *Row) checkSchedule(blamed string) error {
	if r.ClosesAt != nil && *r.ClosesAt <= r.OpensAt {
		return input.Invalid(blamed, "would have the poll close (%s) no later than it opens (%s)", r.ClosesAt, r.OpensAt)
	}
	return nil
}

package vote

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

const (
	maxReason = 500
	// These keep each hold, during which its targets take no votes, to about a tenth of a second.
	votesPerHold   = 2500
	targetsPerHold = 100
)

// step is what one hold changes: the ids of some votes in each of its targets.
type step struct {
	inPolls bool
	targets map[*target][]int64
	votes   int
}

// target is an article or a poll, with what a correction has done there so far.
type target struct {
	id string
	// voterIDs are those of the filter's voters who have votes here, if the filter names no target.
	voterIDs []string
	entry    audit.Entry
	count    int
}

type chosenVote struct {
	TargetID, VoterID string
	ID                int64
	IsBallot          bool
}

// plan fixes, at one instant, the votes that the correction covers, and divides them among holds.
func (f *flipper) plan(ctx context.Context, sql *store.SQL) (_ []*step, err error) {
	if f.search, err = f.Filter.checkFor(ctx, sql, !f.action.Actor.Has(identity.Admin)); err != nil {
		return nil, err
	}
	f.search.followsReplacements = true
	var check input.Check
	f.Filter.VoterIDs, f.Reason = f.search.VoterIDs, check.Text("reason", f.Reason, maxReason)
	if f.AtMost < 0 {
		check.Fail("atMost", "must not be negative")
	}
	if err := check.Err(); err != nil {
		return nil, err
	}
	var chosen []chosenVote
	if err := sql.Read(store.WithoutTimeout(ctx), func(db *gorm.DB) (err error) {
		chosen, err = f.choose(db)
		return err
	}); err != nil {
		return nil, err
	}
	if len(chosen) == 0 && !f.search.everywhere {
		// With no votes to change there is still one step, which refuses a missing or final target and logs the attempt.
		return []*step{{inPolls: f.search.PollID != nil, targets: map[*target][]int64{{id: f.search.TargetID}: nil}}}, nil
	}
	return f.divide(chosen), nil
}

func (f *flipper) choose(db *gorm.DB) (chosen []chosenVote, err error) {
	query := f.search.Matching(db).Where(f.changeable()).Select("target_id, id, " + isBallot + " AS is_ballot")
	if f.search.everywhere {
		query = query.Select("target_id, id, voter_id, " + isBallot + " AS is_ballot").
			Where("NOT EXISTS (SELECT 1 FROM polls WHERE polls.id = votes.target_id AND (finalized_at IS NOT NULL OR polls.secret))")
	}
	switch err := query.Limit(f.AtMost + 1).Scan(&chosen).Error; {
	case err != nil:
		return nil, err
	case len(chosen) > f.AtMost:
		return nil, fault.Refuse(fault.Conflict, "more than %d votes match, so none was changed", f.AtMost).At("atMost")
	case len(chosen) > 0 || !f.search.moderating:
		return chosen, nil
	}
	var protected []int64
	if err := f.search.Matching(db).Where("status = ?", f.from).Limit(1).Pluck("id", &protected).Error; len(protected) == 0 {
		return nil, err
	}
	if f.from == Counted {
		return nil, fault.New(fault.Forbidden, "an admin has restored these votes, so only an admin may void them")
	}
	return nil, fault.New(fault.Forbidden, "an admin has voided these votes, so only an admin may restore them")
}

// changeable is the condition that a vote must meet when it is chosen, and again under the hold.
func (f *flipper) changeable() string {
	condition := "votes.status = '" + string(f.from) + "'"
	if f.from == Voided && f.search.moderating {
		condition += " AND EXISTS (SELECT 1 FROM audit_entries AS void WHERE void.id = votes.void_id AND by_moderator)"
	}
	if f.from == Counted && f.search.moderating {
		condition += " AND votes.restored_by_admin IS NOT TRUE"
	}
	return condition
}

func (f *flipper) divide(chosen []chosenVote) (steps []*step) {
	// A poll's id is longer than any article's, so this also keeps the two kinds apart.
	slices.SortFunc(chosen, func(a, b chosenVote) int {
		return cmp.Or(cmp.Compare(len(a.TargetID), len(b.TargetID)), cmp.Compare(a.TargetID, b.TargetID), cmp.Compare(a.ID, b.ID))
	})
	var last *step
	var targets []*target
	for i, vote := range chosen {
		if i == 0 || vote.TargetID != chosen[i-1].TargetID {
			targets = append(targets, &target{id: vote.TargetID})
		}
		if i == 0 || last.inPolls != vote.IsBallot || last.votes == votesPerHold || len(last.targets) == targetsPerHold {
			last = &step{inPolls: vote.IsBallot, targets: map[*target][]int64{}}
			steps = append(steps, last)
		}
		in := targets[len(targets)-1]
		last.targets[in], last.votes = append(last.targets[in], vote.ID), last.votes+1
		if f.search.everywhere {
			in.voterIDs = append(in.voterIDs, vote.VoterID)
		}
	}
	for _, each := range targets {
		each.voterIDs = slices.Compact(slices.Sorted(slices.Values(each.voterIDs)))
	}
	return steps
}

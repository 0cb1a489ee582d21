package vote

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

// apply runs one step. It changes copies of the targets and keeps them only after the commit, since a hold may run again.
func (f *flipper) apply(ctx context.Context, kind Target, next *step) error {
	byID := map[string]*target{}
	for each := range next.targets {
		byID[each.id] = each
	}
	var after []*target
	if err := kind.FlipVotes(ctx, slices.Sorted(maps.Keys(byID)), !f.search.everywhere, func(tx *gorm.DB, now clock.Time, open []string) ([]Vote, int, error) {
		after = nil
		for _, id := range open {
			after = append(after, new(*byID[id]))
		}
		// Each voided vote refers to the void's audit entry, so a new entry is written first, to get its id.
		if err := f.log(tx, now, slices.DeleteFunc(slices.Clone(after), func(each *target) bool { return each.entry.ID != 0 })); err != nil {
			return nil, 0, err
		}
		var votes []toFlip
		counts := map[string]*int{}
		for _, each := range after {
			counts[each.id] = &each.count
			for _, id := range next.targets[byID[each.id]] {
				votes = append(votes, toFlip{Target: each.id, Vote: id, Entry: each.entry.ID})
			}
		}
		flipped, weight, err := f.flip(tx, votes)
		if err != nil {
			return nil, 0, err
		}
		for i := range flipped {
			*counts[flipped[i].TargetID]++
		}
		return flipped, weight, f.log(tx, now, after)
	}); err != nil {
		return err
	}
	for _, changed := range after {
		f.Count, f.firstID = f.Count+changed.count-byID[changed.id].count, cmp.Or(f.firstID, &changed.entry.ID)
		*byID[changed.id] = *changed
	}
	return nil
}

// toFlip is a vote, and the id of its target's audit entry.
type toFlip struct {
	Target      string
	Vote, Entry int64
}

// flip changes some votes, or those that have replaced them.
func (f *flipper) flip(tx *gorm.DB, votes []toFlip) (flipped []Vote, weight int, err error) {
	replacements, err := f.search.replacementsOf(tx, votes)
	if err != nil {
		return nil, 0, err
	}
	rows := store.Rows[toFlip](append(votes, replacements...))
	weight, reason, voidID := 1, (*string)(nil), "NULL"
	if f.to == Voided {
		weight, reason, voidID = -1, &f.Reason, "chosen.entry"
	}
	err = tx.Raw(`UPDATE votes SET status = ?, void_reason = ?, restored_by_admin = ?, void_id = `+voidID+` FROM ? AS chosen
		WHERE votes.target_id = chosen.target AND votes.id = chosen.vote AND `+store.Unestimated(f.changeable())+`
		RETURNING target_id, voter_id, guest, option_ids, weight`, f.to, reason, f.to == Counted && !f.search.moderating, rows).Scan(&flipped).Error
	return flipped, weight, err
}

// log inserts the targets' audit entries or updates them; one call never mixes the two. Each entry lists only the voters in its own
// target. Otherwise a void of thousands of voters on thousands of articles would put millions of ids in the log.
func (f *flipper) log(tx *gorm.DB, now clock.Time, targets []*target) error {
	actions, entries := make([]audit.Action, len(targets)), make([]*audit.Entry, len(targets))
	for i, each := range targets {
		logged := *f.Correction
		if logged.Count = each.count; f.search.everywhere {
			logged.Filter.VoterIDs = each.voterIDs
			if each.entry.ID != 0 {
				each.entry.FirstID = cmp.Or(f.firstID, &targets[0].entry.ID)
			}
		}
		actions[i], entries[i] = f.action, &each.entry
		actions[i].TargetID, actions[i].Detail = each.id, logged
	}
	return audit.AmendAll(tx, now, actions, entries)
}

// TargetsOf returns the articles or polls that some votes are on, each once.
func TargetsOf(votes []Vote) []string {
	ids := make([]string, len(votes))
	for i := range votes {
		ids[i] = votes[i].TargetID
	}
	return ledger.Distinct(ids)
}

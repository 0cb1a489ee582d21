package poll

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/ops/verify"
)

const pollsPerRecount = 100

// verifyAll recounts every poll, and compares Redis with SQL.
func verifyAll(ctx context.Context, run *verify.Run) error {
	if err := run.InSnapshot(ctx, func(db *gorm.DB) error {
		var rows []*Row
		return db.FindInBatches(&rows, pollsPerRecount, func(*gorm.DB, int) error {
			for _, row := range rows {
				for _, check := range []func(*gorm.DB, *verify.Run) error{row.verifyCounts, row.verifyChanges, row.verifyList} {
					if err := check(db, run); err != nil {
						return err
					}
				}
			}
			return nil
		}).Error
	}); err != nil {
		return err
	}
	return verify.CompareRedis(ctx, run, verify.Kind[Row]{Kind: kind, Advance: advance, Voters: vote.Voters})
}

func (r *Row) verifyCounts(db *gorm.DB, run *verify.Run) error {
	subject := "poll " + r.ID + ": "
	if len(r.OptionVotes) != len(r.Options) {
		return fmt.Errorf("poll %s has %d counters for %d options", r.ID, len(r.OptionVotes), len(r.Options))
	}
	type alike struct {
		Choices string
		Ballots int
	}
	tally := &Row{Options: r.Options, Counts: Counts{OptionVotes: make([]int, len(r.Options))}}
	if err := verify.Each(db.Raw("SELECT option_ids AS choices, COUNT(*) AS ballots FROM votes WHERE target_id = ? AND status = ? GROUP BY 1",
		r.ID, vote.Counted), func(group alike) error {
		if !tally.count(&vote.Vote{Choices: group.Choices}, group.Ballots) {
			run.Differ(verify.Difference{Subject: fmt.Sprintf("%sballots for %q", subject, group.Choices), Detail: "the poll has no such option"})
		}
		run.Bar.Add(group.Ballots)
		return nil
	}); err != nil {
		return err
	}
	var voters struct{ Counted, Excessive, Voided int }
	if err := db.Raw(`SELECT COUNT(*) FILTER (WHERE counted > 0) AS counted, COUNT(*) FILTER (WHERE ballots > ?) AS excessive,
		COALESCE(SUM(ballots - counted), 0) AS voided
		FROM (SELECT COUNT(slot) AS ballots, COUNT(*) FILTER (WHERE status = ?) AS counted FROM votes WHERE target_id = ?
		GROUP BY guest, voter_id) AS each_voter`, r.BallotsPerVoter, vote.Counted, r.ID).Scan(&voters).Error; err != nil {
		return err
	}
	run.Counter(subject+"ballots", r.BallotCount, tally.BallotCount)
	run.Counter(subject+"voters", r.VoterCount, voters.Counted)
	run.Counter(subject+"voided ballots", r.VoidedCount, voters.Voided)
	for i, option := range r.Options {
		run.Counter(fmt.Sprintf("%soption %s %q", subject, option.ID, option.Label), r.OptionVotes[i], tally.OptionVotes[i])
	}
	if voters.Excessive > 0 {
		run.Differ(verify.Difference{
			Subject: subject + "ballots a voter", Detail: fmt.Sprintf("%d voters have more than %d", voters.Excessive, r.BallotsPerVoter),
		})
	}
	return nil
}

// verifyChanges pairs each withdrawn ballot with the one ballot of the same voter that replaced it.
func (r *Row) verifyChanges(db *gorm.DB, run *verify.Run) error {
	var unpaired int
	err := db.Raw(`SELECT COUNT(*) FROM (SELECT 1 FROM (
			SELECT id, voter_id, guest, 1 AS side FROM votes WHERE target_id = ? AND status = ? UNION ALL
			SELECT replaces, voter_id, guest, -1 FROM votes WHERE target_id = ? AND replaces IS NOT NULL) AS halves
		GROUP BY id, voter_id, guest HAVING SUM(side) <> 0) AS unpaired`, r.ID, vote.Withdrawn, r.ID).Scan(&unpaired).Error
	if unpaired > 0 {
		run.Differ(verify.Difference{Subject: "poll " + r.ID + ": changes", Detail: fmt.Sprintf(
			"%d ballots are not in a pair of one voter's withdrawn ballot and its replacement", unpaired)})
	}
	return err
}

func (r *Row) verifyList(db *gorm.DB, run *verify.Run) error {
	if r.VoterListID == nil {
		return nil
	}
	var list voterList
	var eligible int
	input.Set(&eligible, r.EligibleCount)
	if err := db.Find(&list, "poll_id = ? AND list_id = ?", r.ID, *r.VoterListID).Error; err != nil {
		return err
	}
	recount, err := r.countEligible(db, list.VoterIDs)
	if err == nil {
		run.Counter("poll "+r.ID+": eligible voters", eligible, recount)
	}
	return err
}

func advance(row *Row, applied *journal.Effect) error {
	ballot, err := journal.Decode[effect](applied)
	row.add(ballot)
	return err
}

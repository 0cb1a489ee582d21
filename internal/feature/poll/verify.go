package poll

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature/roll"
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
	return verify.CompareRedis(ctx, run, verify.Kind[Row]{
		Kind: kind, Advance: advance, Voters: vote.Voters, HidesCounts: func(row *Row) bool { return row.Secret },
	})
}

func (r *Row) verifyCounts(db *gorm.DB, run *verify.Run) error {
	subject := "poll " + r.ID + ": "
	if len(r.OptionVotes) != len(r.Options) {
		return fmt.Errorf("poll %s has %d counters for %d options", r.ID, len(r.OptionVotes), len(r.Options))
	}
	tally := *r
	tally.clearCounts()
	recount := tally.recount
	if r.Secret {
		recount = tally.recountSecret
	}
	if err := recount(db, run); err != nil {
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
	if r.Secret {
		// The counts of an open poll would tell how its voters have chosen, so the report has none.
		if !slices.Equal(r.OptionVotes, tally.OptionVotes) {
			run.Differ(verify.Difference{Subject: subject + "options", Detail: "the counters in SQL are not what the secret ballots give"})
		}
	} else {
		for i, option := range r.Options {
			run.Counter(fmt.Sprintf("%soption %s %q", subject, option.ID, option.Label), r.OptionVotes[i], tally.OptionVotes[i])
		}
	}
	if r.isWeighted() && (r.BallotWeight != tally.BallotWeight || !slices.Equal(r.OptionWeights, tally.OptionWeights)) {
		run.Differ(verify.Difference{Subject: subject + "weights", Detail: fmt.Sprintf("in ten-thousandths, the counters in SQL are %d and %d, the records give %d and %d",
			r.BallotWeight, r.OptionWeights, tally.BallotWeight, tally.OptionWeights)})
	}
	if voters.Excessive > 0 {
		run.Differ(verify.Difference{
			Subject: subject + "ballots a voter", Detail: fmt.Sprintf("%d voters have more than %d", voters.Excessive, r.BallotsPerVoter),
		})
	}
	return nil
}

// recount adds the counted ballots to a row whose counts are clear.
func (r *Row) recount(db *gorm.DB, run *verify.Run) error {
	type alike struct {
		Choices string
		Weight  *roll.Weight
		Ballots int
	}
	return verify.Each(db.Raw("SELECT option_ids AS choices, weight, COUNT(*) AS ballots FROM votes WHERE target_id = ? AND status = ? GROUP BY 1, 2",
		r.ID, vote.Counted), func(group alike) error {
		if !r.count(&vote.Vote{Choices: group.Choices, Weight: group.Weight}, group.Ballots) {
			run.Differ(verify.Difference{Subject: fmt.Sprintf("poll %s: ballots for %q", r.ID, group.Choices), Detail: "the poll has no such option"})
		}
		run.Bar.Add(group.Ballots)
		return nil
	})
}

// recountSecret is recount for a secret poll, which must be either open or sealed, and never in between.
func (r *Row) recountSecret(db *gorm.DB, run *verify.Run) error {
	unsealed, unsealedErr := findUnsealed(db, r.ID)
	sealed, sealedErr := findSealed(db, r.ID)
	digest, err := r.digestOf(sealed)
	if err = errors.Join(unsealedErr, sealedErr, err); err != nil {
		return err
	}
	differ := func(detail string) { run.Differ(verify.Difference{Subject: "poll " + r.ID + ": seal", Detail: detail}) }
	switch {
	case r.BallotsDigest == nil && (len(sealed) > 0 || r.Settled && !r.Draft):
		differ("it has closed, and has no digest")
	case r.BallotsDigest != nil && len(unsealed) > 0:
		differ(fmt.Sprintf("it is sealed, yet %d ballots still have their choices", len(unsealed)))
	case r.BallotsDigest != nil && *r.BallotsDigest != digest:
		differ("its list of ballots does not have the digest that was published")
	}
	r.countSecret(slices.Concat(unsealed, sealed))
	run.Bar.Add(len(unsealed) + len(sealed))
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

func advance(row *Row, applied *journal.Effect) error {
	ballot, err := journal.Decode[effect](applied)
	row.add(ballot)
	return err
}

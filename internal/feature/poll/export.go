package poll

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ops/export"
)

// exportOne returns the source of a table about one poll, which may have been removed.
func exportOne(table func(*gorm.DB, *Row) (export.Table, error)) func(id string) export.Source {
	return func(id string) export.Source {
		return func(db *gorm.DB) (export.Table, error) {
			rows, err := kind.Find(db, []string{id})
			if err != nil || rows[id] == nil {
				return export.Table{}, cmp.Or[error](err, fault.Refuse(fault.NotFound, "there is no poll %q", id))
			}
			return table(db, rows[id])
		}
	}
}

var (
	exportBallots = exportOne(func(db *gorm.DB, row *Row) (export.Table, error) { return ballotsTable(db, []string{row.ID}, row) })
	exportResults = exportOne(func(db *gorm.DB, row *Row) (export.Table, error) { return resultsTable(db, row) })
)

// ExportBallots returns all the votes on some targets, which a query selects. Those that are polls are also given by their ids.
func ExportBallots(db, targets *gorm.DB, ids []string) (export.Table, error) {
	rows, err := findPresent(db, ids)
	if err != nil {
		return export.Table{}, err
	}
	return ballotsTable(db, targets, rows...)
}

// ballotsTable takes its targets as ids or as a query.
func ballotsTable(db *gorm.DB, targets any, rows ...*Row) (_ export.Table, err error) {
	with := vote.ExportOptions{Labels: map[string]string{}}
	for _, row := range rows {
		maps.Copy(with.Labels, row.labels())
		with.Roll = with.Roll || row.RollID != nil
		// A poll that allows no change now may have allowed some before.
		if with.Changes = with.Changes || row.AllowChange; !with.Changes && err == nil {
			err = db.Raw("SELECT EXISTS (SELECT 1 FROM votes WHERE target_id = ? AND replaces IS NOT NULL)", row.ID).Scan(&with.Changes).Error
		}
	}
	return vote.Table(db, targets, with), err
}

// ExportResults returns the counts of those of some polls that have not been removed, in the order given.
func ExportResults(db *gorm.DB, ids []string) (export.Table, error) {
	rows, err := findPresent(db, ids)
	if err != nil {
		return export.Table{}, err
	}
	return resultsTable(db, rows...)
}

// findPresent reads those of some polls that have not been removed, in the order given.
func findPresent(db *gorm.DB, ids []string) (rows []*Row, err error) {
	found, err := kind.Find(db, ids)
	for _, id := range ids {
		if row := found[id]; row != nil && row.RemovedAt == nil {
			rows = append(rows, row)
		}
	}
	return rows, err
}

// resultsTable adds any new column last, since a spreadsheet finds the others by their place.
func resultsTable(db *gorm.DB, rows ...*Row) (export.Table, error) {
	table := export.Table{Columns: []string{
		"poll_id", "question", "option_id", "label", "votes", "percent", "ballots", "voters", "can_win", "winner", "status", "finalized_at", "weight", "tied",
		"kind", "seats", "majority", "majority_of", "quorum", "min_voters", "eligible", "cast_weight", "eligible_weight", "turnout", "verdict", "mean",
		"weighted", "secret", "opens_at", "closes_at", "voided", "void_reasons", "ballots_digest",
	}}
	for _, row := range rows {
		reasons := []string{}
		if row.VoidedCount > 0 {
			voided := db.Model(&vote.Vote{}).Where("target_id = ? AND status = ? AND void_reason IS NOT NULL", row.ID, vote.Voided)
			if err := voided.Group("void_reason").Order("MIN(id)").Pluck("void_reason", &reasons).Error; err != nil {
				return table, err
			}
		}
		poll := &Poll{Row: row, At: clock.Of(time.Now())}
		results := poll.Results(true)
		minutes, standings := poll.minutes(results)
		for i, result := range results {
			table.Records = append(table.Records, slices.Concat([]any{
				row.ID, row.Question, result.ID, result.Label, result.Votes, twoPlaces(result.Percent), row.BallotCount, row.VoterCount,
				result.CanWin(), standings[i].Winner, string(poll.Status()), row.FinalizedAt, standings[i].Weight, standings[i].Tied,
			}, minutes.cells(), []any{row.isWeighted(), row.Secret, row.OpensAt, row.ClosesAt, row.VoidedCount, reasons, row.BallotsDigest}))
		}
	}
	return table, nil
}

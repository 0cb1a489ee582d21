package poll

import (
	"strconv"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ops/export"
)

// exportBallots is the source of all of a poll's ballots.
func exportBallots(id string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		row, err := findExported(db, id)
		if err != nil {
			return export.Table{}, err
		}
		labels := map[string]string{}
		for _, option := range row.Options {
			labels[option.ID] = option.Label
		}
		// A poll that allows no change now may have allowed some before.
		withChanges := row.AllowChange
		if !withChanges {
			err = db.Raw("SELECT EXISTS (SELECT 1 FROM votes WHERE target_id = ? AND replaces IS NOT NULL)", id).Scan(&withChanges).Error
		}
		return vote.Table(db, id, labels, withChanges), err
	}
}

// exportResults is the source of a poll's counts, with a record for each option.
func exportResults(id string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		row, err := findExported(db, id)
		if err != nil {
			return export.Table{}, err
		}
		return resultsTable(row), nil
	}
}

// ExportResults returns the counts of those of some polls that have not been removed, in the order given.
func ExportResults(db *gorm.DB, ids []string) (export.Table, error) {
	found, err := kind.Find(db, ids)
	var rows []*Row
	for _, id := range ids {
		if row := found[id]; row != nil && row.RemovedAt == nil {
			rows = append(rows, row)
		}
	}
	return resultsTable(rows...), err
}

func resultsTable(rows ...*Row) export.Table {
	table := export.Table{Columns: []string{
		"poll_id", "question", "option_id", "label", "votes", "percent", "ballots", "voters", "can_win", "winner", "status", "finalized_at",
	}}
	for _, row := range rows {
		poll := &Poll{Row: row, At: clock.Of(time.Now())}
		winners := poll.Winners()
		for _, result := range poll.Results(true) {
			var winner any
			if winners != nil {
				winner = result.isAmong(winners)
			}
			table.Records = append(table.Records, []any{
				row.ID, row.Question, result.ID, result.Label, *result.Votes, percentCell(*result.Percent), row.BallotCount, row.VoterCount,
				result.CanWin(), winner, string(poll.Status()), row.FinalizedAt,
			})
		}
	}
	return table
}

func percentCell(percent float64) money.Decimal {
	return money.Decimal(strconv.FormatFloat(percent, 'f', 2, 64))
}

func findExported(db *gorm.DB, id string) (*Row, error) {
	rows, err := kind.Find(db, []string{id})
	if err == nil && rows[id] == nil {
		err = fault.Refuse(fault.NotFound, "there is no poll %q", id)
	}
	return rows[id], err
}

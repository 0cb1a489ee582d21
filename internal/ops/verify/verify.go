// Package verify compares what SQL and Redis say with the records. It only reads, and takes no lock.
package verify

import (
	"context"
	"fmt"
	"io"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/ops/progress"
	"github.com/ovation/ovation/internal/store"
)

// Run is one verification.
type Run struct {
	SQL *store.SQL
	// Redis is nil where it cannot be reached.
	Redis journal.Redis
	// Out gets a line for each difference, and Notes one for each thing that could not be compared.
	Out, Notes io.Writer
	Bar        progress.Bar

	reported map[string]bool
}

// Difference is one disagreement. Its subject names what is counted, such as "poll x: ballots".
type Difference struct{ Subject, Detail string }

// Differ prints a difference, unless one with its subject has been printed.
func (r *Run) Differ(difference Difference) {
	if r.reported[difference.Subject] {
		return
	}
	if r.reported == nil {
		r.reported = map[string]bool{}
	}
	r.reported[difference.Subject] = true
	r.Bar.Clear()
	fmt.Fprintf(r.Out, "%s: %s\n", difference.Subject, difference.Detail)
}

// Counter compares a counter in SQL with a recount of the records.
func (r *Run) Counter(subject string, counter, recount int) {
	if counter != recount {
		r.Differ(Difference{subject, fmt.Sprintf("the counter in SQL is %d, the records give %d", counter, recount)})
	}
}

// Differences returns how many have been printed.
func (r *Run) Differences() int { return len(r.reported) }

// Note says what was left out, and why.
func (r *Run) Note(format string, args ...any) {
	r.Bar.Clear()
	fmt.Fprintf(r.Notes, "note: "+format+"\n", args...)
}

// InSnapshot runs work on one snapshot. A record and its counter are committed together, so load raises no false alarm.
func (r *Run) InSnapshot(ctx context.Context, work func(*gorm.DB) error) error {
	return r.SQL.Snapshot(store.WithoutTimeout(ctx), work)
}

// Orphans names the entities that a column of the table records refers to, and that none of their own tables has.
func (r *Run) Orphans(db *gorm.DB, records, column, kind string, tables ...string) error {
	// Unlike NOT IN and NOT EXISTS, EXCEPT is never quadratic on either database.
	query := "SELECT " + column + " FROM " + records + " GROUP BY 1"
	for _, table := range tables {
		query += " EXCEPT SELECT CAST(id AS TEXT) FROM " + table
	}
	var strays []string
	err := db.Raw(query).Scan(&strays).Error
	for _, id := range strays {
		r.Differ(Difference{kind + " " + id, "SQL has its " + records + ", but no row for it"})
	}
	return err
}

// Each calls visit for every row of a query, in constant memory. Within a snapshot, visit must not query.
func Each[R any](query *gorm.DB, visit func(R) error) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var row R
		if err := query.ScanRows(rows, &row); err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Package export streams records from one snapshot, as CSV, JSON Lines or a workbook.
package export

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"reflect"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/store"
)

const rowsPerStep = 1000

// Table is the records of one export.
type Table struct {
	Columns []string
	// Query selects the records, in their order.
	Query *gorm.DB
	// InPeriod is the condition that narrows Query to the times from @from to @until. It is empty if the records have no time.
	InPeriod string
	// Cells reads a record. A cell is nil, a bool, an int, a string, a list of strings, a money.Decimal, a clock.Time, or a pointer to one of those.
	Cells func(*sql.Rows) ([]any, error)
	// Records is used in place of Query and Cells where the records are few, and have been read already.
	Records [][]any
	// Trailer is a last line for JSON Lines, whose absence shows that the export was cut off.
	Trailer map[string]string
}

// Source prepares a table within the snapshot.
type Source func(*gorm.DB) (Table, error)

// Kind is one form of "ovation export RECORDS --FLAG ID", and of the download /export/RECORDS?FLAG=ID.
type Kind struct {
	// Flag is empty for records that no id narrows, which must then be Optional.
	Records, Flag, Help string
	// Optional lets the flag be left out, and Source then gets an empty id.
	Optional bool
	// AdminOnly keeps the download from the rest of the staff.
	AdminOnly bool
	// Format is set for records that have no other.
	Format Format
	Source func(id string) Source
	// During is used in place of Source where the records are sums over a period.
	During func(id string, period Period) Source
}

// Job is one export.
type Job struct {
	From   *store.SQL
	Source Source
	Format Format
}

// Write calls step after every rowsPerStep records, where a download lets the server's other work go first. An error from it ends the job.
func (j Job) Write(ctx context.Context, out io.Writer, step func() error) error {
	to := encoders[j.Format](out)
	err := j.From.Snapshot(store.WithoutTimeout(ctx), func(db *gorm.DB) error {
		table, err := j.Source(db)
		if err != nil {
			return err
		}
		if err := to.begin(table); err != nil {
			return err
		}
		return table.each(to.add, step)
	})
	if err == nil {
		err = to.finish()
	}
	return errors.Join(err, to.discard())
}

func (t Table) count() (records int64, err error) {
	if t.Query == nil {
		return int64(len(t.Records)), nil
	}
	err = t.Query.Session(&gorm.Session{}).Select("COUNT(*)").Count(&records).Error
	return records, err
}

func (t Table) each(write func([]any) error, step func() error) error {
	if t.Query == nil {
		for _, cells := range t.Records {
			if err := write(dereference(cells)); err != nil {
				return err
			}
		}
		return nil
	}
	rows, err := t.Query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for done := 1; rows.Next(); done++ {
		cells, err := t.Cells(rows)
		if err == nil {
			err = write(dereference(cells))
		}
		if err == nil && done%rowsPerStep == 0 {
			err = step()
		}
		if err != nil {
			return err
		}
	}
	return rows.Err()
}

// dereference replaces each pointer by its value or by nil, so that no format has to know of pointers.
func dereference(cells []any) []any {
	for i, cell := range cells {
		if value := reflect.ValueOf(cell); value.Kind() == reflect.Pointer {
			if cells[i] = nil; !value.IsNil() {
				cells[i] = value.Elem().Interface()
			}
		}
	}
	return cells
}

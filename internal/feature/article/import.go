package article

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/ops/progress"
	"github.com/ovation/ovation/internal/ops/records"
)

// Import brings in another site's articles from a file. Each batch of rows is one transaction, and a row is skipped if an
// article has its link, time and poster, or its key, so an import that was cut off can be run again.
type Import struct {
	File         *records.File
	Times        records.Times
	VotingWindow time.Duration
	// Board is empty for an import that names none. That goes to main, and reads only the columns of links.
	Board string
	// Poster is for the rows that have none.
	Poster string
	// Refuse is told of each row that is left out, in the file's order.
	Refuse func(line int, cause error) error

	// Added, Known and Refused count the rows so far.
	Added, Known, Refused int

	ids     board.IDRange
	rows    int64
	votes   records.Counts
	earlier *earlierRuns
}

// Survey reads the file once before anything is written, for its length and for how it writes dates and numbers.
// It fails for a file that cannot be read to its end, or whose columns or order of dates are in doubt.
func (i *Import) Survey(ctx context.Context) error {
	bar := progress.Start("reading", progress.Unknown)
	defer bar.Close()
	if err := i.File.Each(ctx, func(record records.Record) error {
		if bar.Add(1); record.Err == nil {
			i.Times.Learn(record.Cells[postedAtCell])
			i.votes.Learn(record.Cells[votesCell])
		}
		i.rows++
		return nil
	}); err != nil {
		return err
	}
	if i.File.Columns[postedAtCell].NamesUTC() {
		i.Times.Zone = time.UTC
	}
	return cmp.Or(i.File.Check(), i.Times.Check())
}

// Ignored returns the names of the columns that are not imported, which may be misspelled. Call it after Survey.
func (i *Import) Ignored() []string {
	return slices.DeleteFunc(slices.Clone(i.File.Ignored), func(name string) bool { return name == idColumn })
}

func (i *Import) findBoard(db *gorm.DB) (*board.Board, error) {
	on, err := board.Find(db, cmp.Or(i.Board, board.Main), i.VotingWindow)
	if errors.Is(err, board.ErrNotFound) {
		err = fmt.Errorf("there is no board %.40q", i.Board)
	}
	return on, err
}

// CheckBoard fails if the destination lacks the board.
func (i *Import) CheckBoard(ctx context.Context, to Destination) error {
	return to.sql.Read(ctx, func(db *gorm.DB) error {
		on, err := i.findBoard(db)
		if err == nil {
			i.ids = on.IDRange
		}
		return err
	})
}

// Run sends the rows to a destination. Call it after Survey and CheckBoard.
func (i *Import) Run(ctx context.Context, to Destination) error {
	bar := progress.Start("importing", i.rows)
	defer bar.Close()
	if err := cmp.Or(i.findEarlierRuns(ctx, to.sql), to.suspendIndexes(ctx, i.rows)); err != nil {
		return err
	}
	var rows []importedRow
	if err := i.File.Each(ctx, func(record records.Record) (err error) {
		if rows = append(rows, i.readRow(record)); len(rows) == to.rowsAtOnce {
			rows, err = nil, i.send(ctx, to, rows, bar)
		}
		return err
	}); err != nil {
		return err
	}
	if err := i.send(ctx, to, rows, bar); err != nil {
		return err
	}
	return to.resumeIndexes(ctx)
}

func (i *Import) send(ctx context.Context, to Destination, rows []importedRow, bar progress.Bar) error {
	batch := &importBatch{job: i, rows: rows, newIDs: i.ids.NewIDs(len(rows))}
	for _, row := range rows {
		if row.article != nil {
			batch.readable = append(batch.readable, row.article)
		}
	}
	if len(batch.readable) > 0 {
		if err := to.write(ctx, batch); err != nil {
			return err
		}
	}
	for _, row := range rows {
		switch {
		case row.known:
			i.Known++
		case row.refusal == nil:
			i.Added++
		default:
			i.Refused++
			bar.Clear()
			if err := i.Refuse(row.line, row.refusal); err != nil {
				return err
			}
		}
	}
	bar.Add(len(rows))
	return nil
}

package export

import (
	"context"
	"io"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ops/output"
	"github.com/ovation/ovation/internal/ops/progress"
)

// Print writes the records for a command, with a progress bar. It gives up if out stops taking them.
func (j Job) Print(ctx context.Context, out io.Writer) error {
	shown, source := &bars{Bar: progress.Start("exporting", progress.Unknown)}, j.Source
	defer func() { shown.Close() }()
	j.Source = func(db *gorm.DB) (Table, error) {
		table, err := source(db)
		if err != nil {
			return table, err
		}
		total, err := table.count()
		shown.Bar = progress.Start("exporting", total)
		return table, err
	}
	if out = output.WithTimeout(ctx, out); j.Format == Workbook {
		out = io.MultiWriter(out, shown)
	}
	return j.Write(ctx, out, func() error { shown.Add(rowsPerStep); return nil })
}

// bars counts the records while they are read, and then a workbook's bytes, which come only after the last record.
type bars struct {
	progress.Bar
	countsBytes bool
}

func (b *bars) Write(text []byte) (int, error) {
	if !b.countsBytes {
		b.Close()
		b.Bar, b.countsBytes = progress.StartBytes("writing the file"), true
	}
	b.Add(len(text))
	return len(text), nil
}

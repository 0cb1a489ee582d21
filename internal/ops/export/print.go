package export

import (
	"context"
	"io"

	"github.com/ovation/ovation/internal/ops/output"
	"github.com/ovation/ovation/internal/ops/progress"
)

// Print writes the records for a command, with a progress bar. It gives up if out stops taking them.
func (j Job) Print(ctx context.Context, out io.Writer) error {
	shown := &bars{}
	defer shown.close()
	return j.write(ctx, io.MultiWriter(output.WithTimeout(ctx, out), shown), shown)
}

// bars shows one bar for the records while they are read, and then another for the bytes that are still to be written.
// The second matters for a workbook, which is written only after the snapshot has ended.
type bars struct {
	bar         *progress.Bar
	countsBytes bool
}

func (b *bars) begin(table Table) error {
	total, err := table.count()
	b.bar = new(progress.Start("exporting", total))
	return err
}

func (b *bars) step() error {
	b.bar.Add(rowsPerStep)
	return nil
}

func (b *bars) snapshotEnded() {
	b.close()
	b.bar, b.countsBytes = new(progress.StartBytes("writing the file")), true
}

func (b *bars) Write(text []byte) (int, error) {
	if b.countsBytes {
		return b.bar.Write(text)
	}
	return len(text), nil
}

func (b *bars) close() {
	if b.bar != nil {
		b.bar.Close()
	}
}

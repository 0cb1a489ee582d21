package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"
	_ "time/tzdata" // The container has no time zones of its own.

	"golang.org/x/text/encoding/htmlindex"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/ops/records"
)

type importCommand struct {
	Records  string            `arg:"" enum:"articles" help:"Only articles can be imported."`
	File     string            `arg:"" help:"CSV or JSON Lines with title, link, poster and posted_at, and perhaps poster_name, votes and groups. - is standard input."`
	Board    *string           `placeholder:"ID" help:"The board to add to, by default main. With it the file may have body, key, status and anonymous, and need not have link."`
	DryRun   bool              `help:"Say what would be added and refused, and change nothing."`
	Column   map[string]string `placeholder:"COLUMN=NAME" mapsep:"none" help:"What the file calls a column, like votes=likes. It can be repeated. With no NAME, the column is left out."`
	Poster   string            `placeholder:"ID" help:"The poster of the rows that have none."`
	Zone     string            `placeholder:"ZONE" help:"The time zone of times that have no offset, like UTC or Europe/Paris."`
	Dates    string            `placeholder:"ORDER" help:"dmy or mdy, for dates like 03/04/2026 where the file itself does not show which."`
	Encoding string            `default:"utf-8" help:"The file's encoding, like windows-1252, unless it has a byte order mark."`
}

// Run names each refused row on standard output, and fails if there is one.
func (c *importCommand) Run(ctx context.Context, settings *Settings, log *slog.Logger) error {
	job, err := c.job(settings)
	if err != nil {
		return err
	}
	var cleanup cleanups
	defer func() { _ = cleanup.run() }() // By then the outcome is known, so its errors change nothing.
	if job.File.Source, err = openSeekable(c.File, &cleanup); err != nil {
		return err
	}
	if err := job.Survey(ctx); err != nil {
		return fmt.Errorf("nothing was imported: %w", err)
	}
	if ignored := job.Ignored(); len(ignored) > 0 {
		fmt.Fprintf(os.Stderr, "note: these columns are not imported: %.40q\n", ignored)
	}
	to, err := c.destination(ctx, settings, log, &cleanup)
	if err != nil {
		return err
	}
	if err := job.CheckBoard(ctx, to); err != nil {
		return fmt.Errorf("nothing was imported: %w", causeOf(err))
	}
	if err := job.Run(ctx, to); err != nil {
		return fmt.Errorf("stopped after %d rows; run it again to go on, which doubles nothing: %w", job.Added+job.Known+job.Refused, causeOf(err))
	}
	summary := "Added %d, already there %d, refused %d.\n"
	if c.DryRun {
		summary = "Dry run, so nothing was changed. Would add %d, already there %d, refused %d.\n"
	}
	if _, err := fmt.Printf(summary, job.Added, job.Known, job.Refused); err != nil || job.Refused == 0 {
		return err
	}
	return fmt.Errorf("rows refused: %d; mend them and import the file again, which doubles nothing", job.Refused)
}

func (c *importCommand) job(settings *Settings) (job *article.Import, err error) {
	poster, board := input.Trim(c.Poster), ""
	if c.Board != nil {
		if board = tidy(*c.Board); board == "" {
			return nil, errors.New("--board is empty")
		}
	}
	job = &article.Import{
		File: article.ImportFile(poster, board), Board: board, Poster: poster, Times: records.Times{Order: records.DateOrder(tidy(c.Dates))}, VotingWindow: settings.VotingWindow,
		Refuse: func(line int, cause error) error {
			_, err := fmt.Printf("line %d: %v\n", line, cause)
			return err
		},
	}
	for column, name := range c.Column {
		if err := job.File.Rename(column, name); err != nil {
			return nil, fmt.Errorf("--column: %w", err)
		}
	}
	if order := job.Times.Order; order != "" && order != records.DayFirst && order != records.MonthFirst {
		return nil, fmt.Errorf("--dates must be dmy or mdy, not %q", c.Dates)
	}
	if job.File.Encoding, err = htmlindex.Get(c.Encoding); err != nil {
		return nil, fmt.Errorf("--encoding must be one that browsers know, like windows-1252, gbk or shift_jis, not %q", c.Encoding)
	}
	if zone := input.Trim(c.Zone); tidy(zone) == "utc" {
		job.Times.Zone = time.UTC
	} else if zone != "" {
		if job.Times.Zone, err = time.LoadLocation(zone); err != nil {
			return nil, fmt.Errorf("--zone must be UTC or a name like Europe/Paris, not %q", c.Zone)
		}
	}
	return job, nil
}

// openSeekable opens a file that can be read again from its start. A pipe is first copied to a temporary file.
func openSeekable(name string, cleanup *cleanups) (_ io.ReadSeeker, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		cleanup.add(file.Close)
	}
	if info, err := file.Stat(); err != nil || info.Mode().IsRegular() {
		return file, err
	} else if info.IsDir() {
		return nil, errors.New(name + " is a folder, and not a file")
	}
	copied, err := os.CreateTemp("", "ovation-import-")
	if err != nil {
		return nil, err
	}
	cleanup.add(func() error { return errors.Join(copied.Close(), os.Remove(copied.Name())) })
	_, err = io.Copy(copied, file)
	return copied, err
}

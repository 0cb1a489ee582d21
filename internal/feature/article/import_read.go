package article

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/ops/records"
)

// The positions of the columns in importedColumns.
const (
	titleCell = iota
	linkCell
	posterCell
	posterNameCell
	postedAtCell
	votesCell
	groupsCell
)

// importedColumns are what an import reads and an export writes. The time is required, since a second run recognises a row by it.
var importedColumns = []records.Column{
	titleCell:      {Names: []string{"title", "headline"}, Required: true},
	linkCell:       {Names: []string{"link", "url"}, Required: true},
	posterCell:     {Names: []string{"poster", "poster_id", "user_id", "author", "user", "username", "submitter", "by"}, Required: true},
	posterNameCell: {Names: []string{"poster_name", "author_name"}},
	postedAtCell:   {Names: []string{"posted_at", "created_utc", "time", "created_at", "created", "timestamp", "date"}, Required: true, IsTime: true},
	votesCell:      {Names: []string{"votes", "points", "upvotes", "score", "num_points", "ups"}, Resembles: regexp.MustCompile(`vote|point|score|like|karma`)},
	groupsCell:     {Names: []string{"groups", "group", "tags", "category"}},
}

// ImportFile returns a file with the columns of articles, and no source yet. If poster is set, the file need not have that column.
func ImportFile(poster string) *records.File {
	file := &records.File{Columns: slices.Clone(importedColumns), Exported: exportedColumns()}
	file.Columns[posterCell].Required = poster == ""
	return file
}

// importedRow is one row of a file, and what has become of it.
type importedRow struct {
	line int
	// article is nil if the row could not be read.
	article *Row
	// readings has its time, and what that would be with the day and the month in the other order.
	readings []clock.Time
	refusal  error
	// known is set if the article was there already.
	known bool
}

func (i *Import) readRow(record records.Record) importedRow {
	if record.Err != nil {
		return importedRow{line: record.Line, refusal: record.Err}
	}
	cells := record.Cells
	var check input.Check
	failIf := func(column int, err error) {
		if err != nil {
			check.Fail(importedColumns[column].Names[0], "%v", err)
		}
	}
	poster, err := record.ID(posterCell)
	failIf(posterCell, err)
	poster = cmp.Or(poster, i.Poster)
	in := PostInput{Title: cells[titleCell], Link: cells[linkCell], Poster: &poster, Groups: export.ReadList(cells[groupsCell])}
	if !input.Blank(cells[posterNameCell]) {
		in.PosterName = &cells[posterNameCell]
	}
	if !input.Blank(cells[votesCell]) {
		in.Votes = new(int)
		*in.Votes, err = i.votes.Read(record, votesCell)
		failIf(votesCell, err)
	}
	article := in.clean(&check, "")
	if article.Link == "" {
		check.Fail("link", "must not be blank")
	}
	if input.Blank(cells[postedAtCell]) {
		failIf(postedAtCell, errors.New("must not be blank"))
	}
	article.PostedAt, err = i.Times.Read(cells[postedAtCell])
	failIf(postedAtCell, err)
	if err := check.Err(); err != nil {
		return importedRow{line: record.Line, refusal: err}
	}
	return importedRow{line: record.Line, article: article, readings: append(i.Times.Readings(cells[postedAtCell]), article.PostedAt)}
}

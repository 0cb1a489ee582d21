package article

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	// The rest are in boardColumns.
	bodyCell
	keyCell
	statusCell
	anonymousCell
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

// boardColumns are read and written only where a board is named, so that a command which names none works as it did before boards.
var boardColumns = []records.Column{
	{Names: []string{"body", "text", "selftext", "content", "description"}}, {Names: []string{"key"}}, {Names: []string{"status"}}, {Names: []string{"anonymous"}},
}

var allColumns = slices.Concat(importedColumns, boardColumns)

// ImportFile returns a file with the columns of articles, and no source yet. If poster is set, the file need not have that column.
func ImportFile(poster, boardID string) *records.File {
	file := &records.File{Columns: slices.Clone(importedColumns), Exported: exportedColumns()}
	if boardID != "" {
		file.Columns = slices.Clone(allColumns)
		file.Columns[linkCell].Required, file.Columns[linkCell].Resembles = false, regexp.MustCompile(`link|url|href`)
	}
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
	cells := make([]string, len(allColumns))
	copy(cells, record.Cells)
	var check input.Check
	failIf := func(column int, err error) {
		if err != nil {
			check.Fail(allColumns[column].Names[0], "%v", err)
		}
	}
	poster, err := record.ID(posterCell)
	failIf(posterCell, err)
	poster = cmp.Or(poster, i.Poster)
	in := PostInput{Board: i.Board, Title: cells[titleCell], Link: cells[linkCell], Body: &cells[bodyCell], Poster: &poster, Groups: export.ReadList(cells[groupsCell])}
	if !input.Blank(cells[posterNameCell]) {
		in.PosterName = &cells[posterNameCell]
	}
	if !input.Blank(cells[votesCell]) {
		in.Votes = new(int)
		*in.Votes, err = i.votes.Read(record, votesCell)
		failIf(votesCell, err)
	}
	var article *Row
	if input.Blank(cells[keyCell]) {
		article = in.clean(&check, "")
	} else {
		key, err := record.ID(keyCell)
		failIf(keyCell, err)
		article = in.cleanItem(&check, key)
	}
	if article.Link == "" && i.Board == "" {
		failIf(linkCell, errors.New("must not be blank"))
	}
	article.Status = cmp.Or(Status(strings.ToUpper(input.Trim(cells[statusCell]))), Open)
	if !slices.Contains([]Status{Pending, Open, Done}, article.Status) {
		failIf(statusCell, fmt.Errorf("must be PENDING, OPEN or DONE, not %.40q; --column status= leaves the column out", cells[statusCell]))
	}
	if article.Anonymous, err = strconv.ParseBool(cmp.Or(strings.ToLower(input.Trim(cells[anonymousCell])), "false")); err != nil {
		failIf(anonymousCell, fmt.Errorf("must be true or false, not %.40q", cells[anonymousCell]))
	}
	if input.Blank(cells[postedAtCell]) {
		failIf(postedAtCell, errors.New("must not be blank"))
	}
	article.PostedAt, err = i.Times.Read(cells[postedAtCell])
	failIf(postedAtCell, err)
	if err := check.Err(); err != nil {
		return importedRow{line: record.Line, refusal: err}
	}
	row := importedRow{line: record.Line, article: article}
	if article.ItemKey == nil {
		row.readings = append(i.Times.Readings(cells[postedAtCell]), article.PostedAt)
	}
	return row
}

// cleanItem is clean for a row with a key. An item has no poster's vote, so it may have none at all.
func (in PostInput) cleanItem(check *input.Check, key string) *Row {
	var votes int
	input.Set(&votes, in.Votes)
	check.Between("votes", votes, 0, maxImportedVotes)
	in.Votes = nil
	item := in.clean(check, "")
	item.ItemKey, item.LinkDigest, item.Votes, item.ImportedVotes = new(check.Exact("key", key, maxItemKey)), "", votes, votes
	return item
}

// Package records reads a table from CSV or JSON Lines, as programs and spreadsheets save them, in constant memory.
package records

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const (
	// headBytes is how much of a file is looked at for its format and its header.
	headBytes = 64 << 10
	// maxRecordBytes stops a quote that is never closed from pulling the whole file into memory.
	maxRecordBytes = 1 << 20
)

// File is a table whose wanted columns are known.
type File struct {
	Source  io.ReadSeeker
	Columns []Column
	// Encoding is for a file with no byte order mark. By default that is UTF-8.
	Encoding encoding.Encoding
	// Exported is the header of Ovation's own export. Only in a file with all those columns is an apostrophe a guard against formulas.
	Exported []string

	// Ignored has the names of other columns, once they have been read.
	Ignored []string
}

// Record is one row.
type Record struct {
	// Line is where it begins, from 1.
	Line int
	// Cells has a text for each of the file's Columns, which is empty for one that the row lacks.
	Cells []string
	// DecimalComma is set where the file may write one and a half as 1,5.
	DecimalComma bool
	// Err says why the row cannot be read. The rows after it still can.
	Err error
}

// Each reads the file from its start, until it or visit fails.
func (f *File) Each(ctx context.Context, visit func(Record) error) error {
	next, err := f.open()
	for err == nil {
		var record Record
		if record, err = next(); errors.Is(err, io.EOF) {
			return nil
		}
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = visit(record.checkEncoding())
		}
	}
	return err
}

func (f *File) open() (next func() (Record, error), err error) {
	if _, err := f.Source.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	var decoder transform.Transformer = transform.Nop
	if f.Encoding != nil && f.Encoding != unicode.UTF8 {
		decoder = f.Encoding.NewDecoder()
	}
	text := bufio.NewReaderSize(transform.NewReader(f.Source, unicode.BOMOverride(decoder)), headBytes)
	peeked, err := text.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head := string(peeked)
	if !strings.ContainsRune(head, '\n') {
		// Excel on a Mac can end its lines with a carriage return alone.
		return f.readerFor(strings.Map(returnToNewline, head), transform.NewReader(text, runes.Map(returnToNewline)))
	}
	return f.readerFor(head, text)
}

// readerFor tells the format from the content, since a pipe has no name.
func (f *File) readerFor(head string, text io.Reader) (func() (Record, error), error) {
	top, err := f.findHeader(head)
	switch start := strings.TrimSpace(head); {
	case strings.HasPrefix(start, "{"):
		return f.jsonLines(text), nil
	case err == nil:
		return f.csvRows(top, text), nil
	case start == "":
		return nil, errors.New("the file is empty")
	case strings.HasPrefix(start, "PK\x03\x04"), strings.HasPrefix(start, "\xd0\xcf\x11\xe0"):
		return nil, errors.New("the file is a workbook or an archive; save it as CSV")
	case strings.HasPrefix(start, "["):
		return nil, errors.New("the file is one JSON list, and not an object on each line; convert it with: jq -c '.[]'")
	case strings.Contains(start, "\n{\""):
		return f.jsonLines(text), nil
	}
	return nil, err
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

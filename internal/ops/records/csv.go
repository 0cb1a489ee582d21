package records

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/ops/export"
)

const (
	separators = ",;\t|"
	// linesAboveHeader may hold a title, notes, or Excel's "sep=;".
	linesAboveHeader = 20
)

type header struct {
	separator rune
	line      int
	names     []string
	places    []int
	guarded   bool
}

func (h header) hasAll(names []string) bool {
	for _, wanted := range names {
		if !slices.ContainsFunc(h.names, func(name string) bool { return simplified(name) == simplified(wanted) }) {
			return false
		}
	}
	return len(names) > 0
}

func newCSV(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	// A tab counts as leading space, so trimming would drop the empty cells between tabs.
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// findHeader returns the first line that names all required columns, with any separator.
func (f *File) findHeader(head string) (header, error) {
	lacking := f.lacking(slices.Repeat([]int{-1}, len(f.Columns)))
	lines := strings.SplitN(head, "\n", linesAboveHeader+2)
	for i, line := range lines[:min(len(lines), linesAboveHeader+1)] {
		for _, separator := range separators {
			names, _ := newCSV(strings.NewReader(line), separator).Read()
			places, err := f.placesIn(names)
			if lacks := f.lacking(places); len(lacks) == 0 {
				return header{separator: separator, line: i + 1, names: names, places: places}, err
			} else if len(lacks) < len(lacking) {
				lacking = lacks
			}
		}
	}
	if strings.ContainsRune(head, 0) {
		return header{}, errors.New("the file is not text, or is UTF-16 with no byte order mark; for that, add --encoding utf-16le")
	}
	return header{}, lackError("the file needs a header line with these columns too", lacking)
}

func (f *File) csvRows(top header, text io.Reader) func() (Record, error) {
	f.noteHeader(top.names, top.places)
	top.guarded = top.hasAll(f.Exported)
	// The limit is renewed for each row.
	limited := &io.LimitedReader{R: text}
	reader, lastLine := newCSV(limited, top.separator), 0
	return func() (Record, error) {
		for {
			limited.N = maxRecordBytes
			cells, err := reader.Read()
			broken, isBroken := errors.AsType[*csv.ParseError](err)
			switch {
			case limited.N == 0:
				return Record{}, fmt.Errorf("the row after line %d has more than %d bytes; look for a quote that is not closed", lastLine, maxRecordBytes)
			case isBroken && broken.StartLine > top.line:
				lastLine = broken.Line
				return Record{Line: broken.StartLine, Err: quoteError(broken)}, nil
			case isBroken:
				continue
			case err != nil:
				return Record{}, err
			}
			if lastLine, _ = reader.FieldPos(0); lastLine > top.line && !allBlank(cells) && !slices.Equal(cells, top.names) {
				if joined := f.joinedLines(top, cells); joined > 0 {
					return Record{Line: lastLine, Err: unclosedQuote(lastLine + joined - 1)}, nil
				}
				return top.record(lastLine, cells), nil
			}
		}
	}
}

func allBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !input.Blank(cell) })
}

func (h header) record(line int, cells []string) Record {
	record := Record{Line: line, Cells: make([]string, len(h.places)), DecimalComma: h.separator != ','}
	if len(cells) > len(h.names) && !allBlank(cells[len(h.names):]) {
		record.Err = fmt.Errorf("it has %d cells and the header has %d; a cell with %q in it must be in quotes", len(cells), len(h.names), h.separator)
	}
	for i, place := range h.places {
		if place >= 0 && place < len(cells) {
			if record.Cells[i] = cells[place]; h.guarded {
				record.Cells[i] = export.Unguarded(cells[place])
			}
		}
	}
	return record
}

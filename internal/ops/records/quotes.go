package records

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// joinedLines detects rows that a stray quote has joined into one, and returns how many lines they span, or 0.
// A cell that begins with a quote and a later one that ends in one, as 27" does, make valid CSV. What tells them from
// a real text of several lines is that at least two of the lines have a time where a row has it.
func (f *File) joinedLines(top header, cells []string) int {
	timeColumn := slices.IndexFunc(f.Columns, func(c Column) bool { return c.IsTime })
	if timeColumn < 0 || !slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
		return 0
	}
	separator := string(top.separator)
	lines, rows := strings.Split(strings.Join(cells, separator), "\n"), 0
	for _, line := range lines {
		// A separator within a cell can move the time to the right, but never to the left.
		fields := strings.Split(line, separator)
		if len(fields) > slices.Max(top.places) && slices.ContainsFunc(fields[top.places[timeColumn]:], looksLikeTime) {
			rows++
		}
	}
	if rows < 2 {
		return 0
	}
	return len(lines)
}

func unclosedQuote(lastLine int) error {
	return fmt.Errorf("a quote is not closed, so everything up to line %d was taken for one row", lastLine)
}

func quoteError(broken *csv.ParseError) error {
	if broken.Line > broken.StartLine {
		return unclosedQuote(broken.Line)
	}
	return errors.New(`a quote is out of place; put the whole cell in quotes, and write each quote within it as ""`)
}

package records

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/ovation/ovation/internal/base/input"
)

// maxQuoted is how much of a cell a message repeats.
const maxQuoted = 40

var (
	// A spreadsheet may group the thousands, as India does too, and may add a fraction of zeros.
	wholeNumber  = regexp.MustCompile(`^([+-]?(?:\d+|[1-9]\d{0,2}(?:[,. '’_]\d{2,3})*[,. '’_]\d{3}))(?:[.,]0+)?$`)
	withOneMark  = regexp.MustCompile(`^[1-9]\d{0,2}([.,])(\d{3})$`)
	groupMarks   = strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "’", "", "_", "")
	withExponent = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`)
)

// Counts reads the whole numbers in one column of a file.
type Counts struct {
	// groupMark is what the column puts between thousands, if some number has shown that.
	groupMark string
}

// Learn takes note of a number such as 1.234, which is whole only if its mark groups thousands.
// Call it for the whole file before Read.
func (c *Counts) Learn(cell string) {
	if parts := withOneMark.FindStringSubmatch(input.Plain(cell)); parts != nil && parts[2] != "000" {
		c.groupMark = parts[1]
	}
}

// Read reads a cell of a record. An error continues a sentence that begins with the column's name.
func (c *Counts) Read(record Record, column int) (int, error) {
	text := input.Plain(record.Cells[column])
	if parts := withOneMark.FindStringSubmatch(text); parts != nil {
		if mark := parts[1]; parts[2] == "000" && mark != c.groupMark && (mark == "." || record.DecimalComma) {
			return 0, fmt.Errorf("%q is ambiguous, since its %q may group thousands or begin a fraction; write only digits", text, mark)
		}
		text = groupMarks.Replace(text)
	} else if withExponent.MatchString(text) {
		value, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		text = strconv.FormatFloat(value, 'f', -1, 64)
		if strings.Contains(text, ".") {
			return 0, fmt.Errorf("%.*q is not a whole number", maxQuoted, text)
		}
	}
	if parts := wholeNumber.FindStringSubmatch(text); parts != nil {
		if count, err := strconv.Atoi(groupMarks.Replace(parts[1])); err == nil {
			return count, nil
		}
	}
	return 0, fmt.Errorf("%.*q is not a whole number", maxQuoted, text)
}

// ID reads an id in one of the record's cells.
func (r Record) ID(column int) (string, error) {
	id := input.Trim(r.Cells[column])
	if withExponent.MatchString(id) {
		return "", fmt.Errorf("%.*q is an id that a spreadsheet has rounded; open the original again with that column as text", maxQuoted, id)
	}
	return id, nil
}

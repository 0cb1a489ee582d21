package export

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/ovation/ovation/internal/base/money"
)

// Format is a value of --format.
type Format string

const (
	CSV       Format = "csv"
	JSONLines Format = "jsonl"
	Workbook  Format = "xlsx"
)

// FormatNamed returns the format that a user has asked for, or with an empty name the usual one.
func (k Kind) FormatNamed(name string) (Format, error) {
	switch format := cmp.Or(Format(name), k.Format, CSV); {
	case encoders[format] == nil:
		return "", fmt.Errorf("format must be csv, jsonl or xlsx, not %.40q", name)
	case k.Format != "" && format != k.Format:
		return "", fmt.Errorf("format must be %s for %s", k.Format, k.Records)
	default:
		return format, nil
	}
}

// MediaType is for a Content-Type header.
func (f Format) MediaType() string {
	return map[Format]string{
		CSV:       "text/csv; charset=utf-8",
		JSONLines: "application/jsonl",
		Workbook:  "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	}[f]
}

// encoder writes one export in one format.
type encoder interface {
	begin(Table) error
	add(cells []any) error
	// finish writes the rest, after the snapshot has ended.
	finish() error
	// discard is the last call, also after a failure.
	discard() error
}

var encoders = map[Format]func(io.Writer) encoder{
	CSV:       func(out io.Writer) encoder { return &csvRows{lines: newLines(out)} },
	JSONLines: func(out io.Writer) encoder { return &jsonLines{lines: newLines(out)} },
	Workbook:  func(out io.Writer) encoder { return newWorkbook(out) },
}

const bufferBytes = 64 << 10

// lines is what the formats of text share.
type lines struct{ out *bufio.Writer }

func newLines(out io.Writer) lines { return lines{bufio.NewWriterSize(out, bufferBytes)} }

func (l lines) finish() error { return l.out.Flush() }
func (lines) discard() error  { return nil }

// A spreadsheet runs a cell that starts with one of formulaSigns. In many countries it also starts a cell after a semicolon.
const formulaSigns = "=+-@＝＋－＠"

// formula also matches a text that has an apostrophe of its own before the sign, so that Unguarded can tell it from a guard.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s\p{Z}"']*[` + strings.ReplaceAll(formulaSigns, "-", `\-`) + `])`)

func asText(cell string) string {
	if !strings.ContainsAny(cell, formulaSigns) {
		return cell
	}
	return formula.ReplaceAllString(cell, "$1'$2")
}

type csvRows struct {
	lines
	writer *csv.Writer
	texts  []string
}

// begin gives csv.Writer a bufio.Writer, which it takes as its own buffer, so that finish flushes all.
func (c *csvRows) begin(table Table) error {
	c.writer, c.texts = csv.NewWriter(c.out), make([]string, len(table.Columns))
	return c.writer.Write(table.Columns)
}

func (c *csvRows) add(cells []any) error {
	for i, cell := range cells {
		c.texts[i] = cellText(cell)
		// The minus of an amount starts no formula, and a spreadsheet must be able to add the amounts up.
		if _, isAmount := cell.(money.Decimal); !isAmount {
			c.texts[i] = asText(c.texts[i])
		}
	}
	return c.writer.Write(c.texts)
}

// CSV returns a table's Records in that format, for a reply that is small and asked for often.
func (t Table) CSV() ([]byte, error) {
	var text bytes.Buffer
	rows := &csvRows{lines: lines{bufio.NewWriter(&text)}}
	err := errors.Join(rows.begin(t), t.each(rows.add, nil), rows.finish())
	return text.Bytes(), err
}

var listEscapes = strings.NewReplacer(`\`, `\\`, `|`, `\|`)

func cellText(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return ""
	case string:
		return cell
	case []string:
		return joinEscaped(cell, listEscapes)
	}
	return fmt.Sprint(cell)
}

func joinEscaped(items []string, escapes *strings.Replacer) string {
	escaped := make([]string, len(items))
	for i, item := range items {
		escaped[i] = escapes.Replace(item)
	}
	return strings.Join(escaped, "|")
}

type jsonLines struct {
	lines
	columns []string
	trailer map[string]string
	line    []byte
}

func (j *jsonLines) begin(table Table) error {
	j.columns, j.trailer = table.Columns, table.Trailer
	return nil
}

func (j *jsonLines) finish() (err error) {
	if j.trailer != nil {
		err = json.NewEncoder(j.out).Encode(j.trailer)
	}
	return errors.Join(err, j.lines.finish())
}

func (j *jsonLines) add(cells []any) error {
	line := append(j.line[:0], '{')
	for i, cell := range cells {
		value, err := json.Marshal(cell)
		if err != nil {
			return err
		}
		line = append(append(append(append(append(line, '"'), j.columns[i]...), `":`...), value...), ',')
	}
	j.line = append(line[:len(line)-1], "}\n"...)
	_, err := j.out.Write(j.line)
	return err
}

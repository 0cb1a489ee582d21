package records

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func fileOf(text string) *File {
	return &File{Source: strings.NewReader(text), Columns: []Column{
		{Names: []string{"title", "headline"}, Required: true}, {Names: []string{"posted_by", "by"}, Required: true},
	}}
}

// readAll returns each row as "line: cells" or "line: error", and then the error that ended the file.
func readAll(file *File) (rows []string) {
	if err := file.Each(context.Background(), func(record Record) error {
		if record.Err != nil {
			rows = append(rows, fmt.Sprintf("%d: %v", record.Line, record.Err))
		} else {
			rows = append(rows, fmt.Sprintf("%d: %s", record.Line, strings.Join(record.Cells, "/")))
		}
		return nil
	}); err != nil {
		rows = append(rows, err.Error())
	}
	return rows
}

func TestEveryWayToSaveATableGivesTheSameRow(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("title\tby\r\n=Café, 1\t007\r\n")
	require.NoError(t, err)
	for text, line := range map[string]int{
		"title,posted_by\n\"=Café, 1\",007":                                    2,
		"\ufeffTitle,Posted By\r\n\"=Café, 1\", 007\r\n,\r\n":                  2,
		"sep=;\nAll stories;;\n\nBy;Other;Headline;\n007;x;=Café, 1;;\n":       5,
		"title|postedBy\r=Café, 1|007\rtitle|postedBy\r":                       2,
		"\n{\"by\": \"007\", \"title\": \"=Caf\\u00e9, 1\", \"kids\": {}}\r\n": 2,
		utf16: 2,
	} {
		assert.Equal(t, []string{fmt.Sprintf("%d: =Café, 1/007", line)}, readAll(fileOf(text)), text)
	}
	western := fileOf("title,by\nCaf\xe9,ann\n")
	assert.Contains(t, readAll(western)[0], "2: this is not UTF-8")
	western.Encoding = charmap.Windows1252
	assert.Equal(t, []string{"2: Café/ann"}, readAll(western))
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for text, want := range map[string][]string{
		"":                                       {"the file is empty"},
		"PK\x03\x04":                             {"save it as CSV"},
		`[{"title": "A"}]`:                       {"one JSON list"},
		"title,who\nA,ann":                       {"posted_by (or by)"},
		"title,by,Title\n":                       {"two columns named"},
		"title,by\n\"A\nB\",ann\nC, D,bob\nE,cy": {"2: A\nB/ann", "4: it has 3 cells", "5: E/cy"},
		"title,by\n5\" disk,ann\n\"A,bob\nB,cy":  {"2: a quote is out of place", "3: a quote is not closed, so everything up to line 4"},
		"title,by\nA,ann\n\"" + strings.Repeat("B,bob\n", maxRecordBytes/4):        {"2: A/ann", "the row after line 2 has more than"},
		"{\"title\": true}\n{\"title\"\n7\n{\"by\": 108234567890123456789}":        {"1: title must be a text", "2: this is not a whole", "3: this is not a JSON", "4: /108234567890123456789"},
		"{\"title\": \"A\"}\n{\"title\": \"" + strings.Repeat("A", maxRecordBytes): {"1: A/", "line 2 has more than"},
	} {
		rows := readAll(fileOf(text))
		if assert.Len(t, rows, len(want), "%.60q", text) {
			for i := range want {
				assert.Contains(t, rows[i], want[i])
			}
		}
	}
}

func TestTimesAsSpreadsheetsWriteThem(t *testing.T) {
	paris, err := time.LoadLocation("Europe/Paris")
	require.NoError(t, err)
	read := func(times Times, cells ...string) string {
		for _, cell := range cells {
			times.Learn(cell)
		}
		at, err := times.Read(cells[0])
		if err != nil {
			return err.Error()
		}
		return at.String()
	}
	const want = "2026-04-03T13:05:00Z"
	for _, cell := range []string{want, "1775221500", "1775221500000", "1775221500.0", "Fri, 03 Apr 2026 15:05:00 +0200", "2026/4/3 13:05 UTC"} {
		assert.Equal(t, want, read(Times{}, cell), cell)
	}
	for _, cell := range []string{"2026-04-03 15:05", "03.04.2026 15:05:00", "Apr 3, 2026, 3:05\u202fPM", "3-Apr-26 15:05"} {
		assert.Equal(t, want, read(Times{Zone: paris}, cell), cell)
		assert.Contains(t, read(Times{}, cell), "--zone")
	}
	const either = "03/04/2026 15:05"
	assert.Equal(t, want, read(Times{Zone: paris, Order: DayFirst}, either))
	assert.Equal(t, want, read(Times{Zone: paris}, either, "25/04/2026 10:00"))
	assert.Equal(t, "2026-03-04T14:05:00Z", read(Times{Zone: paris}, either, "4/25/26 10:00 AM"))
	assert.Equal(t, "2026-04-04T00:30:00Z", read(Times{Zone: time.UTC}, "4/4/26 12:30 AM"))
	assert.Contains(t, read(Times{Zone: paris}, either), `"03/04/2026 15:05" is ambiguous`)
	assert.Contains(t, read(Times{Zone: paris}, either, "25/04/2026", "04/25/2026"), "--dates")
	saoPaulo, err := time.LoadLocation("America/Sao_Paulo")
	require.NoError(t, err)
	assert.Equal(t, "2017-10-15T03:00:00Z", read(Times{Zone: saoPaulo}, "2017-10-15"), "that day had no midnight")
	assert.Equal(t, "2026-10-24T23:59:00Z", read(Times{Zone: paris}, "2026-10-25 01:59"))
	assert.Equal(t, "2026-10-25T02:00:00Z", read(Times{Zone: paris}, "2026-10-25 03:00"))
	assert.Equal(t, "2026-03-29T01:00:00Z", read(Times{Zone: paris}, "2026-03-29 03:00"))
	for _, cell := range []string{"yesterday", "31/02/2026", "2026-04-03 25:00", "2026-04-03 15:05 CST", "1969-12-31", "46115"} {
		assert.Contains(t, read(Times{Zone: paris}, cell), "is not a time", cell)
	}
}

func TestCountsAsSpreadsheetsWriteThem(t *testing.T) {
	read := func(decimalComma bool, cells ...string) string {
		var counts Counts
		for _, cell := range cells {
			counts.Learn(cell)
		}
		count, err := counts.Read(Record{Cells: cells, DecimalComma: decimalComma}, 0)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(count)
	}
	for _, cell := range []string{" 1234 ", "1,234", "1.234", "1\u202f234", "1’234", "1234.0", "1.234,00", "１２３４", "1.234E+03"} {
		assert.Equal(t, "1234", read(true, cell), cell)
	}
	for _, cell := range []string{"12.5", "1,23", "1.2345E+03", "many", "99999999999999999999"} {
		assert.Contains(t, read(false, cell), "is not a whole number", cell)
	}
	assert.Equal(t, "25000", read(false, "25,000"))
	assert.Equal(t, "25000", read(true, "25.000", "1.234"))
	assert.Contains(t, read(true, "25,000"), "is ambiguous")
	assert.Contains(t, read(false, "25.000"), "is ambiguous")
}

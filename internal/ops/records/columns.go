package records

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ovation/ovation/internal/base/input"
)

// maxIgnored bounds the list of other columns, since each line of JSON can bring new ones.
const maxIgnored = 20

var errEncoding = errors.New("this is not UTF-8; save the file as CSV UTF-8, or name its encoding, like --encoding windows-1252")

// Column is one that a file may have.
type Column struct {
	// Names has its own name, and then what other sites call it. If a file has several, the first counts.
	Names    []string
	Required bool
	// Resembles matches the names of columns that may hold this one's values. If the file lacks the column but has such a one, Check fails.
	Resembles *regexp.Regexp
	// IsTime marks a column in which every row has a time.
	IsTime bool

	// label is its own name, where Rename has replaced Names. found is what the file last called it.
	label, found string
	// lookalike is the first of the file's other columns that Resembles matches.
	lookalike string
}

func (c *Column) String() string {
	switch {
	case c.label != "":
		return fmt.Sprintf("%q (for %s)", c.Names[0], c.label)
	case len(c.Names) == 1:
		return c.Names[0]
	}
	return fmt.Sprintf("%s (or %s)", c.Names[0], strings.Join(c.Names[1:], ", "))
}

// NamesUTC reports whether the file's name for the column says that its times are in UTC, as created_utc does.
func (c *Column) NamesUTC() bool { return strings.HasSuffix(simplified(c.found), "utc") }

// simplified drops what differs between postedAt, posted_at and "Posted At". A name such as "#" stays whole.
func simplified(name string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, input.Plain(name)), input.Plain(name))
}

// placesIn returns where a header has each of the file's columns, or -1.
func (f *File) placesIn(header []string) (places []int, err error) {
	simple := make([]string, len(header))
	for i, name := range header {
		simple[i] = simplified(name)
	}
	for _, column := range f.Columns {
		place := -1
		for _, name := range column.Names {
			if place = slices.Index(simple, simplified(name)); place >= 0 {
				break
			}
		}
		if place >= 0 && slices.Contains(simple[place+1:], simple[place]) {
			err = fmt.Errorf("there are two columns named %q", header[place])
		}
		places = append(places, place)
	}
	return places, err
}

// noteHeader records which of the wanted columns a header has, and which other columns.
func (f *File) noteHeader(header []string, places []int) {
	for i, name := range header {
		ignored := !slices.Contains(places, i) && !input.Blank(name)
		if ignored && len(f.Ignored) < maxIgnored && !slices.Contains(f.Ignored, name) {
			f.Ignored = append(f.Ignored, name)
		}
		for j := range f.Columns {
			if c := &f.Columns[j]; places[j] == i {
				c.found = name
			} else if ignored && c.lookalike == "" && c.Resembles != nil && c.Resembles.MatchString(simplified(name)) {
				c.lookalike = name
			}
		}
	}
}

// lacking returns the required columns that a header does not have.
func (f *File) lacking(places []int) (names []string) {
	for i, column := range f.Columns {
		if column.Required && places[i] < 0 {
			names = append(names, column.String())
		}
	}
	return names
}

func (r Record) checkEncoding() Record {
	if r.Err == nil && slices.ContainsFunc(r.Cells, func(cell string) bool { return !utf8.ValidString(cell) }) {
		r.Err = errEncoding
	}
	return r
}

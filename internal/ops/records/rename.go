package records

import (
	"fmt"
	"strings"

	"github.com/ovation/ovation/internal/base/input"
)

// Rename says what the file calls one of the columns. An empty name leaves the column out.
func (f *File) Rename(column, name string) error {
	var known []string
	for i, c := range f.Columns {
		if len(c.Names) == 0 || c.label != "" {
			continue
		}
		switch known = append(known, c.Names[0]); {
		case simplified(c.Names[0]) != simplified(column):
			continue
		case !input.Blank(name):
			f.Columns[i] = Column{Names: []string{name}, Required: true, IsTime: c.IsTime, label: c.Names[0]}
		case c.Required:
			return fmt.Errorf("%s is required, so it needs the name of one of the file's columns", c.Names[0])
		default:
			f.Columns[i] = Column{}
		}
		return nil
	}
	return fmt.Errorf("%.*q is none of %s", maxQuoted, column, strings.Join(known, ", "))
}

// Check fails if the file lacks a required column, or seems to have a column under an unknown name.
// Call it after Each, since each line of JSON has its own keys.
func (f *File) Check() error {
	var lacking []string
	for _, c := range f.Columns {
		switch {
		case c.found != "":
		case c.Required:
			lacking = append(lacking, c.String())
		case c.lookalike != "":
			return fmt.Errorf("the file has no column %[1]s, but %[2]q looks like it; add --column %[1]s=%[2]q, or --column %[1]s= to go without", c.Names[0], c.lookalike)
		}
	}
	return lackError("no line has these keys", lacking)
}

func lackError(problem string, lacking []string) error {
	if len(lacking) == 0 {
		return nil
	}
	return fmt.Errorf("%s: %s. Say what the file calls one with --column, like --column title=NAME; --poster ID stands in for a poster",
		problem, strings.Join(lacking, "; "))
}

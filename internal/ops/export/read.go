package export

import (
	"regexp"
	"strings"
)

var guardedFormula = regexp.MustCompile(strings.Replace(formula.String(), ")(", ")'(", 1))

// Unguarded drops the apostrophes with which CSV keeps a spreadsheet from running a cell as a formula.
func Unguarded(cell string) string {
	if !strings.Contains(cell, "'") {
		return cell
	}
	return guardedFormula.ReplaceAllString(cell, "$1$2")
}

// List is a cell that an import reads again. People separate items with commas and semicolons too, so it escapes those.
type List []string

var (
	itemEscapes = strings.NewReplacer(`\`, `\\`, `|`, `\|`, `,`, `\,`, `;`, `\;`)
	listItem    = regexp.MustCompile(`(?:\\[\\|,;]|[^|,;])+`)
	itemEscape  = regexp.MustCompile(`\\([\\|,;])`)
)

func (l List) String() string { return joinEscaped(l, itemEscapes) }

// ReadList undoes String. It leaves out blank items.
func ReadList(cell string) (items List) {
	for _, item := range listItem.FindAllString(cell, -1) {
		if strings.TrimSpace(item) != "" {
			items = append(items, itemEscape.ReplaceAllString(item, "$1"))
		}
	}
	return items
}

// Package site has the name, the logo and the colour that the pages show.
package site

import (
	"regexp"
	"strings"

	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/link"
)

// Site is the one row of the table site.
type Site struct {
	ID      string
	Name    string  `field:"name,max=100"`
	LogoURL *string `field:"logoUrl"`
	// Accent is "#" and six hexadecimal digits in lower case, so it is safe in a stylesheet.
	Accent *string `field:"accent"`
}

// Fields is what an update may give.
var Fields = field.Of[Site]()

func (Site) TableName() string { return "site" }

func unchanged() *Site { return &Site{ID: "site", Name: "Ovation"} }

// update sets the given fields, and rewrites the input in its clean form.
func (s *Site) update(in field.Input) error {
	var check input.Check
	for name, clean := range map[string]func(*input.Check, string, string) string{"logoUrl": link.Read, "accent": readColour} {
		switch typed := field.Get[string](in, name); {
		case typed == nil:
		case input.Blank(*typed):
			in[name] = nil
		default:
			in[name] = clean(&check, "input."+name, *typed)
		}
	}
	Fields.Update(&check, in, s)
	return check.Err()
}

var (
	sixDigits   = regexp.MustCompile(`^[0-9a-f]{6}$`)
	threeDigits = regexp.MustCompile(`^(.)(.)(.)$`)
)

// readColour takes a colour as design tools copy it: with or without "#", in either case, and in CSS's short form.
func readColour(check *input.Check, path, typed string) string {
	digits := threeDigits.ReplaceAllString(strings.TrimPrefix(strings.ToLower(input.Trim(typed)), "#"), "$1$1$2$2$3$3")
	if !sixDigits.MatchString(digits) {
		check.Fail(path, "is %.40q; write a colour in hexadecimal, such as #0a7d4f", typed)
	}
	return "#" + digits
}

package input

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

const maxCode = 64

// Many scripts write vowels as marks, which follow a letter.
var codeForm = regexp.MustCompile(`^([\pL\pN]\pM*|[_-])+$`)

// Turkish pairs i with İ and ı with I. A code is found in either letter case only if all four are one letter.
var dottedI = strings.NewReplacer("i\u0307", "i")

// Code returns the one spelling of a coupon's or a show's code, in capitals, and whether it can be a code.
// That spelling is stored, so a change to it needs a migration.
func Code(typed string) (string, bool) {
	if len(typed) > MaxPlainBytes {
		return "", false
	}
	code := dottedI.Replace(cases.Fold().String(Plain(norm.NFKC.String(typed))))
	// Greek drops its accents in capitals. Its rules leave every other script alone.
	code = norm.NFC.String(cases.Upper(language.Greek).String(norm.NFC.String(code)))
	return code, utf8.RuneCountInString(code) <= maxCode && codeForm.MatchString(code)
}

// Code checks a code that an admin has chosen, and returns its one spelling.
func (c *Check) Code(path, typed string) string {
	code, ok := Code(typed)
	if !ok {
		c.Fail(path, "must be from 1 to %d letters, digits, hyphens and underscores, with no spaces", maxCode)
	}
	return code
}

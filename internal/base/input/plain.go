package input

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// MaxPlainBytes is far more than any number, time or code has, however it is spelled.
const MaxPlainBytes = 1024

// Plain undoes what keyboards and word processors do to a number, a time or a code. Invisible characters go,
// and digits, dashes, spaces and full-width forms become those of ASCII. "10²" stays, since it is not 102.
//
// A value that is too long to be any of these comes back as it is, so that refusing it costs little.
func Plain(value string) string {
	if len(value) > MaxPlainBytes {
		return value
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case isGap(r):
			return ' '
		case isInvisible(r):
			return -1
		case r <= unicode.MaxASCII:
			return r
		case unicode.IsDigit(r):
			return asciiDigit(r)
		case unicode.Is(unicode.Dash, r):
			return '-'
		}
		return r
	}, width.Fold.String(value)))
}

// asciiDigit relies on Unicode's promise that each script's digits are consecutive, from 0 to 9.
func asciiDigit(digit rune) rune {
	first := digit
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + (digit-first)%10
}

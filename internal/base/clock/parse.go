package clock

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/xhit/go-str2duration/v2"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
)

const (
	endOfYear9999    = Time(253402300799999)
	exampleWithZone  = "2030-01-02T15:04:05Z"
	maxQuotedLetters = 40
)

var (
	// These are ISO 8601's forms. Go reads a fraction after the seconds without being asked.
	localLayouts  = []string{"2006-01-02T15:04:05", "2006-01-02T15:04", "20060102T150405"}
	offsetLayouts = []string{"Z07:00", "Z0700", "Z07"}

	spaceAfterDate    = regexp.MustCompile(`^([\d-]+) +`)
	spaceBeforeOffset = regexp.MustCompile(` +([+-])`)
	nameOfUTC         = regexp.MustCompile(` *(Z|UTC|GMT)$`)
	// Java and JavaScript's Temporal write a zone such as [Europe/Paris] after the offset, which says it all.
	zoneInBrackets = regexp.MustCompile(`\[[^\]]+\]$`)
	// A name such as CST is no offset: it stands for several.
	zoneAbbreviation = regexp.MustCompile(` *[A-Z]{3,5}$`)

	errNotATime = errors.New("is not in RFC 3339")
	errNoOffset = errors.New("has no offset (Z for UTC, or such as +08:00)")
)

// Parse reads RFC 3339, and the other spellings of ISO 8601 that databases and languages print.
// A time with no offset is refused, since any guess would be wrong for someone.
func Parse(text string) (Time, error) {
	// Every head's times are read here too, so the usual form is tried before any tidying.
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		parsed, err = parseOtherSpelling(text)
	}
	if err != nil {
		return 0, fault.New(fault.BadUserInput, "the time %.*q %s; write it like %s", maxQuotedLetters, text, err, exampleWithZone)
	}
	if t := Of(parsed); t >= 0 && t <= endOfYear9999 {
		return t, nil
	}
	return 0, fault.New(fault.BadUserInput, "the time %.*q is outside the years 1970 to 9999", maxQuotedLetters, text)
}

func parseOtherSpelling(text string) (time.Time, error) {
	if len(text) > input.MaxPlainBytes {
		return time.Time{}, errNotATime
	}
	text = zoneInBrackets.ReplaceAllString(strings.ToUpper(input.Plain(text)), "")
	text = spaceAfterDate.ReplaceAllString(text, "${1}T")
	text = spaceBeforeOffset.ReplaceAllString(text, "$1")
	text = nameOfUTC.ReplaceAllString(text, "Z")

	problem := errNotATime
	for _, local := range localLayouts {
		for _, offset := range offsetLayouts {
			parsed, err := time.Parse(local+offset, text)
			if err == nil {
				return parsed, nil
			}
			if cause, ok := errors.AsType[*time.ParseError](err); ok && strings.HasSuffix(cause.Message, "out of range") {
				problem = fmt.Errorf("has its %s", strings.TrimPrefix(cause.Message, ": "))
			}
		}
	}
	for _, local := range append([]string{time.DateOnly}, localLayouts...) {
		if _, err := time.Parse(local, zoneAbbreviation.ReplaceAllString(text, "")); err == nil {
			problem = errNoOffset
		}
	}
	return time.Time{}, problem
}

// ParseDuration reads a length of time, such as 90s, 1h30m or 365d.
func ParseDuration(text string) (time.Duration, error) {
	duration, err := str2duration.ParseDuration(strings.ToLower(input.Plain(text)))
	if err != nil {
		return 0, fmt.Errorf("%.*q is not a duration; write it in d, h, m or s, like 7d or 1h30m", maxQuotedLetters, text)
	}
	return duration, nil
}

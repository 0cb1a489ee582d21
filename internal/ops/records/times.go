package records

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
)

var (
	// Unix time has nine or ten digits in seconds, and three more in milliseconds, from 1973 to 2286.
	unixTime = regexp.MustCompile(`^(\d{9,10})(?:(\d{3})|[.,](\d+))?$`)
	// These are a date, and then perhaps hours, minutes, seconds, a fraction, AM or PM, and an offset.
	dateAndTime = regexp.MustCompile(`^(.+?)(?:(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? *([AP]M)? *(.*))?$`)

	errNotATime = errors.New("is not a time; write it like 2026-04-03T15:04:05Z")
	errNoZone   = errors.New("has no offset; name the file's time zone, like --zone UTC or --zone Europe/Paris")
	errNoOrder  = errors.New("is ambiguous, since the day or the month may come first; add --dates dmy or --dates mdy")
)

// Times reads the times of one file.
type Times struct {
	// Zone is for times with no offset, and Order for dates that could be read two ways. Without them, those are refused.
	Zone  *time.Location
	Order DateOrder

	sawDayFirst, sawMonthFirst bool
}

// Read reads a time. An error continues a sentence that begins with the column's name.
func (t *Times) Read(cell string) (clock.Time, error) {
	if at, err := clock.Parse(cell); err == nil {
		return at, nil
	}
	text := strings.ToUpper(input.Plain(cell))
	if parts := unixTime.FindStringSubmatch(text); parts != nil {
		return clock.Time(number(parts[1] + millis(parts[2]+parts[3]))), nil
	}
	at, err := t.readSpelled(text)
	if err != nil {
		return 0, fmt.Errorf("%.*q %w", maxQuoted, cell, err)
	}
	return at, nil
}

func (t *Times) readSpelled(text string) (clock.Time, error) {
	parts := dateAndTime.FindStringSubmatch(text)
	if parts == nil {
		return 0, errNotATime
	}
	date, err := t.readDate(parts[1])
	hour, half, offset := number(parts[2]), parts[6], parts[7]
	if errors.Is(err, errNoOrder) && offset == "" && t.Zone == nil {
		return 0, fmt.Errorf("%w. It also %w", err, errNoZone)
	} else if err != nil {
		return 0, err
	}
	if half == "AM" && hour == 12 {
		hour = 0
	} else if half == "PM" && hour < 12 {
		hour += 12
	}
	local := fmt.Sprintf("%sT%02d:%02d:%02d.%s", date.Format(time.DateOnly), hour, number(parts[3]), number(parts[4]), millis(parts[5]))
	if offset == "" {
		wall, err := time.Parse("2006-01-02T15:04:05", local)
		if err != nil {
			return 0, errNotATime
		} else if t.Zone == nil {
			return 0, errNoZone
		}
		if offset, err = t.offsetAt(wall, parts[2] != ""); err != nil {
			return 0, err
		}
	}
	at, err := clock.Parse(local + offset)
	if err != nil {
		return 0, errNotATime
	}
	return at, nil
}

// offsetAt returns the zone's offset when its clocks showed wall. A date with no time of day begins at its first instant.
func (t *Times) offsetAt(wall time.Time, hasTimeOfDay bool) (string, error) {
	const day, layout = 24 * time.Hour, "Z07:00"
	before, after := wall.Add(-day).In(t.Zone), wall.Add(day).In(t.Zone)
	// An offset applies if the zone has it at the instant that it makes of wall. Around a change of clocks, both or neither may.
	applies := func(sample time.Time) bool {
		_, offset := sample.Zone()
		_, then := wall.Add(-time.Duration(offset) * time.Second).In(t.Zone).Zone()
		return then == offset
	}
	earlier, later := before.Format(layout), after.Format(layout)
	switch {
	case applies(after) && !applies(before):
		return later, nil
	case earlier == later || applies(before) != applies(after) || !hasTimeOfDay:
		return earlier, nil
	case applies(before):
		return "", fmt.Errorf("came twice in %s, when the clocks went back; write %s or %s after it", t.Zone, earlier, later)
	}
	return "", fmt.Errorf("never came in %s, since the clocks went forward then; check --zone, or write an offset after it", t.Zone)
}

// looksLikeTime reports whether a cell is a time, or would be with the right flags.
func looksLikeTime(cell string) bool {
	_, err := new(Times).Read(cell)
	return !errors.Is(err, errNotATime)
}

func number(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}

// millis returns the first three digits of a fraction.
func millis(fraction string) string { return (fraction + "000")[:3] }

package records

import (
	"errors"
	"regexp"
	"time"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
)

// DateOrder says how to read a date such as 03/04/2026.
type DateOrder string

// The orders.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

const months = 12

var (
	numericDate = regexp.MustCompile(`^(\d{1,2})([/.-]) ?(\d{1,2})[/.-] ?(\d{4}|\d\d)$`)
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "20060102", "2-Jan-2006", "2-Jan-06",
		"2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "Mon, 2 Jan 2006", "Monday, January 2, 2006",
	}
)

// Learn takes note of a date that can be read only one way, such as 25/03/2026. Call it for the whole file before Read.
func (t *Times) Learn(cell string) {
	if date := numericDateIn(cell); date != nil {
		t.sawDayFirst = t.sawDayFirst || number(date[1]) > months
		t.sawMonthFirst = t.sawMonthFirst || number(date[3]) > months
	}
}

// Check fails if Learn has seen only dates of the other order than Order, by which the rest would all be misread.
func (t *Times) Check() error {
	switch {
	case t.Order == DayFirst && t.sawMonthFirst && !t.sawDayFirst:
		return errors.New("the file has dates in which only the month can come first, so it needs --dates mdy")
	case t.Order == MonthFirst && t.sawDayFirst && !t.sawMonthFirst:
		return errors.New("the file has dates in which only the day can come first, so it needs --dates dmy")
	}
	return nil
}

func (t *Times) readDate(text string) (time.Time, error) {
	layouts := dateLayouts
	if date := numericDate.FindStringSubmatch(text); date != nil {
		order := t.orderOf(number(date[1]), number(date[3]), date[2])
		if order == "" {
			return time.Time{}, errNoOrder
		}
		if text = date[1] + "/" + date[3] + "/" + date[4]; order == DayFirst {
			text = date[3] + "/" + date[1] + "/" + date[4]
		}
		layouts = []string{"1/2/2006", "1/2/06"}
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, text); err == nil {
			return date, nil
		}
	}
	return time.Time{}, errNotATime
}

// orderOf returns the order of a date's first two numbers, or "" if that is not known.
func (t *Times) orderOf(first, second int, mark string) DateOrder {
	switch {
	case t.Order != "":
		return t.Order
	case first > months, first == second:
		return DayFirst
	case second > months:
		return MonthFirst
	case t.sawMonthFirst && t.sawDayFirst:
		return ""
	case t.sawMonthFirst:
		return MonthFirst
	case t.sawDayFirst, mark == ".": // Every country that writes dots puts the day first.
		return DayFirst
	}
	return ""
}

// Readings returns what a date such as 03/04/2026 means in each order, and nothing for any other time.
func (t Times) Readings(cell string) (readings []clock.Time) {
	if numericDateIn(cell) == nil {
		return nil
	}
	for _, t.Order = range []DateOrder{DayFirst, MonthFirst} {
		if at, err := t.Read(cell); err == nil {
			readings = append(readings, at)
		}
	}
	return readings
}

func numericDateIn(cell string) []string {
	if parts := dateAndTime.FindStringSubmatch(input.Plain(cell)); parts != nil {
		return numericDate.FindStringSubmatch(parts[1])
	}
	return nil
}

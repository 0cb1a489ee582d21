// Package money reads, writes and divides amounts exactly, with no float at any step.
package money

import (
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
)

// maxUnits leaves a sum of thousands of amounts far within an int64.
const maxUnits = 999_999_999_999_999

// The bounds on digits keep a number that is huge from costing more to refuse than to read.
var decimalForm = regexp.MustCompile(`^[+-]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})([eE][+-]?\d{1,2})?$`)

// Decimal is the schema's scalar, as the caller wrote it. It is checked where its field is known.
type Decimal string

// UnmarshalGQL takes a string or a number. The transport hands over a number's own digits.
func (d *Decimal) UnmarshalGQL(value any) error {
	switch value.(type) {
	case string, json.Number, int, int64:
		*d = Decimal(fmt.Sprint(value))
		return nil
	}
	return fault.New(fault.BadUserInput, `a decimal is a string such as "10.00", or a number`)
}

func (d Decimal) MarshalGQL(w io.Writer) { _, _ = io.WriteString(w, strconv.Quote(string(d))) }

// plain returns the decimal in ASCII. Arabic script has a decimal point of its own.
func (d Decimal) plain() string { return strings.Replace(input.Plain(string(d)), "\u066b", ".", 1) }

// Units checks a decimal, and returns it as a whole number of units of so many decimal places.
func (d Decimal) Units(check *input.Check, path string, places int) int64 {
	text := d.plain()
	if !decimalForm.MatchString(text) {
		check.Fail(path, "is not a number; write it like 1234.50, with no sign of a currency and no separators")
		return 0
	}
	units, _ := new(big.Rat).SetString(text)
	units.Mul(units, new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)))
	switch {
	case units.Sign() < 0:
		check.Fail(path, "must not be negative")
	case units.Cmp(big.NewRat(maxUnits, 1)) > 0:
		check.Fail(path, "is too large; the limit is %s", Format(maxUnits, places))
	case !units.IsInt():
		check.Fail(path, "has more than %d decimals", places)
	default:
		return units.Num().Int64()
	}
	return 0
}

// Format writes a number of units of so many decimal places, with all the places.
func Format(units int64, places int) Decimal {
	if units < 0 {
		return "-" + Format(-units, places)
	}
	digits := fmt.Sprintf("%0*d", places+1, units)
	whole := len(digits) - places
	return Decimal(strings.TrimSuffix(digits[:whole]+"."+digits[whole:], "."))
}

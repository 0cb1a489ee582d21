package money

import (
	"fmt"
	"math/bits"
	"regexp"
	"strings"

	"github.com/bojanz/currency"

	"github.com/ovation/ovation/internal/base/input"
)

// Money is an amount in its currency's smallest unit.
type Money struct {
	Minor    int64
	Currency string
	Decimals int
}

// Amount writes the amount with exactly the currency's decimals.
func (m Money) Amount() Decimal { return Format(m.Minor, m.Decimals) }

func (m Money) String() string { return string(m.Amount()) + " " + m.Currency }

// Input is the schema's MoneyInput.
type Input struct {
	Amount   Decimal `json:"amount"`
	Currency string  `json:"currency"`
}

// Check returns the money that the input at a path stands for.
func (in Input) Check(check *input.Check, path string) Money {
	money := Zero(check, path+".currency", in.Currency)
	money.Minor = in.Amount.Minor(check, path+".amount", money.Decimals)
	return money
}

// Much of the world writes a thousand as 1.000, and nobody begins such a number with a zero.
var groupedForm = regexp.MustCompile(`^\+?([1-9]\d{0,2})\.(\d{3})$`)

const digitsInGroup = 3

// Minor checks an amount of a currency with so many decimals, and returns it in that currency's smallest unit.
// It refuses an amount such as 1.000, which has two readings, unless that is the currency's own way to write one.
func (d Decimal) Minor(check *input.Check, path string, decimals int) int64 {
	parts := groupedForm.FindStringSubmatch(d.plain())
	if parts == nil || decimals == digitsInGroup {
		return d.Units(check, path, decimals)
	}
	readings := parts[1] + parts[2]
	var asDecimal input.Check
	if minor := d.Units(&asDecimal, path, decimals); asDecimal.Err() == nil {
		readings += " or " + string(Format(minor, decimals))
	} else {
		readings += fmt.Sprintf(", or an amount with at most %d decimals", decimals)
	}
	check.Fail(path, "is %s, in which the point may be a thousands separator; write %s", parts[0], readings)
	return 0
}

// Zero checks an ISO 4217 code, in any letter case, and returns none of that currency.
func Zero(check *input.Check, path, code string) Money {
	code = strings.ToUpper(input.Plain(code))
	decimals, known := currency.GetDigits(code)
	if !known {
		check.Fail(path, "is %.12q, which is not an ISO 4217 code such as USD", code)
	}
	return Money{Currency: code, Decimals: int(decimals)}
}

// A share is counted in millionths, so a percentage has four places.
const (
	Whole         = 1_000_000
	PercentPlaces = 4
)

// Millionths checks a percentage, and returns it as a share. No percentage has thousands, so 12.500 has one reading.
func (d Decimal) Millionths(check *input.Check, path string) int64 {
	share := d.Units(check, path, PercentPlaces)
	if share > Whole {
		check.Fail(path, "must be at most 100")
	}
	return share
}

// Share returns so many millionths of an amount, rounded once, half up. The product needs 128 bits.
func Share(minor, millionths int64) int64 {
	high, low := bits.Mul64(uint64(minor), uint64(millionths))
	share, rest := bits.Div64(high, low, Whole)
	if 2*rest >= Whole {
		share++
	}
	return int64(share)
}

// Percent writes millionths as a percentage with no needless zeros.
func Percent(millionths int64) Decimal {
	return Decimal(strings.TrimSuffix(strings.TrimRight(string(Format(millionths, PercentPlaces)), "0"), "."))
}

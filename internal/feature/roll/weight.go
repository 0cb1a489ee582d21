package roll

import (
	"errors"
	"io"
	"strings"

	"github.com/ovation/ovation/internal/base/money"
)

// Weight is what a ballot counts for, in ten-thousandths, so that Lua and SQL add weights exactly.
type Weight int64

// One is the weight of a voter who has no other.
const One Weight = 10000

const weightPlaces = 4

// Decimal has no zeros after its last decimal.
func (w Weight) Decimal() money.Decimal {
	return money.Decimal(strings.TrimSuffix(strings.TrimRight(string(money.Format(int64(w), weightPlaces)), "0"), "."))
}

// MarshalGQL writes the schema's Decimal.
func (w Weight) MarshalGQL(out io.Writer) { w.Decimal().MarshalGQL(out) }

// UnmarshalGQL is the other half that gqlgen asks for. An input has a money.Decimal, which is checked where its field is known.
func (*Weight) UnmarshalGQL(any) error { return errors.ErrUnsupported }

// Package page cuts lists into the pages of a Relay connection.
package page

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"github.com/ovation/ovation/internal/base/fault"
)

// MaxFirst is the most that one page holds.
const MaxFirst = 100

// Place is a position in an order: a sort key, and the id that breaks its ties.
// It stays valid even if the row that it was taken from changes or is removed.
type Place struct {
	Key, ID int64
}

// Request is a caller's choice of page.
type Request struct {
	First  int
	After  *string
	Offset int
}

// CheckFirst refuses a page size that is out of bounds.
func CheckFirst(first int) error {
	if first > MaxFirst {
		return fault.New(fault.LimitExceeded, "first is %d; the limit is %d", first, MaxFirst)
	}
	if first < 0 {
		return fault.New(fault.BadUserInput, "first must not be negative")
	}
	return nil
}

// maxCursorBytes is more than any cursor has.
const maxCursorBytes = 200

// Start checks the request and returns the place after which its page begins, or nil for the top.
func (r Request) Start(list string) (*Place, error) {
	if err := CheckFirst(r.First); err != nil {
		return nil, err
	}
	if r.Offset < 0 {
		return nil, fault.New(fault.BadUserInput, "offset must not be negative")
	}
	if r.After == nil {
		return nil, nil
	}
	place := decode((*r.After)[:min(len(*r.After), maxCursorBytes)])
	if place.cursor(list) != *r.After {
		return nil, fault.New(fault.BadUserInput, "after is not a cursor of this list in this order")
	}
	return &place, nil
}

func (p Place) cursor(list string) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%s:%d:%d", list, p.Key, p.ID))
}

// decode ignores errors: a cursor is good if what it decodes to encodes to it again.
func decode(cursor string) (place Place) {
	text, _ := base64.RawURLEncoding.DecodeString(cursor)
	if parts := strings.Split(string(text), ":"); len(parts) == 3 {
		place.Key, _ = strconv.ParseInt(parts[1], 10, 64)
		place.ID, _ = strconv.ParseInt(parts[2], 10, 64)
	}
	return place
}

// Package clock holds the one form that an instant takes in SQL, in Lua and in the API.
package clock

import (
	"io"
	"time"

	"github.com/ovation/ovation/internal/base/fault"
)

// Time is an instant in Unix milliseconds, which Lua's numbers hold exactly.
type Time int64

const (
	layout          = "2006-01-02T15:04:05.999Z07:00"
	millisPerSecond = 1000
)

// Of drops what is finer than a millisecond.
func Of(t time.Time) Time { return Time(t.UnixMilli()) }

func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Seconds returns whole Unix seconds.
func (t Time) Seconds() int64 { return int64(t) / millisPerSecond }

// String returns RFC 3339 in UTC.
func (t Time) String() string { return time.UnixMilli(int64(t)).UTC().Format(layout) }

// MarshalGQL writes the schema's Time scalar.
func (t Time) MarshalGQL(w io.Writer) { _, _ = io.WriteString(w, `"`+t.String()+`"`) }

// UnmarshalGQL reads the schema's Time scalar.
func (t *Time) UnmarshalGQL(value any) (err error) {
	text, ok := value.(string)
	if !ok {
		return fault.New(fault.BadUserInput, "a time is a string in RFC 3339, like %s", exampleWithZone)
	}
	*t, err = Parse(text)
	return err
}

// MarshalText writes RFC 3339, which is how a time shows in JSON.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

func (t *Time) UnmarshalText(text []byte) (err error) {
	*t, err = Parse(string(text))
	return err
}

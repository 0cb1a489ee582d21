// Package fault holds the two kinds of error that a caller may see: an Error, which fails the
// request, and a Refusal, which is data in a mutation's payload. Anything else is logged and masked.
package fault

import (
	"errors"
	"fmt"
	"time"
)

// Code is the value of a top-level error's extensions.code.
type Code string

const (
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	BadUserInput    Code = "BAD_USER_INPUT"
	LimitExceeded   Code = "LIMIT_EXCEEDED"
	RateLimited     Code = "RATE_LIMITED"
	Unavailable     Code = "UNAVAILABLE"
	Internal        Code = "INTERNAL"
)

// Error is a top-level GraphQL error. The caller sees Code, Message and RetryAfter; Cause is for the log.
type Error struct {
	Code       Code
	Message    string
	RetryAfter time.Duration
	Cause      error
}

// New returns an Error whose message the caller may read.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Outage says that a store did not answer, so the outcome is unknown. An error that is already
// meant for the caller passes through, and so does nil.
func Outage(cause error) error {
	if cause == nil || CodeOf(cause) != "" || AsRefusal(cause) != nil {
		return cause
	}
	return &Error{Code: Unavailable, Message: "the outcome is unknown; repeat the request", Cause: cause}
}

// CodeOf returns the code of the Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return ""
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return e.Message
	}
	return e.Message + ": " + e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }

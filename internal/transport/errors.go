package transport

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/ovation/ovation/internal/base/fault"
)

const (
	logBurst = 5
	logEvery = 2 * time.Second
	// maxQuotedLetters bounds a library's message, which may quote a whole value.
	maxQuotedLetters = 300
)

// present is the one place where an error becomes what a caller sees.
func (s *Server) present(ctx context.Context, err error) *gqlerror.Error {
	shown := &gqlerror.Error{}
	known, _ := errors.AsType[*fault.Error](err)
	if located, ok := errors.AsType[*gqlerror.Error](err); ok {
		shown.Path, shown.Locations = located.Path, located.Locations
		// The path of an error in coercion goes on past the field, into its arguments.
		if field := graphql.GetFieldContext(ctx).Path(); len(field) > 0 && len(located.Path) > len(field) {
			shown.Path = field
			known = fault.New(fault.BadUserInput, "argument %s: %.*s", located.Path[len(field):], maxQuotedLetters, located.Message)
		}
	}

	switch {
	case known != nil:
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		known, _ = errors.AsType[*fault.Error](fault.Outage(err))
	default:
		known = &fault.Error{Code: fault.Internal, Message: "internal error", Cause: err}
	}
	switch {
	case known.Cause == nil:
	case known.Code == fault.Internal:
		s.logSparingly(slog.LevelError, "internal error", "path", shown.Path.String(), "error", known.Cause)
	case !errors.Is(ctx.Err(), context.Canceled):
		s.logSparingly(slog.LevelWarn, "a request failed with "+string(known.Code), "path", shown.Path.String(), "error", known.Cause)
	}

	shown.Message = known.Message
	shown.Extensions = map[string]any{"code": string(known.Code)}
	if known.RetryAfter > 0 {
		shown.Extensions["retryAfterSeconds"] = math.Ceil(known.RetryAfter.Seconds())
	}
	return shown
}

// failed returns the response to an error that kept an operation from running.
func (s *Server) failed(err error) *graphql.Response {
	if list, ok := errors.AsType[gqlerror.List](err); ok {
		return &graphql.Response{Errors: list}
	}
	return &graphql.Response{Errors: gqlerror.List{s.present(context.Background(), err)}}
}

func recovered(_ context.Context, value any) error {
	// The parser panics on a number in the document that no machine type holds.
	if number, ok := value.(*strconv.NumError); ok {
		return fault.New(fault.BadUserInput, "the number %.40s is out of range", number.Num)
	}
	return fmt.Errorf("panic: %v\n%s", value, debug.Stack())
}

func codeOf(shown *gqlerror.Error) fault.Code {
	code, _ := shown.Extensions["code"].(string)
	return fault.Code(code)
}

// logSparingly drops the repeats of a message, so that an outage or a stranger cannot flood the log.
func (s *Server) logSparingly(level slog.Level, message string, args ...any) {
	if s.logRate.Take(message) == nil {
		s.Log.Log(context.Background(), level, message, args...)
	}
}

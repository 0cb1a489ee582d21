package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/ovation/ovation/internal/base/clock"
)

const (
	// defaultTimeout lets a caller hear of an outage within ten seconds. So do the next two together.
	defaultTimeout = 8 * time.Second
	pingEvery      = time.Second
	pingTimeout    = defaultTimeout - pingEvery
)

type withoutTimeoutKey struct{}

// WithoutTimeout marks long work, such as an export, which may go on for as long as the database answers pings.
func WithoutTimeout(ctx context.Context) context.Context {
	return context.WithValue(ctx, withoutTimeoutKey{}, true)
}

func bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, has := ctx.Deadline(); has {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, defaultTimeout)
}

func (s *SQL) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if ctx.Value(withoutTimeoutKey{}) == nil {
		return bounded(ctx)
	}
	ctx, cancel := context.WithCancel(ctx)
	if !s.Embedded {
		go func() {
			defer cancel()
			s.awaitSilence(ctx)
		}()
	}
	return ctx, cancel
}

// awaitSilence returns when ctx ends or a ping goes unanswered, which tells a lost database from a slow query.
func (s *SQL) awaitSilence(ctx context.Context) {
	for silent := false; !silent && clock.Pause(ctx, pingEvery); {
		ping, cancel := context.WithTimeout(ctx, pingTimeout)
		// Long reads may have taken every connection of the other pool.
		err := s.writer.conns.PingContext(ping)
		cancel()
		_, refused := errors.AsType[*pgconn.PgError](err)
		silent = err != nil && !refused
	}
}

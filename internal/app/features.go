package app

import (
	"context"
	"log/slog"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

// features is a placeholder with no schema, until articles and polls are wired in.
type features struct {
	schema      graphql.ExecutableSchema
	hintChannel string
}

func newFeatures(context.Context, *store.SQL, *store.Redis, *identity.Authority, time.Duration, *slog.Logger) (*features, error) {
	return &features{hintChannel: "ovation:hints"}, nil
}

func (*features) run(ctx context.Context) { <-ctx.Done() }

func (*features) ready() error { return nil }

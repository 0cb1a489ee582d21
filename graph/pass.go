package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/feature/pass"
)

func (q query) Passes(ctx context.Context, search *string, first int, after *string) (*model.PassConnection, error) {
	panic("todo")
}

func (m mutation) PassesCreate(ctx context.Context, holders []*pass.Input, key string) (*generated.PassesPayload, error) {
	panic("todo")
}

func (m mutation) PassSignIn(ctx context.Context, code string) (*generated.PassSignInPayload, error) {
	panic("todo")
}

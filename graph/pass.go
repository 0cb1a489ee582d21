package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/rate"
	"github.com/ovation/ovation/internal/feature/pass"
	"github.com/ovation/ovation/internal/identity"
)

func (q query) Passes(ctx context.Context, search *string, first int, after *string) (*model.PassConnection, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return q.services.Passes.List(ctx, search, page.Request{First: first, After: after})
}

func (m mutation) PassesCreate(ctx context.Context, holders []*pass.Input, key string) (*generated.PassesPayload, error) {
	passes, err := guarded2(ctx, requireAdmin, m.services.Passes.Create, holders, key)
	refusals, err := userErrors(err)
	return &generated.PassesPayload{Passes: passes, UserErrors: refusals}, err
}

// PassSignIn charges a miss after the look-up and never before it. A hall shares one address, and one person's
// wrong codes must not shut out the rest.
func (m mutation) PassSignIn(ctx context.Context, code string) (*generated.PassSignInPayload, error) {
	token, expiresAt, err := m.services.Passes.SignIn(ctx, code)
	if refusal := fault.AsRefusal(err); refusal != nil {
		return &generated.PassSignInPayload{UserErrors: []*fault.Refusal{refusal}}, m.passMisses.Take(rate.AddressKey(identity.Address(ctx)))
	}
	return &generated.PassSignInPayload{Token: &token, ExpiresAt: &expiresAt}, err
}

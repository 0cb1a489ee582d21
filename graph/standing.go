package graph

import (
	"context"

	"github.com/ovation/ovation/internal/base/rate"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/identity/pseudonym"
)

// Standing returns a caller with the roles that they still have.
func (a *API) Standing(caller *identity.Caller) *identity.Caller {
	return a.services.Bans.Demote(caller)
}

// participant lets through a caller who may cast a ballot, claim or moderate. A ban is a refusal, which belongs in the payload.
func (r *resolver) participant(caller *identity.Caller, err error) (*identity.Caller, error) {
	if caller, err = acting(caller, err); err != nil {
		return nil, err
	}
	return caller, r.services.Bans.Check(caller, caller.ID)
}

// contributor lets through a caller who may post an article or vote on one.
func (r *resolver) contributor(ctx context.Context) (*identity.Caller, error) {
	caller, err := acting(identity.RequireVoter(ctx))
	if err != nil {
		return nil, err
	}
	return caller, r.services.Bans.CheckOnArticles(caller)
}

// editor lets through a caller who may edit or remove an article. One moderator's ban does not stop another from moderating.
func (r *resolver) editor(ctx context.Context) (*identity.Caller, error) {
	if identity.Bearer(ctx).Has(identity.Moderator) {
		return r.participant(identity.RequireVoter(ctx))
	}
	return r.contributor(ctx)
}

// moderator lets through a caller who may moderate articles.
func (r *resolver) moderator(ctx context.Context) (*identity.Caller, error) {
	return r.participant(r.requireModerator(ctx))
}

func requireAdmin(ctx context.Context) (*identity.Caller, error) {
	return identity.RequireUser(ctx, identity.Admin)
}

// guard returns the caller, if they may make a change.
type guard func(context.Context) (*identity.Caller, error)

// guarded calls a service's method with an argument, for a caller whom the guard lets through.
func guarded[A, T any](ctx context.Context, may guard, method func(context.Context, *identity.Caller, A) (T, error), a A) (none T, err error) {
	caller, err := may(ctx)
	if err != nil {
		return none, err
	}
	return method(ctx, caller, a)
}

// guarded2 is guarded for two arguments.
func guarded2[A, B, T any](ctx context.Context, may guard, method func(context.Context, *identity.Caller, A, B) (T, error), a A, b B) (none T, err error) {
	caller, err := may(ctx)
	if err != nil {
		return none, err
	}
	return method(ctx, caller, a, b)
}

// limiterFor returns nil, which is no limit, for admin and checkout.
func limiterFor(caller *identity.Caller, limiter *rate.Limiter) *rate.Limiter {
	if caller.Has(identity.Checkout) {
		return nil
	}
	return limiter
}

// viewer is identity.Identify, less the roles that the caller has lost since a subscription began.
func (r *resolver) viewer(ctx context.Context) *identity.Caller {
	return r.services.Bans.Demote(identity.Identify(ctx))
}

// requireModerator returns an admin, a moderator, or a caller with one of the other roles, if they still have it.
func (r *resolver) requireModerator(ctx context.Context, others ...identity.Role) (*identity.Caller, error) {
	// The ban may have come since a subscription or a request of several mutations began.
	ctx = identity.With(ctx, r.services.Bans.Demote(identity.Bearer(ctx)), identity.Address(ctx))
	return identity.RequireUser(ctx, append([]identity.Role{identity.Moderator}, others...)...)
}

// userNamed returns the user whom an argument names, by their id or by their pseudonym as a poster.
func (r *resolver) userNamed(ctx context.Context, id string) (string, error) {
	return pseudonym.Resolve(ctx, r.services.SQL, id)
}

package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/rate"
	"github.com/ovation/ovation/internal/identity"
)

func (q query) Viewer(ctx context.Context) (*identity.Caller, error) {
	return identity.Bearer(ctx), nil
}

func (v viewerFields) BannedUntil(_ context.Context, of *identity.Caller) (*clock.Time, error) {
	if of.OnlyDisplays() {
		return nil, nil
	}
	return v.services.Bans.BannedUntil(of), nil
}

func (q query) Captcha(context.Context) (*generated.Captcha, error) {
	provider, siteKey := q.services.Authority.Captcha()
	if provider == "" {
		return nil, nil
	}
	return &generated.Captcha{Provider: provider, SiteKey: siteKey}, nil
}

func (q query) SignInURL(context.Context) (*string, error) {
	if q.signInURL == "" {
		return nil, nil
	}
	return &q.signInURL, nil
}

func (m mutation) GuestSignIn(ctx context.Context, challenge *string) (*generated.GuestSignInPayload, error) {
	if err := limiterFor(identity.Identify(ctx), m.guestSignIns).Take(rate.AddressKey(identity.Address(ctx))); err != nil {
		return nil, err
	}
	var answer string
	input.Set(&answer, challenge)
	token, expiresAt, err := m.services.Authority.GuestSignIn(ctx, answer)
	return &generated.GuestSignInPayload{Token: token, ExpiresAt: clock.Of(expiresAt)}, err
}

// acting refuses an observer, who must change nothing.
func acting(caller *identity.Caller, err error) (*identity.Caller, error) {
	if err == nil && onlyObserves(caller) {
		return nil, fault.New(fault.Forbidden, "an observer reads everything and changes nothing")
	}
	return caller, err
}

// maySearch keeps searching, which reads a whole table, to the staff.
func maySearch(ctx context.Context, search *string) error {
	if search == nil {
		return nil
	}
	return identity.RequireStaff(ctx)
}

func onlyObserves(caller *identity.Caller) bool {
	issued := caller.AsIssued()
	return issued.IsStaff() && !issued.Has(identity.Checkout) && !issued.Has(identity.Moderator)
}

// takesPart reports whether a caller could vote or claim at all.
func takesPart(caller *identity.Caller) bool { return caller != nil && !onlyObserves(caller) }

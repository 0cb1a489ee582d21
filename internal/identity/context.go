package identity

import (
	"context"
	"net/netip"
	"strings"

	"github.com/ovation/ovation/internal/base/fault"
)

type contextKey struct{}

type requester struct {
	caller      *Caller
	address     netip.Addr
	access      Access
	onUserAsked func()
}

// With returns the context of one caller's request. The caller is nil without a token.
func With(ctx context.Context, caller *Caller, address netip.Addr) context.Context {
	return context.WithValue(ctx, contextKey{}, &requester{caller: caller, address: address, access: caller.Access()})
}

// Shared returns the context of an execution that many watchers share. It carries no user, and
// calls onUserAsked when a resolver asks for one.
func Shared(ctx context.Context, access Access, onUserAsked func()) context.Context {
	return context.WithValue(ctx, contextKey{}, &requester{access: access, onUserAsked: onUserAsked})
}

func requesterOf(ctx context.Context) *requester {
	if found, ok := ctx.Value(contextKey{}).(*requester); ok {
		return found
	}
	return &requester{}
}

// Bearer returns the token's user, or nil without a token. A result that depends on the user cannot be shared between
// watchers, so calling it in a shared execution discards that execution, and each watcher then gets their own.
func Bearer(ctx context.Context) *Caller {
	found := requesterOf(ctx)
	if found.onUserAsked != nil {
		found.onUserAsked()
	}
	return found.caller
}

// Identify is Bearer, except that it returns nil for a display token. Such a token is part of an overlay's URL, which
// many people may see, so it must not show the ballots or the wallet of its user.
func Identify(ctx context.Context) *Caller {
	if caller := Bearer(ctx); !caller.OnlyDisplays() {
		return caller
	}
	return nil
}

// IsStaff reports whether the result is for staff. Unlike Bearer, it is safe in a shared execution.
func IsStaff(ctx context.Context) bool { return requesterOf(ctx).access == StaffAccess }

// SeesHiddenCounts reports whether the result is for staff or a display. Unlike Bearer, it is safe in a shared execution.
func SeesHiddenCounts(ctx context.Context) bool { return requesterOf(ctx).access >= DisplayAccess }

// Address returns the client's address, which is the zero Addr in a shared execution.
func Address(ctx context.Context) netip.Addr { return requesterOf(ctx).address }

// RequireVoter returns the caller, who may be a guest.
func RequireVoter(ctx context.Context) (*Caller, error) {
	caller := Bearer(ctx)
	if caller == nil {
		return nil, fault.New(fault.Unauthenticated, "this needs a token: send it as \"Authorization: Bearer <token>\"")
	}
	// The revocation may have come while the request waited in its lane.
	if caller.Revoked() {
		return nil, errRevoked
	}
	if caller.OnlyDisplays() {
		return nil, fault.New(fault.Forbidden, "a display token sees polls' counts and what the public sees, and changes nothing")
	}
	return caller, nil
}

// RequireUser returns a caller who is signed in and, if any roles are given, has one of them.
func RequireUser(ctx context.Context, roles ...Role) (*Caller, error) {
	caller, err := RequireVoter(ctx)
	if err != nil {
		return nil, err
	}
	if caller.Guest {
		return nil, fault.New(fault.Forbidden, "a guest token is good only in polls and on boards that allow guests; sign in")
	}
	if len(roles) == 0 {
		return caller, nil
	}
	names := make([]string, len(roles))
	for i, role := range roles {
		if caller.Has(role) {
			return caller, nil
		}
		names[i] = strings.ToLower(string(role))
	}
	return nil, fault.New(fault.Forbidden, "this needs the role %s", strings.Join(names, " or "))
}

// RequireStaff fails unless the result is for staff, and for staff it is safe in a shared execution.
func RequireStaff(ctx context.Context) error {
	if IsStaff(ctx) {
		return nil
	}
	_, err := RequireUser(ctx, Admin, Observer)
	return err
}

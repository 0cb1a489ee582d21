package transport

import (
	"context"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/identity"
)

// client is who sent a request. Its caller is nil without a token.
type client struct {
	caller  *identity.Caller
	address netip.Addr
}

// in returns a context by which the resolvers know the client.
func (c client) in(ctx context.Context) context.Context {
	return identity.With(ctx, c.caller, c.address)
}

// exempt is the checkout or an admin, to whom no rate applies.
func (c client) exempt() bool { return c.caller.Has(identity.Checkout) }

// trusted is anyone whose work waits in other lanes than the public's.
func (c client) trusted() bool { return c.caller.IsStaffOrModerator() || c.exempt() }

func (c client) expired(now time.Time) bool {
	return c.caller != nil && !now.Before(c.caller.ExpiresAt)
}

// current returns a client with the roles that it has now. A connection can outlast those that it began with.
func (s *Server) current(who client) client {
	if who.caller != nil && len(who.caller.Roles) > 0 {
		who.caller = s.Standing(who.caller)
	}
	return who
}

// clientOf returns who sent an HTTP request. After an error, that is an address with no caller.
func (s *Server) clientOf(r *http.Request, authorization string) (client, error) {
	caller, err := s.bearerOf(r.Context(), authorization)
	return s.current(client{caller: caller, address: s.clientAddress(r)}), err
}

// bearerOf takes "Bearer <token>" or the token alone. Clients send an empty value when nobody
// is signed in; anything else that is not a good token is an error.
func (s *Server) bearerOf(ctx context.Context, authorization string) (*identity.Caller, error) {
	token := strings.TrimSpace(authorization)
	if token == "" {
		return nil, nil
	}
	if scheme, rest, found := strings.Cut(token, " "); found {
		if !strings.EqualFold(scheme, "Bearer") {
			return nil, fault.New(fault.Unauthenticated, `Authorization must be "Bearer <token>"`)
		}
		token = strings.TrimSpace(rest)
	}
	return s.Verify(ctx, token)
}

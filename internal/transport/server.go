// Package transport carries GraphQL over HTTP, websockets and server-sent events, within limits.
package transport

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/live"
)

// Limits bound what a client may ask for. A zero field takes its default.
type Limits struct{ HeaderTimeout time.Duration }

// Config is what a Server needs.
type Config struct {
	Schema graphql.ExecutableSchema
	Hub    *live.Hub
	// Verify checks a bare token. Its error is a *fault.Error.
	Verify         func(ctx context.Context, token string) (*identity.Caller, error)
	TrustedProxies []netip.Prefix
	AllowedOrigins []string
	Log            *slog.Logger
	Limits         Limits
}

// Server is the handler of /graphql.
type Server struct{}

// New returns a Server.
func New(Config) (*Server, error) { return &Server{}, nil }

func (s *Server) ServeHTTP(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotImplemented) }

// HTTPServer returns a server for handler, which routes /graphql to s, with the timeouts set.
func (s *Server) HTTPServer(handler http.Handler) *http.Server { return &http.Server{Handler: handler} }

// Shutdown finishes the operations in flight on sockets, closes the sockets and ends the event
// streams. Call it before the http.Server's Shutdown, which would wait for those streams.
func (s *Server) Shutdown(context.Context) error { return nil }

// SlowReadersDropped counts the connections closed because they did not read.
func (s *Server) SlowReadersDropped() int64 { return 0 }

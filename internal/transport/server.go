// Package transport carries GraphQL over HTTP, websockets and server-sent events, within limits.
package transport

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/gorilla/websocket"

	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/live"
	"github.com/ovation/ovation/internal/transport/document"
)

// Config is what a Server needs.
type Config struct {
	Schema graphql.ExecutableSchema
	// Render, if set, goes around each field of a light operation. It may give JSON in place of the field's value.
	Render    graphql.FieldMiddleware
	Hub       *live.Hub
	Scheduler *share.Scheduler
	// Verify checks a bare token. Its error is a *fault.Error.
	Verify func(ctx context.Context, token string) (*identity.Caller, error)
	// Standing returns a caller who has roles, less those that they have lost since their token was issued.
	Standing       func(*identity.Caller) *identity.Caller
	TrustedProxies []netip.Prefix
	AllowedOrigins []string
	Log            *slog.Logger
	Limits         Limits
}

// Server is the handler of /graphql.
type Server struct {
	executor  *executor.Executor
	render    graphql.FieldMiddleware
	documents *document.Catalog
	hub       *live.Hub
	scheduler *share.Scheduler
	verify    func(ctx context.Context, token string) (*identity.Caller, error)
	standing  func(*identity.Caller) *identity.Caller
	limits    Limits
	log       *quietLog

	proxies     *proxies
	origins     origins
	upgrader    *websocket.Upgrader
	quotas      *quotas
	connections connections
	writers     writers
	unread      unread
	slowReaders atomic.Int64
	// refused has the connections whose last request was refused for overload, each with the longest that it may rest.
	refused sync.Map
}

// New returns a Server, or says which of the allowed origins is not one.
func New(config Config) (*Server, error) {
	limits := config.Limits.withDefaults()
	s := &Server{
		executor:  executor.New(config.Schema),
		render:    config.Render,
		documents: document.NewCatalog(config.Schema.Schema()),
		hub:       config.Hub,
		scheduler: config.Scheduler,
		verify:    config.Verify,
		standing:  config.Standing,
		limits:    limits,
		log:       newQuietLog(config.Log),
		proxies:   newProxies(config.TrustedProxies, config.Log),
		upgrader:  newUpgrader(limits),
		quotas:    newQuotas(limits),
		writers:   writers{reached: map[*socket]chan struct{}{}},
	}
	s.executor.SetErrorPresenter(s.present)
	s.executor.SetRecoverFunc(recovered)
	s.connections.limit = limits.Sockets
	s.unread.dropped = func() { s.slowReaders.Add(1) }

	var err error
	if s.origins, err = newOrigins(config.AllowedOrigins); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if websocket.IsWebSocketUpgrade(r) {
		s.serveSocket(w, r)
	} else if answered := s.handleCORS(w, r); !answered {
		s.serveRequest(w, r)
	}
}

// HTTPServer returns a server for handler, which routes /graphql to s, with the timeouts set. There
// is none on a handler's work, since a void may take minutes; each write has its own.
func (s *Server) HTTPServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ConnContext:       withConn,
		ConnState:         s.restIfRefused,
		ReadHeaderTimeout: s.limits.HeaderTimeout,
		ReadTimeout:       requestTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.log.logger.Handler(), slog.LevelWarn),
	}
}

// Shutdown finishes the operations in flight on sockets, closes the sockets with 1012 and ends the
// event streams. Call it before the http.Server's Shutdown, which would wait for those streams.
// What is still open when ctx ends is cut.
func (s *Server) Shutdown(ctx context.Context) error { return s.connections.shutdown(ctx) }

// Sockets returns how many websockets and event streams are open.
func (s *Server) Sockets() int { return s.connections.count() }

// SlowReadersDropped counts the connections closed because they did not read.
func (s *Server) SlowReadersDropped() int64 { return s.slowReaders.Load() }

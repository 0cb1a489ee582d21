// Package transport carries GraphQL over HTTP, websockets and server-sent events, within limits.
package transport

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/gorilla/websocket"
	"github.com/rs/cors"

	"github.com/ovation/ovation/internal/base/rate"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/live"
	"github.com/ovation/ovation/internal/transport/document"
)

// Config is what a Server needs.
type Config struct {
	Schema graphql.ExecutableSchema
	// Render goes around each field of a light operation. It may give JSON in place of the field's value.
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
	Config
	executor    *executor.Executor
	documents   *document.Catalog
	origins     *cors.Cors
	upgrader    *websocket.Upgrader
	quotas      *quotas
	connections connections
	writers     writers
	unread      unread
	// overloaded has the connections whose last vote was refused for overload, each with the longest that it may pause.
	overloaded            sync.Map
	logRate, proxyLogRate *rate.Limiter
}

// New returns a Server, or says which of the allowed origins is not one.
func New(config Config) (*Server, error) {
	origins, err := newOrigins(config.AllowedOrigins)
	if err != nil {
		return nil, err
	}
	config.Limits = config.Limits.withDefaults()
	s := &Server{
		Config:      config,
		executor:    executor.New(config.Schema),
		documents:   document.NewCatalog(config.Schema.Schema()),
		origins:     origins,
		upgrader:    newUpgrader(config.Limits),
		quotas:      newQuotas(config.Limits),
		connections: connections{limit: config.Limits.Sockets, all: map[connection]bool{}},
		writers:     writers{queue: make(chan func(), config.Limits.Sockets)},
		unread:      unread{holders: map[*byte]int{}},
		logRate:     rate.New(logBurst, logEvery),
		// Every request through a proxy that is set up wrongly would warn.
		proxyLogRate: rate.New(1, time.Hour),
	}
	s.executor.SetErrorPresenter(s.present)
	s.executor.SetRecoverFunc(recovered)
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
		ConnState:         s.pauseIfOverloaded,
		ReadHeaderTimeout: s.Limits.HeaderTimeout,
		ReadTimeout:       requestTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
}

// SlowReadersDropped counts the connections closed because they did not read.
func (s *Server) SlowReadersDropped() int64 { return s.unread.dropped.Load() }

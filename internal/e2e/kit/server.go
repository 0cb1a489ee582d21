package kit

import (
	"bytes"
	"context"
	"log/slog"
	"sync"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/app"
	"github.com/ovation/ovation/internal/store"
	"github.com/ovation/ovation/internal/transport"
)

// Option changes how one server starts.
type Option func(*app.Options)

// WithHook adds a hook to the server's Redis client.
func WithHook(hook redis.Hook) Option {
	return OnOpen(func(stores *store.Stores) { stores.Redis.AddHook(hook) })
}

// OnOpen lets a test change the server's stores while no goroutine uses them yet.
func OnOpen(change func(*store.Stores)) Option {
	return func(options *app.Options) { options.OnOpen = append(options.OnOpen, change) }
}

// WithLimits replaces those of the default limits that are not zero in limits.
func WithLimits(limits transport.Limits) Option {
	return func(options *app.Options) { options.Limits = limits }
}

// Server is the value that main runs, inside the test's process.
type Server struct {
	*app.Server
	*Endpoint
	log *output
}

// Start starts one more server and waits until it is ready. Its log is shown if the test fails.
func (s *Site) Start(options ...Option) *Server {
	s.t.Helper()
	server, err := s.TryStart(options...)
	require.NoError(s.t, err)
	s.latest = server
	Eventually(s.t, "the server is ready", func() bool { return server.Ready() == nil })
	return server
}

// TwoServers starts two, or returns the same one twice on the embedded stores, which allow only one.
func (s *Site) TwoServers() [2]*Server {
	first := s.Start()
	if !s.Real {
		return [2]*Server{first, first}
	}
	return [2]*Server{first, s.Start()}
}

// TryStart starts a server and does not wait for it. It may be called from any goroutine.
func (s *Site) TryStart(options ...Option) (*Server, error) {
	log := &output{}
	chosen := app.Options{Log: slog.New(slog.NewTextHandler(log, nil))}
	for _, option := range options {
		option(&chosen)
	}
	started, err := app.Start(context.Background(), s.Settings, chosen)
	if err != nil {
		return nil, err
	}
	server := &Server{Server: started, Endpoint: newEndpoint(s.t, started.URL(), started.Authority), log: log}
	s.t.Cleanup(func() {
		server.Stop()
		if s.t.Failed() {
			s.t.Logf("log of %s:\n%s", server.URL(), log)
		}
	})
	return server, nil
}

// Stop stops the server as SIGTERM does.
func (s *Server) Stop() {
	// The server would wait five seconds for a connection that was dialled and never used.
	s.HTTP.CloseIdleConnections()
	assert.NoError(s.t, s.Server.Stop())
}

// Log returns what the server has logged.
func (s *Server) Log() string { return s.log.String() }

// output is a buffer that can be read while it is written.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(text)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

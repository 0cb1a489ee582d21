package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ovation/ovation/graph"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/webhook"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/live"
	"github.com/ovation/ovation/internal/store"
	"github.com/ovation/ovation/internal/transport"
	"github.com/ovation/ovation/migrations"
)

// drainTimeout outlasts any request's wait for a store, and ends before Kubernetes would kill the process.
const drainTimeout = 20 * time.Second

// Options are what a program that starts a Server gives it besides settings. Only Log is required.
type Options struct {
	Log    *slog.Logger
	Limits transport.Limits
	// OnOpen are called once the stores are open, and before anything uses them.
	OnOpen []func(*store.Stores)
}

// Server is one running Ovation.
type Server struct {
	Stores    *store.Stores
	Authority *identity.Authority
	Scheduler *share.Scheduler
	Hub       *live.Hub
	API       *transport.Server
	// MetricsURL is empty unless metrics are served.
	MetricsURL string

	log      *slog.Logger
	host     *feature.Host
	address  *net.TCPAddr
	stopping atomic.Bool
	// retired ends once a later release has taken the stores over.
	retired context.Context
	retire  context.CancelFunc
	// failed gets the error that ended the listener.
	failed   chan error
	stops    cleanups
	stopOnce sync.Once
}

// Start opens the stores and listens. ctx bounds only the start; the server runs until Stop.
func Start(ctx context.Context, settings Settings, options Options) (*Server, error) {
	scheduler := share.New()
	s := &Server{log: options.Log, Scheduler: scheduler, Hub: live.NewHub(options.Log, scheduler), failed: make(chan error, 1)}
	s.retired, s.retire = context.WithCancel(context.Background())
	if err := s.start(ctx, &settings, options); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Server) start(ctx context.Context, settings *Settings, options Options) (err error) {
	if err := settings.check(); err != nil {
		return err
	}
	if s.Authority, err = settings.authority(s.log); err != nil {
		return err
	}
	s.stops.add(func() error { s.Authority.Close(); return nil })

	if s.Stores, err = store.Open(ctx, settings.stores(), migrations.FS); err != nil {
		return err
	}
	s.stops.add(s.Stores.Close)
	for _, hook := range options.OnOpen {
		hook(s.Stores)
	}

	if err := s.startFeatures(ctx, settings); err != nil {
		return fmt.Errorf("cannot start on these stores: %w", err)
	}
	s.background(func(ctx context.Context) {
		s.Stores.Redis.Listen(ctx, s.log, journal.HintChannel(s.host.ID), s.Hub.Hint, s.Hub.HintAll)
	})
	return s.listen(settings, options.Limits)
}

func (s *Server) listen(settings *Settings, limits transport.Limits) (err error) {
	proxies, _ := settings.trustedProxies() // The settings have been checked.
	resolvers := graph.New(s.host, s.Authority, settings.GuestsPerAddress)
	s.background(func(ctx context.Context) {
		feature.Find[*webhook.Service](s.host).Deliver(ctx, resolvers.WebhookRenderer())
	})
	s.API, err = transport.New(transport.Config{
		Schema: resolvers.Schema(), Render: resolvers.Render(), Hub: s.Hub, Scheduler: s.Scheduler,
		Verify: s.Authority.Verify, Standing: resolvers.Standing,
		TrustedProxies: proxies, AllowedOrigins: items(settings.AllowedOrigins), Log: s.log, Limits: limits,
	})
	if err != nil {
		return err
	}
	if err := s.serveMetrics(settings.MetricsAddr); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", settings.Addr)
	if err != nil {
		return fmt.Errorf("cannot listen; change OVATION_ADDR: %w", err)
	}
	s.address = listener.Addr().(*net.TCPAddr)
	serving, stopServing := context.WithCancel(s.retired)
	web := s.API.HTTPServer(s.routes(serving, resolvers))
	s.stops.add(func() error { stopServing(); return s.drain(web) })
	context.AfterFunc(s.retired, func() { _ = s.API.Shutdown(serving) }) // It fails only to say that it has cut some off.
	go func() { s.failed <- web.Serve(listener) }()
	return nil
}

// background runs work until the server stops. Work started before listen outlives the last request.
func (s *Server) background(work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	s.stops.add(func() error { cancel(); running.Wait(); return nil })
}

func (s *Server) drain(web *http.Server) error {
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if err := errors.Join(s.API.Shutdown(ctx), web.Shutdown(ctx)); err != nil {
		s.log.Warn("cutting off requests that did not finish in time", "error", err)
		return web.Close()
	}
	return nil
}

// URL returns where a browser on this machine finds the server.
func (s *Server) URL() string {
	if s.address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", s.address.Port)
	}
	return "http://" + s.address.String()
}

// Wait blocks until ctx ends or the listener fails, and then stops the server.
func (s *Server) Wait(ctx context.Context) (err error) {
	select {
	case <-ctx.Done():
	case err = <-s.failed:
	}
	return errors.Join(err, s.Stop())
}

// Stop finishes the requests in flight and closes the stores. A second call only waits for the first.
func (s *Server) Stop() (err error) {
	s.stopOnce.Do(func() {
		s.stopping.Store(true)
		err = s.stops.run()
	})
	return err
}

// cleanups undo some steps, last first.
type cleanups []func() error

func (c *cleanups) add(cleanup func() error) { *c = append(*c, cleanup) }

func (c *cleanups) run() (err error) {
	for _, cleanup := range slices.Backward(*c) {
		err = errors.Join(err, cleanup())
	}
	return err
}

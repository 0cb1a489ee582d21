package app

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const scrapeTimeout = 30 * time.Second

// serveMetrics listens only if an address is set: any default would collide with a second server on the machine.
func (s *Server) serveMetrics(addr string) error {
	if addr == "" {
		return nil
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("cannot listen for metrics; change OVATION_METRICS_ADDR: %w", err)
	}
	s.MetricsURL = "http://" + listener.Addr().String() + "/metrics"
	registry := s.host.Metrics
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	gauge := func(name, help string, value func() int) {
		promauto.With(registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("ovation_ready", "1 while the server can take votes.", func() int {
		if s.Ready() != nil {
			return 0
		}
		return 1
	})
	gauge("ovation_requests_waiting", "Requests that wait in a lane.", s.Scheduler.Waiting)
	gauge("ovation_watchers", "Subscriptions being served.", s.Hub.Watchers)
	promauto.With(registry).NewCounterFunc(
		prometheus.CounterOpts{Name: "ovation_slow_readers_dropped_total", Help: "Connections closed because they did not read."},
		func() float64 { return float64(s.API.SlowReadersDropped()) })

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	web := &http.Server{Handler: mux, ReadTimeout: scrapeTimeout, WriteTimeout: scrapeTimeout}
	s.stops.add(web.Close)
	go func() {
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.log.Error("metrics are no longer served", "cause", err)
		}
	}()
	return nil
}

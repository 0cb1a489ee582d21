package webhook

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ovation/ovation/internal/base/clock"
)

// collector reads the status from SQL at each scrape, so every server gives the same figures. While SQL is down it gives none.
type collector struct{ service *Service }

// Describe sends nothing, which lets Collect name its own metrics.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	status, err := c.service.Status(context.Background())
	if err != nil {
		return
	}
	waiting, err := status.backlog()
	if err != nil {
		return
	}
	gauge := func(name, help string, value int64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("ovation_webhook_"+name, help, nil, nil), prometheus.GaugeValue, float64(value))
	}
	var behind, failedAt clock.Time
	if waiting.Since != nil {
		behind = max(0, clock.Of(time.Now())-*waiting.Since)
	}
	if status.LastFailureAt != nil {
		failedAt = *status.LastFailureAt
	}
	gauge("waiting", "Events that have not been delivered, and are still to be tried.", int64(waiting.Events))
	gauge("behind_seconds", "The age of the oldest of those.", behind.Seconds())
	gauge("given_up", "Events that have failed for three days.", int64(status.GivenUpCount))
	gauge("last_failure_timestamp_seconds", "When a try last failed, or 0.", failedAt.Seconds())
}

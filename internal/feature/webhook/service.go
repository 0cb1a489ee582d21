// Package webhook sends events to the operator's receiver, at least once each, by Standard Webhooks.
//
// All servers share one cursor into the events. A server moves it, and in the same transaction leases the events that it has passed as
// deliveries. A delivery stays in SQL until the receiver has taken it, so neither a crash nor an outage loses one.
package webhook

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

// testWithin ends before the request that asks for a test would.
const testWithin = 5 * time.Second

var errNotSet = fault.Refuse(fault.NotFound, "this server has no webhook; set OVATION_WEBHOOK_URL and OVATION_WEBHOOK_SECRET")

// Service is one server's part in the webhook. Its callers have checked the actor's role.
type Service struct {
	// receiver is nil if the operator has set none.
	receiver *Receiver
	sql      *store.SQL
	log      *slog.Logger
}

// Start returns the service for a receiver, which may be nil. A webhook that is set for the first time begins after the newest event.
func Start(ctx context.Context, host *feature.Host, receiver *Receiver) (*Service, error) {
	s := &Service{receiver: receiver, sql: host.SQL, log: host.Log}
	if receiver == nil {
		return s, nil
	}
	host.Metrics.MustRegister(collector{s})
	return s, s.sql.Write(ctx, func(tx *gorm.DB) error {
		return tx.Exec("INSERT INTO webhook (id, last_taken) SELECT 'webhook', COALESCE(MAX(id), 0) FROM events WHERE true ON CONFLICT DO NOTHING").Error
	})
}

// Status is the schema's Webhook.
type Status struct {
	FailedCount, GivenUpCount int
	LastFailureAt             *clock.Time
	LastFailure               *string

	// backlog may read very many events, so it waits to be selected.
	backlog func() (backlog, error)
}

type backlog struct {
	Events int
	Since  *clock.Time
}

func (s *Status) WaitingCount() (int, error) {
	waiting, err := s.backlog()
	return waiting.Events, err
}

func (s *Status) WaitingSince() (*clock.Time, error) {
	waiting, err := s.backlog()
	return waiting.Since, err
}

// Status returns nil if there is no webhook.
func (s *Service) Status(ctx context.Context) (*Status, error) {
	if s.receiver == nil {
		return nil, nil
	}
	status := &Status{}
	err := s.sql.Scan(ctx, status, `SELECT last_failure, last_failure_at, failed_count, given_up_count FROM webhook,
		(SELECT COUNT(*) AS failed_count, COUNT(*) - COUNT(due_at) AS given_up_count FROM webhook_deliveries WHERE failures > 0) AS failed`)
	status.backlog = sync.OnceValues(func() (waiting backlog, err error) {
		err = s.sql.Scan(ctx, &waiting, `SELECT COUNT(*) AS events, MIN(at) AS since FROM (
			SELECT at FROM events WHERE id > (SELECT last_taken FROM webhook) AND type IN ?
			UNION ALL SELECT at FROM webhook_deliveries JOIN events ON id = event_id WHERE due_at IS NOT NULL) AS undelivered`, s.receiver.types)
		return waiting, err
	})
	return status, err
}

// Test sends a body that tells of no event, and returns why the receiver did not take it, or nil.
func (s *Service) Test(ctx context.Context) (failure *string, err error) {
	if s.receiver == nil {
		return nil, errNotSet
	}
	if err := s.receiver.send(ctx, "test_"+random.ID(), body("TEST", clock.Of(time.Now()), []byte("{}")), testWithin); err != nil {
		failure = new(err.Error())
	}
	return failure, nil
}

// Retry makes every failed delivery due, and starts its delays and its three days afresh.
func (s *Service) Retry(ctx context.Context, actor *identity.Caller) error {
	if s.receiver == nil {
		return errNotSet
	}
	now := clock.Of(time.Now())
	return s.sql.WriteSteps(ctx, []store.Step{lockState(&state{})}, func(tx *gorm.DB) ([]store.Step, error) {
		due := store.Exec("UPDATE webhook_deliveries SET failures = 0, due_at = ?, give_up_at = ? WHERE failures > 0", now, now.Add(giveUpAfter))
		return []store.Step{due}, audit.Action{Actor: actor, Name: "webhookRetry", TargetID: "webhook"}.Record(tx, now)
	})
}

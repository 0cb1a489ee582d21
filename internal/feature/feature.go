// Package feature says what a feature is to the rest of the program, and has the writes that several features share.
package feature

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/ops/verify"
)

// Feature is one folder's part in a server and in the operator's commands. Any field may be left out.
type Feature struct {
	// Start returns the feature's service, or nil if no other code calls it.
	Start   func(context.Context, *Host) (Service, error)
	Verify  func(context.Context, *verify.Run) error
	Exports []export.Kind
}

// Service is what the resolvers and later features call. They get it with Find.
type Service any

// Partition is what the server and an erasure need of a ledger.Partition, whatever its entities are.
type Partition interface {
	Ready() error
	Drain(context.Context) error
	Renew(context.Context) error
	Purge(context.Context) error
}

// Host is what a server gives its features.
type Host struct {
	ledger.Installation
	Authority                      *identity.Authority
	VotingWindow, AddressRetention time.Duration
	// SignInURL is the operator's sign-in page, or empty.
	SignInURL string
	// Background runs work in a goroutine until the server stops, which is after its last request has been answered.
	// Work is stopped last first, so it may use any partition that was opened before it began.
	Background func(work func(context.Context))
	// Services and Partitions are those that have started so far.
	Services   []Service
	Partitions []Partition
}

// Every runs work in the background, at once and then at an interval. Work that fails is simply run again.
func (h *Host) Every(interval time.Duration, work func(context.Context) error) {
	h.InBatches(interval, interval, func(ctx context.Context) (bool, error) { return false, work(ctx) })
}

// InBatches is Every for work that does a part at a time. While more is waiting, it goes on after a shorter pause.
func (h *Host) InBatches(interval, shorter time.Duration, work func(context.Context) (more bool, err error)) {
	h.Background(func(ctx context.Context) {
		for pause := time.Duration(0); clock.Pause(ctx, pause); {
			pause = interval
			if more, err := work(ctx); err != nil {
				h.Log.Debug("work in the background has failed; trying again", "cause", err)
			} else if more {
				pause = shorter
			}
		}
	})
}

// Open starts the partition of a feature that takes commands. The server is ready only while all its partitions are.
func Open[T any](ctx context.Context, host *Host, kind *ledger.Kind[T]) (*ledger.Partition[T], error) {
	partition, err := ledger.Open(ctx, host.Installation, kind)
	if err != nil {
		return nil, err
	}
	host.Partitions = append(host.Partitions, partition)
	host.Background(partition.Run)
	return partition, nil
}

// Find returns the service that is, or implements, S. It must have started.
func Find[S any](host *Host) S {
	for _, service := range host.Services {
		if found, ok := service.(S); ok {
			return found
		}
	}
	panic(fmt.Sprintf("no %s has started: list its feature before those that need it", reflect.TypeFor[S]()))
}

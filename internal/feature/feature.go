// Package feature says what a feature is to the rest of the program, and has the writes that several features share.
package feature

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/ops/verify"
)

// Feature is one folder's part in a server and in the operator's commands. Any field may be left out.
type Feature struct {
	// Start returns the service that the resolvers call.
	Start   func(context.Context, *Host) (Service, error)
	Verify  func(context.Context, *verify.Run) error
	Exports []export.Kind
}

// Service is a feature within one server.
type Service interface {
	// Run does the background work until ctx ends, which must not be before the last request has been answered.
	Run(ctx context.Context)
	// Ready returns nil while the service can take commands.
	Ready() error
}

// RunBeside runs a service until some work has returned, since that may be waiting for the service when ctx ends.
func RunBeside(ctx context.Context, service Service, work func()) {
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer stop()
		work()
	}()
	service.Run(ctx)
}

// Host is what a server gives its features.
type Host struct {
	ledger.Installation
	VotingWindow, AddressRetention time.Duration
	// SignInURL is the operator's sign-in page, or empty.
	SignInURL string
	// Services are those that have started so far.
	Services []Service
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

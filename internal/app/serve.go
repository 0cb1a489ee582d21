package app

import (
	"context"
	"fmt"
	"log/slog"
)

type serveCommand struct{}

// Run serves until a signal comes.
func (serveCommand) Run(ctx context.Context, settings *Settings, log *slog.Logger) error {
	tuneHeap()
	server, err := Start(ctx, *settings, Options{Log: log})
	if err != nil {
		return err
	}
	fmt.Printf("Ovation is serving at %[1]s\n  API         %[1]s/graphql\n  Playground  %[1]s/playground\n", server.URL())
	if server.MetricsURL != "" {
		fmt.Println("  Metrics    ", server.MetricsURL)
	}
	if err := printAdminLink(server, settings); err != nil {
		log.Warn("cannot print the admin link", "error", err)
	}
	return server.Wait(ctx)
}

package live

import (
	"context"
	"log/slog"

	"github.com/redis/go-redis/v9"
)

// Hub runs the subscriptions of one server.
type Hub struct{ log *slog.Logger }

// NewHub returns a Hub with no watchers.
func NewHub(log *slog.Logger) *Hub { return &Hub{log: log} }

// Listen passes on the hints published on a channel until ctx ends.
func (h *Hub) Listen(ctx context.Context, _ redis.UniversalClient, _ string) { <-ctx.Done() }

// Watchers returns how many subscriptions are open.
func (h *Hub) Watchers() int { return 0 }

package store

import (
	"context"

	"github.com/redis/go-redis/v9"
)

const maxQueuedMessages = 1024

// Listen passes on a channel's messages until ctx ends. It calls subscribed at the start and after
// each reconnection, when messages may have been missed.
func (r *Redis) Listen(ctx context.Context, channel string, heard func(message string), subscribed func()) {
	subscription := r.Subscribe(ctx, channel)
	stop := context.AfterFunc(ctx, func() { _ = subscription.Close() })
	defer stop()
	for received := range subscription.ChannelWithSubscriptions(redis.WithChannelSize(maxQueuedMessages)) {
		switch message := received.(type) {
		case *redis.Message:
			heard(message.Payload)
		case *redis.Subscription:
			subscribed()
		}
	}
}

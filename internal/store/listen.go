package store

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/ovation/ovation/internal/base/clock"
)

const (
	resubscribeAfter = 250 * time.Millisecond
	// A subscription that has been silent for pingAfter is pinged, and after as long again it is given up.
	pingAfter = 3 * time.Second
)

// Listen passes on a channel's messages until ctx ends. It calls subscribed at the start and after
// each reconnection, when messages may have been missed.
//
// It subscribes afresh after any error. go-redis's own loop does so only for a broken connection, and
// would keep for ever one on which Redis has answered SUBSCRIBE with NOAUTH or NOPERM.
func (r *Redis) Listen(ctx context.Context, log *slog.Logger, channel string, heard func(message string), subscribed func()) {
	warned := false
	for {
		err := r.listenUntilError(ctx, channel, heard, func() {
			warned = false
			subscribed()
		})
		// The partitions' checks log a Redis that is down, but they would pass one that refuses only this.
		if _, refused := errors.AsType[redis.Error](err); refused && !warned {
			warned = true
			log.Warn("Redis refuses a subscription, so replies and live results come late; trying again", "channel", channel, "cause", err)
		}
		if !clock.Pause(ctx, resubscribeAfter) {
			return
		}
	}
}

func (r *Redis) listenUntilError(ctx context.Context, channel string, heard func(message string), subscribed func()) error {
	subscription := r.Subscribe(ctx, channel)
	defer subscription.Close()
	// A read does not end with its context, only with its connection.
	stop := context.AfterFunc(ctx, func() { _ = subscription.Close() })
	defer stop()
	for {
		received, err := subscription.ReceiveTimeout(ctx, pingAfter)
		if errors.Is(err, os.ErrDeadlineExceeded) && subscription.Ping(ctx) == nil {
			received, err = subscription.ReceiveTimeout(ctx, pingAfter)
		}
		if err != nil {
			return err
		}
		switch message := received.(type) {
		case *redis.Message:
			heard(message.Payload)
		case *redis.Subscription:
			subscribed()
		}
	}
}

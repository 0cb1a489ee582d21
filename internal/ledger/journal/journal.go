// Package journal is a partition's side in Redis: the scripts, and the forms in which Go talks to them.
// Package ledger explains the protocol that they serve.
package journal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/random"
)

// Format is the version of what Redis holds. Raise it with any change, here or in a feature's Lua or head,
// after which this release and the last could not share a generation.
const Format = 6

var (
	// ErrBroken says that Redis does not hold the generation asked for, whole and following from the checkpoint.
	ErrBroken = errors.New("redis does not hold this generation intact")
	// ErrRedis wraps every failure to get an answer from Redis.
	ErrRedis = errors.New("redis")

	sweepScript = NewScript(lua("sweep"))
)

// Redis is all that the features' side needs of a client. Naming go-redis's own client here would
// add seconds to the build of every package that imports this one.
type Redis interface {
	redis.Scripter
	Time(ctx context.Context) *redis.TimeCmd
	Publish(ctx context.Context, channel string, message any) *redis.IntCmd
	XRead(ctx context.Context, args *redis.XReadArgs) *redis.XStreamSliceCmd
	XLen(ctx context.Context, stream string) *redis.IntCmd
	// Listen passes on a channel's messages until ctx ends, and calls subscribed whenever some may have been missed.
	Listen(ctx context.Context, log *slog.Logger, channel string, heard func(message string), subscribed func())
	// Connections goes up with every new connection, before that serves a command.
	Connections() int64
	// GuardAgainstEviction fails, and deletes key, if Redis could evict it.
	GuardAgainstEviction(ctx context.Context, key string) error
}

// Name tells one partition from the others.
type Name struct {
	Text string
	// Digit, from 0 to 9, ends the id of each of the partition's records, so that no two partitions share one.
	Digit int64
	// Family, if it is set, returns the topic of the list that an entity is in. A hint then has that in place of Text.
	Family func(entity string) string
}

// Topic names one entity in a hint. The partition's own Text is the topic of all its entities.
func (n Name) Topic(entity string) string { return n.Text + ":" + entity }

// HintChannel returns the pub/sub channel of an installation's hints.
func HintChannel(installation string) string { return "ovation:" + installation + ":hints" }

// Journal runs scripts on one partition's keys.
type Journal struct {
	redis          Redis
	name           Name
	batch, release *redis.Script
	// root begins each of the partition's keys, and the name of the channel on which its archiver tells of commits.
	root    string
	keys    []string
	channel string

	// sender names this server, in its batches and in the lease.
	sender      string
	batchNumber int64
}

// New returns the journal of a partition whose commands the Lua in rules decides.
func New(client Redis, installation string, name Name, rules string) *Journal {
	root := fmt.Sprintf("ovation:{%s:%s}:", installation, name.Text)
	return &Journal{
		redis:   client,
		name:    name,
		root:    root,
		keys:    []string{root + "current"},
		channel: HintChannel(installation),
		batch:   NewScript(lua("participants"), rules, lua("batch")),
		release: NewScript(lua("participants"), rules, lua("release")),
		sender:  random.ID(),
	}
}

// Now reads Redis's clock.
func (j *Journal) Now(ctx context.Context) (clock.Time, error) {
	now, err := j.redis.Time(ctx).Result()
	return clock.Of(now), err
}

// Swept is what a sweep of Redis leaves for the server to do.
type Swept struct {
	At             clock.Time
	ToLoad, Opened []string
	More           bool
}

// Sweep cools down up to limit closed entities that are idle, and deletes some of the older generations' keys.
func (j *Journal) Sweep(ctx context.Context, generation string, limit int) (Swept, error) {
	reply, err := j.Run(ctx, sweepScript, generation, Args{"limit": limit})
	return Swept{At: clock.Time(reply.Int("at")), ToLoad: reply.Texts("to_load"), Opened: reply.Texts("opened"), More: reply.Is("more")}, err
}

// Hint tells every server that entities have changed. A hint may be lost: watchers also look every second.
func (j *Journal) Hint(ctx context.Context, entities ...string) {
	if len(entities) > 0 {
		j.redis.Publish(ctx, j.channel, j.hint(entities))
	}
}

func (j *Journal) hint(entities []string) string {
	if len(entities) == 0 {
		return ""
	}
	var topics []string
	for _, entity := range slices.Compact(slices.Sorted(slices.Values(entities))) {
		family := j.name.Text
		if j.name.Family != nil {
			family = j.name.Family(entity)
		}
		if !slices.Contains(topics, family) {
			topics = append(topics, family)
		}
		topics = append(topics, j.name.Topic(entity))
	}
	return strings.Join(topics, " ")
}

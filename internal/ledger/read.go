package ledger

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/ledger/journal"
)

const (
	// A read waits a little for a held entity, since SQL may not yet have votes that its head has already shown.
	heldPause    = 10 * time.Millisecond
	maxHeldReads = 30
	// redisReadWithin leaves SQL time to answer in place of a Redis that has gone silent.
	redisReadWithin = time.Second
)

// redisState is what the last check found of Redis.
type redisState struct {
	generation string
	// connections is how many had been made by then. A later one may lead to a Redis that has gone back in time, as after a
	// failover, so reads use SQL from then until the next check.
	connections int64
	// leased says that this server was the archiver.
	reachable, leased bool
	// clockSkew is how far Redis's clock was ahead of this server's.
	clockSkew clock.Time
}

// markUnreachable sends reads to SQL until the next check. It does nothing if a check has replaced state meanwhile.
func (p *Partition[T]) markUnreachable(state *redisState) {
	p.redis.CompareAndSwap(state, &redisState{generation: state.generation, leased: state.leased, clockSkew: state.clockSkew})
}

// Generation returns the generation that this server's last check found.
func (p *Partition[T]) Generation() string { return p.redis.Load().generation }

// Now returns Redis's time. While Redis is down it is this server's, corrected by the last known skew between the two.
func (p *Partition[T]) Now(ctx context.Context) clock.Time {
	if p.redis.Load().reachable {
		ctx, cancel := context.WithTimeout(ctx, redisReadWithin)
		defer cancel()
		if now, err := p.journal.Now(ctx); err == nil {
			return now
		}
	}
	return clock.Of(time.Now()) + p.redis.Load().clockSkew
}

// Found is some entities at one instant. Those that are missing are not in the map.
type Found[T any] struct {
	Entities map[string]*T
	At       clock.Time
}

// Seen returns one of them.
func (f Found[T]) Seen(id string) Seen[T] { return Seen[T]{Entity: f.Entities[id], At: f.At} }

// Read returns one entity.
func (p *Partition[T]) Read(ctx context.Context, id string) (Seen[T], error) {
	found, err := p.ReadAll(ctx, []string{id})
	return found.Seen(id), err
}

// ReadAll returns entities from their heads, and from SQL those that have none. Callers who ask at
// once share them, so nobody may change one.
func (p *Partition[T]) ReadAll(ctx context.Context, ids []string) (Found[T], error) {
	return p.reads.Do(ctx, strings.Join(ids, " "), struct{}{}, func(ctx context.Context, _ []struct{}) (Found[T], error) {
		return p.EntitiesOf(ctx, p.readHeads(ctx, ids))
	})
}

func (p *Partition[T]) readHeads(ctx context.Context, ids []string) journal.Reading {
	for reads := 1; ; reads++ {
		reply, ok := p.ReadRedis(ctx, journal.ReadScript, journal.Args{"entities": ids})
		if !ok {
			break
		}
		reading := journal.ReadingOf(reply)
		pending := slices.ContainsFunc(reading.Heads, func(head journal.Shown) bool { return head.Pending })
		if !pending || reads == maxHeldReads || !clock.Pause(ctx, heldPause) {
			return reading
		}
	}
	headless := journal.Reading{At: p.Now(ctx)}
	for _, id := range ids {
		headless.Heads = append(headless.Heads, journal.Shown{Entity: id})
	}
	return headless
}

// ReadRedis runs a script that only reads. It reports false if Redis is down or may be stale, so that SQL must answer.
func (p *Partition[T]) ReadRedis(ctx context.Context, script *redis.Script, args journal.Args) (journal.Reply, bool) {
	state := p.redis.Load()
	if !state.reachable {
		return nil, false
	}
	brief, cancel := context.WithTimeout(ctx, redisReadWithin)
	defer cancel()
	reply, err := p.journal.Run(brief, script, state.generation, args)
	if errors.Is(err, journal.ErrRedis) && ctx.Err() == nil {
		p.markUnreachable(state)
	}
	if err != nil || p.in.Redis.Connections() != state.connections {
		p.askForCheck()
		return nil, false
	}
	return reply, true
}

// EntitiesOf returns a reading's entities, ready to be shown. Those that have no head come from SQL.
func (p *Partition[T]) EntitiesOf(ctx context.Context, reading journal.Reading) (Found[T], error) {
	entities, err := p.kind.decode(reading.Heads)
	var headless []string
	for _, head := range reading.Heads {
		if head.Row == "" {
			headless = append(headless, head.Entity)
		}
	}
	if err == nil && len(headless) > 0 {
		err = p.in.SQL.Read(ctx, func(db *gorm.DB) error {
			archived, err := p.kind.Find(db, headless)
			maps.Copy(entities, archived)
			return err
		})
	}
	if err == nil {
		err = p.Settle(ctx, reading.At, slices.Collect(maps.Values(entities))...)
	}
	return Found[T]{Entities: entities, At: reading.At}, err
}

// RunScript runs a feature's own script on a generation's keys.
func (p *Partition[T]) RunScript(ctx context.Context, script *redis.Script, generation string, args journal.Args) (journal.Reply, error) {
	return p.journal.Run(ctx, script, generation, args)
}

// Hint tells watchers that entities have changed. Only a write that takes no hold has to call it.
func (p *Partition[T]) Hint(ctx context.Context, ids ...string) { p.journal.Hint(ctx, ids...) }

package journal

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/redis/go-redis/v9"

	"github.com/ovation/ovation/internal/base/clock"
)

var beginScript = NewScript(lua("begin"))

// Link names an entry in the chain. After a failover two entries can share a position, never an id.
type Link struct {
	Position int64
	ID       string `gorm:"column:entry_id"`
}

func linkOf(reply Reply) Link { return Link{Position: reply.Int("position"), ID: reply.Text("id")} }

// RecordID returns the id of the record that the command at an index of an entry makes.
// The stored format depends on this sum: ids must stay unique, and grow, across releases.
func (n Name) RecordID(entry Link, index int) int64 {
	const indexesPerEntry, digits = 1000, 10
	return (entry.Position*indexesPerEntry+int64(index))*digits + n.Digit
}

// Effect is a command that Lua has accepted, with what the rules returned for it.
type Effect struct {
	Command
	// ID is the id of the record that it makes, if it makes one.
	ID     int64
	At     clock.Time
	result jsontext.Value
}

// Decode returns what the rules returned for an effect.
func Decode[R any](effect *Effect) (result R, err error) {
	if err := json.Unmarshal(effect.result, &result); err != nil {
		return result, fmt.Errorf("%w: %w", ErrBroken, err)
	}
	return result, nil
}

// Entry is one batch or one hold.
type Entry struct {
	Link
	Effects []Effect
}

// Follow returns the next entries after one, and waits a while if there are none yet. It returns ErrBroken unless they chain on from it.
func (j *Journal) Follow(ctx context.Context, generation string, last Link) ([]Entry, error) {
	const entriesAtOnce, longestWait = 100, time.Second
	ctx, cancel := context.WithTimeout(ctx, 2*longestWait)
	defer cancel()
	streams, err := j.redis.XRead(ctx, &redis.XReadArgs{
		Streams: []string{j.streamKey(generation), fmt.Sprint(last.Position, "-0")}, Count: entriesAtOnce, Block: longestWait,
	}).Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, fmt.Errorf("%w: %w", ErrRedis, err)
	}
	var stored []Reply
	for _, stream := range streams {
		for _, message := range stream.Messages {
			stored = append(stored, message.Values)
		}
	}
	return j.decode(last, stored)
}

func (j *Journal) decode(last Link, stored []Reply) ([]Entry, error) {
	entries := make([]Entry, len(stored))
	for i, fields := range stored {
		if fields.Text("previous") != last.ID {
			return nil, ErrBroken
		}
		last = Link{Position: last.Position + 1, ID: fields.Text("id")}
		var commands []Command
		var effects []jsontext.Value
		at, err := strconv.ParseInt(fields.Text("at"), 10, 64)
		if err = errors.Join(err, json.Unmarshal([]byte(fields.Text("commands")), &commands), json.Unmarshal([]byte(fields.Text("effects")), &effects)); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrBroken, err)
		}
		entries[i] = Entry{Link: last, Effects: make([]Effect, 0, len(effects))}
		for index, effect := range effects {
			if effect.Kind() != 'f' {
				entries[i].Effects = append(entries[i].Effects, Effect{Command: commands[index], ID: j.name.RecordID(last, index), At: clock.Time(at), result: effect})
			}
		}
	}
	return entries, nil
}

// EffectsOf returns the effects of some entries, in their order.
func EffectsOf(entries []Entry) (effects []Effect) {
	for _, entry := range entries {
		effects = append(effects, entry.Effects...)
	}
	return effects
}

// NewInspection makes a script for Inspect of Lua that only reads, and returns a list of named fields.
func NewInspection(inspect string) *redis.Script {
	return NewScript(lua("participants"), "local function inspect()", inspect, "end", lua("inspect"))
}

// Inspect returns all the effects after last, and what an inspection found at the same instant.
func (j *Journal) Inspect(ctx context.Context, inspection *redis.Script, generation string, last Link, args Args) ([]Effect, []Reply, error) {
	args["from"] = fmt.Sprint(last.Position + 1)
	reply, err := j.Run(ctx, inspection, generation, args)
	if err != nil {
		return nil, nil, err
	}
	entries, err := j.decode(last, reply.List("entries"))
	if len(entries) == 0 && last.ID != reply.Text("last_id") {
		// Redis ends on an entry that SQL does not, and has none that leads there.
		err = ErrBroken
	}
	return EffectsOf(entries), reply.List("found"), err
}

// Begin starts an empty generation whose first entry will follow the given one.
func (j *Journal) Begin(ctx context.Context, generation string, last Link) error {
	_, err := j.Run(ctx, beginScript, generation, Args{"position": fmt.Sprint(last.Position), "id": last.ID})
	return err
}

// Length returns the number of entries that have not been trimmed.
func (j *Journal) Length(ctx context.Context, generation string) (int64, error) {
	return j.redis.XLen(ctx, j.streamKey(generation)).Result()
}

func (j *Journal) streamKey(generation string) string { return j.root + generation + ":journal" }

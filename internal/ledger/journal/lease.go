package journal

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/ovation/ovation/internal/base/clock"
)

var (
	checkScript = NewScript(lua("check"))
	trimScript  = NewScript(lua("trim"))
)

// Status is what a check finds in Redis.
type Status struct {
	At clock.Time
	// Follows is the entry before the journal's oldest, which has Waited so long. It is the last entry if the journal is empty.
	Follows      Link
	Waited       time.Duration
	LastPosition int64
	// Leased says that this server is the archiver.
	Leased bool
	// Refusal is empty if Redis takes writes.
	Refusal string
}

// Check drops the entries up to one that SQL has, and takes the lease if it is free or has lapsed. It fails if Redis could evict keys.
func (j *Journal) Check(ctx context.Context, generation string, committed Link) (Status, error) {
	if err := j.redis.GuardAgainstEviction(ctx, j.keys[0]); err != nil {
		return Status{}, err
	}
	reply, err := j.Run(ctx, checkScript, generation, Args{"from": fmt.Sprint(committed.Position + 1), "sender": j.sender})
	return Status{
		At: clock.Time(reply.Int("at")), Follows: linkOf(reply), Waited: time.Duration(reply.Int("waited_ms")) * time.Millisecond,
		LastPosition: reply.Int("last_position"), Leased: reply.Is("leased"), Refusal: reply.Text("refusal"),
	}, err
}

// Announce tells every server that SQL has some entries, drops them, and reports whether another server has taken the lease.
// If it fails, each server's next check makes up for it.
func (j *Journal) Announce(ctx context.Context, generation string, entries []Entry) (lostLease bool) {
	var ids, changed []string
	for _, entry := range entries {
		ids = append(ids, entry.ID)
		for i := range entry.Effects {
			changed = append(changed, entry.Effects[i].Entity)
		}
	}
	reply, err := j.trim(ctx, generation, entries[len(entries)-1].Link, Args{"committed": strings.Join(ids, " "), "hint": j.hint(changed)})
	return err == nil && !reply.Is("leased")
}

// Resign gives the lease up, and drops the entries up to one that SQL has. It announces no entries, which has the other servers check at once.
func (j *Journal) Resign(ctx context.Context, generation string, committed Link) error {
	_, err := j.trim(ctx, generation, committed, Args{"stops": true, "committed": "", "hint": ""})
	return err
}

func (j *Journal) trim(ctx context.Context, generation string, committed Link, args Args) (Reply, error) {
	args["from"], args["sender"], args["channel"] = fmt.Sprint(committed.Position+1), j.sender, j.channel
	return j.Run(ctx, trimScript, generation, args)
}

// Listen passes on the ids of the entries that are announced, until ctx ends. It calls missed when a check may find more.
func (j *Journal) Listen(ctx context.Context, log *slog.Logger, committed func(ids []string), missed func()) {
	j.redis.Listen(ctx, log, j.root+"commits", func(message string) {
		if message == "" {
			missed()
		}
		committed(strings.Fields(message))
	}, missed)
}

package journal

import (
	"context"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/random"
)

var (
	// ReadScript returns a Reading of the heads of Args{"entities"}.
	ReadScript = NewScript(lua("read"))
	holdScript = NewScript(lua("hold"))
)

// Schedule is when an entity takes commands.
type Schedule struct {
	// Opens is when its watchers should get a hint, or zero.
	Opens int64 `json:"opens"`
	// Closes is the first instant at which it is closed.
	Closes int64 `json:"closes"`
	// Settled says that its close is on record in SQL. From then on no clock can open it.
	Settled bool `json:"settled"`
	// Idles lets the sweep drop its head while it is open, once no command has come for a while. The next one then waits for a load.
	Idles bool `json:"idles,omitzero"`
}

// Head is an entity as Redis holds it. Each text is JSON.
type Head struct {
	Schedule
	// Row is the entity without its counts. Lua does not look inside.
	Row string `json:"row"`
	// Terms is what the rules judge by, and Counts what they change.
	Terms  string `json:"terms"`
	Counts string `json:"counts"`
}

// Shown is what Redis says of one entity. Row and Counts are empty if it has no head.
type Shown struct {
	Entity, Row, Counts string
	// Pending says that a hold has taken the head, and SQL may not yet have all that the head has shown.
	Pending bool
}

// Reading is some entities at one instant.
type Reading struct {
	At    clock.Time
	Heads []Shown
}

// ReadingOf reads a reply's `at`, and its `heads`, which the prelude's heads_of makes.
func ReadingOf(reply Reply) Reading {
	reading := Reading{At: clock.Time(reply.Int("at"))}
	for _, head := range reply.List("heads") {
		reading.Heads = append(reading.Heads, Shown{Entity: head.Text("entity"), Row: head.Text("row"), Counts: head.Text("counts"), Pending: head.Is("pending")})
	}
	return reading
}

// Purpose is why entities are held.
type Purpose string

// The purposes. Only a load passes over the entities that have a good head, or a hold that may still be released.
const (
	ToLoad   Purpose = "load"
	ToSettle Purpose = "settle"
	ToChange Purpose = "change"
	// ToRetry is for a hold that was overtaken. No new change takes over from it while it may still be released.
	ToRetry Purpose = "retry"
)

// Taken is a hold as Redis knows it. The id of its entry is its token.
type Taken struct {
	Generation string
	Entry      Link
	At         clock.Time
	Entities   []string
	// Wait says that nothing was taken, because a retry has one of the entities.
	Wait bool
}

// Hold takes the heads of some entities away, so that Lua declines their commands.
func (j *Journal) Hold(ctx context.Context, generation string, purpose Purpose, entities []string) (Taken, error) {
	reply, err := j.Run(ctx, holdScript, generation, Args{"entities": entities, "purpose": purpose, "nonce": random.ID()})
	return Taken{Generation: generation, Entry: linkOf(reply), At: clock.Time(reply.Int("at")), Entities: reply.Texts("entities"), Wait: reply.Is("wait")}, err
}

// Released is one entity as a hold has committed it.
type Released struct {
	Entity string `json:"entity"`
	// Head is nil if there is no such entity.
	Head *Head `json:"head,omitzero"`
	// HasNoRecords, apart from those of the altered participants, makes participants that begin now complete.
	HasNoRecords bool    `json:"has_no_records"`
	Altered      []Voter `json:"altered"`
}

// Release ends a hold whose commit is known to have succeeded.
func (j *Journal) Release(ctx context.Context, taken Taken, entities []Released) error {
	_, err := j.Run(ctx, j.release, taken.Generation,
		Args{"token": taken.Entry.ID, "entities": entities, "channel": j.channel, "hint": j.hint(taken.Entities)})
	return err
}

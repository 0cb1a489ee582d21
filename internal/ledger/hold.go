package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

var errOvertaken = errors.New("a later hold or a reset has come first")

// Holds is some entities under a hold: Lua declines their commands, SQL has all the earlier ones, and their rows are locked.
type Holds[T any] struct {
	Tx *gorm.DB
	// Found is the entities before the change, and the hold's "now". The change must keep their deadlines up to date.
	Found[T]
	// RecordID returns ids that are free for the change's records. The index must be below journal.MaxBatchCommands.
	RecordID func(index int) int64
	// Altered is where the change must list the participants whose records it has made or changed.
	Altered []journal.ParticipantID
	// Last is where the change may list writes that need no round trip of their own, since they go with the commit.
	Last []store.Step
	// Unused are the entities that had no records. Their participants begin complete, apart from the altered ones.
	Unused []string
}

// job is the work of one hold.
type job[T any] struct {
	purpose journal.Purpose
	ids     []string
	// first runs once the entities are locked, in the same round trip. change may be nil.
	first  []store.Step
	change func(*Holds[T]) error
}

// hold takes a hold, does its job and releases it. It returns the entities as it has committed them, on a refusal too.
func (p *Partition[T]) hold(ctx context.Context, j job[T]) (Found[T], error) {
	for {
		taken, err := p.take(ctx, j.purpose, j.ids)
		if err != nil || len(taken.Entities) == 0 {
			return Found[T]{At: taken.At}, err
		}
		h, refusal, err := p.commit(ctx, taken, j)
		if errors.Is(err, errOvertaken) {
			// It retries under a purpose of its own: a load would skip the entities that it still holds, and a change could
			// be overtaken again and again by a quicker server.
			j.ids, j.purpose = taken.Entities, journal.ToRetry
			continue
		} else if err != nil {
			// Redis must not be told what a transaction saw whose commit is unknown. A takeover reads SQL afresh.
			return Found[T]{}, err
		}
		if err := p.release(ctx, taken, h); err != nil {
			// The change is in SQL, so it stands.
			p.log.Debug("a hold was left to be taken over", "cause", err)
		}
		return h.Found, refusal
	}
}

// take stops the entities' commands, and waits until SQL has all that came before.
func (p *Partition[T]) take(ctx context.Context, purpose journal.Purpose, ids []string) (taken journal.Taken, err error) {
	for {
		err = p.inCurrentGeneration(ctx, func(generation string) (err error) {
			taken, err = p.journal.Hold(ctx, generation, purpose, ids)
			return err
		})
		if taken.Wait && clock.Pause(ctx, heldPause) {
			continue
		} else if err != nil || taken.Entry.ID == "" {
			return taken, fault.Outage(cmp.Or(err, ctx.Err()))
		}
		p.metrics.holds.WithLabelValues(string(purpose)).Inc()
		// If the entry is not committed, it was taken on another master, and this one still has the heads.
		if err = p.await(ctx, taken.Generation, taken.Entry); err == nil || ctx.Err() != nil {
			return taken, fault.Outage(err)
		}
	}
}

// commit runs a job in one transaction. After a refusal it undoes what the change wrote and still commits, so that
// the fence keeps earlier holds out.
func (p *Partition[T]) commit(ctx context.Context, taken journal.Taken, j job[T]) (h *Holds[T], refusal, err error) {
	h = &Holds[T]{Found: Found[T]{At: taken.At}, RecordID: func(index int) int64 { return p.kind.RecordID(taken.Entry, index) }}
	var rows []*T
	read := func(db *gorm.DB) *gorm.DB {
		return db.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}).Order("id").Find(&rows, "id IN ?", taken.Entities)
	}
	mark := store.Exec("SAVEPOINT unchanged")
	first := slices.Concat(p.in.SQL.Lock(p.kind.Text+" holds", true), []store.Step{p.fence(taken), read, p.findUnused(taken, &h.Unused)}, j.first, []store.Step{mark})
	announce := p.kind.announce(taken.Entities, h.At)
	err = p.write(ctx, first, func(tx *gorm.DB) ([]store.Step, error) {
		h.Tx = tx
		settle, err := p.settling(tx, rows, h.At)
		if err == nil && len(settle) > 0 {
			err = store.Run(tx, append(settle, read, mark)...)
		}
		if err != nil || j.change == nil {
			return announce, err
		}
		h.Entities = p.kind.ByID(rows)
		before := map[string]journal.Schedule{}
		for id, entity := range h.Entities {
			before[id] = p.kind.Schedule(entity)
		}
		if refusal = j.change(h); fault.AsRefusal(refusal) != nil {
			h.Altered = nil
			return append([]store.Step{store.Exec("ROLLBACK TO SAVEPOINT unchanged"), read}, announce...), nil
		}
		for id, entity := range h.Entities {
			if before[id].Settled && p.kind.Schedule(entity).Closes > max(before[id].Closes, int64(h.At)) {
				h.Last = append(h.Last, p.setSettled([]string{id}, false))
			}
		}
		if refusal != nil {
			return nil, refusal
		}
		settle, err = p.settling(tx, rows, h.At)
		return slices.Concat(h.Last, settle, []store.Step{read}, announce), err
	})
	if h.Tx == nil && store.IsMismatch(err) {
		err = errOvertaken
	}
	h.Entities = p.kind.ByID(rows)
	return h, refusal, err
}

// fence records the hold's position for each entity, and fails if a later hold has done so or the generation has ended.
// Its rows are also the lock that makes two holds of an entity commit one after the other.
func (p *Partition[T]) fence(taken journal.Taken) store.Step {
	return store.Statement{
		SQL: `INSERT INTO holds SELECT partition_name, item, ? FROM partitions, ? AS held WHERE partition_name = ? AND generation = ? ORDER BY item
			ON CONFLICT (partition_name, entity) DO UPDATE SET position = excluded.position WHERE holds.position < excluded.position`,
		Args: []any{taken.Entry.Position, store.Values(taken.Entities), p.kind.Text, taken.Generation}, Matches: len(taken.Entities),
	}.Step
}

// findUnused seeks each entity's place in the records' index. For a plain EXISTS the planner might scan the table.
func (p *Partition[T]) findUnused(taken journal.Taken, unused *[]string) store.Step {
	return func(db *gorm.DB) *gorm.DB {
		return db.Raw(fmt.Sprintf(`SELECT item FROM ? AS wanted
			WHERE item IS DISTINCT FROM (SELECT %[2]s FROM %[1]s WHERE %[2]s >= item ORDER BY %[2]s LIMIT 1)`,
			p.kind.RecordsTable, p.kind.RecordsColumn), store.Values(taken.Entities)).Find(unused)
	}
}

// settling returns the steps that record the close of those entities whose time has come, if any has.
func (p *Partition[T]) settling(tx *gorm.DB, entities []*T, now clock.Time) (steps []store.Step, err error) {
	if due := p.kind.Due(entities, now); len(due) > 0 {
		steps = append(steps, p.setSettled(due, true))
	}
	for i := 0; p.kind.Seal != nil && err == nil && i < len(entities); i++ {
		var sealing []store.Step
		sealing, err = p.kind.Seal(entities[i], tx, now, p.log)
		steps = append(steps, sealing...)
	}
	return steps, err
}

func (p *Partition[T]) setSettled(ids []string, settled bool) store.Step {
	return func(db *gorm.DB) *gorm.DB { return db.Model(new(T)).Where("id IN ?", ids).Update("settled", settled) }
}

func (p *Partition[T]) release(ctx context.Context, taken journal.Taken, h *Holds[T]) (err error) {
	altered := map[string][]journal.Voter{}
	for _, participant := range h.Altered {
		altered[participant.Entity] = append(altered[participant.Entity], participant.Voter)
	}
	released := make([]journal.Released, len(taken.Entities))
	for i, id := range taken.Entities {
		released[i] = journal.Released{Entity: id, HasNoRecords: slices.Contains(h.Unused, id), Altered: altered[id]}
		if entity := h.Entities[id]; entity != nil {
			if released[i].Head, err = p.kind.Head(entity); err != nil {
				return err
			}
		}
	}
	return p.journal.Release(ctx, taken, released)
}

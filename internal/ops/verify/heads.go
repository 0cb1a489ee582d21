package verify

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

var (
	//go:embed heads.lua
	headsLua string
	//go:embed names.lua
	namesLua string

	headsInspection = journal.NewInspection(headsLua)
	namesScript     = journal.NewScript(namesLua)
)

// namesPerRead keeps Redis free for the voters every millisecond or two.
const namesPerRead = 500

// CompareRedis compares the heads and participants of a partition, and then makes the feature's own comparisons.
// A Redis that is down, or that holds nothing which a server would use, is a note and no difference.
func CompareRedis[T any](ctx context.Context, run *Run, kind Kind[T], more ...func(context.Context, *Partition[T]) error) error {
	if run.Redis == nil {
		return nil
	}
	var installation string
	if err := run.SQL.Read(ctx, func(db *gorm.DB) error { return db.Raw("SELECT id FROM installation").Scan(&installation).Error }); err != nil {
		return err
	}
	p := &Partition[T]{Run: run, kind: kind, journal: journal.New(run.Redis, installation, kind.Name, "")}
	err := p.compareEntities(ctx)
	for _, compare := range more {
		if err == nil {
			err = compare(ctx, p)
		}
	}
	if ctx.Err() == nil && slices.ContainsFunc([]error{errBusy, errLost, journal.ErrBroken, journal.ErrRedis}, func(cause error) bool { return errors.Is(err, cause) }) {
		run.Note("Redis was not fully compared for %ss: %v", kind.Text, err)
		return nil
	}
	return err
}

// compareEntities checks only the entities that have a head. Any other is read from SQL, so Redis cannot have it wrong.
func (p *Partition[T]) compareEntities(ctx context.Context) error {
	// The first read learns the generation.
	if err := p.Observe(ctx, headsInspection, journal.Args{"entities": []string{}}, func(View[T]) ([]Difference, error) { return nil, nil }); err != nil {
		return err
	}
	return p.EachInRedis(ctx, "heads", func(ids []string) error {
		var heads []journal.Reply
		if err := p.Observe(ctx, headsInspection, journal.Args{"entities": ids}, func(view View[T]) (found []Difference, err error) {
			expected, err := view.Expected(ids)
			heads = view.Found
			for _, head := range heads {
				found = append(found, p.compareHead(head, expected[head.Text("entity")])...)
			}
			return found, err
		}); err != nil {
			return err
		}
		for _, head := range heads {
			if err := p.compareParticipants(ctx, head.Text("entity"), head.Is("complete")); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *Partition[T]) compareHead(has journal.Reply, entity *T) (found []Difference) {
	subject := p.kind.Text + " " + has.Text("entity") + ": head in Redis"
	if entity == nil {
		return []Difference{{subject, "SQL has no such " + p.kind.Text}}
	}
	want, err := p.kind.Head(entity)
	if err != nil {
		return []Difference{{subject, err.Error()}}
	}
	for part, text := range map[string]string{"row": want.Row, "terms": want.Terms, "counts": want.Counts} {
		for _, difference := range compareFields(subject+": "+part, has.Text(part), text) {
			if part == "counts" && p.kind.HidesCounts != nil && p.kind.HidesCounts(entity) {
				difference.Detail = "Redis and SQL differ"
			}
			found = append(found, difference)
		}
	}
	const schedule = `{"closes": %v, "settled": %t}`
	return append(found, compareFields(subject, fmt.Sprintf(schedule, has.Text("closes"), has.Text("settled") == "1"),
		fmt.Sprintf(schedule, want.Closes, want.Settled))...)
}

// compareFields names each field that differs between two JSON objects.
func compareFields(subject, hasJSON, wantJSON string) (found []Difference) {
	var has, want map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal([]byte(hasJSON), &has), json.Unmarshal([]byte(wantJSON), &want)); err != nil {
		return []Difference{{subject, err.Error()}}
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(has)), maps.Keys(want))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if !bytes.Equal(has[name], want[name]) {
			found = append(found, Difference{subject + ": " + name,
				fmt.Sprintf("it is %s, SQL gives %s", cmp.Or(string(has[name]), "absent"), cmp.Or(string(want[name]), "absent"))})
		}
	}
	return found
}

// EachInRedis calls visit with batches of the names in one of the generation's hashes or sorted sets.
func (p *Partition[T]) EachInRedis(ctx context.Context, key string, visit func([]string) error) error {
	for cursor := "0"; ; {
		reply, err := p.journal.Run(ctx, namesScript, p.generation, journal.Args{"key": key, "cursor": cursor, "count": namesPerRead})
		if err != nil {
			return err
		}
		for names := range slices.Chunk(reply.Texts("names"), 2*namesPerRead) {
			if err := visit(names); err != nil {
				return err
			}
		}
		if cursor = reply.Text("cursor"); cursor == "0" {
			return nil
		}
	}
}

// EachInSQL calls visit with batches of the names that list reads from SQL.
func (r *Run) EachInSQL(ctx context.Context, list func(db *gorm.DB, add func(string) error) error, visit func([]string) error) error {
	var names []string
	err := r.SQL.Read(store.WithoutTimeout(ctx), func(db *gorm.DB) error {
		return list(db, func(name string) error {
			if names = append(names, name); len(names) < namesPerRead {
				return nil
			}
			defer func() { names = nil }()
			return visit(names)
		})
	})
	if err != nil || len(names) == 0 {
		return err
	}
	return visit(names)
}

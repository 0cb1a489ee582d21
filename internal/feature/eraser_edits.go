package feature

import (
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/store"
)

const (
	// An erasure holds a lock for maxLockTime at a time, and then leaves it to the voters for at least lockPause.
	maxLockTime = 50 * time.Millisecond
	lockPause   = 10 * time.Millisecond
)

// Column is some rows' values in one column of text.
type Column struct {
	// Key is the columns, with commas between them, that pick out one row together with the value itself.
	Table, Key, Name string
	// Where chooses the rows. It may use @user and @standIn.
	Where string
	// Also is what else to set in a row that changes, after a comma.
	Also string
	// New returns what a value becomes.
	New func(old string) string
}

func (c Column) Within(where string) Column {
	c.Where += " AND (" + where + ")"
	return c
}

// Lock runs a write in a transaction. A partition's lock keeps the write from deadlocking with a round or a hold.
type Lock func(context.Context, func(*gorm.DB) error) error

// IDs is the rows that have the user's id in a column.
func (e *Erasure) IDs(table, key, name, also string) Column {
	return Column{Table: table, Key: key, Name: name, Where: name + " = @user", Also: also, New: func(string) string { return e.StandIn }}
}

// Keys is the idempotency keys or the order ids in rows that are the user's own. They must be rewritten before the IDs.
func (e *Erasure) Keys(table, key, name, where string) Column {
	return Column{Table: table, Key: key, Name: name, Where: where, New: e.InKey}
}

// Creations is the columns of a table's Creation.
func (e *Erasure) Creations(table string) []Column {
	return []Column{e.Keys(table, "id", "idempotency_key", "created_by = @user"), e.IDs(table, "id", "created_by", "")}
}

// Rewrite changes some columns, one after another.
func (e *Erasure) Rewrite(ctx context.Context, lock Lock, columns ...Column) error {
	for _, column := range columns {
		edits, err := e.plan(ctx, column)
		if e.Edited += len(edits); err == nil && !e.DryRun {
			err = apply(ctx, lock, edits)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// plan finds the values that must change. It takes no lock, since some columns have no index.
func (e *Erasure) plan(ctx context.Context, c Column) (edits []store.Step, err error) {
	keys, args := strings.Split(c.Key, ","), map[string]any{"user": e.UserID, "standIn": e.StandIn}
	update := "UPDATE " + c.Table + " SET " + c.Name + " = ?" + c.Also + " WHERE " + strings.Join(append(keys, c.Name), " = ? AND ") + " = ?"
	var old string
	key, places := make([]any, len(keys)), make([]any, len(keys))
	for i := range key {
		places[i] = &key[i]
	}
	err = e.SQL.Read(store.WithoutTimeout(ctx), func(db *gorm.DB) error {
		query := db.Table(c.Table).Select(c.Key + ", " + c.Name).Where(clause.NamedExpr{SQL: c.Name + " IS NOT NULL AND (" + c.Where + ")", Vars: []any{args}})
		return store.EachRow(query, append(places, &old), func() {
			if changed := c.New(old); changed != old {
				edits = append(edits, store.Exec(update, slices.Concat([]any{changed}, key, []any{old})...))
			}
		})
	})
	return edits, err
}

// apply makes edits in their order, in short transactions.
func apply(ctx context.Context, lock Lock, edits []store.Step) error {
	for len(edits) > 0 {
		done := 0
		if err := lock(ctx, func(tx *gorm.DB) (err error) {
			end := time.Now().Add(maxLockTime)
			for done = 0; err == nil && done < len(edits) && (done == 0 || time.Now().Before(end)); done++ {
				err = edits[done](tx).Error
			}
			return err
		}); err != nil {
			return err
		}
		edits = edits[done:]
		clock.Pause(ctx, lockPause)
	}
	return nil
}

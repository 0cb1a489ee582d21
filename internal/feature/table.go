package feature

import (
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/store"
)

// Table is the rows of a feature that lives in SQL alone. T embeds a Creation, and a removed row stays, with removed_at set.
type Table[T any] struct {
	SQL *store.SQL
	// Noun is what a row is called. Its plural names the table.
	Noun string
}

func NotRemoved(db *gorm.DB) *gorm.DB { return db.Where("removed_at IS NULL") }

// FindRow returns the row of a Table that has a value in a unique column, or nil if it is missing or removed.
func FindRow[T any](db *gorm.DB, column, value string) (*T, error) {
	var rows []*T
	if err := NotRemoved(db).Find(&rows, column+" = ?", value).Error; err != nil || len(rows) == 0 {
		return nil, err
	}
	return rows[0], nil
}

// Get returns a row, or nil.
func (t Table[T]) Get(ctx context.Context, id string) (*T, error) {
	if !random.IsID(id) {
		return nil, nil
	}
	return store.Result(ctx, t.SQL.Read, func(db *gorm.DB) (*T, error) { return FindRow[T](db, "id", id) })
}

// List returns a page of the rows, newest first.
func (t Table[T]) List(ctx context.Context, request page.Request) (*page.Connection[*T], error) {
	return NewestFirst[T](t.Noun+"s").Read(ctx, t.SQL, request, NotRemoved)
}

// Insert stores a row once prepare has completed it, and returns that row or the one that the same request has made before.
func (t Table[T]) Insert(tx *gorm.DB, at clock.Time, action audit.Action, row *T, prepare func() error) (*T, error) {
	// Creates take turns, since a new row cannot be locked.
	if err := store.Run(tx, t.SQL.Lock(t.Noun+" creates", false)...); err != nil {
		return nil, err
	}
	earlier, err := insert(tx, at, action, row, creationOf(row), prepare)
	if earlier == "" || err != nil {
		return row, err
	}
	if row, err = FindRow[T](tx, "id", earlier); row == nil && err == nil {
		err = fault.Refuse(fault.NotFound, "the %s that this idempotencyKey created has been removed", t.Noun).At("idempotencyKey")
	}
	return row, err
}

// Erase takes a user out of the rows that they created.
func (t Table[T]) Erase(ctx context.Context, e *Erasure) error {
	return e.Rewrite(ctx, t.SQL.Write, e.Creations(t.Noun+"s")...)
}

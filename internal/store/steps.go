package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/gorm"
)

var errUnlock = errors.New("the work under the lock is done")

// Step is one call of GORM that ends in Find, Pluck, Exec or a write. PostgreSQL gets a list of steps in one
// round trip and runs them in order, so a step sees what the earlier ones wrote, but its arguments cannot come from them.
type Step func(db *gorm.DB) *gorm.DB

func Exec(statement string, args ...any) Step {
	return func(db *gorm.DB) *gorm.DB { return db.Exec(statement, args...) }
}

// Lock returns the steps that take a named lock until the transaction ends. Those who wait for it are served in
// their order. SQLite's one writer needs none.
func (s *SQL) Lock(name string, shared bool) []Step {
	switch {
	case s.Embedded:
		return nil
	case shared:
		return []Step{Exec("SELECT pg_advisory_xact_lock_shared(hashtextextended(?, 0))", "ovation "+name)}
	}
	return []Step{Exec("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", "ovation "+name)}
}

// WithLock runs fn under a named lock that all servers share. The transaction that has the lock is rolled back, so fn may only read on db.
func (s *SQL) WithLock(ctx context.Context, name string, fn func(db *gorm.DB) error) error {
	if s.Embedded {
		return s.Read(ctx, fn)
	}
	var result error
	err := s.WriteSteps(ctx, s.Lock(name, false), func(tx *gorm.DB) ([]Step, error) {
		result = classify(ctx, fn(tx))
		// Nothing was written here, so whatever becomes of this transaction must not change the result.
		return nil, errUnlock
	})
	if errors.Is(err, errUnlock) {
		return result
	}
	return err
}

// WriteSteps is Write in two round trips, apart from those that fn makes: the first steps go with BEGIN, and those
// that fn returns go with COMMIT.
func (s *SQL) WriteSteps(ctx context.Context, first []Step, fn func(tx *gorm.DB) (last []Step, err error)) error {
	work := func(tx *gorm.DB, begin, commit []Step) error {
		if err := Run(tx, append(begin, first...)...); err != nil {
			return err
		}
		last, err := fn(tx)
		if err != nil {
			return err
		}
		return Run(tx, slices.Concat(last, commit)...)
	}
	if s.Embedded {
		return s.Write(ctx, func(tx *gorm.DB) error { return work(tx, nil, nil) })
	}
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	return s.afterWrite(ctx, s.writerFor(ctx).onOneConnection(ctx, func(tx *gorm.DB) error {
		// The level is named because a database's default may be stricter, and then waiting for a row lock ends in an error.
		return work(tx, []Step{Exec("BEGIN ISOLATION LEVEL READ COMMITTED"), Exec(guardTransaction)}, []Step{Exec("COMMIT")})
	}))
}

// ReadSteps is Snapshot in one round trip.
func (s *SQL) ReadSteps(ctx context.Context, steps ...Step) error {
	if s.Embedded {
		return s.Snapshot(ctx, func(db *gorm.DB) error { return Run(db, steps...) })
	}
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	return s.readerFor(ctx).onOneConnection(ctx, func(db *gorm.DB) error {
		return Run(db, slices.Concat([]Step{Exec("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")}, steps, []Step{Exec("COMMIT")})...)
	})
}

// onOneConnection lends fn a connection, on which it begins and commits a transaction by itself.
func (p pool) onOneConnection(ctx context.Context, fn func(*gorm.DB) error) error {
	conn, err := p.conns.Conn(ctx)
	if err != nil {
		return classify(ctx, err)
	}
	defer conn.Close()
	committed := false
	defer func() {
		if committed {
			return
		}
		if _, err := conn.ExecContext(ctx, "ROLLBACK"); err != nil {
			// This closes the connection, which ends its transaction too.
			_ = conn.Raw(func(any) error { return driver.ErrBadConn })
		}
	}()
	db := p.orm.WithContext(ctx)
	db.Statement.ConnPool = conn
	err = fn(db)
	committed = err == nil
	return classify(ctx, err)
}

// Run runs steps until one fails. They share a round trip within WriteSteps and ReadSteps.
func Run(db *gorm.DB, steps ...Step) error {
	conn, shareTrip := db.Statement.ConnPool.(*sql.Conn)
	var batch pgx.Batch
	for _, step := range steps {
		call := step(db.Session(&gorm.Session{DryRun: shareTrip}))
		if call.Error != nil {
			return call.Error
		}
		if shareTrip {
			batch.Queue(call.Statement.SQL.String(), call.Statement.Vars...).Query(func(rows pgx.Rows) error { return scanInto(call, rows) })
		}
	}
	if batch.Len() == 0 {
		return nil
	}
	return conn.Raw(func(driver any) error {
		return driver.(*stdlib.Conn).Conn().SendBatch(db.Statement.Context, &batch).Close()
	})
}

// scanInto fills in what a call of GORM would have, had it run by itself.
func scanInto(call *gorm.DB, rows pgx.Rows) error {
	// Rows that have failed before they began have no fields to ask for.
	if call.Statement.Dest != nil && rows.Err() == nil && len(rows.FieldDescriptions()) > 0 {
		gorm.Scan(batchRows{rows}, call, 0)
	}
	rows.Close()
	// PostgreSQL reports no error for the COMMIT of a transaction that has failed.
	if call.Statement.SQL.String() == "COMMIT" && rows.CommandTag().String() == "ROLLBACK" {
		return pgx.ErrTxCommitRollback
	}
	return errors.Join(call.Error, rows.Err())
}

// batchRows lets GORM read pgx's rows.
type batchRows struct{ pgx.Rows }

func (r batchRows) Columns() (names []string, _ error) {
	for _, field := range r.FieldDescriptions() {
		names = append(names, field.Name)
	}
	return names, nil
}

// ColumnTypes is needed only to read rows into maps.
func (batchRows) ColumnTypes() ([]*sql.ColumnType, error) { return nil, errors.ErrUnsupported }

func (r batchRows) Close() error { r.Rows.Close(); return nil }

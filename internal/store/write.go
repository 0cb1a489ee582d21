package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
)

// maxPreparedMatches limits what is prepared. A prepared plan is kept while its tables grow, which
// matters little to a statement that finds a few rows, and planning would double that one's cost.
const maxPreparedMatches = 32

var errMismatch = errors.New("an update did not match the rows that it should")

// Write runs fn in one transaction. A nil result means that the commit is on disk.
// SQLite has one writing connection, so fn must not call Write.
func (s *SQL) Write(ctx context.Context, fn func(*gorm.DB) error) error {
	if !s.Embedded {
		return s.WriteSteps(ctx, nil, func(tx *gorm.DB) ([]Step, error) { return nil, fn(tx) })
	}
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	if s.writing != nil {
		if err := s.writing.Acquire(ctx, 1); err != nil {
			return fault.Outage(err)
		}
		defer s.writing.Release(1)
	}
	return s.writer.transact(ctx, nil, fn)
}

func (s *SQL) afterWrite(ctx context.Context, err error) error {
	if hasCode(err, []string{lockTimeout}, nil) {
		// Should this fail, the next lock timeout tries again.
		_ = s.Read(ctx, func(db *gorm.DB) error { return db.Exec(endStalledWriters).Error })
	}
	return err
}

// WriteAtOnce is Write for one statement, or one call of Together, which PostgreSQL needs no transaction for.
func (s *SQL) WriteAtOnce(ctx context.Context, fn func(*gorm.DB) error) error {
	if s.Embedded {
		return s.Write(ctx, fn)
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	return s.afterWrite(ctx, classify(ctx, fn(s.writer.orm.WithContext(ctx))))
}

// prepared has pgx keep a raw query's plan. pgx takes its options from before the first argument.
func (s *SQL) prepared(query *gorm.DB) *gorm.DB {
	if s.keepsSessions {
		query.Statement.Vars = slices.Insert(query.Statement.Vars, 0, any(pgx.QueryExecModeCacheStatement))
	}
	return query
}

// Statement is an INSERT or an UPDATE. For Together it must end in a WHERE clause.
type Statement struct {
	SQL  string
	Args []any
	// Matches is how many rows an UPDATE must match. Any other number is a violation.
	Matches int
	// Before marks one that must have ended before the later ones begin, because it frees a unique value that they take.
	Before bool
}

// Insert returns the statement that inserts GORM's rows into their table.
func Insert[R any](rows []R) Statement {
	table := Rows[R](rows).schema()
	return Statement{SQL: "INSERT INTO " + table.Table + " (" + strings.Join(table.DBNames, ", ") + ") SELECT * FROM ? AS added WHERE true", Args: []any{Rows[R](rows)}}
}

// Together runs a statement that must match one row and, if it does, some others.
// PostgreSQL gets them as one statement, which is durable and all or nothing even with no transaction around it:
//
//	WITH guard AS (...), gate AS (first AND EXISTS (SELECT FROM guard) RETURNING 1),
//	  s0 AS (second AND EXISTS (SELECT FROM gate) RETURNING 1) SELECT require_rows((SELECT count(*) FROM s0), 5) FROM gate
func (s *SQL) Together(db *gorm.DB, gate Statement, statements ...Statement) (err error) {
	if s.Embedded {
		err = gate.Run(db)
	}
	with := "WITH guard AS (" + guardTransaction + "), gate AS (" + gate.SQL + " AND EXISTS (SELECT FROM guard) RETURNING 1)"
	args, checks, matches, toMatch := gate.Args, "true", []any{}, 0
	after := ""
	for i, statement := range statements {
		if err != nil {
			return err
		} else if s.Embedded {
			err = statement.Run(db)
			continue
		}
		with += fmt.Sprintf(", s%d AS (%s AND EXISTS (SELECT FROM gate)%s RETURNING 1)", i, statement.SQL, after)
		if statement.Before {
			// PostgreSQL runs the parts in any order, unless one reads all that another returns.
			after += fmt.Sprintf(" AND (SELECT count(*) FROM s%d) >= 0", i)
		}
		if args = slices.Concat(args, statement.Args); statement.Matches > 0 {
			checks += fmt.Sprintf(" AND require_rows((SELECT count(*) FROM s%d), ?)", i)
			matches, toMatch = append(matches, statement.Matches), toMatch+statement.Matches
		}
	}
	if err != nil || s.Embedded {
		return err
	}
	query := db.Raw(with+" SELECT "+checks+" FROM gate", append(args, matches...)...)
	// What runs before updates votes, and a plan kept from when they were few would read them all.
	if toMatch <= maxPreparedMatches && after == "" {
		query = s.prepared(query)
	}
	// A list is read to its end, which comes only after the commit.
	var passed []bool
	if err = query.Scan(&passed).Error; err == nil && len(passed) == 0 {
		return errMismatch
	}
	return err
}

// Run runs the statement by itself.
func (s Statement) Run(tx *gorm.DB) error { return s.Step(tx).Error }

// Step is the statement as a Step.
func (s Statement) Step(db *gorm.DB) *gorm.DB {
	if s.Matches > 0 && !isSQLite(db) {
		return db.Exec("WITH matched AS ("+s.SQL+" RETURNING 1) SELECT require_rows(count(*), ?) FROM matched", slices.Concat(s.Args, []any{s.Matches})...)
	}
	result := db.Exec(s.SQL, s.Args...)
	if result.Error == nil && s.Matches > 0 && result.RowsAffected != int64(s.Matches) {
		result.Error = fmt.Errorf("%w: %.20s matched %d, not %d", errMismatch, s.SQL, result.RowsAffected, s.Matches)
	}
	return result
}

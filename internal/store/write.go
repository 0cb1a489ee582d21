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

// maxPreparedMatches is the most rows that a prepared statement may update. Its plan is kept while its tables grow, so it may
// become a bad one. That matters little for a few rows, whereas planning each time would double their cost.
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

// Statement is an INSERT or an UPDATE.
type Statement struct {
	SQL  string
	Args []any
	// Matches is how many rows an UPDATE must match. Any other number is a violation.
	Matches int
	// Replan marks one that finds rows in a table that grows fast. A plan that was kept from when the table was small would scan it.
	Replan bool
}

// Insert returns the statement that inserts GORM's rows into their table.
func Insert[R any](rows []R) Statement {
	table := Rows[R](rows).schema()
	return Statement{SQL: "INSERT INTO " + table.Table + " (" + strings.Join(table.DBNames, ", ") + ") SELECT * FROM ? AS added", Args: []any{Rows[R](rows)}}
}

// InsertSteps returns the step that inserts some rows, if there are any.
func InsertSteps[R any](rows []R) []Step {
	if len(rows) == 0 {
		return nil
	}
	return []Step{Insert(rows).Step}
}

// Together runs statements in their order, and fails as a whole if one of them does. It must be called within WriteAtOnce.
// The statements must not read each other's writes, though one may take a unique value that an earlier one has freed.
func (s *SQL) Together(db *gorm.DB, statements ...Statement) error {
	if s.Embedded {
		for _, statement := range statements {
			if err := statement.Run(db); err != nil {
				return err
			}
		}
		return nil
	}
	matches, replan := 0, false
	for _, statement := range statements {
		matches, replan = matches+statement.Matches, replan || statement.Replan
	}
	text, args := combine(statements)
	query := db.Raw(text, args...)
	if s.keepsSessions && matches <= maxPreparedMatches && !replan {
		// This has pgx keep the plan. It takes its options from before the first argument.
		query.Statement.Vars = slices.Insert(query.Statement.Vars, 0, any(pgx.QueryExecModeCacheStatement))
	}
	// A list is read to its end, which comes only after the commit.
	return query.Scan(new([]bool)).Error
}

// combine makes one PostgreSQL statement of several. That needs no transaction, so it takes one round trip, and the server takes
// no lock until all of it has arrived. A part runs when its rows are first counted, and CASE counts them in order:
//
//	WITH guard AS (...), s0 AS (first RETURNING 1), s1 AS (second RETURNING 1)
//	SELECT CASE WHEN (SELECT count(*) FROM guard) < 0 THEN false
//	  WHEN NOT require_rows((SELECT count(*) FROM s0), 5) THEN false WHEN (SELECT count(*) FROM s1) < 0 THEN false ELSE true END
func combine(statements []Statement) (text string, args []any) {
	parts, counts := "WITH guard AS ("+guardTransaction+")", " SELECT CASE WHEN (SELECT count(*) FROM guard) < 0 THEN false"
	var matches []any
	for i, statement := range statements {
		parts, args = parts+fmt.Sprintf(", s%d AS (%s RETURNING 1)", i, statement.SQL), append(args, statement.Args...)
		if statement.Matches > 0 {
			counts, matches = counts+fmt.Sprintf(" WHEN NOT require_rows((SELECT count(*) FROM s%d), ?) THEN false", i), append(matches, statement.Matches)
		} else {
			counts += fmt.Sprintf(" WHEN (SELECT count(*) FROM s%d) < 0 THEN false", i)
		}
	}
	return parts + counts + " ELSE true END", append(args, matches...)
}

// Run runs the statement by itself.
func (s Statement) Run(tx *gorm.DB) error { return s.Step(tx).Error }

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

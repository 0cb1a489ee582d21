package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/ovation/ovation/internal/base/fault"
)

const lockTimeout, deadlock, checkViolation = "55P03", "40P01", "23514"

// PostgreSQL's codes are matched by prefix, since the first two characters name a class.
var (
	postgresOutages = []string{
		"08",    // connection
		"25006", // the server has become a replica
		"25P03", // idle in a transaction for too long
		"40",    // deadlock
		"53",    // out of disk, memory or connections
		"57",    // shutdown, cancelled statement
		"58",    // input/output
		lockTimeout,
	}
	postgresViolations = []string{"22", "23"}

	sqliteOutages = []int{
		sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_INTERRUPT,
		sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PROTOCOL,
	}
	sqliteViolations = []int{sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_TOOBIG}

	lostConnection = []error{
		context.Canceled, context.DeadlineExceeded, io.EOF, io.ErrUnexpectedEOF,
		driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed,
	}
)

// IsViolation reports whether the database refused a statement for its data, as for a broken constraint.
func IsViolation(err error) bool {
	return errors.Is(err, errMismatch) || hasCode(err, postgresViolations, sqliteViolations)
}

// IsMismatch is IsViolation for a Statement that has not matched its rows, or has broken a CHECK.
func IsMismatch(err error) bool {
	return errors.Is(err, errMismatch) || hasCode(err, []string{checkViolation}, nil)
}

func classify(ctx context.Context, err error) error {
	if err != nil && (ctx.Err() != nil || isOutage(err)) {
		return fault.Outage(err)
	}
	return err
}

func isOutage(err error) bool {
	_, network := errors.AsType[net.Error](err)
	_, connect := errors.AsType[*pgconn.ConnectError](err)
	return network || connect || hasCode(err, postgresOutages, sqliteOutages) ||
		slices.ContainsFunc(lostConnection, func(lost error) bool { return errors.Is(err, lost) }) ||
		strings.Contains(err.Error(), "sql: database is closed") // database/sql does not export this one.
}

func hasCode(err error, postgresCodes []string, sqliteCodes []int) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.ContainsFunc(postgresCodes, func(prefix string) bool { return strings.HasPrefix(failure.Code, prefix) })
	}
	const primaryCodeMask = 0xff
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(sqliteCodes, failure.Code()&primaryCodeMask)
}

package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

const (
	// With those of the lanes and the partitions that makes 24, so four servers fit in PostgreSQL's default of 100.
	postgresReaders = 4
	postgresWriters = 2

	postgresConnectTimeout = 5 * time.Second
	postgresMaxIdleTime    = 5 * time.Minute

	postgresForm = "postgres://user:password@host:5432/database"
)

// guardTransaction keeps a frozen server from holding a row, and makes the commit durable.
// The settings end with the transaction, as PgBouncer in transaction mode needs.
const guardTransaction = `SELECT set_config('lock_timeout', '7s', true),
	set_config('application_name', 'ovation writing', true),
	set_config('idle_in_transaction_session_timeout', '5s', true),
	CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`

// endStalledWriters covers what the idle timeout does not: PostgreSQL waits for ever, with its locks,
// for the rest of a statement whose sender froze or was cut off halfway through it.
const endStalledWriters = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
	WHERE datname = current_database() AND usename = current_user AND application_name = 'ovation writing'
	AND wait_event_type = 'Client' AND state_change < now() - interval '5 seconds'`

func openPostgres(ctx context.Context, address string) (*SQL, error) {
	config, err := parsePostgres(address)
	if err != nil {
		return nil, fmt.Errorf("OVATION_DATABASE_URL %w; write it like %s", err, postgresForm)
	}
	db := &SQL{connect: func(bool) (*sql.DB, gorm.Dialector, error) {
		conns := stdlib.OpenDB(*config)
		conns.SetConnMaxIdleTime(postgresMaxIdleTime)
		return conns, postgres.New(postgres.Config{Conn: conns}), nil
	}}
	if err = db.openPools(postgresReaders, postgresWriters); err == nil {
		err = db.checkPostgres(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// WithPostgres lends fn the driver's own connection, for what GORM has no call for.
func (s *SQL) WithPostgres(ctx context.Context, fn func(*pgx.Conn) error) error {
	conn, err := s.writer.conns.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driver any) error { return fn(driver.(*stdlib.Conn).Conn()) })
}

func parsePostgres(address string) (*pgx.ConnConfig, error) {
	parsed, err := parseURL(address)
	if err != nil {
		return nil, err
	}
	if parsed.Scheme != "postgres" && parsed.Scheme != "postgresql" {
		return nil, errors.New("must start with postgres://")
	}
	config, err := pgx.ParseConfig(parsed.Scheme + address[len(parsed.Scheme):])
	if err != nil {
		// pgx quotes the URL, and hides only the passwords that it recognises.
		_, cause, _ := strings.Cut(err.Error(), "`: ")
		return nil, unusable(parsed, cause)
	}
	// A prepared statement's one plan for all arguments can scan a whole poll. See Together for the exceptions.
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = postgresConnectTimeout
	}
	return config, nil
}

func (s *SQL) checkPostgres(ctx context.Context) error {
	ctx, cancel := bounded(ctx)
	defer cancel()
	var encoding string
	if err := s.WithPostgres(ctx, func(conn *pgx.Conn) error {
		// A pooler such as PgBouncer greets its client with a process id that it has made up.
		return conn.QueryRow(ctx, "SELECT current_setting('server_encoding'), pg_backend_pid() = $1::bigint",
			pgx.QueryExecModeExec, int64(conn.PgConn().PID())).Scan(&encoding, &s.keepsSessions)
	}); err != nil {
		return fmt.Errorf("cannot use PostgreSQL; check OVATION_DATABASE_URL: %w", err)
	}
	// In any other encoding, one voter's id could fail the statement that archives a whole batch.
	if encoding != "UTF8" {
		return fmt.Errorf("the database in OVATION_DATABASE_URL has the encoding %s; create one with ENCODING 'UTF8'", encoding)
	}
	return nil
}

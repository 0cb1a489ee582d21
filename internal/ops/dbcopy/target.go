package dbcopy

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/ovation/ovation/internal/store"
)

const (
	migrationsTable    = "ovation_migrations"
	migrationLockTable = "ovation_migration_lock"
	privateTablesTable = "ovation_private_tables"

	// isSeededBoard matches the board main as its migration has made it.
	isSeededBoard = "id = 'main' AND revision = 1"

	notEmpty = "the database in --to is not empty: %s; copy into a new one, before any server starts on it"
)

// visibleTables lists the tables and views in the search path, where Ovation's would go. Hosts such as Supabase
// fill other schemas of a new database, and extensions such as PostGIS bring tables, so neither counts.
const visibleTables = `SELECT relname FROM pg_class
	WHERE relkind IN ('r', 'p', 'v', 'm', 'f')
	AND relnamespace IN (SELECT oid FROM pg_namespace WHERE nspname = ANY (current_schemas(false)))
	AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = pg_class.oid AND deptype = 'e')
	ORDER BY relname`

// CheckEmpty refuses a PostgreSQL database that anything uses, and writes nothing to it.
// It accepts Ovation's own tables with no rows, which is what a copy leaves when it is cut off.
func CheckEmpty(ctx context.Context, target *store.SQL) error {
	return target.WithPostgres(ctx, func(conn *pgx.Conn) error { return checkEmpty(ctx, conn) })
}

func checkEmpty(ctx context.Context, conn *pgx.Conn) error {
	rows, err := conn.Query(ctx, visibleTables)
	if err != nil {
		return err
	}
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	migrated := slices.Contains(tables, migrationsTable)
	for _, table := range tables {
		if table == migrationsTable || table == migrationLockTable || table == privateTablesTable {
			continue
		}
		if !migrated {
			return fmt.Errorf(notEmpty, "it has the table "+table+", which is not Ovation's")
		}
		var occupied bool
		rows := pgx.Identifier{table}.Sanitize()
		if table == "boards" {
			rows += " WHERE NOT (" + isSeededBoard + ")"
		}
		if err := conn.QueryRow(ctx, "SELECT EXISTS (SELECT 1 FROM "+rows+")").Scan(&occupied); err != nil {
			return fmt.Errorf("cannot tell whether the table %s in --to is empty: %w", table, err)
		}
		if occupied {
			return fmt.Errorf(notEmpty, "its table "+table+" has rows")
		}
	}
	return nil
}

// Package dbcopy moves an installation from the embedded database to PostgreSQL.
package dbcopy

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ops/progress"
	"github.com/ovation/ovation/internal/store"
)

// notCopied are the tables that PostgreSQL fills itself: by its migrations, and by the triggers on articles.
var notCopied = []string{migrationsTable, "article_counts"}

// copiedTable is a table of the embedded database, without its generated columns.
type copiedTable struct {
	name    string
	columns []string
	// flags marks the columns that SQLite keeps as numbers and PostgreSQL as booleans.
	flags []bool
	rows  int64
}

// Copy copies every row of the embedded database into a migrated PostgreSQL database that has none.
// It is one transaction, so a copy that is cut off leaves nothing. It returns the number of rows.
func Copy(ctx context.Context, source, target *store.SQL) (total int64, err error) {
	err = source.Snapshot(store.WithoutTimeout(ctx), func(db *gorm.DB) error {
		tables, err := listTables(db)
		if err != nil {
			return err
		}
		for _, table := range tables {
			total += table.rows
		}
		bar := progress.Start("copying", total)
		defer bar.Close()
		return target.WithPostgres(ctx, func(conn *pgx.Conn) error {
			return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return copyTables(ctx, db, tx, tables, bar) })
		})
	})
	return total, err
}

// listTables keeps the order of creation, in which no table comes before one that it refers to.
// It leaves out those of the search's index, of which PostgreSQL has its own.
func listTables(db *gorm.DB) (tables []copiedTable, err error) {
	var names []string
	if err := db.Raw("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'article_search%' AND name NOT IN ? ORDER BY rowid", notCopied).
		Scan(&names).Error; err != nil {
		return nil, err
	}
	for _, name := range names {
		table := copiedTable{name: name}
		var columns []struct{ Name, Type string }
		if err := db.Raw("SELECT name, type FROM pragma_table_info(?)", name).Scan(&columns).Error; err != nil {
			return nil, err
		}
		for _, column := range columns {
			table.columns, table.flags = append(table.columns, column.Name), append(table.flags, column.Type == "BOOLEAN")
		}
		if err := db.Table(name).Count(&table.rows).Error; err != nil {
			return nil, err
		}
		tables = append(tables, table)
	}
	return tables, nil
}

func copyTables(ctx context.Context, db *gorm.DB, tx pgx.Tx, tables []copiedTable, bar progress.Bar) error {
	// A server may have started on the target since the caller checked it.
	if err := checkEmpty(ctx, tx.Conn()); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, "DELETE FROM boards WHERE "+isSeededBoard); err != nil {
		return err
	}
	for _, table := range tables {
		if err := table.copy(ctx, db, tx, bar); err != nil {
			return fmt.Errorf("cannot copy the table %s: %w", table.name, err)
		}
	}
	return nil
}

func (t copiedTable) copy(ctx context.Context, db *gorm.DB, tx pgx.Tx, bar progress.Bar) error {
	rows, err := db.Table(t.name).Select(t.columns).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	copied, err := tx.CopyFrom(ctx, pgx.Identifier{t.name}, t.columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		bar.Add(1)
		return t.scan(rows)
	}))
	if err != nil {
		return err
	}
	if copied != t.rows {
		return fmt.Errorf("%d of its %d rows arrived", copied, t.rows)
	}
	name := pgx.Identifier{t.name}.Sanitize()
	var sequence *string
	if t.columns[0] == "id" {
		err = tx.QueryRow(ctx, "SELECT pg_get_serial_sequence($1, 'id')", name).Scan(&sequence)
	}
	if sequence != nil {
		_, err = tx.Exec(ctx, "SELECT setval($1::text::regclass, COALESCE(MAX(id), 0) + 1, false) FROM "+name, *sequence)
	}
	if err == nil {
		_, err = tx.Exec(ctx, "ANALYZE "+name)
	}
	return err
}

func (t copiedTable) scan(rows *sql.Rows) ([]any, error) {
	values, places := make([]any, len(t.columns)), make([]any, len(t.columns))
	for i := range values {
		places[i] = &values[i]
	}
	err := rows.Scan(places...)
	for i, value := range values {
		if number, ok := value.(int64); ok && t.flags[i] {
			values[i] = number != 0
		}
	}
	return values, err
}

package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"gorm.io/gorm"
)

const (
	migrationLockInterval = 100 * time.Millisecond
	migrationLockAttempts = uint64(10 * time.Minute / migrationLockInterval)
	maxMigrationTries     = 60
)

// Migrations is the stored format.
type Migrations struct {
	// FS has the folders "postgres" and "sqlite".
	fs.FS
	// InGo has, by number, the migrations that SQL cannot express. Each runs in one transaction, on either database.
	InGo map[int64]func(tx *gorm.DB) error
	// Tables names the tables and views that exist once all have run. PostgreSQL's catalogue cannot tell them
	// from another application's, which may have the same schema and owner.
	Tables []string
}

// Migrate brings the database up to date.
// Several servers may call it at once. It refuses a database that a later release has migrated.
func (s *SQL) Migrate(ctx context.Context, migrations Migrations) error {
	provider, err := s.migrator(migrations)
	if err != nil {
		return err
	}
	current, target, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("cannot read or create the table of migrations: %w", err)
	}
	if current > target {
		return fmt.Errorf("the database is at version %d and this program knows only %d; run a later release of Ovation", current, target)
	}
	// A migration that locks several tables can deadlock with an older server's reads. It is then undone whole.
	_, err = provider.Up(ctx)
	for tries := 1; hasCode(err, []string{deadlock}, nil) && tries < maxMigrationTries; tries++ {
		_, err = provider.Up(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot migrate the database: %w", err)
	}
	if err := s.revokeDefaultGrants(ctx, migrations.Tables); err != nil {
		return fmt.Errorf("cannot keep the tables from other roles: %w", err)
	}
	return nil
}

func (s *SQL) migrator(migrations Migrations) (*goose.Provider, error) {
	dialect, folder := goose.DialectSQLite3, "sqlite"
	options := []goose.ProviderOption{goose.WithTableName("ovation_migrations"), goose.WithDisableGlobalRegistry(true)}
	if !s.Embedded {
		// A session's advisory lock would stay with whichever connection PgBouncer had lent.
		locker, err := lock.NewPostgresTableLocker(
			lock.WithTableName("ovation_migration_lock"),
			lock.WithTableLockTimeout(migrationLockInterval, migrationLockAttempts))
		if err != nil {
			return nil, err
		}
		dialect, folder, options = goose.DialectPostgres, "postgres", append(options, goose.WithLocker(locker))
	}
	files, err := fs.Sub(migrations.FS, folder)
	if err != nil {
		return nil, err
	}
	for version, up := range migrations.InGo {
		options = append(options, goose.WithGoMigrations(s.goMigration(version, up)))
	}
	return goose.NewProvider(dialect, s.writer.conns, files, options...)
}

// goMigration has GORM work within goose's transaction, which also records the version.
func (s *SQL) goMigration(version int64, up func(*gorm.DB) error) *goose.Migration {
	return goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
		db := s.writer.orm.WithContext(ctx)
		db.Statement.ConnPool = tx
		return up(db)
	}}, nil)
}

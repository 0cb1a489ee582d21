package store

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"
)

// ErrNoTables is CheckVersion's refusal of a new database.
var ErrNoTables = errors.New("no Ovation server has run on this database; check OVATION_DATA_DIR or OVATION_DATABASE_URL")

// CheckVersion refuses a database whose tables are not this release's. Unlike Migrate, it writes nothing.
func (s *SQL) CheckVersion(ctx context.Context, migrations Migrations) error {
	provider, err := s.migrator(migrations)
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	current, known := int64(0), sources[len(sources)-1].Version
	err = s.Read(ctx, func(db *gorm.DB) error {
		if !db.Migrator().HasTable("ovation_migrations") {
			return nil
		}
		return db.Raw("SELECT COALESCE(MAX(version_id), 0) FROM ovation_migrations").Scan(&current).Error
	})
	switch {
	case err != nil:
		return err
	case current == 0:
		return ErrNoTables
	case current != known:
		return fmt.Errorf("the database is at version %d and this program at %d; use the same release as the server", current, known)
	}
	return nil
}

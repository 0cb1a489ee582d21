package store

import (
	"context"

	"gorm.io/gorm"
)

// suspended ends the definition of an index that has no rows for now. So the file itself says what is left to build, even after a crash.
const suspended = " WHERE false"

// SuspendIndexes empties some of SQLite's indexes, none of them partial, until ResumeIndexes or the next Open.
// The caller must have the data folder's lock, since a server needs them all.
func (s *SQL) SuspendIndexes(ctx context.Context, names ...string) error {
	return s.redefineIndexes(ctx, "SELECT name, sql || ? AS sql FROM sqlite_schema WHERE name IN ?", suspended, names)
}

// ResumeIndexes builds the suspended indexes, each in one sort.
func (s *SQL) ResumeIndexes(ctx context.Context) error {
	if !s.Embedded {
		return nil
	}
	return s.redefineIndexes(ctx, "SELECT name, replace(sql, ?, '') AS sql FROM sqlite_schema WHERE sql GLOB ?", suspended, "*"+suspended)
}

func (s *SQL) redefineIndexes(ctx context.Context, query string, args ...any) error {
	var indexes []struct{ Name, SQL string }
	if err := s.writer.orm.WithContext(ctx).Raw(query, args...).Scan(&indexes).Error; err != nil {
		return err
	}
	for _, index := range indexes {
		if err := s.writer.transact(ctx, nil, func(tx *gorm.DB) error { return tx.Exec("DROP INDEX " + index.Name + "; " + index.SQL).Error }); err != nil {
			return err
		}
	}
	return nil
}

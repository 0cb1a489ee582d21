package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/libtnb/sqlite"
	"golang.org/x/sync/semaphore"
	"gorm.io/gorm"
)

// SQLiteFile is the name of the embedded database in the data folder.
const SQLiteFile = "ovation.db"

const (
	sqliteReaders = 4

	sqliteCommon = "_pragma=busy_timeout(7000)&_pragma=foreign_keys(1)"
	sqliteWriter = sqliteCommon + "&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=secure_delete(1)&_txlock=immediate"
	sqliteReader = sqliteCommon + "&_pragma=query_only(1)"
)

// createSQLite makes the file owner-only before SQLite sees it; SQLite gives its log the same mode.
func createSQLite(dataDir string) error {
	file, err := os.OpenFile(filepath.Join(dataDir, SQLiteFile), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func openSQLite(dataDir string) (*SQL, error) {
	path, err := filepath.Abs(filepath.Join(dataDir, SQLiteFile))
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	db := &SQL{Embedded: true, writing: semaphore.NewWeighted(1), connect: func(writes bool) (*sql.DB, gorm.Dialector, error) {
		// As a URL, the path may hold ? # and %.
		source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: sqliteReader}
		if writes {
			source.RawQuery = sqliteWriter
		}
		conns, err := sql.Open(sqlite.DriverName, source.String())
		return conns, sqlite.New(sqlite.Config{Conn: conns}), err
	}}
	if err := db.openPools(sqliteReaders, 1); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// VacuumIfNeeded rewrites the embedded database if a user has been erased or a poll sealed since it last did. secure_delete clears a row
// where it is deleted, but not the copies that it has left behind in moving from page to page. No write can go on meanwhile.
func (s *SQL) VacuumIfNeeded(ctx context.Context) error {
	if !s.Embedded {
		return nil
	}
	var needed bool
	if err := s.writer.conns.QueryRowContext(ctx, "SELECT needs_vacuum FROM installation").Scan(&needed); err != nil || !needed {
		return err
	}
	_, err := s.writer.conns.ExecContext(ctx, "VACUUM; UPDATE installation SET needs_vacuum = false; PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}

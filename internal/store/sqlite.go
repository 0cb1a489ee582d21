package store

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/libtnb/sqlite"
)

// SQLiteFile is the name of the embedded database in the data folder.
const SQLiteFile = "ovation.db"

const (
	sqliteReaders = 8

	sqliteCommon = "_pragma=busy_timeout(7000)&_pragma=foreign_keys(1)"
	sqliteWriter = sqliteCommon + "&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_txlock=immediate"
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
	open := func(size int, options string) (pool, error) {
		// As a URL, the path may hold ? # and %.
		source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
		conns, err := sql.Open(sqlite.DriverName, source.String())
		if err != nil {
			return pool{}, err
		}
		return newPool(conns, size, sqlite.New(sqlite.Config{Conn: conns}))
	}
	db := &SQL{Embedded: true}
	if db.writer, err = open(1, sqliteWriter); err != nil {
		return nil, err
	}
	if db.reader, err = open(sqliteReaders, sqliteReader); err != nil {
		return nil, errors.Join(err, db.writer.conns.Close())
	}
	return db, nil
}

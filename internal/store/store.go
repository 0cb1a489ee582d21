// Package store opens SQL and Redis, either embedded in the process or external, and hides the difference.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

const lockFile = "lock"

// Config says where the stores are. With no DatabaseURL they are embedded, and SQL is in DataDir.
type Config struct {
	DataDir     string
	RedisURL    string
	DatabaseURL string
}

// Stores is what one server runs on.
type Stores struct {
	SQL   *SQL
	Redis *Redis

	opened []io.Closer
}

// Open opens both stores for a server and migrates SQL. Its errors name the setting to change and show no password.
func Open(ctx context.Context, config Config, migrations Migrations) (*Stores, error) {
	stores := &Stores{}
	if err := stores.open(ctx, config, migrations); err != nil {
		return nil, errors.Join(err, stores.Close())
	}
	return stores, nil
}

func (s *Stores) open(ctx context.Context, config Config, migrations Migrations) (err error) {
	if config.DatabaseURL == "" {
		if err := s.claimDataDir(config.DataDir); err != nil {
			return err
		}
		s.Redis, err = openMiniredis()
	} else {
		s.Redis, err = OpenRedis(ctx, config.RedisURL)
	}
	if err != nil {
		return err
	}
	s.opened = append(s.opened, s.Redis)
	if s.SQL, err = OpenSQL(ctx, config); err != nil {
		return err
	}
	s.opened = append(s.opened, s.SQL)
	if err := s.SQL.ResumeIndexes(ctx); err != nil {
		return fmt.Errorf("cannot build the indexes that an import left unfinished: %w", err)
	}
	return s.SQL.Migrate(ctx, migrations)
}

// claimDataDir locks the folder, since two servers with a miniredis each would reset each other for ever.
func (s *Stores) claimDataDir(dataDir string) error {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return badDataDir(err)
	}
	lock, err := LockDataDir(dataDir)
	if errors.Is(err, ErrDataDirInUse) {
		return fmt.Errorf("%w %q; stop it, or set OVATION_DATA_DIR to another folder", err, dataDir)
	} else if err != nil {
		return err
	}
	s.opened = append(s.opened, lock)
	if err := createSQLite(dataDir); err != nil {
		return badDataDir(err)
	}
	return nil
}

// ErrDataDirInUse says that the data folder is locked.
var ErrDataDirInUse = errors.New("another server is using the data folder")

// LockDataDir keeps every server off a data folder until the result is closed.
func LockDataDir(dataDir string) (io.Closer, error) {
	lock := flock.New(filepath.Join(dataDir, lockFile), flock.SetPermissions(0o600))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, badDataDir(err)
	case !locked:
		return nil, ErrDataDirInUse
	}
	return lock, nil
}

// OpenSQL opens a database that exists, for a command that may run beside a server:
// it takes no lock, migrates nothing and starts no miniredis.
func OpenSQL(ctx context.Context, config Config) (*SQL, error) {
	if config.DatabaseURL != "" {
		return openPostgres(ctx, config.DatabaseURL)
	}
	db, err := openSQLite(config.DataDir)
	if err != nil {
		return nil, badDataDir(err)
	}
	return db, nil
}

func badDataDir(cause error) error {
	return fmt.Errorf("cannot use the data folder; check OVATION_DATA_DIR: %w", cause)
}

// Close closes the stores and then frees the data folder.
func (s *Stores) Close() (err error) {
	for _, opened := range slices.Backward(s.opened) {
		err = errors.Join(err, opened.Close())
	}
	return err
}

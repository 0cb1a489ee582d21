package app

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"

	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
	"github.com/ovation/ovation/migrations"
)

// destination opens the stores. It makes the tables of a new database, so that a site's history can come before its first
// start, but it upgrades none, since older servers may be running on it.
func (c *importCommand) destination(ctx context.Context, settings *Settings, log *slog.Logger, cleanup *cleanups) (to article.Destination, err error) {
	sql, err := openBesideServer(ctx, settings)
	isNew := errors.Is(err, store.ErrNoTables) || settings.embedded() && errors.Is(err, fs.ErrNotExist)
	if err == nil {
		cleanup.add(sql.Close)
	} else if !isNew {
		return to, err
	}
	if c.DryRun {
		return dryRun(ctx, sql, cleanup)
	}
	stores, err := store.Open(ctx, settings.stores(), migrations.FS)
	if errors.Is(err, store.ErrDataDirInUse) && !isNew {
		return article.ToEmbedded(sql, true), nil
	} else if err != nil {
		return to, err
	}
	cleanup.add(stores.Close)
	if settings.embedded() {
		return article.ToEmbedded(stores.SQL, false), nil
	}
	installation, err := ledger.Join(ctx, stores.SQL, stores.Redis, log)
	if err != nil {
		return to, causeOf(err)
	}
	to, stop, err := article.ToLedger(ctx, installation)
	if err == nil {
		cleanup.add(func() error { stop(); return nil })
	}
	return to, causeOf(err)
}

// dryRun takes nil for a database that does not exist yet.
func dryRun(ctx context.Context, sql *store.SQL, cleanup *cleanups) (to article.Destination, err error) {
	scratch, err := scratchDatabase(ctx, cleanup)
	if err == nil && sql == nil {
		sql, err = scratchDatabase(ctx, cleanup)
	}
	return article.ToDryRun(sql, scratch), err
}

func scratchDatabase(ctx context.Context, cleanup *cleanups) (*store.SQL, error) {
	folder, err := os.MkdirTemp("", "ovation-dry-run-")
	if err != nil {
		return nil, err
	}
	cleanup.add(func() error { return os.RemoveAll(folder) })
	stores, err := store.Open(ctx, store.Config{DataDir: folder}, migrations.FS)
	if err != nil {
		return nil, err
	}
	cleanup.add(stores.Close)
	return stores.SQL, nil
}

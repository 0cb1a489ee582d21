package app

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/ops/output"
	"github.com/ovation/ovation/internal/ops/progress"
	"github.com/ovation/ovation/internal/ops/verify"
	"github.com/ovation/ovation/internal/store"
	"github.com/ovation/ovation/migrations"
)

type verifyCommand struct{}

// Run names each difference on standard output, and fails if there is one.
func (verifyCommand) Run(ctx context.Context, settings *Settings) error {
	sql, err := openBesideServer(ctx, settings)
	if err != nil {
		return err
	}
	defer sql.Close()
	var redis journal.Redis
	if !settings.embedded() {
		if client, err := store.OpenRedis(ctx, settings.RedisURL); err != nil {
			fmt.Fprintln(os.Stderr, "note: Redis was not compared:", err)
		} else {
			defer client.Close()
			redis = client
		}
	}
	if err := verifyAll(ctx, sql, redis); err != nil {
		return err
	}
	_, err = fmt.Println("No differences.")
	return err
}

func verifyAll(ctx context.Context, sql *store.SQL, redis journal.Redis) error {
	run := &verify.Run{SQL: sql, Redis: redis, Out: output.WithTimeout(ctx, os.Stdout), Notes: os.Stderr, Bar: progress.Start("verifying", progress.Unknown)}
	defer run.Bar.Close()
	for _, listed := range features {
		if listed.Verify == nil {
			continue
		}
		if err := listed.Verify(ctx, run); err != nil {
			return fmt.Errorf("could not finish verifying: %w", causeOf(err))
		}
	}
	if found := run.Differences(); found > 0 {
		return fmt.Errorf("differences found: %d", found)
	}
	return nil
}

// openBesideServer opens the database as it is, so it disturbs no server that runs on it.
func openBesideServer(ctx context.Context, settings *Settings) (*store.SQL, error) {
	sql, err := store.OpenSQL(ctx, settings.stores())
	if err != nil {
		return nil, err
	}
	if err := sql.CheckVersion(ctx, migrations.FS); err != nil {
		return nil, errors.Join(causeOf(err), sql.Close())
	}
	return sql, nil
}

// causeOf drops an outage's advice, which is meant for the API's callers.
func causeOf(err error) error {
	if outage, ok := errors.AsType[*fault.Error](err); ok && outage.Cause != nil {
		return outage.Cause
	}
	return err
}

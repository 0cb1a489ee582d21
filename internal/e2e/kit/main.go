// Package kit starts real servers on private stores for tests, and talks to them as a client would.
//
//	func TestMain(m *testing.M) { kit.Main(m) }
//
//	func TestViewer(t *testing.T) {
//		kit.Each(t, func(t *testing.T, site *kit.Site) {
//			reply := site.Start().As("alice").Must(`{ viewer { id } }`)
//			assert.Equal(t, "alice", reply.Get("viewer.id").String())
//		})
//	}
package kit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/ovation/ovation/internal/e2e/kit/private"
	"github.com/ovation/ovation/internal/store"
	"github.com/ovation/ovation/migrations"
)

// Timeout is how long a test waits for something that must happen. Only a failing test waits so long.
const Timeout = 30 * time.Second

const pollInterval = 10 * time.Millisecond

// What the tests of one binary share. Main sets scratch, and closes cluster if a test started it.
var (
	scratch string
	cluster *private.Postgres
)

// Main runs a package's tests, stops the stores that they shared, and fails if a goroutine is left.
func Main(m *testing.M, tolerated ...goleak.Option) {
	var err error
	if scratch, err = os.MkdirTemp("", "ovation-test-"); err != nil {
		panic(err)
	}
	status := m.Run()
	if cluster != nil {
		err = cluster.Close()
	}
	err = errors.Join(err, os.RemoveAll(scratch))
	if status == 0 && err == nil {
		// After an outage, go-redis's prober sleeps for a second before it sees that its client is closed.
		err = goleak.Find(append(tolerated, goleak.IgnoreAnyFunction("github.com/redis/go-redis/v9/internal/pool.(*ConnPool).tryDial"))...)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// Each runs test twice in parallel: as "embedded", on SQLite and miniredis, and as "real".
func Each(t *testing.T, test func(t *testing.T, site *Site)) {
	t.Helper()
	t.Run("embedded", func(t *testing.T) {
		t.Parallel()
		test(t, Embedded(t))
	})
	t.Run("real", func(t *testing.T) {
		t.Parallel()
		test(t, Real(t))
	})
}

// Need ends the test on an error. If the error is that a program is not installed, it skips the
// test instead, unless OVATION_TEST_REQUIRE_STORES is 1.
func Need(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, private.ErrNotInstalled) && os.Getenv("OVATION_TEST_REQUIRE_STORES") != "1" {
		t.Skip(err)
	}
	require.NoError(t, err)
}

// Root returns the project's top folder, whichever package's tests are running.
func Root(t testing.TB) string {
	t.Helper()
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	require.NoError(t, err)
	return filepath.Dir(string(goMod))
}

// Eventually waits until done, for a change that sends no signal.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Timeout); !done(); time.Sleep(pollInterval) {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

// postgresTemplate starts the shared cluster and names a migrated database, which is cheaper to copy than to make.
var postgresTemplate = sync.OnceValues(func() (name string, err error) {
	cluster, err = private.StartPostgres("fsync=off", "full_page_writes=off", "autovacuum=off", "max_connections=500", "shared_buffers=64MB")
	if err != nil {
		return "", err
	}
	if name, err = cluster.CreateDatabase("template1"); err != nil {
		return "", err
	}
	db, err := store.OpenSQL(context.Background(), store.Config{DatabaseURL: cluster.URL(name)})
	if err != nil {
		return "", err
	}
	return name, errors.Join(db.Migrate(context.Background(), migrations.FS), db.Close())
})

// sqliteTemplate is the content of a migrated database file.
var sqliteTemplate = sync.OnceValues(func() ([]byte, error) {
	dir := filepath.Join(scratch, "template")
	stores, err := store.Open(context.Background(), store.Config{DataDir: dir}, migrations.FS)
	if err != nil {
		return nil, err
	}
	if err := stores.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, store.SQLiteFile))
})

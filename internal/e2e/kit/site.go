package kit

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/app"
	"github.com/ovation/ovation/internal/e2e/kit/private"
	"github.com/ovation/ovation/internal/store"
)

// Secret is every site's OVATION_JWT_SECRET, unless a test changes it.
const Secret = "a secret for tests, of 32 bytes or more"

// Site is one installation: its own stores, and the servers that a test starts on them.
// The test's end stops them all. Call its methods from the test's own goroutine.
type Site struct {
	// Settings apply to the servers started from now on.
	Settings app.Settings
	// Real is false for the embedded stores, which allow one server at a time.
	Real bool
	// RedisServer is the site's own, and nil if it is embedded.
	RedisServer *private.Redis
	// Postgres is nil if the site is embedded. Other tests share it until OwnPostgres is called.
	Postgres *private.Postgres

	t      testing.TB
	latest *Server
	redis  redis.UniversalClient
	sql    *store.SQL
}

func newSite(t testing.TB) *Site {
	require.NotEmpty(t, scratch, "call kit.Main from TestMain")
	site := &Site{t: t, Settings: app.DefaultSettings()}
	site.Settings.Addr, site.Settings.DataDir, site.Settings.JWTSecret = "127.0.0.1:0", t.TempDir(), Secret
	t.Cleanup(func() {
		if site.sql != nil {
			assert.NoError(t, site.sql.Close())
		}
	})
	return site
}

// Embedded returns a site on SQLite and miniredis.
func Embedded(t testing.TB) *Site {
	t.Helper()
	site := newSite(t)
	migrated, err := sqliteTemplate()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(site.Settings.DataDir, store.SQLiteFile), migrated, 0o600))
	return site
}

// Real returns a site with its own redis-server and its own database in PostgreSQL. See Need for when it skips.
func Real(t testing.TB) *Site {
	t.Helper()
	site := newSite(t)
	template, err := postgresTemplate()
	Need(t, err)
	site.RedisServer, err = private.StartRedis()
	Need(t, err)
	site.Real, site.Postgres, site.Settings.RedisURL = true, cluster, site.RedisServer.URL()
	site.redis = redis.NewClient(&redis.Options{Addr: site.RedisServer.Addr, Password: site.RedisServer.Password, Protocol: 2})
	t.Cleanup(func() {
		assert.NoError(t, site.redis.Close())
		assert.NoError(t, site.RedisServer.Close())
	})
	site.useCopyOf(template)
	return site
}

func (s *Site) useCopyOf(template string) {
	name, err := cluster.CreateDatabase(template)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { assert.NoError(s.t, cluster.Exec("DROP DATABASE "+name+" WITH (FORCE)")) })
	s.Settings.DatabaseURL = cluster.URL(name)
}

// Unmigrated gives the site a database with no tables, or a data folder that does not exist. Call it first.
func (s *Site) Unmigrated() {
	if s.Real {
		s.useCopyOf("template1")
	} else {
		s.Settings.DataDir = filepath.Join(s.t.TempDir(), "data")
	}
}

// OwnPostgres gives a real site a cluster that the test may crash. Call it first.
func (s *Site) OwnPostgres() *private.Postgres {
	s.t.Helper()
	own, err := private.StartPostgres("fsync=off", "shared_buffers=16MB")
	require.NoError(s.t, err)
	s.t.Cleanup(func() { assert.NoError(s.t, own.Close()) })
	s.Postgres, s.Settings.DatabaseURL = own, own.URL("postgres")
	return own
}

// Redis returns a client of the site's Redis. If that is embedded, it is the latest server's own client.
func (s *Site) Redis() redis.UniversalClient {
	if s.Real {
		return s.redis
	}
	require.NotNil(s.t, s.latest, "start a server first: the embedded Redis lives in it")
	return s.latest.Stores.Redis.UniversalClient
}

// FlushRedis runs FLUSHALL.
func (s *Site) FlushRedis() {
	s.t.Helper()
	require.NoError(s.t, s.Redis().FlushAll(context.Background()).Err())
}

// SQL returns connections to the site's database that no server uses.
func (s *Site) SQL() *store.SQL {
	s.t.Helper()
	if s.sql == nil {
		var err error
		s.sql, err = store.OpenSQL(context.Background(), store.Config{DataDir: s.Settings.DataDir, DatabaseURL: s.Settings.DatabaseURL})
		require.NoError(s.t, err)
	}
	return s.sql
}

// Scan reads the result of a query into dest, as GORM's Scan does.
func (s *Site) Scan(dest any, query string, args ...any) {
	s.t.Helper()
	require.NoError(s.t, s.SQL().Read(context.Background(), func(db *gorm.DB) error { return db.Raw(query, args...).Scan(dest).Error }))
}

// Count returns the number of rows in from, which is a table and perhaps a WHERE clause.
func (s *Site) Count(from string, args ...any) (rows int) {
	s.t.Helper()
	s.Scan(&rows, "SELECT count(*) FROM "+from, args...)
	return rows
}

// Exec changes the database behind the servers' backs. It has no deadline, since seeding is slow under the race detector.
func (s *Site) Exec(statement string, args ...any) {
	s.t.Helper()
	require.NoError(s.t, s.SQL().Write(store.WithoutTimeout(context.Background()), func(db *gorm.DB) error { return db.Exec(statement, args...).Error }))
}

package operations

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/store"
)

func executing(statement string) func(*gorm.DB) error {
	return func(db *gorm.DB) error { return db.Exec(statement).Error }
}

func TestSQLTellsRefusalsViolationsBugsAndOutagesApart(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		db, ctx := site.SQL(), t.Context()
		site.Exec("CREATE TABLE things (id INTEGER PRIMARY KEY, parent INTEGER REFERENCES things (id))")

		refusal := fault.Refuse(fault.Locked, "no")
		assert.Same(t, refusal, db.Write(ctx, func(tx *gorm.DB) error {
			require.NoError(t, tx.Exec("INSERT INTO things VALUES (1, NULL)").Error)
			return refusal
		}))
		assert.Zero(t, site.Count("things"))

		violation := db.Write(ctx, executing("INSERT INTO things VALUES (1, 2)"))
		assert.True(t, store.IsViolation(violation), violation)
		assert.Empty(t, fault.CodeOf(violation))

		bug := db.Read(ctx, executing("SELECT nothing_at_all FROM things"))
		require.Error(t, bug)
		assert.False(t, store.IsViolation(bug))
		assert.Empty(t, fault.CodeOf(bug))

		late, cancel := context.WithDeadline(ctx, time.Now())
		defer cancel()
		timeout := db.Read(late, executing("SELECT 1"))
		assert.Equal(t, fault.Unavailable, fault.CodeOf(timeout))
		assert.ErrorIs(t, timeout, context.DeadlineExceeded)
	})
}

func TestASnapshotStandsStillAndBlocksNoWriter(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Exec("CREATE TABLE things (id INTEGER)")
		var before, after int64
		require.NoError(t, site.SQL().Snapshot(store.WithoutTimeout(t.Context()), func(tx *gorm.DB) error {
			require.NoError(t, tx.Table("things").Count(&before).Error)
			site.Exec("INSERT INTO things VALUES (1)")
			return tx.Table("things").Count(&after).Error
		}))
		assert.Equal(t, before, after)
		assert.Error(t, site.SQL().Snapshot(t.Context(), executing("DELETE FROM things")))
		assert.Equal(t, 1, site.Count("things"))
	})
}

func TestAWriteIsDurableWhateverTheDatabasesDefault(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		query, want := "PRAGMA synchronous", "2"
		if site.Real {
			site.Settings.DatabaseURL += "&synchronous_commit=off"
			query, want = "SELECT concat_ws(' ', current_setting('synchronous_commit'), current_setting('lock_timeout'))", "on 7s"
		}
		var got string
		require.NoError(t, site.SQL().Write(t.Context(), func(tx *gorm.DB) error { return tx.Raw(query).Scan(&got).Error }))
		assert.Equal(t, want, got)
	})
}

func TestACrashOfPostgresIsAnOutageThatEnds(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	postgres := site.OwnPostgres()
	db, ctx := site.SQL(), t.Context()
	require.NoError(t, db.Read(ctx, executing("SELECT 1")))

	assert.Equal(t, fault.Unavailable, fault.CodeOf(db.Write(ctx, func(*gorm.DB) error { postgres.Crash(); return nil })))
	for range 2 { // first on the broken connection, then with none
		assert.Equal(t, fault.Unavailable, fault.CodeOf(db.Read(ctx, executing("SELECT 1"))))
	}
	require.NoError(t, postgres.Start())
	assert.NoError(t, db.Write(ctx, executing("SELECT 1")))
}

func TestRedisGetsACommandOnceAndCountsEachConnection(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	client, err := store.OpenRedis(t.Context(), site.Settings.RedisURL+"?max_retries=5&read_timeout=30s")
	require.NoError(t, err)
	defer client.Close()
	before := client.Connections()

	lost := make(chan error)
	go func() { lost <- client.Do(t.Context(), "BLPOP", "nothing", 0).Err() }()
	kit.Eventually(t, "the command has arrived", func() bool {
		return strings.Contains(site.Redis().Info(t.Context(), "clients").Val(), "blocked_clients:1")
	})
	require.NoError(t, site.Redis().ClientKillByFilter(t.Context(), "TYPE", "normal").Err())
	require.Error(t, <-lost)
	assert.Contains(t, site.Redis().Info(t.Context(), "commandstats").Val(), "cmdstat_blpop:calls=1,")

	require.NoError(t, client.Ping(t.Context()).Err())
	assert.Equal(t, before+1, client.Connections())
}

func TestNeitherADeafSubscriberNorALongPipelineBlocksRedis(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		client, ctx := site.Start().Stores.Redis, t.Context()
		deaf := client.Subscribe(ctx, "news")
		defer deaf.Close()
		_, err := deaf.Receive(ctx)
		require.NoError(t, err)

		text := strings.Repeat("x", 10_000)
		require.NoError(t, client.Eval(ctx, `for i = 1, 20 do redis.call('PUBLISH', 'news', ARGV[1]) end return 1`, nil, text).Err())
		_, err = client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
			for range 100 {
				pipe.Echo(ctx, text)
			}
			return nil
		})
		assert.NoError(t, err)
	})
}

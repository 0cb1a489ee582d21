package operations

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAServerAnswersOnItsPaths(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		for _, path := range []string{"/healthz", "/readyz", "/playground"} {
			assert.Equal(t, http.StatusOK, server.Fetch(path).Status, path)
		}
	})
}

func TestReadinessFollowsRedis(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()

	site.RedisServer.Kill()
	kit.Eventually(t, "it is not ready", func() bool { return server.Fetch("/readyz").Status == http.StatusServiceUnavailable })
	assert.NotContains(t, server.Fetch("/readyz").Body, site.RedisServer.Addr)
	assert.Equal(t, http.StatusOK, server.Fetch("/healthz").Status)

	require.NoError(t, site.RedisServer.Start())
	kit.Eventually(t, "it is ready", func() bool { return server.Fetch("/readyz").Status == http.StatusOK })
}

func TestServersStartTogetherOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	site.Unmigrated()
	assertServersStartTogether(t, site)
}

func assertServersStartTogether(t *testing.T, site *kit.Site) {
	servers := make([]*kit.Server, 4)
	var starting errgroup.Group
	for i := range servers {
		starting.Go(func() (err error) {
			servers[i], err = site.TryStart()
			return err
		})
	}
	require.NoError(t, starting.Wait())

	poll := api.OpenYesNoPoll(servers[0].Admin())
	for _, server := range servers {
		assert.Equal(t, kit.OK, poll.Vote(server.Guest()))
	}
	assert.Equal(t, len(servers), poll.Ballots(servers[0].Anonymous()))
	assert.Equal(t, 1, site.Count("ovation_migrations WHERE version_id = 1"))
}

func TestADatabaseFromALaterReleaseIsRefused(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Exec("INSERT INTO ovation_migrations (version_id, is_applied) VALUES (9999, true)")
		_, err := site.TryStart()
		assert.ErrorContains(t, err, "run a later release")
	})
}

func TestOneServerAtATimeUsesADataFolder(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	first := site.Spawn()
	poll := api.OpenYesNoPoll(first.Admin())

	api.AssertStoppedWith(t, site.Run(), "another server", "OVATION_DATA_DIR")
	assert.Equal(t, kit.OK, poll.Vote(first.As("alice")))

	first.Kill()
	assert.Equal(t, 1, poll.Ballots(site.Spawn().Anonymous()))
}

func TestTheDataFolderIsOwnerOnlyWhateverItsName(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	site.Settings.DataDir, site.Settings.JWTSecret = filepath.Join(t.TempDir(), "100% 票?#"), ""
	api.OpenYesNoPoll(site.Start().Admin())

	var names []string
	require.NoError(t, fs.WalkDir(os.DirFS(site.Settings.DataDir), ".", func(name string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		info, err := entry.Info()
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, name)
		names = append(names, name)
		return nil
	}))
	assert.Subset(t, names, []string{"jwt-secret", "ovation.db", "ovation.db-wal"})
}

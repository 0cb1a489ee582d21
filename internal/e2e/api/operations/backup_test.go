package operations

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/libtnb/sqlite"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/store"
)

func TestCopyMovesAnEmbeddedInstallationWhole(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	to.Unmigrated()
	s := api.Populate(from)
	api.VotesChanged(s.Server, api.VoidVotes, s.Poll.Filter(vars{"voterIds": []string{"carol"}}))
	show := api.CreateShow(s.Server, s.Poll)
	show.Present(s.Poll)
	log, shown := s.Admin().Must(api.AuditQuery).Body, show.Read(s.Admin(), api.ShowFields).Body
	api.AssertStoppedWith(t, from.Run("copy", "--to", to.Settings.DatabaseURL), "stop it first")
	s.Stop()
	api.AssertStoppedWith(t, from.Run("copy", "--to", "mysql://root:hunter2@127.0.0.1/x"), "--to must start with postgres://")
	copied := from.Run("copy", "--to", to.Settings.DatabaseURL)
	require.Zero(t, copied.Status, copied.Stderr)
	api.AssertStoppedWith(t, from.Run("copy", "--to", to.Settings.DatabaseURL), "not empty")
	for _, args := range [][]string{{"votes", "--poll", s.Poll.ID}, {"votes", "--article", s.Article}, {"claims"}, {"redemptions"}} {
		assert.Equal(t, api.Exported(t, from, args...), api.Exported(t, to, args...))
	}

	server := to.Start()
	assert.Equal(t, log, server.Admin().Must(api.AuditQuery).Body)
	assert.Equal(t, shown, show.Read(server.Admin(), api.ShowFields).Body)
	api.AssertRefused(t, server.As("bob").Do(api.ArticleVote, vars{"id": s.Article}), "ALREADY_VOTED")
	assert.Equal(t, "2", api.PostArticle(server.Admin()))
	server.As("dave").Must(api.PollVote, s.Poll.Keyed("1", 2))
	assert.Equal(t, []string{"bob", "bob", "carol", "dave"}, server.Admin().Must(api.VotesQuery, s.Poll.Filter()).Texts("votes.nodes.#.voterId"))
	redeemed := api.Shop{Server: server}.Redeem(api.Shop{Server: server}.Claim(s.Coupon, "dave"), "o2", api.USD("20"))
	assert.Equal(t, "2", redeemed.Text("couponRedeem.redemption.id"), redeemed)
	api.AssertVerified(t, to)
}

func runProgram(t *testing.T, program string, args ...string) {
	t.Helper()
	said, err := exec.Command(program, args...).CombinedOutput()
	require.NoError(t, err, "%s", said)
}

// backUp takes the steps of docs/operations.md, and returns those of the restore.
func backUp(t *testing.T, site *kit.Site) (restore func()) {
	file := filepath.Join(t.TempDir(), "backup")
	if site.Real {
		runProgram(t, "pg_dump", "--format=custom", "--file", file, site.Settings.DatabaseURL)
		return func() {
			site.Unmigrated()
			runProgram(t, "pg_restore", "--no-owner", "--single-transaction", "--dbname", site.Settings.DatabaseURL, file)
		}
	}
	db, err := sql.Open(sqlite.DriverName, filepath.Join(site.Settings.DataDir, store.SQLiteFile)+"?_pragma=busy_timeout(7000)")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec("VACUUM INTO ?", file)
	require.NoError(t, err)
	return func() {
		site.Settings.DataDir = t.TempDir()
		require.NoError(t, os.Rename(file, filepath.Join(site.Settings.DataDir, store.SQLiteFile)))
	}
}

func TestARestoredBackupWinsOverANewerRedis(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Populate(site)
		restore := backUp(t, site)
		late := func(server *kit.Server) {
			server.As("late").Must(api.PollVote, s.Poll.Keyed("1", 2))
			server.As("late").Must(api.ArticleVote, vars{"id": s.Article})
			api.Shop{Server: server}.Claim(s.Coupon, "late")
		}
		late(s.Server)
		api.PostArticle(s.As("late"))
		s.Stop()
		restore()

		server := site.Start()
		assert.Equal(t, []int{2, 1, 0}, s.Poll.Counts(server.Anonymous()))
		assert.Equal(t, []int{100, 98, 1}, api.Shop{Server: server}.Counts(s.Coupon))
		assert.Equal(t, []int{2}, server.Anonymous().Must(api.RankingQuery).Ints("articles.nodes.#.votes"))
		api.AssertRefused(t, server.As("bob").Do(api.ArticleVote, vars{"id": s.Article}), "ALREADY_VOTED")
		late(server)
		api.AssertVerified(t, site)
	})
}

package operations

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/e2e/kit/private"
)

func TestTheCaddyfilePassesVotesSocketsAndEventStreams(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	site.Settings.TrustedProxies = []string{"127.0.0.1"}
	server := site.Start()
	caddyfile, err := os.ReadFile(filepath.Join(kit.Root(t), "deploy", "Caddyfile"))
	require.NoError(t, err)
	caddy, proxied, err := private.StartCaddy(t.TempDir(),
		strings.Replace(string(caddyfile), "127.0.0.1:8080", strings.TrimPrefix(server.Base, "http://"), 1), "vote.example.com")
	kit.Need(t, err)
	t.Cleanup(func() { caddy.End(os.Kill) })
	server.Base = proxied

	poll := api.CreatePoll(server)
	watch := `subscription { livePoll(id: "` + poll.ID + `") { ballotCount } }`
	socket := server.Anonymous().Watch(watch)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, proxied+"/graphql", strings.NewReader(`{"query": "`+strings.ReplaceAll(watch, `"`, `\"`)+`"}`))
	require.NoError(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"text/event-stream"}}
	stream, err := server.HTTP.Do(request)
	require.NoError(t, err)
	defer stream.Body.Close()
	assert.Equal(t, "Caddy", stream.Header.Get("Server"))
	lines := bufio.NewScanner(stream.Body)
	awaitCount := func(count string) {
		socket.UntilIs("livePoll.ballotCount", count)
		for !strings.Contains(lines.Text(), `"ballotCount":`+count) {
			require.True(t, lines.Scan(), lines.Err())
		}
	}

	awaitCount("0")
	server.As("ann").From("203.0.113.7").Must(api.PollVote, poll.Ballot(0))
	awaitCount("1")
	assert.Equal(t, "127.0.0.1", server.Admin().Must(api.VotesQuery, poll.Filter()).Text("votes.nodes.0.ip"), "a client cannot claim another address")
}

func TestTheNightlyBackupIsADataFolder(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sqlite3"); err != nil {
		kit.Need(t, private.ErrNotInstalled)
	}
	site, backups := kit.Embedded(t), t.TempDir()
	site.Settings.JWTSecret = ""
	server := site.Start()
	poll, ann := api.CreatePoll(server), server.As("ann")
	backUp := func() {
		runProgram(t, filepath.Join(kit.Root(t), "deploy", "ovation-backup"), site.Settings.DataDir, backups)
	}
	backUp()
	ann.Must(api.PollVote, poll.Ballot(0))
	backUp()
	server.As("late").Must(api.PollVote, poll.Ballot(1))
	server.Stop()

	days, err := filepath.Glob(filepath.Join(backups, "*day"))
	require.NoError(t, err)
	// The test may have run across midnight.
	site.Settings.DataDir = slices.MaxFunc(days, func(a, b string) int { return modified(t, a).Compare(modified(t, b)) })
	restored := site.Start()
	assert.Equal(t, []int{1, 0, 0}, poll.Counts(restored.Anonymous()))
	api.AssertRefused(t, restored.WithToken(ann.Token).Do(api.PollVote, poll.Ballot(1)), "ALREADY_VOTED")
}

func modified(t *testing.T, path string) time.Time {
	info, err := os.Stat(path)
	require.NoError(t, err)
	return info.ModTime()
}

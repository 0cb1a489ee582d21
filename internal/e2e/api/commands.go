package api

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/migrations"
)

func ReleasedMigrations(t *testing.T) fstest.MapFS {
	names, err := fs.Glob(migrations.FS, "*/0000[1-3]_*.sql")
	require.NoError(t, err)
	released := fstest.MapFS{}
	for _, name := range names {
		text, err := fs.ReadFile(migrations.FS, name)
		require.NoError(t, err)
		released[name] = &fstest.MapFile{Data: text}
	}
	return released
}

// AssertVerifiedAfterReset is AssertVerified for a Redis that may have been flushed. A partition that has had
// no command since is reset only by its next sweep, and until then verify leaves it out with a note.
func AssertVerifiedAfterReset(t *testing.T, site *kit.Site) {
	t.Helper()
	var result kit.Result
	kit.Eventually(t, "verify compares every partition", func() bool {
		result = site.Run("verify")
		return result.Status != 0 || result.Stderr == ""
	})
	assert.Equal(t, kit.Result{Stdout: "No differences.\n"}, result)
}

// AssertStoppedWith checks that a process failed with one line, which has each of the words.
func AssertStoppedWith(t *testing.T, result kit.Result, words ...string) {
	t.Helper()
	assert.Positive(t, result.Status)
	assert.Empty(t, result.Stdout)
	assert.Equal(t, 1, strings.Count(result.Stderr, "\n"), result.Stderr)
	for _, word := range words {
		assert.Contains(t, result.Stderr, word)
	}
}

// Populated is an installation with some of everything.
type Populated struct {
	*kit.Server
	Poll            Poll
	Article, Coupon string
}

func Populate(site *kit.Site) Populated {
	server := site.Start()
	s := Populated{Server: server, Poll: CreatePoll(server, vars{"ballotsPerVoter": 3}), Article: PostArticle(server.As("alice")), Coupon: Shop{server}.Create()}
	for i, voter := range []string{"bob", "bob", "carol"} {
		server.As(voter).Must(PollVote, s.Poll.Keyed(fmt.Sprint(i), i%2))
	}
	server.As("bob").Must(ArticleVote, vars{"id": s.Article})
	Shop{server}.Redeem(Shop{server}.Claim(s.Coupon, "bob"), "o1", USD("50"))
	Shop{server}.Claim(s.Coupon, "carol")
	return s
}

func AssertVerified(t *testing.T, site *kit.Site) {
	t.Helper()
	assert.Equal(t, kit.Result{Stdout: "No differences.\n"}, site.Run("verify"))
}

func AssertDifferences(t *testing.T, site *kit.Site, lines ...string) {
	t.Helper()
	result := site.Run("verify")
	assert.Equal(t, 1, result.Status)
	assert.ElementsMatch(t, lines, strings.Split(strings.TrimSpace(result.Stdout), "\n"))
	assert.Contains(t, result.Stderr, fmt.Sprintf("differences found: %d\n", len(lines)))
}

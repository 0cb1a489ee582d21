//go:build unix

package operations

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/e2e/kit/private"
)

func TestTheAdminLinkIsPrintedOnlyToATerminalOnEmbeddedStores(t *testing.T) {
	t.Parallel()
	t.Run("a terminal", func(t *testing.T) {
		site := kit.Embedded(t)
		_, token, printed := strings.Cut(startOnTerminal(t, site), "/admin#token=")
		require.True(t, printed)
		admin := site.Start().WithToken(strings.TrimSpace(token))
		assert.Equal(t, []string{"ADMIN"}, admin.Must(`{ viewer { roles } }`).Texts("viewer.roles"))
	})
	t.Run("a log", func(t *testing.T) {
		server := kit.Embedded(t).Spawn()
		require.NoError(t, server.Process.Signal(os.Interrupt))
		result := server.Result()
		assert.NotContains(t, result.Stdout+result.Stderr, "token=")
	})
	t.Run("external stores", func(t *testing.T) {
		assert.NotContains(t, startOnTerminal(t, kit.Real(t)), "token=")
	})
}

// startOnTerminal returns all that a server prints if it is stopped as soon as it serves.
func startOnTerminal(t *testing.T, site *kit.Site) (printed string) {
	screen, terminal, err := pty.Open()
	require.NoError(t, err)
	defer screen.Close()
	command := site.Command()
	command.Stdout = terminal
	server, err := private.StartChild(command)
	require.NoError(t, err)
	defer server.End(os.Kill)
	require.NoError(t, terminal.Close())
	for lines := bufio.NewScanner(screen); lines.Scan(); {
		printed += lines.Text() + "\n"
		if strings.Contains(lines.Text(), "serving at") {
			require.NoError(t, server.Process.Signal(os.Interrupt))
		}
	}
	require.Contains(t, printed, "serving at")
	return printed
}

//go:build unix

package operations

import (
	"bytes"
	"io"
	"os"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/e2e/kit/private"
	"github.com/ovation/ovation/internal/ops/output"
)

// longExport is an export of more ballots than a pipe holds.
type longExport struct {
	*private.Child
	t         *testing.T
	stderr    bytes.Buffer
	temporary string
}

func beginLongExport(t *testing.T, site *kit.Site, format string, out *os.File) *longExport {
	server := site.Start()
	poll := api.CreatePoll(server)
	server.Stop()
	site.SeedBallots(poll.ID, poll.Options[0], 10_000)
	export := &longExport{t: t, temporary: t.TempDir()}
	command := site.Command("export", "votes", "--poll", poll.ID, "--format", format)
	command.Stdout, command.Stderr, command.Env = out, &export.stderr, append(command.Env, "TMPDIR="+export.temporary)
	var err error
	export.Child, err = private.StartChild(command)
	require.NoError(t, err)
	t.Cleanup(func() { export.End(os.Kill) })
	require.NoError(t, out.Close())
	return export
}

// beginStalledExport returns an export whose reader has read its first byte, and no more.
func beginStalledExport(t *testing.T, site *kit.Site, format string) (*longExport, io.Closer) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { reader.Close() })
	export := beginLongExport(t, site, format, writer)
	_, err = reader.Read(make([]byte, 1))
	require.NoError(t, err)
	return export, reader
}

func (e *longExport) assertEndsWith(words string) {
	e.t.Helper()
	select {
	case <-e.Exited:
	case <-time.After(output.WriteTimeout + kit.Timeout):
		require.FailNow(e.t, "the export is still running")
	}
	api.AssertStoppedWith(e.t, kit.Result{Status: e.ProcessState.ExitCode(), Stderr: e.stderr.String()}, words)
	left, err := os.ReadDir(e.temporary)
	require.NoError(e.t, err)
	assert.Empty(e.t, left)
}

// One test has both sets of stores, so that they share the wait.
func TestAnExportGivesUpOnAReaderThatHasStopped(t *testing.T) {
	t.Parallel()
	fromPostgres, _ := beginStalledExport(t, kit.Real(t), "csv")
	fromSQLite, _ := beginStalledExport(t, kit.Embedded(t), "jsonl")
	fromPostgres.assertEndsWith("the output was not read for 30s")
	fromSQLite.assertEndsWith("the output was not read for 30s")
}

func TestAnExportThatWaitsForItsReaderEndsOnASignal(t *testing.T) {
	t.Parallel()
	export, _ := beginStalledExport(t, kit.Embedded(t), "xlsx")
	require.NoError(t, export.Process.Signal(os.Interrupt))
	export.assertEndsWith("interrupt")
}

func TestAWorkbookHoldsNoSnapshotForItsReaderAndLeavesNoFiles(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	export, reader := beginStalledExport(t, site, "xlsx")
	assert.Zero(t, site.Count("pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'"))
	require.NoError(t, reader.Close())
	export.assertEndsWith("broken pipe")
}

func TestAWorkbookIsNotWrittenToATerminal(t *testing.T) {
	t.Parallel()
	screen, terminal, err := pty.Open()
	require.NoError(t, err)
	defer screen.Close()
	beginLongExport(t, kit.Embedded(t), "xlsx", terminal).assertEndsWith("> votes.xlsx")
}

// Package progress shows a bar on standard error, if that is a terminal and the work turns out to be long.
package progress

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/ovation/ovation/internal/ops/output"
)

// Unknown is the total of work whose size is not known beforehand.
const Unknown = -1

const (
	quietFor    = 500 * time.Millisecond
	redrawEvery = 100 * time.Millisecond
)

// Bar counts records.
type Bar struct{ bar *progressbar.ProgressBar }

// Start returns a bar that must be closed.
func Start(label string, total int64) Bar { return start(label, total, false) }

// StartBytes is Start for a bar that counts bytes.
func StartBytes(label string) Bar { return start(label, Unknown, true) }

func start(label string, total int64, inBytes bool) Bar {
	screen := io.Discard
	if term.IsTerminal(int(os.Stderr.Fd())) {
		// A terminal that was paused with Ctrl-S must not hold the work up, with its snapshot open.
		screen = lateWriter{out: output.WithTimeout(context.Background(), os.Stderr), from: time.Now().Add(quietFor)}
	}
	if total == 0 {
		total = Unknown
	}
	return Bar{progressbar.NewOptions64(total, progressbar.OptionSetWriter(screen), progressbar.OptionSetDescription(label),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(redrawEvery), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionShowBytes(inBytes))}
}

// Add counts records as done. A bar that cannot be drawn is no reason to stop the work.
func (b Bar) Add(records int) { _ = b.bar.Add(records) }

// Clear frees the line for other output, until the bar next moves.
func (b Bar) Clear() { _ = b.bar.Clear() }

// Close removes the bar.
func (b Bar) Close() { _ = b.bar.Finish() }

type lateWriter struct {
	out  io.Writer
	from time.Time
}

func (w lateWriter) Write(text []byte) (int, error) {
	if time.Now().Before(w.from) {
		return len(text), nil
	}
	return w.out.Write(text)
}

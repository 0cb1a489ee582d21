// Package app holds Ovation's settings, its commands and the wiring of a server.
package app

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"reflect"
	"regexp"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// commandLine lists the commands. Each has a Run method, which may ask for a context.Context,
// the *Settings and a *slog.Logger.
type commandLine struct {
	// A group comes after the flags that have none, so a command's help shows its own first.
	Settings `embed:"" group:"Settings"`
	Version  kong.VersionFlag `help:"Print the version and the commit."`

	Serve  serveCommand  `cmd:"" default:"1" help:"Serve the API. This is what runs when no command is given."`
	Token  tokenCommand  `cmd:"" help:"Print a token for a user."`
	Demo   demoCommand   `cmd:"" help:"Serve a show of polls and questions, articles and a coupon on throwaway data, with a simulated crowd."`
	Import importCommand `cmd:"" help:"Bring in another site's articles from CSV or JSON Lines."`
	Export exportCommand `cmd:"" help:"Write votes, articles, claims and other records as CSV, JSON Lines or a spreadsheet."`
	Copy   copyCommand   `cmd:"" help:"Copy the embedded database into an empty PostgreSQL database. Stop the server first."`
	Verify verifyCommand `cmd:"" help:"Recount every total from the records, and compare it with the counters in SQL and Redis."`
}

// The parser quotes an argument that it did not expect, which may be a store's URL.
var urlCredentials = regexp.MustCompile(`://\S*(@|password=)\S*`)

// Main runs the command in args and returns the process's exit status.
func Main(args []string) int {
	tidyEnvironment()
	var line commandLine
	build, _ := debug.ReadBuildInfo()
	command, err := kong.Must(&line, kong.Name("ovation"), line.Export.addFlags(),
		kong.Vars{"version": versionLine(build)},
		withDurationsInDays,
		kong.Description("A GraphQL server for votes, polls and coupons that counts each once and loses none."),
	).Parse(args)
	if err != nil {
		return fail(exitUsage, urlCredentials.ReplaceAllString(err.Error(), "://...")+"; see ovation --help")
	}
	if err := line.check(); err != nil {
		return fail(exitUsage, err.Error())
	}
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: line.LogLevel}))
	slog.SetDefault(log)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// After the first signal, a second ends the process at once.
	context.AfterFunc(ctx, stop)

	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(&line.Settings, log); err != nil {
		return fail(exitFailure, err.Error())
	}
	return 0
}

var withDurationsInDays = kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(readDuration))

func readDuration(ctx *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("duration", &text); err != nil {
		return err
	}
	duration, err := clock.ParseDuration(text)
	target.SetInt(int64(duration))
	return err
}

func fail(status int, message string) int {
	fmt.Fprintln(os.Stderr, "ovation:", strings.Join(strings.Fields(message), " "))
	return status
}

// tidyEnvironment drops the spaces, line ends and invisible characters that env files and pasting leave, and
// makes an empty variable mean the default: an empty OVATION_ADDR would otherwise listen on every interface.
func tidyEnvironment() {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		switch clean := input.Trim(value); {
		case !strings.HasPrefix(name, "OVATION_"):
		case clean == "":
			_ = os.Unsetenv(name)
		case name == "OVATION_DATA_DIR": // An invisible character is part of a folder's name.
			_ = os.Setenv(name, strings.TrimSpace(value))
		case name != "OVATION_JWT_SECRET": // Another program signs with its exact bytes.
			_ = os.Setenv(name, clean)
		}
	}
}

package app

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/ops/export"
)

type exportCommand struct {
	Records string `arg:"" enum:"${records}" help:"One of ${enum}."`
	// Plugins has a struct for each of the features' flags, and ids has their fields.
	kong.Plugins
	Format string  `help:"csv, which is the default, jsonl, or xlsx for a spreadsheet. Events are always jsonl."`
	From   *string `placeholder:"TIME" help:"Keep only what happened at or after this time, such as 2030-01-01T00:00:00Z."`
	Until  *string `placeholder:"TIME" help:"Keep only what happened before this time."`

	ids map[string]**string
}

// addFlags gives the command the flags that the features' exports name, and returns the kinds of records.
func (c *exportCommand) addFlags() kong.Vars {
	var records []string
	c.ids = map[string]**string{fromFlag: &c.From, untilFlag: &c.Until}
	for _, kind := range exportKinds() {
		if !slices.Contains(records, kind.Records) {
			records = append(records, kind.Records)
		}
		if kind.Flag != "" && c.ids[kind.Flag] == nil {
			tag := reflect.StructTag(fmt.Sprintf(`name:%q placeholder:"ID" help:%q`, kind.Flag, kind.Help))
			flag := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "ID", Type: reflect.TypeFor[*string](), Tag: tag}}))
			c.Plugins, c.ids[kind.Flag] = append(c.Plugins, flag.Interface()), flag.Elem().Field(0).Addr().Interface().(**string)
		}
	}
	return kong.Vars{"records": strings.Join(records, ",")}
}

// Run writes the records to standard output.
func (c *exportCommand) Run(ctx context.Context, settings *Settings) error {
	given := map[string]string{}
	for flag, id := range c.ids {
		if *id != nil {
			given[flag] = **id
		}
	}
	kind, source, err := exportSource(c.Records, given, "--")
	if err != nil {
		return err
	}
	format, err := kind.FormatNamed(tidy(c.Format))
	if err != nil {
		return fmt.Errorf("--%w", err)
	}
	if format == export.Workbook {
		if term.IsTerminal(int(os.Stdout.Fd())) {
			return fmt.Errorf("a workbook cannot be shown on a terminal; end the command with > %s.xlsx", c.Records)
		}
		// A reader that quits would otherwise end this process before it has deleted its temporary files.
		signal.Ignore(syscall.SIGPIPE)
	}
	sql, err := openBesideServer(ctx, settings)
	if err != nil {
		return err
	}
	defer sql.Close()
	return causeOf(export.Job{From: sql, Source: source, Format: format}.Print(ctx, os.Stdout))
}

// tidy trims a keyword or an id and puts it in lower case. None of them has a capital or a space.
func tidy(typed string) string { return strings.ToLower(input.Trim(typed)) }

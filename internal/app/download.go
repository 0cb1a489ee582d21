package app

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/transport"
)

// maxSubject keeps a name under the 255 bytes of most file systems, at up to four bytes a character.
const maxSubject = 50

var (
	// Only words go into a file's name, since each system forbids some of the other signs.
	word      = regexp.MustCompile(`[\pL\pN][\pL\pN\pM]*`)
	timeOfDay = regexp.MustCompile(`(\d)[t ].*`)
)

// exportFile returns what "ovation export" would write for a request such as /export/votes?poll=ID&format=xlsx.
func (s *Server) exportFile(r *http.Request) (transport.File, error) {
	records, query := r.PathValue("records"), r.URL.Query()
	formatName := tidy(query.Get("format"))
	query.Del("format")
	flags := map[string]string{}
	for flag := range query {
		flags[flag] = query.Get(flag)
	}
	kind, source, err := exportSource(records, flags, "")
	if err != nil {
		return transport.File{}, err
	}
	format, err := kind.FormatNamed(formatName)
	if err != nil {
		return transport.File{}, fault.New(fault.BadUserInput, "%v", err)
	}
	subject, err := s.subjectOf(r.Context(), kind.Flag, tidy(flags[kind.Flag]))
	job := export.Job{From: s.Stores.SQL, Source: source, Format: format}
	name := fileName(records, subject, flags[fromFlag], flags[untilFlag]) + "." + string(format)
	return transport.File{Name: name, MediaType: format.MediaType(), Write: job.Write, AdminOnly: kind.AdminOnly}, err
}

// subjectOf returns the question, title or name that belongs to the id in a flag. A group or a show's code is returned as it is.
func (s *Server) subjectOf(ctx context.Context, flag, value string) (string, error) {
	targets, err := audit.FindTargets(ctx, s.Stores.SQL, []string{value})
	if target := targets[value]; target != nil && strings.EqualFold(string(target.Type), flag) {
		return target.Name, err
	}
	return value, err
}

// fileName builds a download's name. It takes the period's days from the caller's own text, so they are in the caller's time zone.
func fileName(records, subject, from, until string) string {
	if from == "" && until != "" {
		from = untilFlag
	}
	day := func(at string) string { return timeOfDay.ReplaceAllString(tidy(at), "$1") }
	name := fmt.Sprintf("%s %.*s %s %s", records, maxSubject, subject, day(from), day(until))
	return strings.Join(word.FindAllString(name, -1), "-")
}

package transport

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/identity"
)

const (
	// downloadsAtOnce bounds the snapshots and the temporary files of one server, and leaves most SQL readers free.
	downloadsAtOnce = 2
	// longestDownload ends one whose reader is slow but never stalls, since an open snapshot slows every vote.
	longestDownload = 15 * time.Minute
	// shortestStep keeps the pauses of a download few, when its writes are many and small.
	shortestStep = 10 * time.Millisecond
)

var errTooManyDownloads = &fault.Error{Code: fault.RateLimited, Message: "the server is busy with other downloads; try again in 5s", RetryAfter: 5 * time.Second}

// File is something for the staff to download.
type File struct {
	Name, MediaType string
	AdminOnly       bool
	// Write calls throttle between the steps of any long work that writes nothing.
	Write func(ctx context.Context, out io.Writer, throttle func() error) error
}

// Downloads returns a handler that sends the staff the file which choose finds for a request. A refusal
// has the form of a GraphQL error. The downloads in progress are cut off when serving ends.
func (s *Server) Downloads(serving context.Context, choose func(*http.Request) (File, error)) http.Handler {
	running := semaphore.NewWeighted(downloadsAtOnce)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if answered := s.handleCORS(w, r); answered {
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		// This context names no lane, so the download reads on a common connection and leaves the two of Reports to the console.
		ctx, cancel := context.WithTimeout(r.Context(), longestDownload)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()
		d := &download{server: s, ctx: ctx, response: w}
		switch err := d.send(r, choose, running); {
		case err == nil:
			d.begin()
		case d.begun:
			s.logSparingly(slog.LevelWarn, "a download was cut off", "path", r.URL.Path, "error", err)
			// The status has gone out, so only a broken connection can tell the client that the file is incomplete.
			panic(http.ErrAbortHandler)
		case r.Context().Err() == nil:
			s.refuse(w, graphqlJSON, withPlainStatus(err))
		}
	})
}

// download is one file on its way to a client.
type download struct {
	server   *Server
	ctx      context.Context
	response http.ResponseWriter
	who      client
	file     File
	// begun is set by the first byte. Until then a failure can still have its own status.
	begun     bool
	stepBegan time.Time
}

func (d *download) send(r *http.Request, choose func(*http.Request) (File, error), running *semaphore.Weighted) (err error) {
	if r.Method != http.MethodGet {
		return errOnlyGet
	}
	// The token comes from the header alone, because a URL ends up in logs and in a browser's history.
	if d.who, err = d.server.clientOf(r, r.Header.Get("Authorization")); err != nil {
		return err
	}
	if err := cmp.Or(identity.RequireStaff(d.who.in(d.ctx)), d.server.quotas.chargeRequests(d.who, 1)); err != nil {
		return err
	}
	if d.file, err = choose(r); err != nil {
		return err
	}
	if d.file.AdminOnly && !d.who.caller.Has(identity.Admin) {
		return fault.New(fault.Forbidden, "this needs the role admin")
	}
	if !running.TryAcquire(1) {
		return errTooManyDownloads
	}
	defer running.Release(1)
	d.stepBegan = time.Now()
	return d.file.Write(d.ctx, d, d.throttle)
}

func (d *download) begin() {
	if d.begun {
		return
	}
	d.begun = true
	header := d.response.Header()
	header.Set("Content-Type", d.file.MediaType)
	header.Set("Content-Disposition", attachment(d.file.Name))
	header.Set("X-Content-Type-Options", "nosniff")
}

var notASCII = regexp.MustCompile(`[^ -~]`)

// attachment gives a name that is not ASCII in both forms of RFC 6266, since some clients read only the plain one.
func attachment(name string) string {
	plain := notASCII.ReplaceAllString(name, "_")
	value := mime.FormatMediaType("attachment", map[string]string{"filename": plain})
	if plain != name {
		value += "; filename*=utf-8''" + url.PathEscape(name)
	}
	return value
}

func (d *download) Write(text []byte) (int, error) {
	if err := d.throttle(); err != nil {
		return 0, err
	}
	if !d.server.current(d.who).caller.IsStaff() {
		return 0, fault.New(fault.Forbidden, "this token has been revoked or has lost its roles")
	}
	d.begin()
	began := time.Now()
	_ = http.NewResponseController(d.response).SetWriteDeadline(began.Add(d.server.Limits.WriteTimeout))
	written, err := d.response.Write(text)
	// Waiting for the client has taken nothing from the voters.
	d.stepBegan = d.stepBegan.Add(time.Since(began))
	return written, err
}

// throttle pauses, if the voters need the time, in proportion to the work since the last pause.
func (d *download) throttle() error {
	if time.Since(d.stepBegan) >= shortestStep {
		d.server.Scheduler.Pace(d.ctx, share.Downloads, d.stepBegan)
		d.stepBegan = time.Now()
	}
	return fault.Outage(d.ctx.Err())
}

package transport

import (
	"context"
	"io"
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
	// shortestStep keeps the rests of a download few, when its writes are many and small.
	shortestStep = 10 * time.Millisecond
)

var errTooManyDownloads = &fault.Error{Code: fault.RateLimited, Message: "the server is busy with other downloads; try again in 5s", RetryAfter: 5 * time.Second}

// File is something for the staff to download.
type File struct {
	Name, MediaType string
	AdminOnly       bool
	// Write calls rest between the steps of any long work that writes nothing.
	Write func(ctx context.Context, out io.Writer, rest func() error) error
}

type downloads struct {
	*Server
	serving context.Context
	choose  func(*http.Request) (File, error)
	running *semaphore.Weighted
}

// Downloads returns a handler that sends the staff the file which choose finds for a request. A refusal
// has the form of a GraphQL error. The downloads in progress are cut off when serving ends.
func (s *Server) Downloads(serving context.Context, choose func(*http.Request) (File, error)) http.Handler {
	return downloads{Server: s, serving: serving, choose: choose, running: semaphore.NewWeighted(downloadsAtOnce)}
}

func (d downloads) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if answered := d.handleCORS(w, r); answered {
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	out := &download{response: w, patience: d.limits.WriteTimeout, scheduler: d.scheduler}
	switch err := d.send(r, out); {
	case err == nil:
	case out.begun:
		d.log.warn("a download was cut off", "path", r.URL.Path, "error", err)
		// The status has gone out, so only a broken connection can tell the client that the file is incomplete.
		panic(http.ErrAbortHandler)
	case r.Context().Err() == nil:
		d.refuse(w, graphqlJSON, withPlainStatus(err))
	}
}

func (d downloads) send(r *http.Request, out *download) (err error) {
	staff, err := d.admitStaff(r)
	if err != nil {
		return err
	}
	if out.file, err = d.choose(r); err != nil {
		return err
	}
	if out.file.AdminOnly && !staff.Has(identity.Admin) {
		return fault.New(fault.Forbidden, "this needs the role admin")
	}
	out.stillStaff = func() bool { return d.standing(staff).IsStaff() }
	if !d.running.TryAcquire(1) {
		return errTooManyDownloads
	}
	defer d.running.Release(1)

	ctx, cancel := context.WithTimeout(r.Context(), longestDownload)
	defer cancel()
	defer context.AfterFunc(d.serving, cancel)()
	out.ctx, out.stepBegan = ctx, time.Now()
	// This context names no lane, so the download reads on a common connection and leaves the two of Reports to the console.
	if err := out.file.Write(ctx, out, out.rest); err != nil {
		return err
	}
	out.begin()
	return nil
}

// admitStaff takes the token from the header alone, because a URL ends up in logs and in a browser's history.
func (d downloads) admitStaff(r *http.Request) (*identity.Caller, error) {
	if r.Method != http.MethodGet {
		return nil, errOnlyGet
	}
	caller, err := d.authenticate(r.Context(), r.Header.Get("Authorization"))
	if err != nil {
		return nil, err
	}
	who := client{caller: caller, address: d.proxies.clientAddress(r)}
	if err := identity.RequireStaff(identity.With(r.Context(), who.caller, who.address)); err != nil {
		return nil, err
	}
	return caller, d.quotas.chargeRequests(who, 1)
}

// download is one file on its way to a client.
type download struct {
	response http.ResponseWriter
	patience time.Duration
	file     File
	// begun is set by the first byte. Until then a failure can still have its own status.
	begun bool
	// stillStaff is false once the token has been revoked or its user banned, which ends the download.
	stillStaff func() bool

	scheduler *share.Scheduler
	ctx       context.Context
	stepBegan time.Time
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
	if err := d.rest(); err != nil {
		return 0, err
	}
	if !d.stillStaff() {
		return 0, fault.New(fault.Forbidden, "this token has been revoked or has lost its roles")
	}
	d.begin()
	began := time.Now()
	_ = http.NewResponseController(d.response).SetWriteDeadline(began.Add(d.patience))
	written, err := d.response.Write(text)
	// Waiting for the client has taken nothing from the voters.
	d.stepBegan = d.stepBegan.Add(time.Since(began))
	return written, err
}

// rest gives the voters their share of the time since the last rest.
func (d *download) rest() error {
	if time.Since(d.stepBegan) >= shortestStep {
		d.scheduler.Pace(d.ctx, share.Downloads, d.stepBegan)
		d.stepBegan = time.Now()
	}
	return fault.Outage(d.ctx.Err())
}

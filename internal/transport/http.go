package transport

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/transport/document"
)

const (
	// maxPooledBytes keeps one large request from pinning its buffer.
	maxPooledBytes  = 64 << 10
	smallReplyBytes = 2 << 10
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func borrowBuffer() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

func returnBuffer(buffer *bytes.Buffer) {
	if buffer.Cap() <= maxPooledBytes {
		buffer.Reset()
		buffers.Put(buffer)
	}
}

// statusError is an error that has its own HTTP status.
type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

var (
	errForeignOrigin = statusError{fault.New(fault.Forbidden, "this page's origin is not in OVATION_ALLOWED_ORIGINS"), http.StatusForbidden}
	errMethod        = statusError{fault.New(fault.BadUserInput, "use GET or POST"), http.StatusMethodNotAllowed}
	errOnlyGet       = statusError{fault.New(fault.BadUserInput, "use GET"), http.StatusMethodNotAllowed}
	errMutationByGet = statusError{fault.New(fault.BadUserInput, "a mutation needs POST"), http.StatusMethodNotAllowed}
	errContentType   = statusError{fault.New(fault.BadUserInput, `send the header "Content-Type: application/json", and the body in UTF-8`), http.StatusUnsupportedMediaType}
	errAccept        = statusError{fault.New(fault.BadUserInput, "Accept must allow application/graphql-response+json, application/json or text/event-stream"), http.StatusNotAcceptable}
	errTooLarge      = statusError{fault.New(fault.LimitExceeded, "the request has more than %d bytes", maxRequestBytes), http.StatusRequestEntityTooLarge}
	errNeedsStream   = fault.New(fault.BadUserInput, `a subscription needs a websocket or the header "Accept: text/event-stream"`)
)

// serveRequest follows GraphQL over HTTP.
func (s *Server) serveRequest(w http.ResponseWriter, r *http.Request) {
	accepted := parseAccept(r.Header["Accept"])
	if accepted == (accept{}) {
		s.refuse(w, plainJSON, errAccept)
		return
	}
	var held admission
	who, request, err := s.readRequest(w, r, &held)
	if err != nil {
		held.release()
		s.refuse(w, accepted.json, err)
		return
	}
	op, err := s.admit(r.Context(), who, &held, request)
	mutatesByGet := err == nil && op.kind() == ast.Mutation && r.Method != http.MethodPost
	subscribes := err == nil && op.kind() == ast.Subscription
	var response []byte
	if err == nil && !subscribes && !mutatesByGet {
		buffer := borrowBuffer()
		defer returnBuffer(buffer)
		buffer.Grow(smallReplyBytes)
		response = s.answerSparingStack(r.Context(), who, held.work, op, buffer.AvailableBuffer())
	}
	held.release()
	if errors.Is(err, share.ErrOverloaded) {
		s.noteRefusal(r)
	}

	switch {
	case mutatesByGet:
		s.refuse(w, accepted.json, errMutationByGet)
	case accepted.stream && (accepted.json == noJSON || subscribes):
		s.serveStream(w, r, who, op, response, err)
	case err != nil:
		s.refuse(w, accepted.json, err)
	case subscribes:
		s.refuse(w, accepted.json, errNeedsStream)
	default:
		s.reply(w, accepted.json, http.StatusOK, response)
	}
}

// readRequest checks the token first, because who is calling decides where a large request waits.
func (s *Server) readRequest(w http.ResponseWriter, r *http.Request, held *admission) (who client, request *params, err error) {
	var badToken error
	who.address, request = s.proxies.clientAddress(r), &params{}
	who.caller, badToken = s.authenticate(r.Context(), r.Header.Get("Authorization"))
	switch {
	case r.Method == http.MethodGet:
		// A reply depends on the token and is soon out of date.
		w.Header().Set("Cache-Control", "no-store")
		err = request.fromURL(r.URL.RawQuery)
	case r.Method != http.MethodPost:
		err = errMethod
	case !isJSON(r.Header.Get("Content-Type")):
		err = errContentType
	case r.ContentLength > maxRequestBytes:
		err = errTooLarge
	default:
		buffer := borrowBuffer()
		defer returnBuffer(buffer)
		if err = s.readBody(r.Context(), who, held, r.Body, r.ContentLength, buffer); err == nil {
			err = request.fromJSON(buffer.Bytes())
		}
	}
	if malformed, is := err.(*fault.Error); is && malformed.Code == fault.BadUserInput { //nolint:errorlint // One that is wrapped has its status.
		err = statusError{err, http.StatusBadRequest}
	}
	return who, request, cmp.Or(err, badToken)
}

// refuse answers a request that was not executed.
func (s *Server) refuse(w http.ResponseWriter, media mediaType, err error) {
	shown := s.presentAll(err)
	status := statusOf(codeOf(shown[0]), media)
	if own, ok := errors.AsType[statusError](err); ok {
		status = own.status
	}
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
	case http.StatusMethodNotAllowed:
		w.Header().Set("Allow", cmp.Or(w.Header().Get("Allow"), "GET, POST"))
	}
	if known, ok := errors.AsType[*fault.Error](err); ok && known.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(wholeSeconds(known.RetryAfter)))
	}
	s.reply(w, media, status, appendResponse(nil, &graphql.Response{Errors: shown}))
}

func statusOf(code fault.Code, media mediaType) int {
	switch {
	case code == fault.Unauthenticated:
		return http.StatusUnauthorized
	case code == fault.RateLimited:
		return http.StatusTooManyRequests
	case code == fault.Unavailable:
		return http.StatusServiceUnavailable
	case code == fault.Internal:
		return http.StatusInternalServerError
	// Some clients give up persisted queries for good on a 400.
	case media == graphqlJSON && code != document.CodeNotPersisted:
		return http.StatusBadRequest
	default:
		// A client of plain JSON cannot tell any other status from a proxy's.
		return http.StatusOK
	}
}

// withPlainStatus is for the paths beside /graphql, whose clients go by the status alone.
func withPlainStatus(err error) error {
	switch {
	case isNotFound(err):
		return statusError{err, http.StatusNotFound}
	case fault.CodeOf(err) == fault.Forbidden:
		return statusError{err, http.StatusForbidden}
	}
	return err
}

func isNotFound(err error) bool {
	refusal := fault.AsRefusal(err)
	return refusal != nil && refusal.Code == fault.NotFound
}

func (s *Server) reply(w http.ResponseWriter, media mediaType, status int, body []byte) {
	w.Header()["Content-Type"] = contentTypes[media]
	s.writeBody(w, status, body)
}

func (s *Server) writeBody(w http.ResponseWriter, status int, body []byte) {
	w.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	out := responder{http.NewResponseController(w)}
	_ = out.SetWriteDeadline(time.Now().Add(requestTimeout))
	s.unread.hold(out, body)
	defer s.unread.release(out, body)
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// responder is the connection that a response is written to.
type responder struct{ *http.ResponseController }

func (r responder) cut() { _ = r.SetWriteDeadline(time.Now()) }

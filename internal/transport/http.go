package transport

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/transport/document"
)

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
	media, streams := parseAccept(r.Header["Accept"])
	if media == "" && !streams {
		s.refuse(w, plainJSON, errAccept)
		return
	}
	var held admission
	var op operation
	who, request, err := s.readRequest(w, r, &held)
	defer func() {
		if who.caller == nil || fault.CodeOf(err) == fault.RateLimited {
			s.slowDown(r, who, op, err)
		}
	}()
	if err != nil {
		held.release()
		s.refuse(w, media, err)
		return
	}
	op, err = s.admit(r.Context(), who, &held, request)
	mutatesByGet := err == nil && op.kind() == ast.Mutation && r.Method != http.MethodPost
	subscribes := err == nil && op.kind() == ast.Subscription
	var response []byte
	if err == nil && !subscribes && !mutatesByGet {
		response = s.answerSparingStack(r.Context(), who, held.work, op)
	}
	held.release()

	switch {
	case mutatesByGet:
		s.refuse(w, media, errMutationByGet)
	case subscribes && streams:
		newStream(s, w).subscribe(r.Context(), who, op)
	case subscribes:
		s.refuse(w, media, errNeedsStream)
	case err != nil && media == "":
		newStream(s, w).refuse(err)
	case err != nil:
		s.refuse(w, media, err)
	case media == "":
		newStream(s, w).finish(response)
	default:
		s.reply(w, media, http.StatusOK, response)
	}
}

// readRequest checks the token first, because who is calling decides where a large request waits.
func (s *Server) readRequest(w http.ResponseWriter, r *http.Request, held *admission) (who client, request *params, err error) {
	request = &params{}
	who, badToken := s.clientOf(r, r.Header.Get("Authorization"))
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
		var body []byte
		if body, err = s.readBody(r.Context(), who, held, r.Body, r.ContentLength); err == nil {
			err = request.fromJSON(body)
		}
	}
	if malformed, is := err.(*fault.Error); is && malformed.Code == fault.BadUserInput { //nolint:errorlint // One that is wrapped has its status.
		err = statusError{err, http.StatusBadRequest}
	}
	return who, request, cmp.Or(err, badToken)
}

var statuses = map[fault.Code]int{
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.RateLimited:     http.StatusTooManyRequests,
	fault.Unavailable:     http.StatusServiceUnavailable,
	fault.Internal:        http.StatusInternalServerError,
	// Some clients give up persisted queries for good on a 400.
	document.CodeNotPersisted: http.StatusOK,
}

// refuse answers a request that was not executed.
func (s *Server) refuse(w http.ResponseWriter, media string, err error) {
	response := s.failed(err)
	status := statuses[codeOf(response.Errors[0])]
	if own, ok := errors.AsType[statusError](err); ok {
		status = own.status
	} else if status == 0 && media == graphqlJSON {
		// A client of plain JSON gets 200, since it cannot tell a 400 from a proxy's.
		status = http.StatusBadRequest
	}
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
	case http.StatusMethodNotAllowed:
		w.Header().Set("Allow", cmp.Or(w.Header().Get("Allow"), "GET, POST"))
	}
	if seconds, known := response.Errors[0].Extensions["retryAfterSeconds"]; known {
		w.Header().Set("Retry-After", string(mustJSON(seconds)))
	}
	s.reply(w, cmp.Or(media, plainJSON), cmp.Or(status, http.StatusOK), encode(response))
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

func (s *Server) reply(w http.ResponseWriter, media string, status int, body []byte) {
	values := []string{media, strconv.Itoa(len(body))}
	w.Header()["Content-Type"], w.Header()["Content-Length"] = values[:1:1], values[1:]
	out := responder{http.NewResponseController(w)}
	_ = out.SetWriteDeadline(time.Now().Add(requestTimeout))
	defer s.unread.release(s.unread.hold(out, body, 0))
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// responder is the connection that a response is written to.
type responder struct{ *http.ResponseController }

func (r responder) cut() error { return r.SetWriteDeadline(time.Now()) }

package transport

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
)

const (
	// feedWeight is about the worst cost of a query for the same fields.
	feedWeight = 1200
	// ballotListWeight takes ten places, since a list that is not cached is read and encoded whole.
	ballotListWeight = 10_000
	etagBytes        = 12
	// forASecond lets a CDN ask once a second, however many ask it.
	forASecond = "public, max-age=1"
)

var errNotOnlyDisplay = fault.New(fault.Forbidden, "a URL ends up in logs and on screens, so token must have the role display and no other")

// FeedReader returns the body of a reply, for the caller that ctx names.
type FeedReader func(ctx context.Context, r *http.Request) ([]byte, error)

type feed struct {
	read   FeedReader
	lane   share.Lane
	weight int
	// readsHeader lets a caller send any token in Authorization.
	readsHeader bool
}

// ResultsFeed returns a handler for graphics tools, which poll a URL and can set no header. A refusal has the form
// of a GraphQL error.
//
// A reply depends on its URL alone, never on Authorization or Origin, so a cache can give it to anyone who has that URL.
func (s *Server) ResultsFeed(mediaType string, read FeedReader) http.Handler {
	return s.serveFeed(mediaType, feed{read: read, lane: share.Light, weight: feedWeight})
}

// BallotList is ResultsFeed for a large file that the staff need too, so it also reads Authorization. No cache keeps a reply to a token.
func (s *Server) BallotList(mediaType string, read FeedReader) http.Handler {
	return s.serveFeed(mediaType, feed{read: read, lane: share.Costly, weight: ballotListWeight, readsHeader: true})
}

func (s *Server) serveFeed(mediaType string, f feed) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		// An overlay is often a local file, which has no origin to allow. No cookie counts here, so no page gains anything.
		header.Set("Access-Control-Allow-Origin", "*")
		header.Set("Access-Control-Expose-Headers", "ETag, Retry-After")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Allow", "GET, HEAD, OPTIONS")
		header.Set("Cache-Control", "no-store")
		if r.Method == http.MethodOptions {
			header.Set("Access-Control-Allow-Headers", "*")
			if f.readsHeader {
				// The wildcard covers every header but this one.
				header.Add("Access-Control-Allow-Headers", "Authorization")
			}
			header.Set("Access-Control-Max-Age", fmt.Sprint(preflightLife.Seconds()))
			w.WriteHeader(http.StatusNoContent)
			return
		}

		token := strings.TrimSpace(r.URL.Query().Get("token"))
		inURL := token != ""
		if f.readsHeader && !inURL {
			token = r.Header.Get("Authorization")
		}
		body, etag, err := s.readFeed(r, token, inURL, f)
		if err != nil && r.Context().Err() != nil {
			// The caller has hung up, which is no failure to log.
			panic(http.ErrAbortHandler)
		}
		// A poll that is removed on the air has as many callers as it had before, so its 404 is kept like a result.
		if token == "" && (err == nil || isNotFound(err)) {
			header.Set("Cache-Control", forASecond)
		}
		if err != nil {
			s.refuse(w, graphqlJSON, withPlainStatus(err))
			return
		}
		header.Set("ETag", etag)
		// A proxy that compresses a reply makes its ETag weak, and a cache may list several.
		if slices.ContainsFunc(r.Header.Values("If-None-Match"), func(held string) bool { return held == "*" || strings.Contains(held, etag) }) {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		s.reply(w, mediaType, http.StatusOK, body)
	})
}

func (s *Server) readFeed(r *http.Request, token string, inURL bool, f feed) (body []byte, etag string, err error) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return nil, "", errOnlyGet
	}
	who, err := s.clientOf(r, token)
	if err != nil {
		return nil, "", err
	}
	if inURL && who.caller != nil && !who.caller.OnlyDisplays() {
		return nil, "", errNotOnlyDisplay
	}
	if err := s.quotas.chargeRequests(who, 1); err != nil {
		return nil, "", err
	}
	work, err := s.Scheduler.Begin(r.Context(), f.lane, f.weight)
	if err != nil {
		return nil, "", err
	}
	defer work.Done()
	body, err = f.read(work.In(who.in(r.Context())), r)
	digest := sha256.Sum256(body)
	return body, fmt.Sprintf(`"%x"`, digest[:etagBytes]), err
}

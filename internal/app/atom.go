package app

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/site"
)

// routeAtom serves a feed of each ranking, such as /feeds/hot.atom?group=go.
func (s *Server) routeAtom(mux *http.ServeMux) {
	articles, look := feature.Find[*article.Service](s.host), feature.Find[*site.Service](s.host)
	for _, order := range article.Orders {
		mux.Handle("/feeds/"+order.FeedFile(), s.API.ResultsFeed("application/atom+xml; charset=utf-8", func(ctx context.Context, r *http.Request) ([]byte, error) {
			boardID := cmp.Or(tidy(r.URL.Query().Get("board")), board.Main)
			return articles.Atom(ctx, siteOf(r), look.Current().Name, boardID, order, parameter(r, "group"), parameter(r, "poster"))
		}))
	}
}

// siteOf returns the address at which the caller has reached the server. Anyone may claim https, since
// that can only change the links in a reply to a safer scheme.
func siteOf(r *http.Request) url.URL {
	if strings.HasPrefix(strings.ToLower(r.Header.Get("X-Forwarded-Proto")), "https") {
		return url.URL{Scheme: "https", Host: r.Host}
	}
	return url.URL{Scheme: "http", Host: r.Host}
}

// parameter returns nil for one that is left out or empty.
func parameter(r *http.Request, name string) *string {
	if value := r.URL.Query().Get(name); value != "" {
		return &value
	}
	return nil
}

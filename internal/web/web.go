// Package web serves the pages. They are files that call the public API from the browser, so
// nothing here reads a store or a token. Their sources are embedded, and bundled when a page is first asked for.
package web

import (
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/ovation/ovation/internal/base/share"
)

// Config is what the pages need to know of their server.
type Config struct {
	// Address is where the server listens.
	Address *net.TCPAddr
	// Look returns the site's name, logo and colour as they are now.
	Look func() Look
	// CaptchaProvider is empty if guests are asked for no CAPTCHA.
	CaptchaProvider string
	// SignInURL is the operator's sign-in page, or empty if there is none.
	SignInURL string
	// Scheduler throttles the drawing of QR codes, each of which takes milliseconds.
	Scheduler *share.Scheduler
	// Origins are the other sites that may embed the pages.
	Origins []string
	// CheckOrigin reports whether a request is from no page, one of this server's or one of those sites'.
	CheckOrigin func(*http.Request) bool
}

// Register adds the pages and their files to mux.
func Register(mux *http.ServeMux, config Config) {
	// The home page is the page of the board main, with more beside it.
	mux.Handle("GET /{$}", withFeed(config.page("home", ownFilesOnly().withCaptcha(config.CaptchaProvider))))
	mux.Handle("GET /b/{id}", withFeed(config.page("home", ownFilesOnly().withCaptcha(config.CaptchaProvider).inFramesOf(config.Origins))))
	mux.Handle("GET /admin", config.page("admin", ownFilesOnly().withPictures()))
	mux.Handle("GET /playground", config.page("playground", ownFilesOnly().withGraphiQL()))
	// A show has the same pages as a poll. They tell from their address which of the two to follow.
	for _, ballot := range []string{"/polls/{id}", "/s/{code}"} {
		mux.Handle("GET "+ballot, config.page("ballot", ownFilesOnly().withPictures().withCaptcha(config.CaptchaProvider).inFramesOf(config.Origins)))
		mux.Handle("GET "+ballot+"/scoreboard", config.page("scoreboard", ownFilesOnly().withPictures().inAnyFrame()))
		mux.HandleFunc("GET "+ballot+qrCodeFile, config.serveQRCode)
	}
	for _, page := range []string{"/admin", "/playground", "/b/{id}", "/polls/{id}", "/polls/{id}/scoreboard", "/s/{code}", "/s/{code}/scoreboard"} {
		mux.HandleFunc("GET "+page+"/{$}", dropLastSlash)
	}
	mux.HandleFunc("GET /embed.js", config.serveEmbed)
	mux.Handle("GET /embed.js.map", http.RedirectHandler("/assets/embed.js.map", http.StatusFound))
	mux.Handle("GET /guest", config.page("guest", ownFilesOnly().withCaptcha(config.CaptchaProvider).inFramesOf(config.Origins)))
	mux.HandleFunc("GET /assets/{hash}/{name}", serveAsset)
	mux.HandleFunc("GET /assets/{name}", serveAsset)
}

// withFeed sends ?atom on to the board's Hot feed. A feed reader runs no script, and all boards have the same HTML,
// so that relative address is the only one by which the page can name its own feed.
func withFeed(page http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "atom" {
			page.ServeHTTP(w, r)
			return
		}
		feed := url.URL{Path: "/feeds/hot.atom"}
		if board := r.PathValue("id"); board != "" {
			feed.RawQuery = url.Values{"board": {board}}.Encode()
		}
		http.Redirect(w, r, feed.String(), http.StatusFound)
	}
}

func dropLastSlash(w http.ResponseWriter, r *http.Request) {
	target := url.URL{Path: strings.TrimSuffix(r.URL.Path, "/"), RawQuery: r.URL.RawQuery}
	http.Redirect(w, r, target.String(), http.StatusMovedPermanently)
}

// SignInLink returns a link that opens a page and signs in. A browser sends a fragment to no server.
func SignInLink(page, token string) string { return page + "#token=" + token }

package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/ovation/ovation/graph"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/site"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/web"
)

// routes returns the handler of all paths. Downloads end when serving does.
func (s *Server) routes(serving context.Context, resolvers *graph.API) http.Handler {
	pages := http.NewServeMux()
	captcha, _ := s.Authority.Captcha()
	web.Register(pages, web.Config{
		Address: s.address, CaptchaProvider: captcha, SignInURL: s.host.SignInURL, Scheduler: s.Scheduler,
		Origins: s.API.Origins(), CheckOrigin: s.API.CheckOrigin, Look: s.look,
	})

	mux := http.NewServeMux()
	mux.Handle("/graphql", s.API)
	mux.Handle("/export/{records}", s.API.Downloads(serving, s.exportFile))
	s.routeResultsFeed(mux, "/polls/{name}", resolvers.PollSummary)
	s.routeResultsFeed(mux, "/shows/{name}", resolvers.ShowSummary)
	mux.Handle("/polls/{name}/ballots.csv", s.API.BallotList(export.CSV.MediaType(), func(ctx context.Context, r *http.Request) ([]byte, error) {
		return resolvers.BallotList(ctx, r.PathValue("name"))
	}))
	s.routeAtom(mux)
	mux.Handle("/", pages)

	outer := http.NewServeMux()
	outer.Handle("/", s.unlessRetired(mux))
	outer.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	outer.HandleFunc("GET /readyz", s.serveReadiness)
	return outer
}

// unlessRetired refuses every request once a later release has taken over the stores. This server may not know that
// release's rules, such as which records are private.
func (s *Server) unlessRetired(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.retired.Err() == nil {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusServiceUnavailable)
		fmt.Fprintln(w, `{"errors":[{"message":"a later release has replaced this server; repeat the request","extensions":{"code":"UNAVAILABLE"}}]}`)
	})
}

// Ready returns why the server cannot take votes, or nil if it can.
func (s *Server) Ready() error {
	if s.stopping.Load() {
		return errors.New("the server is stopping")
	}
	var unready error
	for _, partition := range s.host.Partitions {
		unready = errors.Join(unready, partition.Ready())
	}
	return unready
}

func (s *Server) serveReadiness(w http.ResponseWriter, _ *http.Request) {
	if s.Ready() != nil {
		// The cause names the stores' hosts, and this path is public.
		http.Error(w, "not ready", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (s *Server) look() web.Look {
	current := feature.Find[*site.Service](s.host).Current()
	look := web.Look{Name: current.Name}
	input.Set(&look.LogoURL, current.LogoURL)
	input.Set(&look.Accent, current.Accent)
	return look
}

package transport

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rs/cors"
)

const preflightLife = 2 * time.Hour

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// newOrigins returns the policy on which other sites' pages may call the API.
func newOrigins(allowed []string) (*cors.Cors, error) {
	options := cors.Options{
		AllowedMethods: []string{http.MethodGet, http.MethodPost},
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{"Retry-After"},
		MaxAge:         int(preflightLife.Seconds()),
	}
	for _, text := range allowed {
		origin, err := cleanOrigin(text)
		if err != nil {
			return nil, err
		}
		options.AllowedOrigins = append(options.AllowedOrigins, origin)
	}
	if len(options.AllowedOrigins) == 0 {
		// To the library, an empty list allows all.
		options.AllowOriginFunc = func(string) bool { return false }
	}
	return cors.New(options), nil
}

// cleanOrigin returns an origin as a browser would send it.
func cleanOrigin(text string) (string, error) {
	if text == "*" {
		return text, nil
	}
	origin, err := url.Parse(strings.ToLower(text))
	if err != nil || origin.Scheme == "" || origin.Host == "" || strings.Trim(origin.Path, "/") != "" ||
		// Without the dot, https://*example.com would let in https://notexample.com.
		strings.Contains(strings.TrimPrefix(origin.Host, "*."), "*") {
		return "", fmt.Errorf("OVATION_ALLOWED_ORIGINS: %q is not an origin; write it like https://app.example.com or https://*.example.com, with no path", text)
	}
	return origin.Scheme + "://" + strings.TrimSuffix(origin.Host, defaultPorts[origin.Scheme]), nil
}

// Origins returns the allowed origins as a browser would write them.
func (s *Server) Origins() []string {
	origins := make([]string, len(s.AllowedOrigins))
	for i, text := range s.AllowedOrigins {
		// New has refused any that is not an origin.
		origins[i], _ = cleanOrigin(text)
	}
	return origins
}

// CheckOrigin reports whether a request is from no page, one of this server's or an allowed one.
func (s *Server) CheckOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	_, host, _ := strings.Cut(origin, "://")
	if origin == "" || strings.EqualFold(host, r.Host) || s.origins.OriginAllowed(r) {
		return true
	}
	s.logSparingly(slog.LevelWarn, "refused a page from another origin; to allow it, add the origin to OVATION_ALLOWED_ORIGINS",
		"origin", fmt.Sprintf("%.200s", origin))
	return false
}

// handleCORS answers a preflight. A foreign page cannot POST without one, nor read the reply to a GET.
func (s *Server) handleCORS(w http.ResponseWriter, r *http.Request) (answered bool) {
	if len(r.Header["Origin"]) == 0 {
		return false
	}
	preflight := r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
	if preflight && !s.CheckOrigin(r) {
		s.refuse(w, plainJSON, errForeignOrigin)
		return true
	}
	s.origins.HandlerFunc(w, r)
	return preflight
}

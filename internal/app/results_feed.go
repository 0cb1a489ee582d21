package app

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/ops/export"
)

const jsonType = "application/json; charset=utf-8"

var feedFiles = []struct {
	name, mediaType string
	encode          func(poll.Summary) ([]byte, error)
}{
	{"results.json", jsonType, func(summary poll.Summary) ([]byte, error) { return json.Marshal(summary) }},
	{"rows.json", jsonType, func(summary poll.Summary) ([]byte, error) { return json.Marshal(summary.Rows()) }},
	{"results.csv", export.CSV.MediaType(), func(summary poll.Summary) ([]byte, error) { return summary.Table().CSV() }},
}

// routeResultsFeed serves the feed's files in a folder whose wildcard, name, is what summarize takes.
func (s *Server) routeResultsFeed(mux *http.ServeMux, folder string, summarize func(ctx context.Context, name string) (poll.Summary, error)) {
	for _, file := range feedFiles {
		mux.Handle(folder+"/"+file.name, s.API.ResultsFeed(file.mediaType, func(ctx context.Context, r *http.Request) ([]byte, error) {
			summary, err := summarize(ctx, r.PathValue("name"))
			if err != nil {
				return nil, err
			}
			return file.encode(summary)
		}))
	}
}

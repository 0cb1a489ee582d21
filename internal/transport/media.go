package transport

import (
	"cmp"
	"mime"
	"strconv"
	"strings"
)

// The media types of a single response.
const (
	plainJSON   = "application/json; charset=utf-8"
	graphqlJSON = "application/graphql-response+json; charset=utf-8"
)

// parseAccept returns the JSON type of the highest quality, of equals the first, or "" for none; and whether an event stream will do.
func parseAccept(headers []string) (media string, streams bool) {
	best := 0.0
	for entry := range strings.SplitSeq(cmp.Or(strings.Join(headers, ","), "*/*"), ",") {
		name, parameters, _ := mime.ParseMediaType(entry)
		switch quality, _ := strconv.ParseFloat(cmp.Or(parameters["q"], "1"), 64); {
		case name == "text/event-stream":
			streams = quality > 0
		case quality <= best:
		case name == "application/graphql-response+json":
			media, best = graphqlJSON, quality
		case name == "application/json", name == "application/*", name == "*/*":
			media, best = plainJSON, quality
		}
	}
	return media, streams
}

func isJSON(contentType string) bool {
	// The usual value needs no parsing, which allocates.
	if contentType == "application/json" {
		return true
	}
	name, parameters, err := mime.ParseMediaType(contentType)
	charset := strings.ToLower(parameters["charset"])
	return err == nil && name == "application/json" && (charset == "" || charset == "utf-8" || charset == "utf8")
}

package transport

import (
	"mime"
	"strconv"
	"strings"
)

// mediaType is the form of a single response.
type mediaType uint8

const (
	noJSON mediaType = iota
	plainJSON
	graphqlJSON
)

// contentTypes are shared by all replies, and never changed.
var contentTypes = [...][]string{
	noJSON:      {"application/json; charset=utf-8"},
	plainJSON:   {"application/json; charset=utf-8"},
	graphqlJSON: {"application/graphql-response+json; charset=utf-8"},
}

// accept is what a client can read.
type accept struct {
	json   mediaType
	stream bool
}

// parseAccept takes the JSON type of the highest quality, and of equals the first.
func parseAccept(headers []string) (accepted accept) {
	all := strings.Join(headers, ",")
	if all == "" {
		return accept{json: plainJSON}
	}
	best := 0.0
	for entry := range strings.SplitSeq(strings.ToLower(all), ",") {
		name, parameters, _ := strings.Cut(entry, ";")
		quality, media := qualityOf(parameters), noJSON
		switch strings.TrimSpace(name) {
		case "application/graphql-response+json":
			media = graphqlJSON
		case "application/json", "application/*", "*/*":
			media = plainJSON
		case "text/event-stream":
			accepted.stream = quality > 0
		}
		if media != noJSON && quality > best {
			accepted.json, best = media, quality
		}
	}
	return accepted
}

func qualityOf(parameters string) float64 {
	for parameter := range strings.SplitSeq(parameters, ";") {
		if text, found := strings.CutPrefix(strings.TrimSpace(parameter), "q="); found {
			quality, _ := strconv.ParseFloat(text, 64)
			return quality
		}
	}
	return 1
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

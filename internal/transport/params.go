package transport

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/ovation/ovation/internal/fault"
	"github.com/ovation/ovation/internal/transport/document"
)

// params is a GraphQL request, however it arrived.
type params struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
	Extensions    struct {
		PersistedQuery *document.PersistedQuery `json:"persistedQuery"`
	} `json:"extensions"`
}

func (p *params) fromJSON(text []byte) error {
	if err := decodeJSON("the request", text, p); err != nil {
		return err
	}
	return p.check()
}

func (p *params) fromURL(rawQuery string) error {
	values, err := url.ParseQuery(rawQuery)
	if err != nil {
		return fault.New(fault.BadUserInput, "the URL's query cannot be read: %v", err)
	}
	p.Query, p.OperationName = values.Get("query"), values.Get("operationName")
	for name, target := range map[string]any{"variables": &p.Variables, "extensions": &p.Extensions} {
		if text := values.Get(name); text != "" {
			if err := decodeJSON(name, []byte(text), target); err != nil {
				return err
			}
		}
	}
	return p.check()
}

func (p *params) check() error {
	if p.Query == "" && p.Extensions.PersistedQuery == nil {
		return fault.New(fault.BadUserInput, `the request has no "query"`)
	}
	return nil
}

// decodeJSON keeps numbers as text, so that a decimal stays exact.
func decodeJSON(what string, text []byte, target any) error {
	// The decoder would put U+FFFD for each bad byte, and two different keys would become one.
	if !utf8.Valid(text) {
		return fault.New(fault.BadUserInput, "%s is not in UTF-8", what)
	}
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(target)
	mismatch, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case mismatch != nil && mismatch.Field != "":
		kind, _, _ := strings.Cut(mismatch.Value, " ")
		return fault.New(fault.BadUserInput, "%q in %s cannot be a JSON %s", mismatch.Field, what, kind)
	case mismatch != nil, len(text) == 0:
		return fault.New(fault.BadUserInput, "%s must be one JSON object", what)
	case err != nil:
		return fault.New(fault.BadUserInput, "%s is not JSON: %v", what, err)
	case decoder.InputOffset() < int64(len(text)):
		return fault.New(fault.BadUserInput, "%s goes on after its JSON object", what)
	}
	return nil
}

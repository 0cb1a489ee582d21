package transport

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"unicode/utf8"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/ovation/ovation/internal/base/fault"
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
	return cmp.Or(decodeJSON("the request", text, p), p.check())
}

func (p *params) fromURL(rawQuery string) error {
	values, err := url.ParseQuery(rawQuery)
	if err != nil {
		return fault.New(fault.BadUserInput, "the URL's query cannot be read: %v", err)
	}
	p.Query, p.OperationName = values.Get("query"), values.Get("operationName")
	decode := func(name string, target any) error {
		return decodeJSON(name, []byte(cmp.Or(values.Get(name), "null")), target)
	}
	return cmp.Or(decode("variables", &p.Variables), decode("extensions", &p.Extensions), p.check())
}

func (p *params) check() error {
	if p.Query == "" && p.Extensions.PersistedQuery == nil {
		return fault.New(fault.BadUserInput, `the request has no "query"`)
	}
	return nil
}

// The decoder is the one that Go 1.27 has as encoding/json/v2, which reads a ballot in a third of the time.
// These let in what encoding/json does, such as the half of an emoji that is left when JavaScript cuts a text.
var lenient = jsonv2.JoinOptions(jsonv2.MatchCaseInsensitiveNames(true), jsonv1.MatchCaseSensitiveDelimiter(true),
	jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(numberAsText)))

var kindNames = map[jsontext.Kind]string{'"': "string", '0': "number", 't': "bool", 'f': "bool", '[': "array", '{': "object"}

func decodeJSON(what string, text []byte, target any) error {
	// The decoder would put U+FFFD for each bad byte, and two different keys would become one.
	if !utf8.Valid(text) {
		return fault.New(fault.BadUserInput, "%s is not in UTF-8", what)
	}
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	err := jsonv2.Unmarshal(text, target, lenient)
	if err == nil {
		return nil
	}
	syntax, _ := errors.AsType[*jsontext.SyntacticError](err)
	mismatch, _ := errors.AsType[*jsonv2.SemanticError](err)
	switch {
	case syntax != nil && syntax.ByteOffset > 0 && json.Valid(text[:syntax.ByteOffset]):
		return fault.New(fault.BadUserInput, "%s goes on after its JSON object", what)
	case syntax != nil && len(text) > 0:
		return fault.New(fault.BadUserInput, "%s is not JSON: %v, after %d bytes", what, syntax.Err, syntax.ByteOffset)
	case mismatch != nil && mismatch.JSONPointer != "":
		return fault.New(fault.BadUserInput, "%.100q in %s cannot be a JSON %s", mismatch.JSONPointer.LastToken(), what, kindNames[mismatch.JSONKind])
	}
	return fault.New(fault.BadUserInput, "%s must be one JSON object", what)
}

// numberAsText keeps a decimal exact, and leaves any other value to the decoder.
func numberAsText(decoder *jsontext.Decoder, value *any) error {
	// Of two members with one name the later counts alone. The decoder would merge them.
	if *value = nil; decoder.PeekKind() != '0' {
		return errors.ErrUnsupported
	}
	number, err := decoder.ReadValue()
	*value = json.Number(number)
	return err
}

// Package document turns a request's text into an operation that is valid and within the limits.
package document

import (
	"fmt"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/ovation/ovation/internal/base/fault"
)

const (
	maxTokens  = 5000
	maxNesting = 100
	// A name is repeated for each element of a list, so a long alias would multiply the reply.
	maxNameBytes = 100
	// These keep the reply to a bad document small.
	maxReportedErrors = 10
	maxMessageLetters = 500
)

// Document is a valid text. It is never changed, so all requests share it.
type Document struct {
	Text   string
	Syntax *ast.QueryDocument
	// Tokens is a measure of the memory that it takes.
	Tokens int
	// Aliases counts the fields that have one. With any, it can ask for the same thing twice.
	Aliases    int
	operations map[*ast.OperationDefinition]*Operation
}

// Parse fails with a *fault.Error past a limit, and otherwise with a gqlerror.List.
func (c *Catalog) Parse(text string) (*Document, error) {
	source := &ast.Source{Input: text}
	tokens, err := countTokens(source)
	if err != nil {
		return nil, err
	}
	syntax, err := parser.ParseQuery(source)
	if err != nil {
		return nil, coded(errcode.ParseFailed, gqlerror.WrapIfUnwrapped(err))
	}
	if len(syntax.Operations) == 0 {
		return nil, coded(errcode.ValidationFailed, gqlerror.Errorf("no operation provided"))
	}
	// Before validation, whose work grows faster than the document.
	aliases, err := checkShape(syntax)
	if err != nil {
		return nil, err
	}
	if problems := validator.ValidateWithRules(c.schema, syntax, nil); len(problems) > 0 {
		return nil, coded(errcode.ValidationFailed, problems[:min(len(problems), maxReportedErrors)]...)
	}
	doc := &Document{Text: text, Syntax: syntax, Tokens: tokens, Aliases: aliases}
	if doc.operations, err = c.operationsOf(syntax); err != nil {
		return nil, err
	}
	if len(text) <= MaxCachedBytes {
		c.cache(doc)
	}
	return doc, nil
}

// Operation returns the operation with that name or, for an empty name, the only one.
func (d *Document) Operation(name string) (*Operation, error) {
	if name == "" && len(d.Syntax.Operations) > 1 {
		return nil, coded(errcode.ValidationFailed, gqlerror.Errorf("the document has several operations; choose one with operationName"))
	}
	if definition := d.Syntax.Operations.ForName(name); definition != nil {
		return d.operations[definition], nil
	}
	return nil, coded(errcode.ValidationFailed, gqlerror.Errorf("operation %s not found", name))
}

// countTokens leaves a text that cannot be read to the parser, which says where.
func countTokens(source *ast.Source) (int, error) {
	tokens, nesting := lexer.New(source), 0
	for count := range maxTokens + 1 {
		token, err := tokens.ReadToken()
		switch {
		case err != nil, token.Kind == lexer.EOF:
			return count, nil //nolint:nilerr // See above.
		case token.Kind == lexer.Name && len(token.Value) > maxNameBytes:
			return 0, fault.New(fault.LimitExceeded, "the document has a name longer than %d characters", maxNameBytes)
		case token.Kind == lexer.BraceL, token.Kind == lexer.BracketL:
			nesting++
		case token.Kind == lexer.BraceR, token.Kind == lexer.BracketR:
			nesting--
		}
		if nesting > maxNesting {
			return 0, fault.New(fault.LimitExceeded, "the document nests more than %d brackets deep", maxNesting)
		}
	}
	return 0, fault.New(fault.LimitExceeded, "the document has more than %d tokens; pass long values as variables", maxTokens)
}

func coded(code string, problems ...*gqlerror.Error) error {
	for _, problem := range problems {
		errcode.Set(problem, code)
		problem.Message = fmt.Sprintf("%.*s", maxMessageLetters, problem.Message)
	}
	return gqlerror.List(problems)
}

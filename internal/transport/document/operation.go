package document

import (
	"slices"
	"sync"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/ovation/ovation/internal/base/fault"
)

const maxMutations = 10

// Operation is one query, mutation or subscription of a Document.
type Operation struct {
	Definition *ast.OperationDefinition
	// RootFields has the response names of a mutation's or a subscription's top-level fields.
	RootFields map[string]bool
	// Contexts may keep gqlgen's contexts between executions, each of which has worked out the fields of every selection.
	Contexts sync.Pool

	schema *ast.Schema
	// notNull names the variables that stand where null may not. A default lets one be nullable, and gqlgen would panic on its null.
	notNull []string
	// fixedCost is zero if the cost depends on a variable.
	fixedCost Cost
}

// operationsOf walks a valid document once. It checks what validation does not, and rewrites what gqlgen would get wrong.
func (c *Catalog) operationsOf(syntax *ast.QueryDocument) (map[*ast.OperationDefinition]*Operation, error) {
	// The walk also visits each fragment alone, under a nil operation.
	of := map[*ast.OperationDefinition]*Operation{nil: {RootFields: map[string]bool{}}}
	for _, definition := range syntax.Operations {
		of[definition] = &Operation{Definition: definition, RootFields: map[string]bool{}, schema: c.schema}
	}
	maySkipSubscription := false
	onSelection := func(parent *ast.Definition, directives *ast.DirectiveList) {
		// Deferred fields arrive with the rest, as the directive allows. gqlgen would leave them for a second response.
		*directives = slices.DeleteFunc(*directives, func(directive *ast.Directive) bool { return directive.Name == "defer" })
		// Only @skip and @include can be left.
		maySkipSubscription = maySkipSubscription || (parent == c.schema.Subscription && len(*directives) > 0)
	}
	var events validator.Events
	events.OnInlineFragment(func(_ *validator.Walker, it *ast.InlineFragment) { onSelection(it.ObjectDefinition, &it.Directives) })
	events.OnFragmentSpread(func(_ *validator.Walker, it *ast.FragmentSpread) { onSelection(it.ObjectDefinition, &it.Directives) })
	events.OnField(func(walker *validator.Walker, field *ast.Field) {
		onSelection(field.ObjectDefinition, &field.Directives)
		if parent := field.ObjectDefinition; (parent == c.schema.Mutation || parent == c.schema.Subscription) && field.Name != "__typename" {
			of[walker.CurrentOperation].RootFields[field.Alias] = true
		}
	})
	events.OnValue(func(walker *validator.Walker, value *ast.Value) {
		operation := of[walker.CurrentOperation]
		if value.Kind == ast.Variable && value.ExpectedType != nil && value.ExpectedType.NonNull && !slices.Contains(operation.notNull, value.Raw) {
			operation.notNull = append(operation.notNull, value.Raw)
		}
		// A decimal written as a number keeps its digits. gqlgen would read it as a float.
		if value.Definition != nil && value.Definition.Name == "Decimal" && (value.Kind == ast.FloatValue || value.Kind == ast.IntValue) {
			value.Kind = ast.StringValue
		}
	})
	validator.Walk(c.schema, syntax, &events)

	for _, definition := range syntax.Operations {
		o := of[definition]
		if o.Definition.Operation == ast.Subscription && (len(o.RootFields) != 1 || maySkipSubscription) {
			return nil, coded(errcode.ValidationFailed, gqlerror.Errorf("a subscription selects exactly one top-level field, with no @skip or @include"))
		}
		if len(o.RootFields) > maxMutations {
			return nil, fault.New(fault.LimitExceeded, "one request may run at most %d mutations", maxMutations)
		}
		e := estimator{schema: c.schema}
		if cost := e.selections(o.Definition.SelectionSet, unsized); !e.usedVariable && e.err == nil {
			o.fixedCost = cost
		}
	}
	return of, nil
}

// Bind checks a request's variables, and returns them with their defaults and the operation's cost.
func (o *Operation) Bind(given map[string]any) (variables map[string]any, cost Cost, err error) {
	if variables, err = o.readVariables(given); err != nil {
		return nil, cost, err
	}
	e := estimator{schema: o.schema, variables: variables}
	if cost = o.fixedCost; cost == (Cost{}) {
		cost = e.selections(o.Definition.SelectionSet, unsized)
	}
	if e.err == nil && cost.Estimate > maxEstimate {
		return nil, cost, fault.New(fault.LimitExceeded, "the operation costs more than %d; ask for fewer fields or a smaller `first`", maxEstimate)
	}
	return variables, cost, e.err
}

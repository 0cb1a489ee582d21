package document

import (
	"sync"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/ovation/ovation/internal/base/fault"
)

const maxMutations = 10

// Operation is one query, mutation or subscription of a Document.
type Operation struct {
	Definition *ast.OperationDefinition
	// Mutations is how many mutations it runs.
	Mutations int

	// Contexts may keep gqlgen's contexts between executions, each of which has worked out the fields of every
	// selection. It is nil if a directive can make those depend on the variables.
	Contexts *sync.Pool

	schema *ast.Schema
	// required names the variables that may be left out but may not be null.
	required []string
	// fixedCost is zero if the cost depends on a variable.
	fixedCost Cost
}

func newOperation(schema *ast.Schema, definition *ast.OperationDefinition, required []string) (*Operation, error) {
	operation := &Operation{Definition: definition, schema: schema, required: required}
	root := rootFields{names: map[string]bool{}}
	root.collect(definition.SelectionSet)
	if definition.Operation == ast.Subscription {
		if err := checkSubscription(root); err != nil {
			return nil, err
		}
	}
	if definition.Operation == ast.Mutation {
		if operation.Mutations = len(root.names); operation.Mutations > maxMutations {
			return nil, fault.New(fault.LimitExceeded, "one request may run at most %d mutations", maxMutations)
		}
	}
	e := estimator{schema: schema}
	if cost := e.selections(definition.SelectionSet, unsized); !e.usedVariable && e.err == nil {
		operation.fixedCost = cost
	}
	return operation, nil
}

// Bind checks a request's variables, and returns them with their defaults and the operation's cost.
func (o *Operation) Bind(given map[string]any) (variables map[string]any, cost Cost, err error) {
	if variables, err = o.readVariables(given); err != nil {
		return nil, cost, err
	}
	for _, definition := range o.Definition.VariableDefinitions {
		if value, given := variables[definition.Variable]; given {
			variables[definition.Variable] = spellEnums(o.schema, definition.Definition, value)
		}
	}
	for _, name := range o.required {
		if value, set := variables[name]; set && value == nil {
			return nil, cost, coded(errcode.ValidationFailed, gqlerror.Errorf("variable $%s cannot be null where it is used; leave it out for the default", name))
		}
	}
	if cost = o.fixedCost; cost == (Cost{}) {
		e := estimator{schema: o.schema, variables: variables}
		if cost = e.selections(o.Definition.SelectionSet, unsized); e.err != nil {
			return nil, cost, e.err
		}
	}
	if cost.Estimate > maxEstimate {
		return nil, cost, fault.New(fault.LimitExceeded, "the operation costs more than %d; ask for fewer fields or a smaller `first`", maxEstimate)
	}
	return variables, cost, nil
}

package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
)

const (
	// MaxResultCost is the most that an execution may really cost, and maxEstimate the most that it may be expected to.
	MaxResultCost, maxEstimate = 100_000, 20_000
	maxPageSize                = 100

	lookupCost, scanCost, changeCost = 100, 12_000, 10_000
	aliasBytesPerCost                = 24
	// These lengths are assumed for lists that no argument bounds. Most of introspection's lists are empty.
	usualLength, usualIntrospectionLength, defaultLongest = 10, 3, 200

	unsized = -1
)

// mutationLanes has the lane for each of the schema's kinds of mutation.
var mutationLanes = map[string]share.Lane{
	"VOTE": share.Votes, "SIGN_IN": share.SignIns, "ORDER": share.Shop, "CHANGE": share.Changes, "VOID": share.Voids, "ERASURE": share.Erasures,
}

// price is what a @cost in the schema says. It is zero where there is none.
type price struct {
	kind           string
	longest, extra int
}

func priceOf(directives ast.DirectiveList) (p price) {
	if directive := directives.ForName("cost"); directive != nil {
		for _, argument := range directive.Arguments {
			switch argument.Name {
			case "kind":
				p.kind = argument.Value.Raw
			case "longest":
				p.longest, _ = strconv.Atoi(argument.Value.Raw)
			case "extra":
				p.extra, _ = strconv.Atoi(argument.Value.Raw)
			}
		}
	}
	return p
}

// OwnCost is a field's cost without its selections.
func OwnCost(field *ast.Field) int {
	if (len(field.Definition.Arguments) > 0 && !isIntrospection(field)) || priceOf(field.Definition.Directives).kind == "LOOKUP" {
		return lookupCost
	}
	return 1
}

func isIntrospection(field *ast.Field) bool {
	return strings.HasPrefix(field.ObjectDefinition.Name, "__")
}

// Cost is what the schema says of an operation before it runs. Its unit is one plain field.
type Cost struct {
	// Estimate is for lists of usual lengths. Worst is the most that it can be, up to MaxResultCost.
	Estimate, Worst int
	// Lane is for its kind of work: Light for reads, and for several mutations the last of their lanes.
	Lane share.Lane
}

// estimator adds up the cost of a valid operation.
type estimator struct {
	schema       *ast.Schema
	variables    map[string]any
	usedVariable bool
	err          error
}

// selections takes the page size of the connection that they are on, or unsized.
func (e *estimator) selections(selections ast.SelectionSet, pageSize int) (sum Cost) {
	for _, selection := range selections {
		var cost Cost
		switch selection := selection.(type) {
		case *ast.Field:
			cost = e.field(selection, pageSize)
		case *ast.InlineFragment:
			cost = e.selections(selection.SelectionSet, pageSize)
		case *ast.FragmentSpread:
			cost = e.selections(selection.Definition.SelectionSet, pageSize)
		}
		// Without a ceiling, nested pages would overflow.
		sum = Cost{min(sum.Estimate+cost.Estimate, MaxResultCost), min(sum.Worst+cost.Worst, MaxResultCost), max(sum.Lane, cost.Lane)}
	}
	return sum
}

func (e *estimator) field(field *ast.Field, pageSize int) Cost {
	price, asked := priceOf(field.Definition.Directives), e.askedLength(field)
	usual, longest, pageBelow := 1, 1, unsized
	switch {
	case field.Definition.Type.Elem == nil:
		pageBelow = asked
	case asked != unsized:
		usual, longest = asked, asked
	case pageSize != unsized:
		usual, longest = pageSize, pageSize
	case isIntrospection(field):
		usual, longest = usualIntrospectionLength, defaultLongest
	default:
		usual, longest = usualLength, cmp.Or(price.longest, defaultLongest)
	}
	each := e.selections(field.SelectionSet, pageBelow)
	each.Worst += priceOf(e.schema.Types[field.Definition.Type.Name()].Directives).extra

	own, extra, lane := OwnCost(field), price.extra+len(field.Alias)/aliasBytesPerCost, mutationLanes[price.kind]
	if price.kind == "SCAN" || e.hasScanningArgument(field) {
		extra += scanCost
	} else if lane >= share.Changes {
		extra += changeCost
	}
	return Cost{Estimate: own + usual*each.Estimate, Worst: own + extra + longest*each.Worst, Lane: lane}
}

func (e *estimator) hasScanningArgument(field *ast.Field) bool {
	return slices.ContainsFunc(field.Definition.Arguments, func(argument *ast.ArgumentDefinition) bool {
		if priceOf(argument.Directives).kind != "SCAN" {
			return false
		}
		value, _ := e.argument(field, argument.Name)
		return value != nil
	})
}

// askedLength reads the field's `first` or `ids`. What is wrong with them in any way but their size
// is for the resolver to say.
func (e *estimator) askedLength(field *ast.Field) int {
	length, name := int64(1), "first"
	if value, takes := e.argument(field, name); takes {
		length, _ = graphql.UnmarshalInt64(value)
	} else if value, takes := e.argument(field, "ids"); !takes {
		return unsized
	} else if ids, isList := value.([]any); isList {
		length, name = int64(len(ids)), "ids"
	}
	if length > maxPageSize {
		e.err = fault.New(fault.LimitExceeded, "`%s` of %s asks for %d; the most is %d", name, field.Name, length, maxPageSize)
	}
	return int(min(max(length, 1), maxPageSize))
}

func (e *estimator) argument(field *ast.Field, name string) (value any, takes bool) {
	definition := field.Definition.Arguments.ForName(name)
	if definition == nil {
		return nil, false
	}
	source := definition.DefaultValue
	if given := field.Arguments.ForName(name); given != nil {
		e.usedVariable = e.usedVariable || given.Value.Kind == ast.Variable
		if _, set := e.variables[given.Value.Raw]; set || given.Value.Kind != ast.Variable {
			source = given.Value
		}
	}
	value, _ = source.Value(e.variables)
	return value, true
}

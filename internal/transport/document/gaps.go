package document

import (
	"slices"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"
)

// rewrite changes what gqlgen would get wrong in a valid document.
func (c *Catalog) rewrite(syntax *ast.QueryDocument) {
	// Deferred fields arrive with the rest, as the directive allows. gqlgen would leave them for a
	// second response, and an operation here has one.
	isDefer := func(directive *ast.Directive) bool { return directive.Name == "defer" }
	var events validator.Events
	events.OnInlineFragment(func(_ *validator.Walker, fragment *ast.InlineFragment) {
		fragment.Directives = slices.DeleteFunc(fragment.Directives, isDefer)
	})
	events.OnFragmentSpread(func(_ *validator.Walker, spread *ast.FragmentSpread) {
		spread.Directives = slices.DeleteFunc(spread.Directives, isDefer)
	})
	// A decimal written as a number keeps its digits. gqlgen would read it as a float.
	events.OnValue(func(_ *validator.Walker, value *ast.Value) {
		if value.Definition != nil && value.Definition.Name == "Decimal" && (value.Kind == ast.FloatValue || value.Kind == ast.IntValue) {
			value.Kind = ast.StringValue
		}
	})
	validator.Walk(c.schema, syntax, &events)
}

// requiredVariables finds the nullable variables that stand where null may not, which a default
// makes valid. Given null all the same, gqlgen would panic or read it as zero.
func (c *Catalog) requiredVariables(syntax *ast.QueryDocument) map[*ast.OperationDefinition][]string {
	required := map[*ast.OperationDefinition][]string{}
	var events validator.Events
	events.OnValue(func(walker *validator.Walker, value *ast.Value) {
		if value.Kind == ast.Variable && walker.CurrentOperation != nil &&
			value.ExpectedType != nil && value.ExpectedType.NonNull && !value.VariableDefinition.Type.NonNull {
			required[walker.CurrentOperation] = append(required[walker.CurrentOperation], value.Raw)
		}
	})
	validator.Walk(c.schema, syntax, &events)
	return required
}

// checkSubscription makes sure of exactly one field whatever the variables, which validation does not.
func checkSubscription(root rootFields) error {
	if len(root.names) != 1 || root.conditional {
		return coded(errcode.ValidationFailed, gqlerror.Errorf("a subscription selects exactly one top-level field, with no @skip or @include"))
	}
	return nil
}

// rootFields are an operation's top-level fields, by their names in the response.
type rootFields struct {
	names       map[string]bool
	conditional bool
}

func (r *rootFields) collect(selections ast.SelectionSet) {
	for _, selection := range selections {
		var directives ast.DirectiveList
		switch selection := selection.(type) {
		case *ast.Field:
			directives = selection.Directives
			if selection.Name != "__typename" {
				r.names[selection.Alias] = true
			}
		case *ast.InlineFragment:
			directives = selection.Directives
			r.collect(selection.SelectionSet)
		case *ast.FragmentSpread:
			directives = selection.Directives
			r.collect(selection.Definition.SelectionSet)
		}
		r.conditional = r.conditional || directives.ForName("skip") != nil || directives.ForName("include") != nil
	}
}

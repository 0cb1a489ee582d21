package document

import (
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// Effect is the kind of work that an operation does. One with several mutations has the last of their kinds in this order.
type Effect int

// The effects. The schema's CostKind describes them.
const (
	Reads Effect = iota
	Votes
	SignsIn
	Orders
	Changes
	Voids
	Erases
)

var effects = map[string]Effect{"VOTE": Votes, "SIGN_IN": SignsIn, "ORDER": Orders, "CHANGE": Changes, "VOID": Voids, "ERASURE": Erases}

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

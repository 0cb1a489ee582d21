package transport

import (
	"context"
	"strings"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// sameWork is one field of one object with the same arguments, under whatever alias.
type sameWork struct {
	object any
	call   string
}

// memoize returns a middleware for one execution, in which a resolver that is asked the same thing twice runs once.
func memoize(inner graphql.FieldMiddleware) graphql.FieldMiddleware {
	var calls, results sync.Map
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		field := graphql.GetFieldContext(ctx)
		if !field.IsResolver || field.Object == "Mutation" || field.Object == "Subscription" {
			return inner(ctx, next)
		}
		call, written := calls.Load(field.Field.Field)
		if !written {
			call, _ = calls.LoadOrStore(field.Field.Field, asWritten(field.Field.Field))
		}
		work := sameWork{call: call.(string)}
		if field.Parent != nil {
			work.object = field.Parent.Result
		}
		result, _ := results.LoadOrStore(work, sync.OnceValues(func() (any, error) { return next(ctx) }))
		return inner(ctx, func(context.Context) (any, error) { return result.(func() (any, error))() })
	}
}

// asWritten names a variable and leaves its value out, since that may be a megabyte and be used in every field.
func asWritten(field *ast.Field) string {
	parts := []string{field.Name}
	for _, argument := range field.Arguments {
		parts = append(parts, argument.Name+":"+argument.Value.String())
	}
	return strings.Join(parts, " ")
}

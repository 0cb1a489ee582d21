package transport

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/transport/document"
)

// operation is a request that is valid, within the limits and paid for.
type operation struct {
	document   *document.Document
	definition *ast.OperationDefinition
	variables  map[string]any
	cost       document.Cost
	contexts   *sync.Pool
}

func (o operation) kind() ast.Operation { return o.definition.Operation }

// prepare is the way in for every transport.
func (s *Server) prepare(ctx context.Context, who client, request *params) (op operation, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = recovered(ctx, value)
		}
	}()
	if err := s.quotas.chargeRequests(who, 1); err != nil {
		return op, err
	}
	if op.document, err = s.findDocument(ctx, who, request); err != nil {
		return op, err
	}
	chosen, err := op.document.Operation(request.OperationName)
	if err != nil {
		return op, err
	}
	op.definition, op.contexts = chosen.Definition, chosen.Contexts
	if op.variables, op.cost, err = chosen.Bind(request.Variables); err != nil || op.kind() == ast.Subscription {
		return op, err
	}
	if chosen.Mutations > 1 {
		if err := s.quotas.chargeRequests(who, chosen.Mutations-1); err != nil {
			return op, err
		}
	}
	return op, s.quotas.chargeWork(who, op.cost.Estimate/costPerToken)
}

func (s *Server) findDocument(ctx context.Context, who client, request *params) (doc *document.Document, err error) {
	persisted := request.Extensions.PersistedQuery
	if request.Query == "" {
		return s.documents.Persisted(persisted)
	}
	if doc = s.documents.Cached(request.Query); doc == nil {
		if err := s.quotas.chargeWork(who, len(request.Query)/newBytesPerToken); err != nil {
			return nil, err
		}
		if doc, err = s.parse(ctx, who, request.Query); err != nil {
			return nil, err
		}
	}
	if persisted != nil {
		err = s.documents.Persist(persisted, doc)
	}
	return doc, err
}

// answer runs a query or a mutation that has been admitted, and appends its response to buffer.
func (s *Server) answer(ctx context.Context, who client, work *share.Work, op operation, buffer []byte) []byte {
	// A ban may have taken the caller's roles while the request waited.
	who = s.current(who)
	return appendResponse(buffer, s.execute(identity.With(ctx, who.caller, who.address), work, op, &who))
}

// execute runs an operation once. For a subscription, that gives its present value. The payer, if there
// is one, is charged for what it costs beyond the estimate.
func (s *Server) execute(ctx context.Context, work *share.Work, op operation, payer *client) *graphql.Response {
	resolve := resolvePlainly
	if op.light() && s.render != nil {
		resolve = s.render
	}
	if op.document.Aliases > 0 {
		resolve = memoize(resolve)
	}
	if op.light() {
		return s.dispatch(work.In(ctx), op, resolve)
	}
	var charge func(int) error
	if payer != nil {
		who := *payer
		charge = func(tokens int) error { return s.quotas.chargeWork(who, tokens) }
	}
	meter := newMeter(op, charge)
	work.OnScan = meter.scan
	response := s.dispatch(work.In(ctx), op, meter.around(resolve))
	if err := meter.stopped(); err != nil && !meter.mutates {
		return &graphql.Response{Errors: s.presentAll(err)}
	} else if err != nil {
		response.Errors = slices.CompactFunc(response.Errors, func(a, b *gqlerror.Error) bool { return a.Message == b.Message })
	}
	return response
}

func (s *Server) dispatch(ctx context.Context, op operation, resolve graphql.FieldMiddleware) (response *graphql.Response) {
	defer func() {
		if value := recover(); value != nil {
			response = &graphql.Response{Errors: s.presentAll(recovered(ctx, value))}
		}
	}()
	run := op.borrowContext()
	run.Variables, run.ResolverMiddleware, run.RootResolverMiddleware = op.variables, resolve, rootMiddleware(op)
	next, ctx := s.executor.DispatchOperation(ctx, run)
	if response = next(ctx); response == nil {
		// gqlgen gives nothing once the context has ended.
		response = &graphql.Response{Errors: gqlerror.List{s.present(ctx, fault.Outage(context.Cause(ctx)))}}
	}
	op.returnContext(run)
	return response
}

func (o operation) borrowContext() *graphql.OperationContext {
	if o.contexts != nil {
		if used, found := o.contexts.Get().(*graphql.OperationContext); found {
			return used
		}
	}
	return &graphql.OperationContext{
		RawQuery: o.document.Text, Doc: o.document.Syntax, Operation: o.definition, OperationName: o.definition.Name, RecoverFunc: recovered,
	}
}

// returnContext keeps nothing of the caller's.
func (o operation) returnContext(run *graphql.OperationContext) {
	if o.contexts != nil {
		run.Variables, run.ResolverMiddleware, run.RootResolverMiddleware = nil, nil, nil
		o.contexts.Put(run)
	}
}

// rootMiddleware runs no mutation after one that has failed. The failure makes the whole data null, so
// the caller would never learn what the later ones had done.
func rootMiddleware(op operation) graphql.RootFieldMiddleware {
	failed := false
	return func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
		if op.kind() != ast.Mutation {
			return next(ctx)
		}
		if failed {
			return graphql.Null
		}
		result := next(ctx)
		failed = result == graphql.Null
		return result
	}
}

// appendResponse copies the data as gqlgen wrote it, where encoding/json would scan it again.
func appendResponse(buffer []byte, response *graphql.Response) []byte {
	buffer = append(buffer, '{')
	if len(response.Errors) > 0 {
		buffer = append(buffer, `"errors":`...)
		buffer = append(buffer, mustJSON(response.Errors)...)
		if response.Data == nil {
			return append(buffer, '}')
		}
		buffer = append(buffer, ',')
	}
	buffer = append(buffer, `"data":`...)
	buffer = append(buffer, response.Data...)
	return append(buffer, '}')
}

// mustJSON is for values built of strings and numbers, which always encode.
func mustJSON(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

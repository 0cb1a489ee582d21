package transport

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/transport/document"
)

// A new document longer than a ballot with its arguments written in is parsed in a lane, since validating it can take many milliseconds.
const shortDocumentBytes = 400

// operation is a request that is valid, within the limits and paid for.
type operation struct {
	*document.Operation
	document  *document.Document
	variables map[string]any
	cost      document.Cost
}

func (o operation) kind() ast.Operation { return o.Definition.Operation }

// admit is the way in for every transport. A query or a mutation waits here for its lane, and a subscription later, for each value.
func (s *Server) admit(ctx context.Context, who client, held *admission, request *params) (op operation, err error) {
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
	if op.Operation, err = op.document.Operation(request.OperationName); err != nil {
		return op, err
	}
	if op.variables, op.cost, err = op.Bind(request.Variables); err != nil || op.kind() == ast.Subscription {
		return op, err
	}
	// Each mutation counts as a request, and the first has been paid for.
	if err := s.quotas.chargeRequests(who, len(op.RootFields)-1); err != nil {
		return op, err
	}
	if err := s.quotas.chargeWork(who, op.cost.Estimate/costPerToken); err != nil {
		return op, err
	}
	lane, weight := op.lane(who)
	held.work, err = s.Scheduler.Begin(ctx, lane, weight)
	return op, err
}

func (s *Server) findDocument(ctx context.Context, who client, request *params) (_ *document.Document, err error) {
	text := request.Query
	if persisted := request.Extensions.PersistedQuery; persisted != nil {
		if text, err = s.documents.TextOf(persisted, text); err != nil {
			return nil, err
		}
	}
	if doc, found := s.documents.Cached(text); found {
		return doc, nil
	}
	if err := s.quotas.chargeWork(who, len(text)/newBytesPerToken); err != nil {
		return nil, err
	}
	if len(text) > shortDocumentBytes && !who.trusted() {
		work, err := s.Scheduler.Begin(ctx, share.Parsing, 1)
		if err != nil {
			return nil, err
		}
		defer work.Done()
		// A crowd sends its first document at once, and only the first in the queue need parse it.
		if doc, found := s.documents.Cached(text); found {
			return doc, nil
		}
	}
	return s.documents.Parse(text)
}

// answer runs a query or a mutation that has been admitted, and returns its response.
func (s *Server) answer(ctx context.Context, who client, work *share.Work, op operation) []byte {
	// A ban may have taken the caller's roles while the request waited.
	who = s.current(who)
	return encode(s.execute(who.in(ctx), work, op, who))
}

// execute runs an operation once. For a subscription, that gives its present value. The payer is charged for what it
// costs beyond the estimate.
func (s *Server) execute(ctx context.Context, work *share.Work, op operation, payer client) *graphql.Response {
	if op.light() {
		return s.dispatch(work.In(ctx), op, s.Render)
	}
	m := &meter{mutates: op.kind() == ast.Mutation, paidTokens: op.cost.Estimate / costPerToken}
	m.charge = func(tokens int) error { return s.quotas.chargeWork(payer, tokens) }
	work.OnScan = func(rows int) error { return m.add(0, rows) }
	response := s.dispatch(work.In(ctx), op, m.around)
	if err := m.stopped(); err != nil && !m.mutates {
		return s.failed(err)
	} else if err != nil {
		response.Errors = slices.CompactFunc(response.Errors, func(a, b *gqlerror.Error) bool { return a.Message == b.Message })
	}
	return response
}

func (s *Server) dispatch(ctx context.Context, op operation, aroundFields graphql.FieldMiddleware) (response *graphql.Response) {
	defer func() {
		if value := recover(); value != nil {
			response = s.failed(recovered(ctx, value))
		}
	}()
	if op.document.Aliases > 0 {
		aroundFields = memoize(aroundFields)
	}
	run, _ := op.Contexts.Get().(*graphql.OperationContext)
	if run == nil {
		run = &graphql.OperationContext{Doc: op.document.Syntax, Operation: op.Definition, RecoverFunc: recovered}
	}
	run.Variables, run.ResolverMiddleware, run.RootResolverMiddleware = op.variables, aroundFields, rootMiddleware(op)
	next, ctx := s.executor.DispatchOperation(ctx, run)
	if response = next(ctx); response == nil {
		// gqlgen gives nothing once the context has ended.
		response = &graphql.Response{Errors: gqlerror.List{s.present(ctx, fault.Outage(context.Cause(ctx)))}}
	}
	// A directive can make the fields that the context has worked out depend on this request's variables.
	if !strings.Contains(op.document.Text, "@") {
		run.Variables, run.ResolverMiddleware, run.RootResolverMiddleware = nil, nil, nil
		op.Contexts.Put(run)
	}
	return response
}

// rootMiddleware runs no mutation after one that has failed. The failure makes the whole data null, so
// the caller would never learn what the later ones had done.
func rootMiddleware(op operation) graphql.RootFieldMiddleware {
	failed := false
	return func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
		if failed {
			return graphql.Null
		}
		result := next(ctx)
		if op.kind() == ast.Mutation {
			failed = result == graphql.Null
		}
		return result
	}
}

// encode copies the data as gqlgen wrote it, where encoding/json would scan it again.
func encode(response *graphql.Response) []byte {
	if len(response.Errors) == 0 {
		return slices.Concat([]byte(`{"data":`), response.Data, closingBrace)
	}
	if response.Data == nil {
		return slices.Concat([]byte(`{"errors":`), mustJSON(response.Errors), closingBrace)
	}
	return slices.Concat([]byte(`{"errors":`), mustJSON(response.Errors), []byte(`,"data":`), response.Data, closingBrace)
}

// mustJSON is for values built of strings and numbers, which always encode.
func mustJSON(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

package transport

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/live"
	"github.com/ovation/ovation/internal/transport/document"
)

// watch hands a subscription to the hub.
func (s *Server) watch(who client, op operation, sink live.Sink) (stop func(), err error) {
	// Maps encode in the order of their keys, so equal variables give equal text.
	variables := mustJSON(op.variables)
	if len(op.document.Text)+len(variables) > document.MaxCachedBytes {
		return nil, fault.New(fault.LimitExceeded, "a subscription's document and variables may have %d bytes together", document.MaxCachedBytes)
	}
	if who.caller.Access() > identity.PublicAccess {
		sink = accessSink{Sink: sink, server: s, who: who}
	}
	key := sha256.Sum256(slices.Concat(variables, []byte(op.Definition.Name+"\n"+op.document.Text)))
	watcher, err := s.Hub.Watch(live.Query{
		Key:       string(key[:]),
		Execute:   func(ctx context.Context) live.Result { return liveResult(s.executeLive(ctx, op)) },
		AwaitSent: s.writers.awaitSent,
		Admit:     func() (func(), error) { return s.quotas.openDocument(who, op) },
	}, who.caller, who.address, sink)
	return watcher.Stop, err
}

// accessSink ends a subscription whose watcher has lost a role that gave it access. Executions are shared, so no resolver would notice.
type accessSink struct {
	live.Sink
	server *Server
	who    client
}

func (s accessSink) Deliver(value []byte) {
	if s.server.current(s.who).caller.Access() >= s.who.caller.Access() {
		s.Sink.Deliver(value)
	} else {
		s.Fail(mustJSON(s.server.failed(fault.New(fault.Forbidden, "this token has lost its roles")).Errors))
	}
}

// executeLive works out a subscription's value, in its lane like a query. One for a single user is charged to that user.
func (s *Server) executeLive(ctx context.Context, op operation) *graphql.Response {
	var payer client
	if address := identity.Address(ctx); address.IsValid() {
		payer = client{caller: identity.Bearer(ctx), address: address}
	}
	tokens := op.cost.Estimate / costPerToken
	if !op.light() {
		// It may wait long for its lane, and meanwhile has a place that other users' executions need.
		tokens = max(tokens, 1)
	}
	if err := s.quotas.chargeWork(payer, tokens); err != nil {
		return s.failed(err)
	}
	work, err := s.Scheduler.Begin(ctx, op.readingLane(identity.IsStaff(ctx)), op.cost.Worst)
	if err != nil {
		return &graphql.Response{Errors: gqlerror.List{s.present(ctx, err)}}
	}
	defer work.Done()
	return s.execute(ctx, work, op, payer)
}

// liveResult sends a value with errors in its fields as a query would, unless a store was down:
// a watcher is better off with its last value than with holes in a new one.
func liveResult(response *graphql.Response) live.Result {
	has := func(code fault.Code) bool {
		return slices.ContainsFunc(response.Errors, func(shown *gqlerror.Error) bool { return codeOf(shown) == code })
	}
	if has(fault.Unavailable) || response.Data == nil {
		return live.Result{Body: mustJSON(response.Errors), Failed: true, Transient: has(fault.Unavailable) || has(fault.Internal) || has(fault.RateLimited)}
	}
	// Fields fail in any order, and the same value must give the same bytes.
	slices.SortStableFunc(response.Errors, func(a, b *gqlerror.Error) int { return strings.Compare(a.Path.String(), b.Path.String()) })
	return live.Result{Body: encode(response)}
}

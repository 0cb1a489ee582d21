package transport

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/transport/document"
)

// These cost as much as one field: rows that SQL counts or passes over, and bytes of a text or an alias.
const rowsPerCost, bytesPerCost = 50, 64

var errResultTooCostly = fault.New(fault.LimitExceeded,
	"the result costs more than %d with its lists at their real lengths; ask for fewer fields or a smaller `first`", document.MaxResultCost)

// meter adds up what one execution really costs, and stops it at the limit or when its caller's rate runs out.
type meter struct {
	mutates bool
	// charge takes tokens from the caller's rate. It is nil where nobody pays.
	charge func(tokens int) error

	fields, scanned, paidTokens atomic.Int64
	charging                    sync.Mutex
	failure                     atomic.Pointer[error]
}

func newMeter(op operation, charge func(tokens int) error) *meter {
	m := &meter{mutates: op.kind() == ast.Mutation}
	// A mutation has taken effect by now, so its caller's rate must not cost them the reply.
	if !m.mutates {
		m.charge = charge
	}
	m.paidTokens.Store(int64(op.cost.Estimate / costPerToken))
	return m
}

func (m *meter) around(inner graphql.FieldMiddleware) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		field := graphql.GetFieldContext(ctx)
		if err := m.stopped(); err != nil && m.mayStop(field) {
			return nil, err
		}
		value, err := inner(ctx, next)
		cost := document.OwnCost(field.Field.Field) + (len(field.Field.Alias)+lengthOf(value))/bytesPerCost
		if m.fields.Add(int64(cost)) > document.MaxResultCost {
			m.stop(errResultTooCostly)
		}
		m.collect()
		return value, err
	}
}

// mayStop spares all of a mutation's reply but its lists, so that the caller still learns what it did.
func (m *meter) mayStop(field *graphql.FieldContext) bool {
	return !m.mutates || (field.Parent != nil && field.Parent.Index != nil && field.Object != "UserError")
}

func lengthOf(value any) int {
	switch value := value.(type) {
	case string:
		return len(value)
	case *string:
		if value != nil {
			return len(*value)
		}
	case []int:
		return len(value)
	case []string:
		length := len(value) * len(`"",`)
		for _, text := range value {
			length += len(text)
		}
		return length
	}
	return 0
}

func (m *meter) scan(rows int) error {
	m.scanned.Add(int64(rows / rowsPerCost))
	m.collect()
	return m.stopped()
}

// collect charges for the cost that has run past what the caller has paid.
func (m *meter) collect() {
	tokens := (m.fields.Load() + m.scanned.Load()) / costPerToken
	if m.charge == nil || tokens <= m.paidTokens.Load() {
		return
	}
	m.charging.Lock()
	defer m.charging.Unlock()
	if due := tokens - m.paidTokens.Load(); due > 0 {
		m.paidTokens.Store(tokens)
		if err := m.charge(int(due)); err != nil {
			m.stop(err)
		}
	}
}

func (m *meter) stop(cause error) { m.failure.CompareAndSwap(nil, &cause) }

func (m *meter) stopped() error {
	if cause := m.failure.Load(); cause != nil {
		return *cause
	}
	return nil
}

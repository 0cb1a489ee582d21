package transport

import (
	"cmp"
	"context"
	"sync"

	"github.com/99designs/gqlgen/graphql"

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
	// charge takes tokens from the caller's rate.
	charge func(tokens int) error

	mu                          sync.Mutex
	fields, scanned, paidTokens int
	failure                     error
}

// add counts the cost of fields and of rows, charges for what has run past the tokens paid, and returns why the execution must stop.
func (m *meter) add(fields, rows int) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scanned += rows / rowsPerCost
	if m.fields += fields; m.fields > document.MaxResultCost {
		m.failure = cmp.Or(m.failure, error(errResultTooCostly))
	}
	// A mutation has taken effect by now, so its caller's rate must not cost them the reply.
	if due := (m.fields+m.scanned)/costPerToken - m.paidTokens; due > 0 && !m.mutates {
		m.paidTokens += due
		m.failure = cmp.Or(m.failure, m.charge(due))
	}
	return m.failure
}

func (m *meter) stopped() error { return m.add(0, 0) }

func (m *meter) around(ctx context.Context, next graphql.Resolver) (any, error) {
	field := graphql.GetFieldContext(ctx)
	if err := m.stopped(); err != nil && m.mayStop(field) {
		return nil, err
	}
	value, err := next(ctx)
	// The field has its value by now, so a failure stops the next one.
	_ = m.add(document.OwnCost(field.Field.Field)+(len(field.Field.Alias)+lengthOf(value))/bytesPerCost, 0)
	return value, err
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

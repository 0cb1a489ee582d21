package graph

import (
	"context"

	"github.com/ovation/ovation/internal/feature/poll"
)

func (p pollFields) Outcome(ctx context.Context, of *poll.Poll) (*poll.Outcome, error) {
	outcome := of.Outcome()
	return ifResultsVisible(ctx, p, of, outcome, outcome != nil)
}

func (p pollFields) Mean(ctx context.Context, of *poll.Poll) (*float64, error) {
	mean := of.Mean()
	return ifResultsVisible(ctx, p, of, mean, mean != nil)
}

func (p pollFields) Winners(ctx context.Context, of *poll.Poll) ([]*poll.Result, error) {
	winners := of.Winners()
	return ifResultsVisible(ctx, p, of, winners, winners != nil)
}

// ifResultsVisible hides a value that tells of the counts. Where there is none it does not ask who is calling, which can cost a query.
func ifResultsVisible[T any](ctx context.Context, p pollFields, of *poll.Poll, value T, exists bool) (hidden T, err error) {
	if exists {
		if visible, err := p.resultsVisible(ctx, of); !visible {
			return hidden, err
		}
	}
	return value, nil
}

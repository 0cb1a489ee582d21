package graph

import (
	"context"

	"github.com/ovation/ovation/internal/feature/poll"
)

func (p pollFields) Outcome(ctx context.Context, of *poll.Poll) (*poll.Outcome, error) { panic("todo") }

func (p pollFields) Mean(ctx context.Context, of *poll.Poll) (*float64, error) { panic("todo") }

func (p pollFields) Winners(ctx context.Context, of *poll.Poll) ([]*poll.Result, error) {
	winners := of.Winners()
	if winners == nil {
		return nil, nil
	}
	if visible, err := p.resultsVisible(ctx, of); !visible {
		return nil, err
	}
	return winners, nil
}

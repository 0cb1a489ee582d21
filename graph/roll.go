package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/feature/roll"
)

func (q query) Roll(ctx context.Context, id string) (*roll.Roll, error) { panic("todo") }

func (q query) Rolls(ctx context.Context, first int, after *string) (*model.RollConnection, error) {
	panic("todo")
}

func (m mutation) RollCreate(ctx context.Context, in roll.CreateInput, key *string) (*generated.RollPayload, error) {
	panic("todo")
}

func (m mutation) RollUpdate(ctx context.Context, id string, in roll.UpdateInput) (*generated.RollPayload, error) {
	panic("todo")
}

func (m mutation) RollRemove(ctx context.Context, id string) (*generated.RemovePayload, error) {
	panic("todo")
}

func (r rollFields) Members(ctx context.Context, of *roll.Roll, search *string, first int, after *string) (*model.MemberConnection, error) {
	panic("todo")
}

func (p pollFields) Roll(ctx context.Context, of *poll.Poll) (*roll.Roll, error) { panic("todo") }

func (p pollFields) NonVoters(ctx context.Context, of *poll.Poll, search *string, first int, after *string) (*model.MemberConnection, error) {
	panic("todo")
}

func (p pollFields) ViewerWeight(ctx context.Context, of *poll.Poll) (*money.Decimal, error) {
	panic("todo")
}

func (p pollFields) ViewerRepresents(ctx context.Context, of *poll.Poll) ([]*poll.Represented, error) {
	panic("todo")
}

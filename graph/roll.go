package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/identity"
)

func (q query) Roll(ctx context.Context, id string) (*roll.Roll, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return q.services.Rolls.Get(ctx, id)
}

func (q query) Rolls(ctx context.Context, first int, after *string) (*model.RollConnection, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return q.services.Rolls.List(ctx, page.Request{First: first, After: after})
}

func rollPayload(subject *roll.Roll, err error) (*generated.RollPayload, error) {
	refusals, err := userErrors(err)
	return &generated.RollPayload{Roll: subject, UserErrors: refusals}, err
}

func (m mutation) RollCreate(ctx context.Context, in roll.CreateInput, key *string) (*generated.RollPayload, error) {
	return rollPayload(guarded2(ctx, requireAdmin, m.services.Rolls.Add, in, key))
}

func (m mutation) RollUpdate(ctx context.Context, id string, in roll.UpdateInput) (*generated.RollPayload, error) {
	return rollPayload(guarded2(ctx, requireAdmin, m.services.Polls.UpdateRoll, id, in))
}

func (m mutation) RollRemove(ctx context.Context, id string) (*generated.RemovePayload, error) {
	return removeAsAdmin(ctx, m.services.Polls.RemoveRoll, id)
}

// Members checks no role, since only the staff are ever given a Roll.
func (r rollFields) Members(ctx context.Context, of *roll.Roll, search *string, first int, after *string) (*model.MemberConnection, error) {
	return r.services.Rolls.Members(ctx, of, search, page.Request{First: first, After: after})
}

func (p pollFields) Roll(ctx context.Context, of *poll.Poll) (*roll.Roll, error) {
	if of.RollID == nil || !identity.IsStaff(ctx) {
		return nil, nil
	}
	return p.services.Rolls.Get(ctx, *of.RollID)
}

func (p pollFields) NonVoters(ctx context.Context, of *poll.Poll, search *string, first int, after *string) (*model.MemberConnection, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return p.services.Polls.NonVoters(ctx, of, search, page.Request{First: first, After: after})
}

// possibleMember returns the caller if they could be on the poll's roll. It asks who they are only then, since that ends a shared execution.
func possibleMember(ctx context.Context, of *poll.Poll) *identity.Caller {
	if of.VoterListID == nil {
		return nil
	}
	if caller := identity.Identify(ctx); takesPart(caller) && !caller.Guest {
		return caller
	}
	return nil
}

func (p pollFields) ViewerWeight(ctx context.Context, of *poll.Poll) (*money.Decimal, error) {
	caller := possibleMember(ctx, of)
	if caller == nil {
		return nil, nil
	}
	weight, err := p.services.Polls.WeightOfMember(ctx, of, caller.ID)
	if weight == nil {
		return nil, err
	}
	return new(weight.Decimal()), err
}

func (p pollFields) ViewerRepresents(ctx context.Context, of *poll.Poll) ([]*poll.Represented, error) {
	if caller := possibleMember(ctx, of); caller != nil {
		return p.services.Polls.RepresentedBy(ctx, of, caller.ID)
	}
	return nil, nil
}

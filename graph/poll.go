package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/coupon"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/identity"
)

func (q query) Poll(ctx context.Context, id string) (*poll.Poll, error) {
	return q.services.Polls.Get(ctx, id)
}

func (q query) Polls(ctx context.Context, status *poll.Status, search *string, first int, after *string) (*model.PollConnection, error) {
	if err := maySearch(ctx, search); err != nil {
		return nil, err
	}
	return q.services.Polls.List(ctx, poll.Filter{Status: status, Search: search, ForStaff: identity.IsStaff(ctx)}, page.Request{First: first, After: after})
}

func (p pollFields) Timeline(ctx context.Context, of *poll.Poll, bucketSeconds int) ([]*poll.Bucket, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return p.services.Polls.Timeline(ctx, of, bucketSeconds)
}

func (p pollFields) VoterIds(ctx context.Context, of *poll.Poll) ([]string, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return p.services.Polls.VoterIDs(ctx, of)
}

func (pollFields) VoidedCount(ctx context.Context, of *poll.Poll) (*int, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return &of.VoidedCount, nil
}

func pollPayload(subject *poll.Poll, err error) (*generated.PollPayload, error) {
	refusals, err := userErrors(err)
	return &generated.PollPayload{Poll: subject, UserErrors: refusals}, err
}

func (m mutation) PollCreate(ctx context.Context, in map[string]any, key *string) (*generated.PollPayload, error) {
	return pollPayload(guarded2(ctx, requireAdmin, m.services.Polls.Add, in, key))
}

func (m mutation) PollUpdate(ctx context.Context, id string, in map[string]any) (*generated.PollPayload, error) {
	return pollPayload(guarded2(ctx, requireAdmin, m.services.Polls.Update, id, in))
}

func (m mutation) PollOpen(ctx context.Context, id string) (*generated.PollPayload, error) {
	return pollPayload(guarded(ctx, requireAdmin, m.services.Polls.OpenNow, id))
}

func (m mutation) PollClose(ctx context.Context, id string) (*generated.PollPayload, error) {
	return pollPayload(guarded(ctx, requireAdmin, m.services.Polls.CloseNow, id))
}

func (m mutation) PollFinalize(ctx context.Context, id string) (*generated.PollPayload, error) {
	return pollPayload(guarded(ctx, requireAdmin, m.services.Polls.Finalize, id))
}

func (m mutation) PollRemove(ctx context.Context, id string) (*generated.RemovePayload, error) {
	admin, err := requireAdmin(ctx)
	if err != nil {
		return nil, err
	}
	return removePayload(id, m.services.Polls.Remove(ctx, admin, id, coupon.AnyRequires))
}

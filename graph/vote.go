package graph

import (
	"context"
	"slices"
	"strconv"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
)

func (q query) Votes(ctx context.Context, filter vote.Filter, newestFirst bool, first int, after *string) (*model.VoteConnection, error) {
	reader, err := q.requireModerator(ctx, identity.Observer)
	if err != nil {
		return nil, err
	}
	return vote.List(ctx, q.services.SQL, reader, filter, newestFirst, page.Request{First: first, After: after})
}

func (q query) VoteSources(ctx context.Context, filter vote.Filter, first int) ([]*vote.Source, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return vote.Sources(ctx, q.services.SQL, filter, first)
}

func (q query) Voids(ctx context.Context, targetID *string, first int, after *string) (*model.VoidConnection, error) {
	reader, err := q.requireModerator(ctx, identity.Observer)
	if err != nil {
		return nil, err
	}
	request := page.Request{First: first, After: after}
	if targetID == nil {
		return vote.VoterVoids(ctx, q.services.SQL, reader, request)
	}
	return vote.Voids(ctx, q.services.SQL, reader, *targetID, request)
}

func (q query) AuditLog(ctx context.Context, targetID *string, first int, after *string) (*model.AuditEntryConnection, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	if targetID != nil {
		named, err := q.userNamed(ctx, *targetID)
		if err != nil {
			return nil, err
		}
		targetID = &named
	}
	return audit.List(ctx, q.services.SQL, targetID, page.Request{First: first, After: after})
}

func (m mutation) VotesVoid(ctx context.Context, filter vote.Filter, atMost int, reason string) (*generated.VotesPayload, error) {
	return m.correct(ctx, (*vote.Correction).Void, &vote.Correction{Filter: filter, AtMost: atMost, Reason: reason})
}

func (m mutation) VotesRestore(ctx context.Context, filter vote.Filter, atMost int, reason string) (*generated.VotesPayload, error) {
	return m.correct(ctx, (*vote.Correction).Restore, &vote.Correction{Filter: filter, AtMost: atMost, Reason: reason})
}

type voidOrRestore func(*vote.Correction, context.Context, vote.Stores, *identity.Caller) error

func (m mutation) correct(ctx context.Context, run voidOrRestore, correction *vote.Correction) (*generated.VotesPayload, error) {
	actor, err := m.requireModerator(ctx)
	if err != nil {
		return nil, err
	}
	// An erased id matches nothing, and must not come back by way of the log.
	correction.Filter.VoterIDs = slices.DeleteFunc(correction.Filter.VoterIDs, func(id string) bool { return m.services.Bans.CheckErased(id) != nil })
	refusals, err := userErrors(run(correction, ctx, vote.Stores{SQL: m.services.SQL, Articles: m.services.Articles, Polls: m.services.Polls}, actor))
	payload := &generated.VotesPayload{UserErrors: refusals}
	if correction.VoidID != nil {
		payload.VoidID = new(strconv.FormatInt(*correction.VoidID, 10))
	}
	// One that a finalize stopped halfway has both a count and a refusal.
	if refusals == nil || correction.Count > 0 {
		payload.Count = &correction.Count
	}
	return payload, err
}

package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/identity"
)

func (q query) Board(ctx context.Context, id string) (*board.Board, error) {
	return q.services.Boards.Get(ctx, id)
}

func (q query) Boards(ctx context.Context, first int, after *string) (*model.BoardConnection, error) {
	if _, err := q.requireModerator(ctx, identity.Observer); err != nil {
		return nil, err
	}
	return q.services.Boards.List(ctx, page.Request{First: first, After: after})
}

func boardPayload(subject *board.Board, err error) (*generated.BoardPayload, error) {
	refusals, err := userErrors(err)
	return &generated.BoardPayload{Board: subject, UserErrors: refusals}, err
}

func (m mutation) BoardCreate(ctx context.Context, in map[string]any, key *string) (*generated.BoardPayload, error) {
	return boardPayload(guarded2(ctx, requireAdmin, m.services.Boards.Add, in, key))
}

func (m mutation) BoardUpdate(ctx context.Context, id string, in map[string]any) (*generated.BoardPayload, error) {
	return boardPayload(guarded2(ctx, requireAdmin, m.services.Boards.Update, id, in))
}

func (m mutation) BoardRemove(ctx context.Context, id string) (*generated.RemovePayload, error) {
	return removeAsAdmin(ctx, m.services.Boards.Remove, id)
}

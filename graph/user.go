package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
)

func (q query) Bans(ctx context.Context, userID *string, first int, after *string) (*model.BanConnection, error) {
	reader, err := q.requireModerator(ctx, identity.Observer)
	if err != nil {
		return nil, err
	}
	if userID != nil {
		found, err := q.services.Bans.FindUser(ctx, *userID)
		if err != nil {
			return nil, err
		}
		userID = &found
	}
	bans, err := q.services.Bans.List(ctx, userID, page.Request{First: first, After: after})
	if err == nil && !reader.IsStaff() {
		for _, ban := range bans.Nodes {
			ban.Reason = vote.HideAddresses(ban.Reason)
		}
	}
	return bans, err
}

func (q query) UsersLike(ctx context.Context, typed string) ([]string, error) {
	reader, err := q.requireModerator(ctx, identity.Observer)
	if err != nil {
		return nil, err
	}
	userID, err := q.services.Bans.FindUser(ctx, typed)
	if err != nil {
		return nil, err
	}
	return q.services.Bans.UsersLike(ctx, reader, userID)
}

func (m mutation) UserBan(ctx context.Context, typed, reason string, until *clock.Time) (*generated.UserPayload, error) {
	return m.moderateUser(ctx, typed, func(ctx context.Context, moderator *identity.Caller, userID string) error {
		return m.services.Bans.Add(ctx, moderator, userID, reason, until)
	})
}

func (m mutation) UserUnban(ctx context.Context, typed string) (*generated.UserPayload, error) {
	return m.moderateUser(ctx, typed, m.services.Bans.Lift)
}

func (m mutation) TokensRevoke(ctx context.Context, typed string) (*generated.UserPayload, error) {
	if _, err := requireAdmin(ctx); err != nil {
		return nil, err
	}
	return m.moderateUser(ctx, typed, m.services.Bans.RevokeTokens)
}

// UserErase answers with what it was given, so that it tells neither the id behind a pseudonym nor the stand-in, and a repeat gets the same.
func (m mutation) UserErase(ctx context.Context, typed string) (*generated.UserPayload, error) {
	admin, err := requireAdmin(ctx)
	if err != nil {
		return nil, err
	}
	userID, err := m.services.Bans.FindUser(ctx, typed)
	if err == nil {
		err = m.services.Erasures.Erase(ctx, admin, userID)
	}
	return userPayload(typed, err)
}

func (m mutation) moderateUser(ctx context.Context, typed string, act func(context.Context, *identity.Caller, string) error) (*generated.UserPayload, error) {
	moderator, err := m.requireModerator(ctx)
	if err != nil {
		return nil, err
	}
	userID, err := m.services.Bans.FindUser(ctx, typed)
	if err == nil {
		err = act(ctx, moderator, userID)
	}
	return userPayload(userID, err)
}

func userPayload(userID string, err error) (*generated.UserPayload, error) {
	if err != nil {
		refusals, err := userErrors(err)
		return &generated.UserPayload{UserErrors: refusals}, err
	}
	return &generated.UserPayload{UserID: &userID}, nil
}

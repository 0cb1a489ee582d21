package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/feature/site"
	"github.com/ovation/ovation/internal/identity"
)

func (q query) Site(context.Context) (*site.Site, error) { return q.services.Site.Current(), nil }

func (m mutation) SiteUpdate(ctx context.Context, in map[string]any) (*generated.SitePayload, error) {
	admin, err := identity.RequireUser(ctx, identity.Admin)
	if err != nil {
		return nil, err
	}
	changed, err := m.services.Site.Update(ctx, admin, in)
	refusals, err := userErrors(err)
	return &generated.SitePayload{Site: changed, UserErrors: refusals}, err
}

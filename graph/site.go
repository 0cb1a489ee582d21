package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/feature/site"
)

func (q query) Site(context.Context) (*site.Site, error) { return q.services.Site.Current(), nil }

func (m mutation) SiteUpdate(ctx context.Context, in map[string]any) (*generated.SitePayload, error) {
	changed, err := guarded(ctx, requireAdmin, m.services.Site.Update, in)
	refusals, err := userErrors(err)
	return &generated.SitePayload{Site: changed, UserErrors: refusals}, err
}

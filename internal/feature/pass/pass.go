// Package pass keeps the personal codes that sign people in where there is no identity provider.
//
// Passes take no commands, so they live in SQL alone. Package ban ends them, since it tells every server whose tokens to refuse.
package pass

import (
	"context"
	"strings"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/store"
)

// Feature is passes. It needs bans.
var Feature = feature.Feature{
	Start: start, Verify: verifyAll,
	Exports: []export.Kind{{Records: "passes", Optional: true, Source: exportPasses}},
}

// Pass is a user's present pass. One that is replaced or revoked is deleted, and one that has expired stays.
type Pass struct {
	UserID string
	// Number orders the passes by their creation.
	Number int64
	// CodeHash finds the pass at a sign-in, and names it in the tokens that it gives.
	CodeHash string
	Name     *string
	// RoleNames is the roles, separated by spaces.
	RoleNames string
	CreatedAt clock.Time `gorm:"autoCreateTime:false"`
	ExpiresAt *clock.Time
	// Code is set only in what Create returns.
	Code *string `gorm:"-"`
}

func (p *Pass) Roles() []identity.Role {
	roles := []identity.Role{}
	for name := range strings.FieldsSeq(p.RoleNames) {
		roles = append(roles, identity.Role(name))
	}
	return roles
}

// Service is one server's access to passes. Its callers have checked the actor's role.
type Service struct {
	sql       *store.SQL
	bans      *ban.Service
	authority *identity.Authority
	signIns   coalesce.Group[string, map[string]*Pass]
}

func start(_ context.Context, host *feature.Host) (feature.Service, error) {
	return &Service{sql: host.SQL, bans: feature.Find[*ban.Service](host), authority: host.Authority}, nil
}

var newestFirst = page.List[Pass]{
	Name: "passes", IDColumn: "number",
	Place: func(pass *Pass) page.Place { return page.Place{ID: pass.Number} },
}

// List returns a page of the passes, or of those whose user's id or name has some text.
func (s *Service) List(ctx context.Context, search *string, request page.Request) (*page.Connection[*Pass], error) {
	matching, err := feature.Search(ctx, s.sql, search, "passes", "user_id", "COALESCE(name, '')")
	if err != nil {
		return nil, err
	}
	return newestFirst.Read(ctx, s.sql, request, matching)
}

// Erase takes a user out of the batches that they created. Their own pass was deleted when the erasure began.
func (s *Service) Erase(ctx context.Context, e *feature.Erasure) error {
	return e.Rewrite(ctx, s.sql.Write, e.Creations("pass_batches")...)
}

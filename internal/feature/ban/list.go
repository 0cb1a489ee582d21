package ban

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/page"
)

var newestFirst = page.List[Ban]{
	Name: "bans", IDColumn: "number",
	Place: func(ban *Ban) page.Place { return page.Place{ID: ban.Number} },
}

// List returns a page of the bans in force, of one user or of all.
func (s *Service) List(ctx context.Context, userID *string, request page.Request) (*page.Connection[*Ban], error) {
	now := clock.Of(time.Now())
	return newestFirst.Read(ctx, s.sql, request, func(query *gorm.DB) *gorm.DB {
		return page.Where(inForce(query, now), "user_id = ?", userID)
	})
}

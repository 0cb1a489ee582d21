package audit

import (
	"context"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/store"
)

// TargetType is a value of the schema's TargetType.
type TargetType string

// The types that Go names. FindTargets has the others.
const (
	Article TargetType = "ARTICLE"
	Poll    TargetType = "POLL"
	User    TargetType = "USER"
)

// Target is an article, a poll, a show, a roll or a coupon, with its title, question or name as it is now.
type Target struct {
	ID, Name string
	Type     TargetType
}

// FindTargets returns a page's worth of targets by their ids, removed ones too.
func FindTargets(ctx context.Context, sql *store.SQL, ids []string) (map[string]*Target, error) {
	var articleIDs []int64
	for _, id := range ids {
		if number, ok := input.Number(id); ok {
			articleIDs = append(articleIDs, number)
		}
	}
	var found []*Target
	err := sql.Scan(ctx, &found, `SELECT id, question AS name, 'POLL' AS type FROM polls WHERE id IN ?
		UNION ALL SELECT id, name, 'COUPON' FROM coupons WHERE id IN ?
		UNION ALL SELECT id, name, 'ROLL' FROM rolls WHERE id IN ?
		UNION ALL SELECT id, title, 'BOARD' FROM boards WHERE id IN ?
		UNION ALL SELECT id, title, 'SHOW' FROM shows WHERE id IN ?
		UNION ALL SELECT CAST(id AS TEXT), title, 'ARTICLE' FROM articles WHERE id IN ?`, ids, ids, ids, ids, ids, articleIDs)
	targets := make(map[string]*Target, len(found))
	for _, target := range found {
		targets[target.ID] = target
	}
	return targets, err
}

package ban

import (
	"context"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/identity/pseudonym"
)

// FindUser returns the user whom a moderator means by an id or a pseudonym that they have typed or pasted.
// Spaces around it are dropped, unless a user on record has just that id, so that such a user can still be banned.
func (s *Service) FindUser(ctx context.Context, typed string) (string, error) {
	var check input.Check
	trimmed := check.Exact("userId", input.Trim(typed), input.MaxUserID)
	if err := check.Err(); err != nil {
		return "", err
	}
	if check.Exact("userId", typed, input.MaxUserID) != trimmed && check.Err() == nil {
		var onRecord bool
		if err := s.sql.Scan(ctx, &onRecord, `SELECT EXISTS (SELECT 1 FROM votes WHERE voter_id = @id) OR EXISTS (SELECT 1 FROM claims WHERE user_id = @id)`,
			map[string]any{"id": typed}); onRecord || err != nil || s.cache.isErased(typed) {
			return typed, err
		}
	}
	return pseudonym.Resolve(ctx, s.sql, trimmed)
}

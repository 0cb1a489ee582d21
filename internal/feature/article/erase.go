package article

import (
	"context"

	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/vote"
)

// Erase takes a user out of the articles and their votes. A head has the old poster until the partition is renewed.
func (s *Service) Erase(ctx context.Context, e *feature.Erasure) error {
	posters := e.IDs("articles", "id", "poster", ", poster_name = NULL, poster_pseudonym = NULL, removal_reason = NULL, idempotency_key = NULL, input_digest = NULL")
	return e.Rewrite(ctx, s.partition.Locked, append(vote.Columns(e, false), posters)...)
}

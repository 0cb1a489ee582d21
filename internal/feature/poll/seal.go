package poll

import (
	"context"

	"github.com/ovation/ovation/internal/ops/export"
)

// SealedBallots returns the list of a poll that has a BallotsDigest. Its CSV has that digest.
func (s *Service) SealedBallots(ctx context.Context, poll *Poll) (export.Table, error) { panic("todo") }

package erasure

import (
	"context"
	"time"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature"
)

// renewalPause is the pause before a new generation. It lets the commands that the last one declined be sent again first.
const renewalPause = 250 * time.Millisecond

// clearRedis starts new generations, which the erasures that run at once share, and deletes the older ones.
func (s *Service) clearRedis(ctx context.Context) error {
	if _, err := s.renewals.Do(ctx, "", struct{}{}, func(ctx context.Context, _ []struct{}) (struct{}, error) {
		clock.Pause(ctx, renewalPause)
		return struct{}{}, s.inEachPartition(ctx, feature.Partition.Renew)
	}); err != nil {
		return err
	}
	return s.inEachPartition(ctx, feature.Partition.Purge)
}

func (s *Service) inEachPartition(ctx context.Context, do func(feature.Partition, context.Context) error) error {
	for _, partition := range s.partitions {
		if err := do(partition, ctx); err != nil {
			return err
		}
	}
	return nil
}

package erasure

import (
	"context"
	"time"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature"
)

// renewalsApart lets the commands that one new generation has sent back get through before the next.
const renewalsApart = 250 * time.Millisecond

// clearRedis starts new generations, which the erasures that run at once share, and deletes the older ones.
func (s *Service) clearRedis(ctx context.Context) error {
	if _, err := s.renewals.Do(ctx, "", struct{}{}, func(ctx context.Context, _ []struct{}) (struct{}, error) {
		clock.Pause(ctx, renewalsApart)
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

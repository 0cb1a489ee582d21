package poll

import (
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/vote"
)

// maxBuckets is two weeks of minutes.
const maxBuckets = 20160

// Bucket is the counted votes for each option in one stretch of time.
type Bucket struct {
	Start clock.Time
	Votes []int
}

// Timeline returns the buckets that have a ballot, oldest first. Each starts at a multiple of its length in Unix time.
func (s *Service) Timeline(ctx context.Context, poll *Poll, bucketSeconds int) ([]*Bucket, error) {
	if poll.Secret {
		return nil, fault.New(fault.Code(fault.Locked), "a secret poll has no timeline, since the time of a ballot would tell whose it is")
	}
	if bucketSeconds < 1 {
		return nil, fault.New(fault.BadUserInput, "bucketSeconds must be at least 1")
	}
	width := clock.Time(bucketSeconds) * 1000
	buckets := []*Bucket{}
	err := s.sql.Snapshot(ctx, func(db *gorm.DB) error {
		if !s.sql.Embedded {
			// PostgreSQL expects a bucket for each ballot, and would sort them all on disk. Hashing takes half the time.
			if err := db.Exec("SELECT set_config('enable_sort', 'off', true), set_config('jit', 'off', true)").Error; err != nil {
				return err
			}
		}
		rows, err := db.Raw(`WITH tally AS MATERIALIZED (SELECT cast_at / ?, option_ids, COUNT(*) FROM votes
			WHERE target_id = ? AND status = ? GROUP BY 1, 2) SELECT * FROM tally ORDER BY 1`, width, poll.ID, vote.Counted).Rows()
		if err != nil {
			return err
		}
		defer rows.Close()
		tally := &Row{Options: poll.Options}
		for rows.Next() {
			var number clock.Time
			var alike vote.Vote
			var ballots int
			if err := rows.Scan(&number, &alike.Choices, &ballots); err != nil {
				return err
			}
			if len(buckets) == 0 || buckets[len(buckets)-1].Start != number*width {
				if len(buckets) == maxBuckets {
					return fault.New(fault.LimitExceeded, "the timeline has more than %d buckets; raise bucketSeconds", maxBuckets)
				}
				tally.OptionVotes = make([]int, len(poll.Options))
				buckets = append(buckets, &Bucket{Start: number * width, Votes: tally.OptionVotes})
			}
			tally.count(&alike, ballots)
		}
		return rows.Err()
	})
	return buckets, err
}

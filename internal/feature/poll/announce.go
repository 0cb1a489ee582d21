package poll

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/store"
)

const (
	// reached is what the column announced should say of a poll: 0 until it opens, 1 while it is open, 2 once it is closed, and 3 once it is final.
	reached = "CASE WHEN draft OR (opens_at > @at AND NOT settled) THEN 0 WHEN finalized_at IS NOT NULL THEN 3 WHEN settled THEN 2 ELSE 1 END"

	announceEvery, announcedAtOnce = 500 * time.Millisecond, 500
)

// announce returns the steps that add an event for each stage that some polls have reached since their last one. SQL compares the two at
// the end of the transaction, so no way of opening, closing or finalizing can miss its event. A poll that is closed before its time never opens.
func announce(ids []string, at clock.Time) []store.Step {
	args := map[string]any{"ids": ids, "at": at}
	return []store.Step{
		store.Exec(`INSERT INTO events (type, at, poll_id) SELECT type, @at, id
			FROM (SELECT id, announced, opens_at >= closes_at AS never_open, `+reached+` AS reached FROM polls WHERE id IN @ids ) AS held,
			(SELECT 1 AS stage, 'POLL_OPENED' AS type UNION ALL SELECT 2, 'POLL_CLOSED' UNION ALL SELECT 3, 'POLL_FINALIZED') AS stages
			WHERE announced <> reached AND (stage = reached OR (stage BETWEEN announced + 1 AND reached AND NOT (stage = 1 AND never_open)))
			ORDER BY stage`, args),
		store.Exec("UPDATE polls SET announced = "+reached+" WHERE id IN @ids AND announced <> "+reached, args),
	}
}

// announceOpenings takes a hold of the polls that the clock has opened, which announces them. The sweep does so for those that it closes.
func (s *Service) announceOpenings(ctx context.Context) {
	for clock.Pause(ctx, announceEvery) {
		var ids []string
		now := s.partition.Now(ctx)
		// What fails here is tried again in a moment.
		if err := s.sql.Read(ctx, func(db *gorm.DB) error {
			return db.Model(&Row{}).Where("announced = 0 AND NOT draft AND opens_at <= ?", now).Limit(announcedAtOnce).Pluck("id", &ids).Error
		}); err == nil && len(ids) > 0 && s.partition.Ready() == nil {
			_ = s.partition.ChangeAll(ctx, ids, nil)
		}
	}
}

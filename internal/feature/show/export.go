package show

import (
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ops/export"
)

// exportResults is the source of the counts of all a show's polls, in running order.
func exportResults(idOrCode string) export.Source {
	return exportOf(idOrCode, func(db *gorm.DB, row *Row) (export.Table, error) { return poll.ExportResults(db, row.PollIDs) })
}

// exportVotes is the source of the ballots in a show's polls and the votes on its questions, oldest first.
func exportVotes(idOrCode string) export.Source {
	return exportOf(idOrCode, func(db *gorm.DB, row *Row) (export.Table, error) {
		return poll.ExportBallots(db, row.targets(db), row.PollIDs)
	})
}

func exportOf(idOrCode string, table func(*gorm.DB, *Row) (export.Table, error)) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		row, err := feature.FindRow[Row](db, "id", idOrCode)
		if code, ok := input.Code(idOrCode); ok && row == nil && err == nil {
			row, err = feature.FindRow[Row](db, "code", code)
		}
		switch {
		case err != nil:
			return export.Table{}, err
		case row == nil:
			return export.Table{}, fault.Refuse(fault.NotFound, "there is no show %q", idOrCode)
		}
		return table(db, row)
	}
}

// targets is a query for the ids of a show's polls and questions, less the removed ones. The PENDING questions are in another
// index than the rest, and a query must spell out an index's condition in order to use it.
func (r *Row) targets(db *gorm.DB) *gorm.DB {
	const questions = " UNION ALL SELECT CAST(id AS TEXT) FROM articles WHERE board_id = ? AND removed_at IS NULL AND status "
	return db.Raw("SELECT id FROM polls WHERE id IN ? AND removed_at IS NULL"+questions+"<> 'PENDING'"+questions+"<> 'OPEN' AND status = 'PENDING'",
		r.PollIDs, r.BoardID, r.BoardID)
}

// ParticipantCount counts those who have a counted ballot or vote in a show. Whoever asks a question has a vote on it.
func (s *Service) ParticipantCount(ctx context.Context, show *Show) (count int, err error) {
	err = s.SQL.Read(ctx, func(db *gorm.DB) error {
		voters := db.Model(&vote.Vote{}).Distinct("voter_id", "guest").Where("target_id IN (?) AND status = ?", show.targets(db), vote.Counted)
		return db.Raw("SELECT COUNT(*) FROM (?) AS voters", voters).Scan(&count).Error
	})
	return count, err
}

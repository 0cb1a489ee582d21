package show

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/ops/verify"
)

// verifyAll checks what no constraint does: that a show has its polls, and presents only what is its own.
func verifyAll(ctx context.Context, run *verify.Run) error {
	return run.InSnapshot(ctx, func(db *gorm.DB) error {
		var rows []*Row
		err := db.Order("id").Find(&rows).Error
		for i := 0; err == nil && i < len(rows); i++ {
			err = rows[i].verify(db, run)
		}
		return err
	})
}

func (r *Row) verify(db *gorm.DB, run *verify.Run) error {
	subject := "show " + r.ID + ": "
	if !r.presentsItsOwn() {
		run.Differ(verify.Difference{Subject: subject + "current poll", Detail: *r.CurrentPollID + " is not in the running order"})
	}
	if r.QuestionID != nil {
		var found int64
		number, _ := input.Number(*r.QuestionID)
		if err := db.Model(&article.Row{}).Where("id = ? AND board_id = ?", number, r.BoardID).Count(&found).Error; err != nil {
			return err
		}
		if found == 0 {
			run.Differ(verify.Difference{Subject: subject + "question", Detail: *r.QuestionID + " is on stage, but not on the show's board"})
		}
	}
	var stored []string
	if err := db.Model(&poll.Row{}).Where("id IN ?", r.PollIDs).Pluck("id", &stored).Error; err != nil {
		return err
	}
	for _, id := range r.PollIDs {
		if !slices.Contains(stored, id) {
			run.Differ(verify.Difference{Subject: subject + "poll " + id, Detail: "it is in the running order, but SQL has no row for it"})
		}
	}
	return nil
}

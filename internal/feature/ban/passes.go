package ban

import (
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/store"
)

// WithPassesLocked runs write in a transaction beside which no other pass is made or ended, and nobody's erasure begins.
// endPasses deletes some users' passes, and has every server refuse the tokens that those gave.
func (s *Service) WithPassesLocked(ctx context.Context, write func(tx *gorm.DB, endPasses func(userIDs ...string) error) error) error {
	return s.change(ctx, func(tx *gorm.DB, latest state) error {
		return write(tx, func(userIDs ...string) error { return endPasses(tx, latest, userIDs...) })
	})
}

func endPasses(tx *gorm.DB, latest state, userIDs ...string) error {
	const ofUsers = " FROM passes WHERE user_id IN (SELECT item FROM ? AS users)"
	users := store.Values(userIDs)
	if err := tx.Exec("INSERT INTO ended_passes (code_hash, number) SELECT code_hash, CAST(? AS BIGINT)"+ofUsers, latest.BanChanges, users).Error; err != nil {
		return err
	}
	return tx.Exec("DELETE"+ofUsers, users).Error
}

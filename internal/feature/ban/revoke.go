package ban

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
)

// Revocations returns this server's copy of them, which the service keeps up to date.
func (s *Service) Revocations() *identity.Revocations { return s.cache.revocations }

// RevokeTokens refuses every token of a user that has been issued so far, and ends their pass.
//
// A token's "iat" is in whole seconds, so all tokens of the present second are refused. This returns only once that
// second is over, so that a token which is issued after the reply works.
func (s *Service) RevokeTokens(ctx context.Context, actor *identity.Caller, userID string) error {
	var now time.Time
	if err := s.change(ctx, func(tx *gorm.DB, latest state) error {
		if err := refuseErased(tx, userID); err != nil {
			return err
		}
		if err := endPasses(tx, latest, userID); err != nil {
			return err
		}
		now = time.Now()
		// A server whose clock is behind must not bring back what another has revoked.
		if err := tx.Exec(`INSERT INTO revocations (user_id, number, revoked_at) VALUES (?, ?, ?)
			ON CONFLICT (user_id) DO UPDATE SET number = excluded.number, revoked_at = excluded.revoked_at
			WHERE excluded.revoked_at > revocations.revoked_at`, userID, latest.BanChanges, clock.Of(now)).Error; err != nil {
			return err
		}
		return audit.Action{Actor: actor, Name: "tokensRevoke", TargetID: userID}.Record(tx, clock.Of(now))
	}); err != nil {
		return err
	}
	clock.Pause(ctx, time.Until(now.Truncate(time.Second).Add(time.Second)))
	return nil
}

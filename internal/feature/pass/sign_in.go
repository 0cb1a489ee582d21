package pass

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

const tokenLifetime = 30 * 24 * time.Hour

var (
	errNoPass   = fault.Refuse(fault.NotFound, "this code is mistyped, or its pass has expired or been replaced").At("code")
	errNotACode = fault.Refuse(fault.NotFound, "a pass's code has %d letters and digits", codeLength).At("code")
)

// SignIn returns a token for the holder of a code, as they have typed it. Its only refusal is NOT_FOUND.
// All who sign in at once share one query, so neither a hall nor a flood of wrong codes takes more than one connection.
func (s *Service) SignIn(ctx context.Context, typed string) (token string, expiresAt clock.Time, err error) {
	hash, ok := hashOf(typed)
	if !ok {
		return "", 0, errNotACode
	}
	found, err := s.signIns.Do(ctx, "", hash, s.readByHash)
	if err != nil {
		return "", 0, err
	}
	pass, now := found[hash], time.Now()
	if pass == nil {
		return "", 0, errNoPass
	}
	expiresAt = clock.Of(now.Add(tokenLifetime))
	if pass.ExpiresAt != nil {
		expiresAt = min(expiresAt, *pass.ExpiresAt)
	}
	// A token's expiry is in whole seconds.
	caller := identity.Caller{ID: pass.UserID, Name: pass.Name, Roles: pass.Roles(), PassID: hash, ExpiresAt: time.Unix(expiresAt.Seconds(), 0)}
	if !caller.ExpiresAt.After(now) {
		return "", 0, errNoPass
	}
	token, err = s.authority.Issue(caller)
	return token, clock.Of(caller.ExpiresAt), err
}

func (s *Service) readByHash(ctx context.Context, hashes []string) (map[string]*Pass, error) {
	var passes []*Pass
	err := s.sql.Read(ctx, func(db *gorm.DB) error {
		return store.Lookup(db, store.Values(hashes), "passes", "found.code_hash = wanted.item").Select("found.*").Scan(&passes).Error
	})
	byHash := make(map[string]*Pass, len(passes))
	for _, pass := range passes {
		byHash[pass.CodeHash] = pass
	}
	return byHash, err
}

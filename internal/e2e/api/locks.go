package api

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// HoldLock runs a statement that takes a lock, and keeps that until unlock is called or the test ends.
func HoldLock(t *testing.T, site *kit.Site, statement string) (unlock func()) {
	locked, done, ended := make(chan error, 1), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		ctx, cancel := context.WithTimeout(context.Background(), kit.Timeout)
		defer cancel()
		_ = site.SQL().Write(ctx, func(tx *gorm.DB) error {
			locked <- tx.Exec("SET LOCAL idle_in_transaction_session_timeout = 0; " + statement).Error
			<-done
			return nil
		})
	}()
	unlock = sync.OnceFunc(func() { close(done); <-ended })
	t.Cleanup(unlock)
	require.NoError(t, <-locked)
	return unlock
}

func WaitingForLocks(site *kit.Site) int {
	return site.Count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
}

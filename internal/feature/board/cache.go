package board

import (
	"context"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/store"
)

// refreshEvery bounds how long another server's change of a board goes unnoticed here. While SQL is down nothing can change one.
const refreshEvery = 250 * time.Millisecond

// cache has every board, so that a vote or a read learns its rules with no round trip. A board in it is never changed, only replaced.
type cache struct {
	sql          *store.SQL
	serverWindow time.Duration
	reads        coalesce.Group[struct{}, struct{}]

	mu       sync.RWMutex
	byID     map[string]*Board
	byRange  map[IDRange]*Board
	revision int64
}

// refresh reads the boards that have changed. All who ask at once share one query, so a flood of unknown ids takes one connection.
func (c *cache) refresh(ctx context.Context) error {
	_, err := c.reads.Do(ctx, "", struct{}{}, func(ctx context.Context, _ []struct{}) (struct{}, error) {
		c.mu.RLock()
		known := c.revision
		c.mu.RUnlock()
		var changed []*Board
		err := c.sql.ForVotes().Read(ctx, func(db *gorm.DB) error { return db.Where("revision > ?", known).Order("revision").Find(&changed).Error })
		if err != nil {
			return struct{}{}, err
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, board := range changed {
			if board.Revision > c.revision {
				c.byID[board.ID], c.byRange[board.IDRange], c.revision = board.follow(c.serverWindow), board, board.Revision
			}
		}
		return struct{}{}, nil
	})
	return err
}

// findIn returns nil for a board that is missing or removed. It asks SQL about one that it lacks, which another server may just have made.
func findIn[K comparable](ctx context.Context, c *cache, boards map[K]*Board, keys ...K) (found []*Board, err error) {
	look := func() (complete bool) {
		c.mu.RLock()
		defer c.mu.RUnlock()
		found, complete = make([]*Board, len(keys)), true
		for i, key := range keys {
			if board := boards[key]; board == nil {
				complete = false
			} else if board.RemovedAt == nil {
				found[i] = board
			}
		}
		return complete
	}
	if !look() {
		err = c.refresh(ctx)
		look()
	}
	return found, err
}

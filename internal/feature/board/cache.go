package board

import (
	"context"
	"time"
)

// refreshEvery bounds how long another server's change of a board goes unnoticed here. While SQL is down nothing can change one.
const refreshEvery = 250 * time.Millisecond

// Refresh reads the boards that have changed. A change that must go by their latest rules calls it too: a post that missed
// a switch to anonymous or to review would be shown for good.
//
// All who ask at once share one query, so a flood of unknown ids takes one connection.
func (s *Service) Refresh(ctx context.Context) error {
	_, err := s.reads.Do(ctx, "", struct{}{}, func(ctx context.Context, _ []struct{}) (struct{}, error) {
		var changed []*Board
		if err := s.SQL.ForVotes().Scan(ctx, &changed, "SELECT * FROM boards WHERE revision > ? ORDER BY revision", s.revision); err != nil {
			return struct{}{}, err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, board := range changed {
			s.byID[board.ID], s.byRange[board.IDRange], s.revision = board.follow(s.serverWindow), board, board.Revision
		}
		return struct{}{}, nil
	})
	return err
}

// findIn returns nil for a board that is missing or removed. It asks SQL about one that it lacks, which another server may just have made.
func findIn[K comparable](ctx context.Context, s *Service, boards map[K]*Board, keys ...K) (found []*Board, err error) {
	look := func() (complete bool) {
		s.mu.RLock()
		defer s.mu.RUnlock()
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
		err = s.Refresh(ctx)
		look()
	}
	return found, err
}

// Package erasure takes a user out of every record, and leaves every count as it is.
//
// The user is banned first, so that nothing new of theirs arrives. Then their id is replaced in SQL, in short steps
// that can all be taken again. Redis may have the id where no row in SQL points to it, so it is reset.
package erasure

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

// Feature is erasure. It must start after every feature that has users' ids.
var Feature = feature.Feature{Start: start}

// Service is one server's way to erase users. Its callers have checked the actor's role.
type Service struct {
	sql        *store.SQL
	bans       *ban.Service
	steps      []func(context.Context, *feature.Erasure) error
	partitions []feature.Partition
	renewals   coalesce.Group[struct{}, struct{}]
}

func start(_ context.Context, host *feature.Host) (feature.Service, error) {
	s := &Service{sql: host.SQL, bans: feature.Find[*ban.Service](host), partitions: host.Partitions}
	s.steps = append(s.steps, eraseFromLog)
	for _, service := range host.Services {
		if eraser, has := service.(feature.Eraser); has {
			s.steps = append(s.steps, eraser.Erase)
		}
	}
	s.steps = append(s.steps, eraseReasons)
	return s, nil
}

// Erase returns once the user is nowhere in SQL or Redis. If it fails, the caller must repeat it:
// no server can resume an erasure, since the id is not on record.
func (s *Service) Erase(ctx context.Context, actor *identity.Caller, userID string) error {
	if userID == actor.ID {
		return input.Invalid("userId", "is your own id; another admin must erase it")
	}
	erasures, err := s.begin(ctx, actor, userID)
	if err != nil {
		return err
	}
	clock.Pause(ctx, ban.MaxDelay)
	// A request that was let in before the ban may be slow to arrive, so this ends only when a run through the tables finds nothing.
	for renewed := false; ; renewed = true {
		if err := s.inEachPartition(ctx, feature.Partition.Drain); err != nil {
			return err
		}
		edited, err := s.rewriteAll(ctx, erasures...)
		if err != nil {
			return err
		} else if renewed && !edited {
			return s.bans.EndErasures(ctx, erasures)
		}
		if err := s.clearRedis(ctx); err != nil {
			return err
		}
	}
}

// begin bans the user, and the guests whose ballots they have claimed with. The user comes first in the result.
func (s *Service) begin(ctx context.Context, actor *identity.Caller, userID string) ([]feature.Erasure, error) {
	erased, err := store.Result(ctx, s.sql.Read, func(db *gorm.DB) (map[string]bool, error) { return ban.Erased(db, userID) })
	onRecord := erased[userID]
	if err == nil && !onRecord {
		onRecord, err = s.rewriteAll(ctx, feature.Erasure{SQL: s.sql, UserID: userID, StandIn: ban.NewStandIn(), DryRun: true})
	}
	if err != nil || !onRecord {
		return nil, cmp.Or[error](err, fault.Refuse(fault.NotFound, "no record has this id; ids are compared exactly, and usersLike finds similar ones").At("userId"))
	}
	standIn, err := s.bans.BeginErasure(ctx, actor, userID)
	var guestIDs []string
	if err == nil {
		err = s.sql.Scan(ctx, &guestIDs, "SELECT DISTINCT guest_id FROM claims WHERE user_id IN (?, ?) AND guest_id <> ?", userID, standIn, userID)
	}
	erasures := []feature.Erasure{{SQL: s.sql, UserID: userID, StandIn: standIn}}
	for i := 0; err == nil && i < len(guestIDs); i++ {
		// If the claim has the guest's stand-in already, their erasure may still have to be ended.
		if standIn = guestIDs[i]; !ban.IsStandIn(standIn) {
			standIn, err = s.bans.BeginErasure(ctx, actor, guestIDs[i])
		}
		erasures = append(erasures, feature.Erasure{SQL: s.sql, UserID: guestIDs[i], StandIn: standIn})
	}
	return erasures, err
}

// rewriteAll goes through all tables once for each erasure, and reports whether anything had to change.
func (s *Service) rewriteAll(ctx context.Context, erasures ...feature.Erasure) (edited bool, err error) {
	for _, e := range erasures {
		for _, step := range s.steps {
			if err := step(ctx, &e); err != nil || e.DryRun && e.Edited > 0 {
				return true, err
			}
		}
		edited = edited || e.Edited > 0
	}
	return edited, nil
}

// Package ban keeps the users who may no longer take part: the banned, the erased, and those whose tokens are revoked.
//
// SQL has the record. Each server keeps a cache in memory and asks SQL for changes four times a second,
// so a vote costs no query, and Redis has no part in it.
package ban

import (
	"context"
	"time"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/store"
)

const (
	// MaxDelay is the longest that any server takes to learn of a change.
	MaxDelay     = time.Second
	refreshEvery = MaxDelay / 4
)

// Feature is bans. It must start before the features that have a partition.
var Feature = feature.Feature{
	Start: start, Verify: noteUnfinishedErasures,
	Exports: []export.Kind{
		{Records: "bans", Optional: true, Source: exportBans},
		{Records: "revocations", Optional: true, Source: exportRevocations},
	},
}

// ErrErased refuses whatever is done by or for a user who has been erased.
var ErrErased = fault.Refuse(fault.Banned, "this user has been erased, and their id cannot be used again")

// Service is one server's access to bans. Its callers have checked the actor's role.
type Service struct {
	sql   *store.SQL
	cache cache
}

func start(ctx context.Context, host *feature.Host) (feature.Service, error) {
	s := &Service{sql: host.SQL, cache: cache{revocations: identity.NewRevocations()}}
	host.CheckErased = s.CheckErased
	if err := s.cache.refresh(store.WithoutTimeout(ctx), host.SQL); err != nil {
		return nil, err
	}
	host.Background(func(ctx context.Context) {
		// Bans start first and so stop last, so no other work waits for the vacuum.
		<-ctx.Done()
		if err := s.sql.VacuumIfNeeded(context.WithoutCancel(ctx)); err != nil {
			host.Log.Warn("the database's file may still hold erased users' ids or secret ballots; trying again at the next stop", "cause", err)
		}
	})
	host.Every(refreshEvery, s.catchUp)
	return s, nil
}

// catchUp reads on the votes' connections, which no report or export can keep busy.
func (s *Service) catchUp(ctx context.Context) error { return s.cache.refresh(ctx, s.sql.ForVotes()) }

// Check refuses a ballot, a claim or an order by a caller for a user, who is usually the caller. A moderator's ban
// does not stop those. An admin passes any ban, but not an erasure.
func (s *Service) Check(caller *identity.Caller, userID string) error {
	if ban := s.banOn(caller, userID); ban.byAdmin {
		return ban.refusal()
	}
	return s.CheckErased(userID)
}

// CheckOnArticles is Check for the caller's own post, edit or vote on an article, which a moderator's ban stops too.
func (s *Service) CheckOnArticles(caller *identity.Caller) error {
	if ban := s.banOn(caller, caller.ID); ban != (span{}) {
		return ban.refusal()
	}
	return s.CheckErased(caller.ID)
}

// BannedUntil returns when the caller's ban ends, or nil if they have none or it has no end.
func (s *Service) BannedUntil(caller *identity.Caller) *clock.Time {
	if ban := s.banOn(caller, caller.ID); ban != (span{}) && ban.end != never {
		return &ban.end
	}
	return nil
}

func (s *Service) banOn(caller *identity.Caller, userID string) span {
	if caller.Has(identity.Admin) {
		return span{}
	}
	return s.cache.banInForce(userID)
}

func (s span) refusal() error {
	if s.end == never {
		return fault.Refuse(fault.Banned, "this user is banned")
	}
	return fault.Refuse(fault.Banned, "this user is banned until %s", s.end)
}

// CheckErased refuses only an erased user, for an act that a ban allows and that would put their id on record again.
func (s *Service) CheckErased(userID string) error {
	if s.cache.isErased(userID) {
		return ErrErased
	}
	return nil
}

// Demote takes all roles from a caller whom Check refuses, or whose token has been revoked. The caller may be nil.
func (s *Service) Demote(caller *identity.Caller) *identity.Caller {
	if caller != nil && len(caller.Roles) > 0 && (caller.Revoked() || s.Check(caller, caller.ID) != nil) {
		return caller.Without(caller.Roles...)
	}
	return caller
}

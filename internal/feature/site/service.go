package site

import (
	"context"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

var Feature = feature.Feature{Start: start}

// refreshEvery bounds how long another server's change goes unnoticed here. While SQL is down nothing can change the site.
const refreshEvery = 500 * time.Millisecond

// Service keeps the site in memory, so that a page needs no store. Its callers have checked the actor's role.
type Service struct {
	sql     *store.SQL
	current atomic.Pointer[Site]
}

func start(ctx context.Context, host *feature.Host) (feature.Service, error) {
	s := &Service{sql: host.SQL}
	host.Every(refreshEvery, s.refresh)
	return s, s.refresh(ctx)
}

func (s *Service) refresh(ctx context.Context) error {
	known, stored := s.current.Load(), unchanged()
	err := s.sql.Read(ctx, func(db *gorm.DB) error { return db.Find(stored).Error })
	if err == nil {
		// An update that has committed here since the read began is newer than the read.
		s.current.CompareAndSwap(known, stored)
	}
	return err
}

// Current returns the site as this server knows it. Nobody may change it.
func (s *Service) Current() *Site { return s.current.Load() }

func (s *Service) Update(ctx context.Context, actor *identity.Caller, in field.Input) (*Site, error) {
	site := unchanged()
	if err := s.sql.Write(ctx, func(tx *gorm.DB) error {
		if err := store.Run(tx, append(s.sql.Lock("site edits", false), func(db *gorm.DB) *gorm.DB { return db.Find(site) })...); err != nil {
			return err
		}
		if err := site.update(in); err != nil {
			return err
		}
		if err := tx.Save(site).Error; err != nil {
			return err
		}
		return audit.Action{Actor: actor, Name: "siteUpdate", TargetID: site.ID, Detail: Fields.LogUpdate(in)}.Record(tx, clock.Of(time.Now()))
	}); err != nil {
		return nil, err
	}
	s.current.Store(site)
	return site, nil
}

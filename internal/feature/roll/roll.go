// Package roll has the lists of members who may vote, with their weights and proxies.
//
// A roll's members are stored as a Version, which never changes. The roll names its present version, and each poll names the one
// that it goes by. A change of a roll must reach its polls in the same transaction, so package poll runs Update and Remove.
package roll

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/store"
)

// Feature is rolls.
var Feature = feature.Feature{
	Start: func(_ context.Context, host *feature.Host) (feature.Service, error) {
		return &Service{sql: host.SQL}, nil
	},
	Verify:  verifyAll,
	Exports: []export.Kind{{Records: "members", Flag: "roll", Help: "The roll whose members to write.", Source: exportMembers}},
}

// ErrNotFound refuses a change of a roll that is missing or removed.
var ErrNotFound = fault.Refuse(fault.NotFound, "there is no such roll").At("id")

// Roll is a roll as SQL holds it.
type Roll struct {
	ID string
	feature.Creation
	Name string
	// VersionID is nil once the roll is removed.
	VersionID   *string
	MemberCount int
	TotalWeight Weight
	RemovedAt   *clock.Time
}

// Service is one server's access to rolls. Its callers have checked the actor's role.
type Service struct{ sql *store.SQL }

func notRemoved(db *gorm.DB) *gorm.DB { return db.Where("removed_at IS NULL") }

// Find returns a roll, or nil if it is missing or removed.
func Find(db *gorm.DB, id string) (*Roll, error) {
	var found []*Roll
	if !random.IsID(id) {
		return nil, nil
	} else if err := notRemoved(db).Find(&found, "id = ?", id).Error; err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// Get is Find.
func (s *Service) Get(ctx context.Context, id string) (found *Roll, err error) {
	err = s.sql.Read(ctx, func(db *gorm.DB) (err error) {
		found, err = Find(db, id)
		return err
	})
	return found, err
}

var newestFirst = page.List[Roll]{
	Name: "rolls", IDColumn: "number",
	Place: func(r *Roll) page.Place { return page.Place{ID: r.Number} },
}

// List returns a page of rolls.
func (s *Service) List(ctx context.Context, request page.Request) (*page.Connection[*Roll], error) {
	return newestFirst.Read(ctx, s.sql, request, notRemoved)
}

// Members returns a page of a roll's present members.
func (s *Service) Members(ctx context.Context, of *Roll, search *string, request page.Request) (*page.Connection[*Member], error) {
	var version Version
	if err := s.sql.Read(ctx, func(db *gorm.DB) (err error) {
		version, err = PresentVersion(db, of.ID)
		return err
	}); err != nil {
		return nil, err
	}
	return version.Members.Page(ctx, search, request)
}

// Add creates a roll, or returns the one that the same request has created.
func (s *Service) Add(ctx context.Context, actor *identity.Caller, in CreateInput, key *string) (*Roll, error) {
	change, err := in.read(ctx, s.sql, key)
	if err != nil {
		return nil, err
	}
	members, err := change.apply(nil)
	if err != nil {
		return nil, err
	}
	created := &Roll{ID: random.ID(), Creation: feature.Creation{IdempotencyKey: key}, Name: *change.name}
	action := audit.Action{Actor: actor, Name: "rollCreate", TargetID: created.ID, Detail: map[string]any{"name": created.Name, "members": members.summary()}}
	// Creates take turns, since a new roll has no row to lock.
	err = s.sql.WriteSteps(ctx, s.sql.Lock("roll creates", false), func(tx *gorm.DB) ([]store.Step, error) {
		// Erased ids are refused only now, so that a repeat is still known after one of its members has been erased.
		earlier, err := feature.Insert(tx, clock.Of(time.Now()), action, created, &created.Creation, func() error {
			if change.erased != nil {
				return change.erased
			}
			return created.setMembers(tx, members)
		})
		if earlier == "" || err != nil {
			return nil, err
		}
		if created, err = Find(tx, earlier); created == nil && err == nil {
			err = fault.Refuse(fault.NotFound, "the roll that this idempotencyKey created has been removed").At("idempotencyKey")
		}
		return nil, err
	})
	if err != nil {
		return nil, err
	}
	return created, nil
}

// setMembers stores a new version. The caller saves the row.
func (r *Roll) setMembers(tx *gorm.DB, members Members) (err error) {
	r.MemberCount, r.TotalWeight = len(members), members.Weight()
	r.VersionID, err = StoreVersion(tx, &r.ID, members)
	return err
}

// Update makes a change, and returns the members before and after it. The roll has a new version only if those differ.
func (r *Roll) Update(tx *gorm.DB, change *Change) (before, after Members, err error) {
	version, err := PresentVersion(tx, r.ID)
	if err = cmp.Or(change.erased, err); err != nil {
		return nil, nil, err
	}
	if after, err = change.apply(version.Members); err == nil && !slices.EqualFunc(version.Members, after, Member.equal) {
		err = r.setMembers(tx, after)
	}
	if input.Set(&r.Name, change.name); err != nil {
		return nil, nil, err
	}
	return version.Members, after, tx.Save(r).Error
}

// Remove takes the roll out of every query. Its members are deleted, unless a closed poll keeps them.
func (r *Roll) Remove(tx *gorm.DB, at clock.Time) error {
	last := r.VersionID
	r.VersionID, r.RemovedAt = nil, &at
	return store.Run(tx, func(db *gorm.DB) *gorm.DB { return db.Save(r) }, DropIfUnused(last))
}

// Erase takes a user out of the rolls that they created. Package poll takes them out of the versions.
func (s *Service) Erase(ctx context.Context, e *feature.Erasure) error {
	return e.Rewrite(ctx, s.sql.Write, e.Creations("rolls")...)
}

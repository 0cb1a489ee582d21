// Package roll has the lists of members who may vote, with their weights and proxies.
//
// A roll's members are stored as a Version, which never changes. The roll names its present version, and each poll names the one
// that it goes by. A change of a roll must reach its polls in the same transaction, so package poll runs Update and Remove.
package roll

import (
	"cmp"
	"context"
	"reflect"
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

var Feature = feature.Feature{
	Start: func(_ context.Context, host *feature.Host) (feature.Service, error) {
		return &Service{feature.Table[Roll]{SQL: host.SQL, Noun: "roll"}}, nil
	},
	Verify:  verifyAll,
	Exports: []export.Kind{{Records: "members", Flag: "roll", Help: "The roll whose members to write.", Source: exportMembers}},
}

// ErrNotFound refuses a change of a roll that is missing or removed.
var ErrNotFound = fault.Refuse(fault.NotFound, "there is no such roll").At("id")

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
// Its Erase leaves the versions to package poll.
type Service struct{ feature.Table[Roll] }

// Find returns a roll, or nil if it is missing or removed.
func Find(db *gorm.DB, id string) (*Roll, error) {
	if !random.IsID(id) {
		return nil, nil
	}
	return feature.FindRow[Roll](db, "id", id)
}

// Members returns a page of a roll's present members.
func (s *Service) Members(ctx context.Context, of *Roll, search *string, request page.Request) (*page.Connection[*Member], error) {
	version, err := store.Result(ctx, s.SQL.Read, func(db *gorm.DB) (Version, error) { return PresentVersion(db, of.ID) })
	if err != nil {
		return nil, err
	}
	return version.Members.Page(ctx, search, request)
}

// Add creates a roll, or returns the one that the same request has created.
func (s *Service) Add(ctx context.Context, actor *identity.Caller, in CreateInput, key *string) (*Roll, error) {
	var check input.Check
	check.Key(key)
	change, err := UpdateInput{Name: &in.Name, Put: in.Members}.read(ctx, s.SQL, &check, "input.members")
	if err != nil {
		return nil, err
	}
	members, err := change.apply(nil)
	if err != nil {
		return nil, err
	}
	created := &Roll{ID: random.ID(), Creation: feature.Creation{IdempotencyKey: key}, Name: *change.name}
	action := audit.Action{Actor: actor, Name: "rollCreate", TargetID: created.ID, Detail: map[string]any{"name": created.Name, "members": members.summary()}}
	return store.Result(ctx, s.SQL.Write, func(tx *gorm.DB) (*Roll, error) {
		// Erased ids are refused only now, so that a repeat is still known after one of its members has been erased.
		return s.Insert(tx, clock.Of(time.Now()), action, created, func() error {
			if change.erased != nil {
				return change.erased
			}
			return created.setMembers(tx, members)
		})
	})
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
	if after, err = change.apply(version.Members); err == nil && !reflect.DeepEqual(version.Members, after) {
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

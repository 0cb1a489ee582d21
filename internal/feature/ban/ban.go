package ban

import (
	"context"
	"crypto/rand"
	"reflect"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
)

const maxReason = 500

// Ban is a user's latest ban, which may have ended.
type Ban struct {
	UserID string `gorm:"primaryKey" json:"-"`
	// Number is the installation's count of changes when this row last changed.
	Number   int64       `json:"-"`
	Reason   string      `json:"reason"`
	BannedAt clock.Time  `json:"-"`
	Until    *clock.Time `gorm:"column:ends_at" json:"until,omitzero"`
	// ByAdmin says who made the ban, or who lifted it.
	ByAdmin bool `json:"-"`
}

func (b *Ban) span() span { return spanOf(b.Until, b.ByAdmin) }

// inForce is span.covers in SQL.
func inForce(db *gorm.DB, at clock.Time) *gorm.DB {
	return db.Model(&Ban{}).Where("ends_at IS NULL OR ends_at > ?", at)
}

// Add bans a user, in the place of any ban that they have.
func (s *Service) Add(ctx context.Context, actor *identity.Caller, userID, reason string, until *clock.Time) error {
	var check input.Check
	ban := Ban{
		UserID: userID, Reason: check.Text("reason", reason, maxReason), BannedAt: clock.Of(time.Now()), Until: until, ByAdmin: actor.Has(identity.Admin),
	}
	if userID == actor.ID {
		check.Fail("userId", "is your own id")
	}
	if until != nil && *until <= ban.BannedAt {
		check.Fail("until", "is %s, which has passed", until)
	}
	if err := check.Err(); err != nil {
		return err
	}
	return s.replace(ctx, audit.Action{Actor: actor, Name: "userBan", TargetID: userID, Detail: ban}, func(current *Ban) *Ban {
		if current != nil && current.Reason == ban.Reason && reflect.DeepEqual(current.Until, until) && current.ByAdmin == ban.ByAdmin {
			return nil
		}
		return &ban
	})
}

// Lift ends a user's ban, if they have one.
func (s *Service) Lift(ctx context.Context, actor *identity.Caller, userID string) error {
	if userID == actor.ID && !actor.Has(identity.Admin) {
		return fault.New(fault.Forbidden, "a moderator may not lift their own ban")
	}
	return s.replace(ctx, audit.Action{Actor: actor, Name: "userUnban", TargetID: userID}, func(current *Ban) *Ban {
		if current != nil {
			current.Until, current.ByAdmin = new(lifted), actor.Has(identity.Admin)
		}
		return current
	})
}

// replace saves and logs what next makes of the ban in force, or of nil. If next returns nil, as for a repeat, nothing changes.
func (s *Service) replace(ctx context.Context, action audit.Action, next func(current *Ban) *Ban) error {
	action.Moderating = true
	return s.change(ctx, func(tx *gorm.DB, latest state) error {
		now := clock.Of(time.Now())
		if err := refuseErased(tx, action.TargetID); err != nil {
			return err
		}
		last := &Ban{}
		if err := tx.Find(last, "user_id = ?", action.TargetID).Error; err != nil {
			return err
		}
		var current *Ban
		if last.UserID != "" && last.span().covers(now) {
			current = last
		}
		overrulesAdmin := last.ByAdmin && !action.Actor.Has(identity.Admin)
		if overrulesAdmin && current != nil {
			return fault.New(fault.Forbidden, "an admin has banned this user, so only an admin may change or lift the ban")
		}
		ban := next(current)
		if ban == nil {
			return nil
		}
		if overrulesAdmin && *last.Until == lifted {
			return fault.New(fault.Forbidden, "an admin has lifted this user's ban, so only an admin may ban them again")
		}
		ban.Number = latest.BanChanges
		if err := tx.Save(ban).Error; err != nil {
			return err
		}
		return action.Record(tx, now)
	})
}

// change runs write under the bans' lock, with the next number. This server knows of the change when it returns.
func (s *Service) change(ctx context.Context, write func(tx *gorm.DB, latest state) error) error {
	err := s.sql.Write(ctx, func(tx *gorm.DB) error {
		var latest state
		if err := tx.Raw(`UPDATE installation SET ban_changes = ban_changes + 1, erasure_key = COALESCE(erasure_key, ?)
			RETURNING ban_changes, erasure_key`, rand.Text()).Scan(&latest).Error; err != nil {
			return err
		}
		return write(tx, latest)
	})
	if err == nil {
		_ = s.catchUp(ctx) // If this fails, the next refresh brings the change.
	}
	return err
}

var newestFirst = page.List[Ban]{
	Name: "bans", IDColumn: "number",
	Place: func(ban *Ban) page.Place { return page.Place{ID: ban.Number} },
}

// List returns a page of the bans in force, of one user or of all.
func (s *Service) List(ctx context.Context, userID *string, request page.Request) (*page.Connection[*Ban], error) {
	now := clock.Of(time.Now())
	return newestFirst.Read(ctx, s.sql, request, func(query *gorm.DB) *gorm.DB {
		return page.Where(inForce(query, now), "user_id = ?", userID)
	})
}

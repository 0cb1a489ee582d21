package pass

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/identity/pseudonym"
	"github.com/ovation/ovation/internal/store"
)

var errKeyReused = fault.Refuse(fault.Conflict, "this idempotencyKey was used with other arguments, or before the server's secret was changed").At("idempotencyKey")

// batch is one call of Create. Its codes follow from its id and the server's secret, so a repeat can return them although SQL has none.
type batch struct {
	ID, CreatedBy, IdempotencyKey string
	// InputDigest is keyed with the secret too. So a repeat under another secret is refused, and never gets codes that do not work.
	InputDigest string
	CreatedAt   clock.Time `gorm:"autoCreateTime:false"`
}

func (batch) TableName() string { return "pass_batches" }

// Create gives each holder a new pass and ends their earlier one. A repeat returns the same passes and changes nothing.
func (s *Service) Create(ctx context.Context, actor *identity.Caller, holders []*Input, key string) ([]*Pass, error) {
	userIDs, err := s.cleanHolders(ctx, holders, key)
	if err != nil {
		return nil, err
	}
	passes := make([]*Pass, len(holders))
	for i, holder := range holders {
		passes[i] = holder.pass()
	}
	asked, _ := json.Marshal(passes) // They have only texts and times.
	fresh := batch{ID: random.ID(), CreatedBy: actor.ID, IdempotencyKey: key, InputDigest: hex.EncodeToString(s.authority.Derive("pass input", asked))}

	err = s.bans.WithPassesLocked(ctx, func(tx *gorm.DB, endPasses func(userIDs ...string) error) error {
		if err := refuseErased(tx, userIDs); err != nil {
			return err
		}
		var earlier batch
		switch err := tx.Find(&earlier, "created_by = ? AND idempotency_key = ?", actor.ID, key).Error; {
		case err != nil:
			return err
		case earlier.InputDigest == fresh.InputDigest:
			s.addCodes(passes, earlier)
			return nil
		case earlier.ID != "":
			return errKeyReused
		}
		fresh.CreatedAt = clock.Of(time.Now())
		s.addCodes(passes, fresh)
		if err := endPasses(userIDs...); err != nil {
			return err
		}
		if err := insert(tx, fresh, passes); err != nil {
			return err
		}
		return auditAction(actor, holders).Record(tx, fresh.CreatedAt)
	})
	if err != nil {
		return nil, err
	}
	return passes, nil
}

// cleanHolders checks the arguments, rewrites the holders in their clean form, and returns their ids.
func (s *Service) cleanHolders(ctx context.Context, holders []*Input, key string) ([]string, error) {
	var check input.Check
	check.Key(&key)
	if len(holders) == 0 || len(holders) > maxHolders {
		return nil, input.Invalid("holders", "has %d holders; it must have from 1 to %d", len(holders), maxHolders)
	}
	userIDs := make([]string, len(holders))
	for i, holder := range holders {
		holder.clean(&check, i)
		userIDs[i] = holder.UserID
	}
	if err := check.Err(); err != nil {
		return nil, err
	}
	userIDs, err := pseudonym.ResolveAll(ctx, s.sql, userIDs)
	if err != nil {
		return nil, err
	}
	for i, holder := range holders {
		holder.UserID = userIDs[i]
	}
	return userIDs, checkDistinct(holders)
}

func refuseErased(tx *gorm.DB, userIDs []string) error {
	erased, err := ban.Erased(tx, userIDs...)
	for i, id := range userIDs {
		if erased[id] {
			return ban.ErrErased.At(strings.Split(holderPath(i, "userId"), ".")...)
		}
	}
	return err
}

func (s *Service) addCodes(passes []*Pass, from batch) {
	for i, pass := range passes {
		code := codeFrom(s.authority.Derive("pass code", []byte(from.ID+" "+strconv.Itoa(i))))
		pass.Code, pass.CreatedAt = &code, from.CreatedAt
		pass.CodeHash, _ = hashOf(code)
	}
}

// insert is where an expiry is checked, so that a repeat is still answered after it has passed.
func insert(tx *gorm.DB, from batch, passes []*Pass) error {
	var last int64
	if err := tx.Model(&Pass{}).Select("COALESCE(MAX(number), 0)").Scan(&last).Error; err != nil {
		return err
	}
	for i, pass := range passes {
		if pass.ExpiresAt != nil && *pass.ExpiresAt <= from.CreatedAt {
			return input.Invalid(holderPath(i, "expiresAt"), "is %s, which has passed", pass.ExpiresAt)
		}
		pass.Number = last + 1 + int64(i)
	}
	if err := tx.Create(&from).Error; err != nil {
		return err
	}
	return store.Insert(passes).Run(tx)
}

// auditAction names the holder as the target if there is only one, so that a replaced pass shows in that user's log.
// It never names the batch: whoever had the secret could then read the log and work the codes out.
func auditAction(actor *identity.Caller, holders []*Input) audit.Action {
	action := audit.Action{Actor: actor, Name: "passesCreate", TargetID: random.ID(), Detail: map[string]any{"holders": holders}}
	if len(holders) == 1 {
		action.TargetID = holders[0].UserID
	}
	return action
}

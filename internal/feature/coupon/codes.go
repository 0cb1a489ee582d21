package coupon

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

const (
	codesTable = "coupon_codes"
	// maxCodesAtOnce is part of the stored format, since the ids of codes are made of it.
	maxCodesAtOnce = 10_000
)

// codeRow is a single-use code. Whether it is used is told by the claims, which name it.
type codeRow struct {
	ID        int64
	CouponID  string
	Code      string
	CreatedAt clock.Time
}

func (codeRow) TableName() string { return codesTable }

// codeBatch is one call of AddCodes, by which its repeat is known.
type codeBatch struct {
	ID             int64
	CouponID       string
	CreatedBy      string
	IdempotencyKey string
	CodeCount      int
}

func (codeBatch) TableName() string { return "coupon_code_batches" }

func (b *codeBatch) firstCodeID() int64 { return b.ID * maxCodesAtOnce }

// AddCodes makes single-use codes for a coupon, or returns those that the same request has made.
// It takes neither a hold nor the coupon's lock, so no claim waits for it.
func (s *Service) AddCodes(ctx context.Context, actor *identity.Caller, id string, count int, key string) ([]string, error) {
	var check input.Check
	check.Between("count", count, 1, maxCodesAtOnce)
	batch := codeBatch{CouponID: id, CreatedBy: actor.ID, IdempotencyKey: check.Key(&key), CodeCount: count}
	if err := check.Err(); err != nil {
		return nil, err
	}
	coupon, err := s.Get(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case coupon == nil:
		return nil, errNotFound
	case !coupon.SingleUseCodes:
		return nil, input.Invalid("id", "names a coupon that was created without singleUseCodes")
	}
	action := audit.Action{Actor: actor, Name: "couponCodesCreate", TargetID: id, Detail: map[string]int{"count": count}}
	return store.Result(ctx, s.sql.Write, func(tx *gorm.DB) ([]string, error) {
		// A repeat that comes at the same time waits here for the first to commit.
		switch inserted := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&batch); {
		case inserted.Error != nil:
			return nil, inserted.Error
		case inserted.RowsAffected == 0:
			return batch.earlierCodes(tx)
		}
		if err := action.Record(tx, coupon.At); err != nil {
			return nil, err
		}
		return batch.insertCodes(tx, coupon.At)
	})
}

func (b *codeBatch) insertCodes(tx *gorm.DB, at clock.Time) ([]string, error) {
	codes, rows := make([]string, b.CodeCount), make([]codeRow, b.CodeCount)
	for i := range rows {
		codes[i] = random.Code(singleUseCodeLength)
		rows[i] = codeRow{ID: b.firstCodeID() + int64(i), CouponID: b.CouponID, Code: codes[i], CreatedAt: at}
	}
	return codes, store.Insert(rows).Run(tx)
}

func (b *codeBatch) earlierCodes(tx *gorm.DB) (codes []string, err error) {
	var first codeBatch
	if err := tx.Take(&first, "coupon_id = ? AND created_by = ? AND idempotency_key = ?", b.CouponID, b.CreatedBy, b.IdempotencyKey).Error; err != nil {
		return nil, err
	}
	if first.CodeCount != b.CodeCount {
		return nil, feature.ErrKeyReused
	}
	err = tx.Model(&codeRow{}).Where("coupon_id = ? AND id >= ? AND id < ?", b.CouponID, first.firstCodeID(), first.firstCodeID()+maxCodesAtOnce).
		Order("id").Pluck("code", &codes).Error
	return codes, err
}

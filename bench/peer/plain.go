package main

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/ovation/ovation/bench/peer/generated"
)

// poolSize lets commits on different counters share a flush. More connections would only queue on the counters' rows.
const poolSize = 16

// plain is the usual design: for each request one transaction, which inserts a row and changes a
// counter, and then one PUBLISH. Statements are prepared, and the counter is locked last.
type plain struct {
	db    *gorm.DB
	pool  *sql.DB
	redis *redis.Client
}

type option struct {
	ID       string `gorm:"primaryKey"`
	PollID   string `gorm:"index"`
	ClosesAt *time.Time
	Votes    int64
}

type vote struct {
	ID        int64
	TargetID  string `gorm:"uniqueIndex:votes_once,priority:2"`
	VoterID   string `gorm:"uniqueIndex:votes_once,priority:1"`
	OptionID  string
	Address   string
	CreatedAt time.Time
}

type coupon struct {
	ID             string `gorm:"primaryKey"`
	Code           string `gorm:"uniqueIndex"`
	EndsAt         time.Time
	LeftCount      int64
	AmountOffCents int64
}

type claim struct {
	ID        int64
	CouponID  string `gorm:"uniqueIndex:claims_once"`
	UserID    string `gorm:"uniqueIndex:claims_once"`
	CreatedAt time.Time
}

func openPlain() *plain {
	db := must(gorm.Open(postgres.Open(os.Getenv("OVATION_DATABASE_URL")),
		&gorm.Config{SkipDefaultTransaction: true, TranslateError: true, Logger: logger.Discard}))
	pool := must(db.DB())
	pool.SetMaxOpenConns(poolSize)
	pool.SetMaxIdleConns(poolSize)
	must(db, db.AutoMigrate(&option{}, &vote{}, &coupon{}, &claim{}, &redemption{}, &article{}))
	return &plain{db: db, pool: pool, redis: redis.NewClient(must(redis.ParseURL(os.Getenv("OVATION_REDIS_URL"))))}
}

func (p *plain) PollVote(ctx context.Context, id string, optionIDs []string) (*generated.BallotPayload, error) {
	voter := callerOf(ctx)
	row := vote{TargetID: id, VoterID: voter.id, OptionID: optionIDs[0], Address: voter.address}
	err := p.count(ctx, "poll:"+id, &row,
		"UPDATE options SET votes = votes + 1 WHERE id = ? AND poll_id = ? AND (closes_at IS NULL OR closes_at > now())", row.OptionID, id)
	switch {
	case errors.Is(err, gorm.ErrDuplicatedKey):
		return &generated.BallotPayload{UserErrors: refusal("ALREADY_VOTED")}, nil
	case errors.Is(err, gorm.ErrRecordNotFound):
		return &generated.BallotPayload{UserErrors: refusal("VOTING_CLOSED")}, nil
	}
	return &generated.BallotPayload{Ballot: &generated.Ballot{ID: strconv.FormatInt(row.ID, 10)}}, err
}

func (p *plain) CouponClaim(ctx context.Context, id string) (*generated.ClaimPayload, error) {
	row := claim{CouponID: id, UserID: callerOf(ctx).id}
	refused, err := p.takeStock(ctx, id, &row)
	if refused != nil {
		return &generated.ClaimPayload{UserErrors: refused}, nil
	}
	return &generated.ClaimPayload{Claim: &generated.Claim{ID: strconv.FormatInt(row.ID, 10)}}, err
}

// count inserts row and runs update, and fails with ErrRecordNotFound if that matches nothing.
func (p *plain) count(ctx context.Context, topic string, row any, update string, args ...any) error {
	err := p.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := tx.Create(row).Error; err != nil {
			return err
		}
		updated := tx.Exec(update, args...)
		if updated.Error == nil && updated.RowsAffected == 0 {
			return gorm.ErrRecordNotFound
		}
		return updated.Error
	})
	if err != nil {
		return err
	}
	return p.redis.Publish(ctx, topic, "").Err()
}

func refusal(code string) []*generated.UserError { return []*generated.UserError{{Code: code}} }

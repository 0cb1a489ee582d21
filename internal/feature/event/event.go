// Package event keeps the log of what has happened, which other systems read with a cursor or get by a webhook.
//
// Events are numbered in the order of their commits. On PostgreSQL a transaction's first event takes a lock that all events share,
// and keeps it until the commit. So events must be a transaction's last write, and go in one round trip with its COMMIT.
package event

import (
	"fmt"
	"slices"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/store"
)

// Type is a value of the schema's EventType.
type Type string

const (
	ArticlePosted      Type = "ARTICLE_POSTED"
	ArticleChanged     Type = "ARTICLE_CHANGED"
	PollOpened         Type = "POLL_OPENED"
	PollClosed         Type = "POLL_CLOSED"
	PollFinalized      Type = "POLL_FINALIZED"
	VotesChanged       Type = "VOTES_CHANGED"
	CouponSoldOut      Type = "COUPON_SOLD_OUT"
	ClaimCreated       Type = "CLAIM_CREATED"
	ClaimReleased      Type = "CLAIM_RELEASED"
	RedemptionCreated  Type = "REDEMPTION_CREATED"
	RedemptionAdjusted Type = "REDEMPTION_ADJUSTED"
	RedemptionRefunded Type = "REDEMPTION_REFUNDED"
)

// ShopTypes are those that a shop's checkout may read, and Types are all.
var (
	ShopTypes = []Type{CouponSoldOut, ClaimCreated, ClaimReleased, RedemptionCreated, RedemptionAdjusted, RedemptionRefunded}
	Types     = slices.Concat([]Type{ArticlePosted, ArticleChanged, PollOpened, PollClosed, PollFinalized, VotesChanged}, ShopTypes)
)

// New is an event that has no number yet. It has only ids, so an erasure has nothing to do here.
type New struct {
	Type                               Type
	At                                 clock.Time
	ArticleID, PollID, CouponID        *string
	ClaimID, RedemptionID, ChangeMinor *int64
}

func (New) TableName() string { return "events" }

type Row struct {
	Number int64 `gorm:"column:id"`
	New
}

// The time is part of an id because a database that is restored from a backup gives the same numbers to other events.
const idForm = "evt_%d_%x"

// ID is also the cursor after the event.
func (r *Row) ID() string { return fmt.Sprintf(idForm, r.Number, int64(r.At)) }

// Record returns the steps that add some events, if there are any.
func Record(events ...New) []store.Step { return store.InsertSteps(events) }

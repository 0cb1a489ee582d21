package coupon

import (
	_ "embed"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

//go:embed rules.lua
var rulesLua string

var kind = &ledger.Kind[Row]{
	Name: journal.Name{Text: AllTopic, Digit: 3}, Rules: rulesLua,
	ClosesColumn: "ends_at", RecordsTable: "claims", RecordsColumn: "coupon_id", OftenHeld: true,
	ID: func(row *Row) string { return row.ID },
	Schedule: func(row *Row) journal.Schedule {
		return journal.Schedule{Opens: int64(row.StartsAt), Closes: int64(row.EndsAt), Settled: row.Settled}
	},
	Terms: func(row *Row) any {
		return terms{
			Opens: int64(row.StartsAt), Paused: row.Paused, Total: row.TotalCount, ClaimsPerUser: row.ClaimsPerUser,
			NeedsCode: row.SingleUseCodes, NeedsBallot: row.RequiresBallot(), TTLSeconds: row.ClaimTTLSeconds,
		}
	},
	Counts:       func(row *Row) any { return &row.Counts },
	Participants: participants,
	Archive:      archive,
}

// AllTopic names all coupons in a hint.
const AllTopic = "coupon"

// Topic names a coupon in a hint.
func Topic(id string) string { return kind.Topic(id) }

// rules.lua describes these: what it needs of a coupon and of a claim, and what it returns for a claim that it accepts.
type (
	terms struct {
		Opens         int64 `json:"opens"`
		Paused        bool  `json:"paused"`
		Total         int   `json:"total"`
		ClaimsPerUser int   `json:"claims_per_user"`
		NeedsCode     bool  `json:"needs_code"`
		NeedsBallot   bool  `json:"needs_ballot"`
		TTLSeconds    *int  `json:"ttl_seconds,omitzero"`
	}
	detail struct {
		HasBallot  *bool  `json:"has_ballot,omitzero"`
		UserDigest string `json:"user_digest,omitzero"`
	}
	effect struct {
		Slot       int  `json:"slot"`
		GuestSlot  int  `json:"guest_slot"`
		TTLSeconds *int `json:"ttl_seconds"`
		SoldOut    bool `json:"sold_out"`
	}
)

// claim returns the row that an accepted command makes.
func (e effect) claim(command journal.Command, id int64, at clock.Time) ClaimRow {
	row := ClaimRow{
		ID: id, CouponID: command.Entity, UserID: command.Voter.ID, Slot: e.Slot, IdempotencyKey: command.Key,
		GuestSlot: e.GuestSlot, ClaimedAt: at, ReleasesAt: releaseTime(e.TTLSeconds, at),
	}
	if command.Other != nil {
		row.GuestID = &command.Other.ID
	}
	return row
}

type addedClaims struct {
	CouponID string
	Claims   int
}

func archive(_ *gorm.DB, effects []journal.Effect) ([]store.Statement, error) {
	claims, counts := make([]ClaimRow, len(effects)), map[string]int{}
	events := make([]event.New, 0, len(effects))
	for i := range effects {
		applied := &effects[i]
		accepted, err := journal.Decode[effect](applied)
		if err != nil {
			return nil, err
		}
		counts[applied.Entity]++
		claims[i] = accepted.claim(applied.Command, applied.ID, applied.At)
		events = claims[i].appendCreated(events, accepted.SoldOut)
	}
	var added store.Rows[addedClaims]
	for id, count := range counts {
		added = append(added, addedClaims{CouponID: id, Claims: count})
	}
	// The table's own check refuses a count past the stock.
	return []store.Statement{store.Insert(claims), {
		SQL:  "UPDATE coupons SET claimed_count = claimed_count + added.claims FROM ? AS added WHERE coupons.id = added.coupon_id AND NOT settled",
		Args: []any{added}, Matches: len(added),
	}, store.Insert(events)}, nil
}

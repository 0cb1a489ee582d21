// Package coupon has the rules of coupons, their claims and their redemptions.
package coupon

import (
	"time"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/ledger"
)

// Status is a value of the schema's CouponStatus.
type Status string

// The statuses, of which the first that applies holds.
const (
	Expired   Status = "EXPIRED"
	Paused    Status = "PAUSED"
	Scheduled Status = "SCHEDULED"
	SoldOut   Status = "SOLD_OUT"
	Active    Status = "ACTIVE"
)

// Type is a value of the schema's CouponType.
type Type string

const (
	AmountOff  Type = "AMOUNT_OFF"
	PercentOff Type = "PERCENT_OFF"
)

// Row is a coupon as SQL and its head hold it. The tag `field` declares what an admin sets; package field explains it.
type Row struct {
	ID string
	feature.Creation
	Name            string     `field:"name,max=200"`
	Code            string     `field:"code,locked,custom"`
	Currency        string     `field:"currency,custom"`
	AmountOffMinor  *int64     `field:"amountOff,locked,custom"`
	MillionthsOff   *int64     `field:"percentOff,locked,custom"`
	CapMinor        *int64     `field:"maxDiscount,locked,custom"`
	MinimumMinor    *int64     `field:"minSubtotal,locked,custom"`
	StartsAt        clock.Time `field:"startsAt"`
	EndsAt          clock.Time `field:"endsAt"`
	TotalCount      int        `field:"totalCount"`
	ClaimsPerUser   int        `field:"claimsPerUser,min=1,max=1000"`
	AllowSelfRedeem bool       `field:"allowSelfRedeem"`
	RequiresPollID  *string    `field:"requiresPollId"`
	Listed          bool       `field:"listed"`
	ClaimTTLSeconds *int       `field:"claimTtlSeconds,min=1"`
	SingleUseCodes  bool       `field:"singleUseCodes,default=false"`
	Paused          bool       `field:"paused"`

	Decimals int
	// ReleasedCount is the claims that have gone back to the stock, which ClaimedCount leaves out.
	ReleasedCount int
	Settled       bool
	Counts        `json:"-"`
	// Used changes with no hold, so a head does not have it. Service.UsedCount does.
	Used int `gorm:"column:used_count" json:"-"`
}

// Fields is what a create or an update of a coupon may give.
var Fields = field.Of[Row]()

// Counts is what claims change.
type Counts struct {
	ClaimedCount int `json:"claimed"`
}

func (Row) TableName() string { return table }

const table = "coupons"

func (r *Row) Type() Type {
	if r.AmountOffMinor != nil {
		return AmountOff
	}
	return PercentOff
}

// AmountOff is nil for a percentage.
func (r *Row) AmountOff() *money.Money { return r.optionalMoney(r.AmountOffMinor) }

// PercentOff is nil for an amount.
func (r *Row) PercentOff() *money.Decimal {
	if r.MillionthsOff == nil {
		return nil
	}
	return new(money.Percent(*r.MillionthsOff))
}

// MaxDiscount is nil where there is no cap.
func (r *Row) MaxDiscount() *money.Money { return r.optionalMoney(r.CapMinor) }

// MinSubtotal is nil where any subtotal qualifies.
func (r *Row) MinSubtotal() *money.Money { return r.optionalMoney(r.MinimumMinor) }

// RequiresBallot reports whether only those who voted in some poll may claim it.
func (r *Row) RequiresBallot() bool { return r.RequiresPollID != nil }

// LeftCount is the stock that is not yet claimed.
func (r *Row) LeftCount() int { return r.TotalCount - r.ClaimedCount }

// TermsLocked reports whether it has ever been claimed.
func (r *Row) TermsLocked() bool { return r.ClaimedCount+r.ReleasedCount > 0 }

// releaseTime returns when a claim that is available from some instant is released, or nil for never.
func releaseTime(ttlSeconds *int, from clock.Time) *clock.Time {
	if ttlSeconds == nil {
		return nil
	}
	return new(from.Add(time.Duration(*ttlSeconds) * time.Second))
}

func (r *Row) money(minor int64) *money.Money {
	return &money.Money{Minor: minor, Currency: r.Currency, Decimals: r.Decimals}
}

func (r *Row) optionalMoney(minor *int64) *money.Money {
	if minor == nil {
		return nil
	}
	return r.money(*minor)
}

// Coupon is a coupon at one instant.
type Coupon struct {
	*Row
	At clock.Time

	used, claimed *page.Siblings[int]
}

func couponOf(seen ledger.Seen[Row]) *Coupon {
	if seen.Entity == nil {
		return nil
	}
	return &Coupon{Row: seen.Entity, At: seen.At}
}

// together returns a maker of coupons that share their look-ups.
func together(at clock.Time) func(*Row) *Coupon {
	var used, claimed page.Siblings[int]
	return func(row *Row) *Coupon {
		return &Coupon{Row: row, At: at, used: used.Add(row.ID), claimed: claimed.Add(row.ID)}
	}
}

// Status says where the coupon stands at its instant.
func (c *Coupon) Status() Status {
	switch {
	case c.Settled:
		return Expired
	case c.Paused:
		return Paused
	case c.At < c.StartsAt:
		return Scheduled
	case c.LeftCount() == 0:
		return SoldOut
	}
	return Active
}

package coupon

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

const (
	// ordersLock is shared by applies, and taken exclusively by the refund of an order that has spent nothing. So either that
	// refund finds the apply's redemption, or the apply finds that the order is barred.
	ordersLock = "coupon orders"
	// maxConflicts bounds the tries of a batch whose orders keep being taken by other coupons' batches.
	maxConflicts = 10
)

var errUnsettled = errors.New("the coupon has expired, and that is not yet on record")

// checkout is one transaction that has locked some coupons' rows. Whatever changes a claim or a redemption takes its coupon's
// lock. Calls change the rows in memory and list them here, and all are written with the commit.
type checkout struct {
	coupons map[string]*Row
	now     clock.Time
	// holds is nil unless the coupons are held, as they must be for a claim to be taken or released.
	holds *ledger.Holds[Row]

	newClaims, changedClaims           []*ClaimRow
	newRedemptions, changedRedemptions []*RedemptionRow
	adjustments                        []*Adjustment
	refusedAdjustments                 []refusedAdjustment
	earlyRefunds                       []earlyRefund
	bars                               []orderRefund
	events                             []event.New
	// inserted gets the ids of newRedemptions.
	inserted []RedemptionRow
}

// commitHeld runs calls that may take or release a claim, whatever their coupons, under one hold.
func (s *Service) commitHeld(ctx context.Context, calls []*call) (struct{}, error) {
	return commit(calls, func(calls []*call, out *checkout, l *lookup) error {
		var couponIDs []string
		for _, c := range calls {
			couponIDs = append(couponIDs, c.Entity)
		}
		return s.partition.ChangeAll(ctx, couponIDs, func(holds *ledger.Holds[Row]) (err error) {
			*out = checkout{coupons: holds.Entities, now: holds.At, holds: holds}
			l.handOut(couponsAt(out.coupons, out.now))
			holds.Last, err = s.decideAll(out, holds.Tx, calls)
			return err
		}, append(s.sql.Lock(ordersLock, true), l.steps...)...)
	})
}

// commitUnheld runs one coupon's other calls, which need only SQL. However many want its row, they hold one connection and
// wait for the disk once. Calls with no coupon are refunds that bar their orders.
func (s *Service) commitUnheld(ctx context.Context, calls []*call) (struct{}, error) {
	couponID := calls[0].Entity
	return commit(calls, func(calls []*call, out *checkout, l *lookup) error {
		var rows []*Row
		lock := []store.Step{func(db *gorm.DB) *gorm.DB {
			return db.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}).Find(&rows, "id = ?", couponID)
		}}
		if couponID == "" {
			lock = s.sql.Lock(ordersLock, false)
		}
		err := s.sql.WriteSteps(ctx, append(lock, l.steps...), func(tx *gorm.DB) ([]store.Step, error) {
			// The time is read under the lock, so that waiting for it cannot carry a redeem past the expiry.
			*out = checkout{coupons: kind.ByID(rows), now: s.partition.Now(ctx)}
			// This comes first, because it also clears what an earlier try has left in the calls.
			if l.handOut(couponsAt(out.coupons, out.now)); len(kind.Due(rows, out.now)) > 0 {
				return nil, errUnsettled
			}
			return s.decideAll(out, tx, calls)
		})
		if errors.Is(err, errUnsettled) {
			// Settling writes the coupon's row, so it has to wait until the lock is given up. The calls then begin again.
			return s.partition.Settle(ctx, out.now, rows...)
		} else if err == nil && len(out.newRedemptions)+len(out.changedRedemptions) > 0 {
			s.partition.Hint(ctx, couponID)
		}
		return err
	})
}

// commit gives write those of the calls that are independent; the rest begin again. Two coupons' batches hold different locks, so
// both may try to redeem a claim on one order. SQL's unique index then fails one, which is tried again and finds the order taken.
func commit(calls []*call, write func([]*call, *checkout, *lookup) error) (none struct{}, err error) {
	var out checkout
	calls = independent(calls)
	for range maxConflicts {
		if err = write(calls, &out, (&lookup{calls: calls}).findAll()); !store.IsViolation(err) {
			break
		}
	}
	ids := map[int64]int64{}
	for _, row := range out.inserted {
		ids[row.ClaimID] = row.ID
	}
	for _, redemption := range out.newRedemptions {
		redemption.ID = ids[redemption.ClaimID]
	}
	return none, err
}

// independent returns some calls of which no two have the same claim, participant, single-use code or order, so that they share only the stock.
func independent(calls []*call) (picked []*call) {
	taken := map[any]bool{}
	for _, c := range calls {
		needs := []any{c.claimID}
		if c.claimID == 0 {
			needs = []any{c.participantID(c.Voter)}
		}
		if c.Other != nil {
			needs = append(needs, c.participantID(*c.Other))
		}
		if c.singleUse {
			needs = append(needs, c.code)
		}
		if c.orderID != "" {
			needs = append(needs, [2]string{c.Voter.ID, c.orderID})
		}
		if len(picked) < journal.MaxBatchCommands && !slices.ContainsFunc(needs, func(need any) bool { return taken[need] }) {
			picked = append(picked, c)
			for _, need := range needs {
				taken[need] = true
			}
		}
	}
	return picked
}

// decideAll decides calls whose records have been read. Each finds the stock as the earlier ones have left it. It returns what they write.
func (s *Service) decideAll(out *checkout, tx *gorm.DB, calls []*call) ([]store.Step, error) {
	var actions []audit.Action
	for _, c := range calls {
		// The user may have been erased while the call waited.
		c.done, c.err = true, cmp.Or(s.checkErased(c.Voter.ID), c.checkSpaces())
		if c.claimID != 0 && (len(c.claims) == 0 || s.checkErased(c.Voter.ID) != nil) {
			c.err = errBeingErased
		} else if c.claimID != 0 && c.err == nil {
			c.claim, c.redemption = c.claims[0], c.redemptionOf(c.claimID)
		} else if c.coupon != nil && c.err == nil {
			if c.err = c.judge(); c.err == nil && c.claim == nil {
				out.newClaim(c)
			}
		}
		if c.err != nil || c.repeated || c.decide == nil {
			continue
		}
		var changed bool
		if changed, c.err = c.decide(out, c); changed {
			c.action.TargetID = cmp.Or(c.Entity, c.Voter.ID)
			actions = append(actions, c.action)
		}
	}
	return out.writes(), audit.RecordAll(tx, out.now, actions)
}

func (out *checkout) newClaim(c *call) {
	// Slots count released claims too, and begin at 1 where a user may claim several.
	first := min(c.coupon.ClaimsPerUser-1, 1)
	taken := effect{Slot: first + len(c.claims), TTLSeconds: c.coupon.ClaimTTLSeconds}
	if c.Other != nil {
		taken.GuestSlot = first + len(c.guestClaims)
	}
	row := taken.claim(c.Command, out.holds.RecordID(len(out.newClaims)), out.now)
	if c.singleUse {
		row.SingleUseCode = &c.code
	}
	if c.orderID != "" {
		row.ByApply, row.ReleasesAt = true, nil
	}
	c.coupon.ClaimedCount++
	out.events = row.appendCreated(out.events, c.coupon.LeftCount() == 0)
	c.claim, out.newClaims = &Claim{ClaimRow: &row, Coupon: c.coupon}, append(out.newClaims, &row)
	out.holds.Altered = append(out.holds.Altered, row.participantIDs()...)
}

// writes returns the same few steps for one call as for hundreds. The table's own check refuses a count past the stock.
func (out *checkout) writes() []store.Step {
	type counts struct {
		CouponID                string
		Claimed, Used, Released int
	}
	var counted []counts
	for id, coupon := range out.coupons {
		counted = append(counted, counts{id, coupon.ClaimedCount, coupon.Used, coupon.ReleasedCount})
	}
	// All batches insert their redemptions in one order, and before they free any order, so that none can deadlock.
	slices.SortFunc(out.newRedemptions, func(a, b *RedemptionRow) int {
		return cmp.Or(cmp.Compare(a.UserID, b.UserID), cmp.Compare(a.OrderID, b.OrderID))
	})
	const columns = "claim_id, coupon_id, user_id, order_id, subtotal_minor, discount_minor, redeemed_at"
	return slices.Concat(
		store.InsertSteps(out.newClaims),
		withRows(out.newRedemptions, "INSERT INTO coupon_redemptions ("+columns+") SELECT "+columns+" FROM ? AS added RETURNING id, claim_id", &out.inserted),
		withRows(out.changedRedemptions, `UPDATE coupon_redemptions SET subtotal_minor = changed.subtotal_minor, discount_minor = changed.discount_minor,
			first_subtotal_minor = changed.first_subtotal_minor, first_discount_minor = changed.first_discount_minor,
			adjustment_count = changed.adjustment_count, refunded_at = changed.refunded_at FROM ? AS changed WHERE coupon_redemptions.id = changed.id`, nil),
		withRows(out.changedClaims, "UPDATE claims SET releases_at = changed.releases_at, released_at = changed.released_at FROM ? AS changed WHERE claims.id = changed.id", nil),
		store.InsertSteps(out.adjustments), store.InsertSteps(out.refusedAdjustments), store.InsertSteps(out.earlyRefunds), store.InsertSteps(out.bars),
		withRows(counted, `UPDATE coupons SET claimed_count = claimed, used_count = used, released_count = released FROM ? AS counts
			WHERE id = coupon_id AND (claimed_count, used_count, released_count) <> (claimed, used, released)`, nil),
		withRows(out.events, insertEvents, nil),
	)
}

// withRows returns the step that runs a statement on some rows, if there are any.
func withRows[R any](rows []R, statement string, returning any) []store.Step {
	if len(rows) == 0 {
		return nil
	} else if returning == nil {
		return []store.Step{store.Exec(statement, store.Rows[R](rows))}
	}
	return []store.Step{func(db *gorm.DB) *gorm.DB { return db.Raw(statement, store.Rows[R](rows)).Find(returning) }}
}

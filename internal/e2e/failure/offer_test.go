//go:build unix && !race

package failure

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// The offer is a coupon that is spent at a checkout. It has single-use codes, and claims that expire after a second.
const (
	offerStock = 6
	// offerCodes is more than a trial has users.
	offerCodes    = 5000
	ordersPerUser = 2 * keysPerUser
	// The offer takes a tenth off, so each discount is whole dollars.
	appliedDollars = 50
)

// code is the position of the code that a claim or an apply types. Neighbouring users compete for each.
func (q request) code() int {
	if q.action == applyCode {
		return q.user + q.order%keysPerUser
	}
	return q.user + q.key
}

func (q request) adjustedDollars() int { return 10 * (q.key + 1) }

func (r *trial) createOffer(admin *kit.Client) {
	r.ids[offer] = admin.Must(`mutation($limit: Int!, $stock: Int!) { couponCreate(input: {name: "A tenth off", currency: "USD", percentOff: "10",
		endsAt: "2200-01-01T00:00:00Z", totalCount: $stock, claimsPerUser: $limit, singleUseCodes: true, claimTtlSeconds: 1}) { coupon { id } } }`,
		kit.Vars{"limit": limitPerUser, "stock": offerStock}).Text("couponCreate.coupon.id")
	r.codes = admin.Must(`mutation($id: ID!, $count: Int!) { couponCodesCreate(id: $id, count: $count, idempotencyKey: "all") { codes } }`,
		kit.Vars{"id": r.ids[offer], "count": offerCodes}).Texts("couponCodesCreate.codes")
}

// offerMutation is mutation for the offer.
func (r *trial) offerMutation(c *call) (field, selection string, byStaff bool) {
	const subtotal = `subtotal: {amount: "%d", currency: "USD"}`
	switch c.action {
	case claim:
		return fmt.Sprintf(`couponClaim(id: %q, code: %q, idempotencyKey: "%d")`, r.ids[offer], r.codes[c.code()], c.key), "record: claim { id }", false
	case applyCode:
		return fmt.Sprintf(`couponApply(code: %q, userId: %q, orderId: "%d", `+subtotal+")", r.codes[c.code()], c.userID(), c.order, appliedDollars),
			"record: redemption { id claim { id } }", true
	case adjust:
		return fmt.Sprintf(`redemptionAdjust(claimId: %q, orderId: "%d", idempotencyKey: "%d", `+subtotal+")", c.claimID, c.order, c.key, c.adjustedDollars()), "", true
	default:
		return fmt.Sprintf(`orderRefund(userId: %q, orderId: "%d")`, c.userID(), c.order), "", true
	}
}

func (r *trial) planOffer(random *rand.Rand, q request, roll int) (request, []action) {
	r.mu.Lock()
	defer r.mu.Unlock()
	q.order = random.IntN(ordersPerUser)
	switch {
	case roll < 20:
		q.order = 0
		return q, []action{claim}
	case roll < 25:
		// This one may well overtake its apply.
		return q, []action{cancel}
	case roll < 55 || len(r.sales) == 0:
		return q, []action{applyCode}
	case roll < 75:
		sale := r.sales[random.IntN(len(r.sales))]
		sale.key = q.key
		return sale, []action{adjust}
	}
	// Cancelling the oldest sale keeps the stock close to running out.
	q, r.sales = r.sales[0], r.sales[1:]
	return q, []action{cancel}
}

// offerArchive is what SQL has of the offer once its last claim has expired.
type offerArchive struct {
	claims []struct {
		ID, UserID, IdempotencyKey string
		ByApply                    bool
		ClaimedAt                  int64
		ReleasedAt                 *int64
	}
	// events has a row for each apply, adjustment and cancellation.
	events []struct{ Action, UserID, OrderID, IdempotencyKey, ID string }
	figures
}

func (r *trial) readOffer() (a offerArchive) {
	kit.Eventually(r.t, "every claim is redeemed or released", func() bool { return r.site.Count("claims WHERE releases_at IS NOT NULL") == 0 })
	id := r.ids[offer]
	r.site.Scan(&a.claims, "SELECT * FROM claims WHERE coupon_id = ?", id)
	r.site.Scan(&a.events, `WITH sales AS (SELECT * FROM coupon_redemptions WHERE coupon_id = ?)
		SELECT 'apply' AS action, user_id, order_id, '' AS idempotency_key, id FROM sales
		UNION ALL SELECT 'adjust', user_id, order_id, idempotency_key, id FROM sales JOIN coupon_adjustments ON redemption_id = id
		UNION ALL SELECT 'cancel', user_id, order_id, '', id FROM sales WHERE refunded_at IS NOT NULL
		UNION ALL SELECT 'cancel', user_id, order_id, '', 0 FROM coupon_order_refunds`, id)
	a.total, a.count = offerStock, r.site.Count("claims WHERE coupon_id = ? AND released_at IS NULL", id)
	a.used = r.site.Count("coupon_redemptions WHERE coupon_id = ? AND refunded_at IS NULL", id)
	r.site.Scan(&a.discountDollars, "SELECT (COALESCE(SUM(discount_minor), 0) / 100)::int FROM coupon_redemptions WHERE coupon_id = ? AND refunded_at IS NULL", id)

	totals := r.servers[0].process.Load().Admin().Retry(`query($id: ID!) {
		it: redemptionTotals(couponId: $id, from: "2000-01-01T00:00:00Z", until: "2200-01-01T00:00:00Z") { redeemed refunded discount { amount } } }`, kit.Vars{"id": id})
	assert.Equal(r.t, []float64{float64(a.used), float64(a.discountDollars)},
		[]float64{totals.Get("it.0.redeemed").Num - totals.Get("it.0.refunded").Num, totals.Get("it.0.discount.amount").Float()}, "the totals: %s", totals)
	return a
}

// records is archive.records for the offer.
func (a offerArchive) records(c *call) (ids []string) {
	key := strconv.Itoa(c.key)
	for _, row := range a.claims {
		if c.action == claim && row.UserID == c.userID() && row.IdempotencyKey == key {
			ids = append(ids, row.ID)
		}
	}
	for _, row := range a.events {
		if row.Action == string(c.action) && row.UserID == c.userID() && row.OrderID == strconv.Itoa(c.order) && (c.action != adjust || row.IdempotencyKey == key) {
			ids = append(ids, row.ID)
		}
	}
	return ids
}

// expiries returns a call for each claim that the clock has released. Holds take turns, so a release has
// committed by the time of the next hold that left a trace.
func (a offerArchive) expiries(began time.Time, end time.Duration) (calls []*call) {
	since := func(at int64) time.Duration { return time.UnixMilli(at).Sub(began) }
	for _, row := range a.claims {
		if row.ByApply || row.ReleasedAt == nil {
			continue
		}
		c := &call{request: request{entity: offer, action: expire}, outcome: kit.OK, sent: since(*row.ReleasedAt), answered: end}
		_, _ = fmt.Sscanf(row.UserID+" "+row.IdempotencyKey, "user%d %d", &c.user, &c.key)
		for _, later := range a.claims {
			if later.ClaimedAt > *row.ReleasedAt {
				c.answered = min(c.answered, since(later.ClaimedAt+1))
			}
		}
		calls = append(calls, c)
	}
	return calls
}

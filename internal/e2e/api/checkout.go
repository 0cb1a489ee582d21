package api

import (
	"testing"
	"time"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	appliedFields = `redemption { ` + RedemptionFields + ` adjustments { at subtotal { amount } discount { amount } change { amount } } } ` + RefusalFields

	CouponCheck = `query($code: String!, $subtotal: MoneyInput!, $user: ID) { it: couponCheck(code: $code, subtotal: $subtotal, userId: $user) {
		coupon { id } discount { amount } total { amount } ` + RefusalFields + ` } }`
	CouponApply = `mutation($code: String!, $user: ID!, $order: String!, $subtotal: MoneyInput!) {
		it: couponApply(code: $code, userId: $user, orderId: $order, subtotal: $subtotal) { ` + appliedFields + ` } }`
	OrderRefund      = `mutation($user: ID!, $order: String!) { it: orderRefund(userId: $user, orderId: $order) { ` + appliedFields + ` } }`
	RedemptionAdjust = `mutation($claim: ID!, $order: String!, $subtotal: MoneyInput!, $key: String!) {
		it: redemptionAdjust(claimId: $claim, orderId: $order, subtotal: $subtotal, idempotencyKey: $key) { ` + appliedFields + ` } }`
	CodesCreate = `mutation($id: ID!, $count: Int!, $key: String!) { it: couponCodesCreate(id: $id, count: $count, idempotencyKey: $key) { codes ` + RefusalFields + ` } }`
	ClaimByCode = `mutation($id: ID!, $code: String, $key: String, $guest: String) { it: couponClaim(id: $id, code: $code, idempotencyKey: $key, guestToken: $guest) {
		claim { id status claimedAt releasesAt } ` + RefusalFields + ` } }`
	TotalsQuery = `query($from: Time!, $until: Time!, $coupon: ID) { it: redemptionTotals(from: $from, until: $until, couponId: $coupon) {
		coupon { id } redeemed refunded discount { amount } } }`
)

func Applying(code, user, order string, subtotal vars) vars {
	return vars{"code": code, "user": user, "order": order, "subtotal": subtotal}
}

func (s Shop) Check(code, user string, subtotal vars) *kit.Reply {
	return s.Checkout().Do(CouponCheck, vars{"code": code, "user": user, "subtotal": subtotal})
}

func (s Shop) Apply(code, user, order string, subtotal vars) *kit.Reply {
	return s.Checkout().Do(CouponApply, Applying(code, user, order, subtotal))
}

// Spend is Apply for one that must succeed. It returns the claim.
func (s Shop) Spend(code, user, order string, subtotal vars) Claim {
	return Claim{ID: s.Checkout().Must(CouponApply, Applying(code, user, order, subtotal)).Text("it.redemption.claim.id"), User: user}
}

func (s Shop) Cancel(user, order string) *kit.Reply {
	return s.Checkout().Must(OrderRefund, vars{"user": user, "order": order})
}

func (s Shop) Adjust(claim Claim, order string, subtotal vars, key string) *kit.Reply {
	return s.Checkout().Do(RedemptionAdjust, vars{"claim": claim.ID, "order": order, "subtotal": subtotal, "key": key})
}

// CreateWithCodes returns a coupon with single-use codes, and some of those.
func (s Shop) CreateWithCodes(count int, overrides ...vars) (id string, codes []string) {
	id = s.Create(Merged(vars{"singleUseCodes": true}, overrides...))
	return id, s.Admin().Must(CodesCreate, vars{"id": id, "count": count, "key": "first"}).Texts("it.codes")
}

// Amounts returns the discount and the total of an applied or adjusted redemption.
func Amounts(reply *kit.Reply) []string {
	return reply.Texts("it.redemption.[discount.amount,total.amount]")
}

// ClockedShop is a shop whose coupons go by a clock that stands still until the test moves it.
type ClockedShop struct {
	Shop
	*kit.Tap
	Began time.Time
}

func StartClockedShop(t *testing.T, site *kit.Site, options ...kit.Option) ClockedShop {
	tap, now := kit.NewTap(t, "coupon"), time.Now().Truncate(time.Second)
	tap.SetClock(now)
	return ClockedShop{Shop: Shop{site.Start(append(options, kit.WithHook(tap))...)}, Tap: tap, Began: now}
}

// At returns a time after the start as the API writes it.
func (s ClockedShop) At(after time.Duration) string {
	return s.Began.Add(after).UTC().Format(time.RFC3339Nano)
}

package api

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	couponFields = `id code name type currency amountOff { amount currency } percentOff maxDiscount { amount } minSubtotal { amount }
		status totalCount leftCount usedCount`
	RedemptionFields = `id orderId subtotal { amount } discount { amount } total { amount currency } redeemedAt refundedAt claim { id userId status }`

	CouponCreate = `mutation($input: CouponCreateInput!, $key: String) { couponCreate(input: $input, idempotencyKey: $key) { coupon { ` + couponFields + ` } ` + RefusalFields + ` } }`
	CouponUpdate = `mutation($id: ID!, $input: CouponUpdateInput!) { couponUpdate(id: $id, input: $input) { coupon { ` + couponFields + ` } ` + RefusalFields + ` } }`
	CouponClaim  = `mutation($id: ID!, $key: String, $guest: String) { couponClaim(id: $id, idempotencyKey: $key, guestToken: $guest) {
		claim { id userId claimedAt status coupon { leftCount } } ` + RefusalFields + ` } }`
	CouponRedeem = `mutation($claim: ID!, $order: String!, $subtotal: MoneyInput!, $user: ID) {
		couponRedeem(claimId: $claim, orderId: $order, subtotal: $subtotal, userId: $user) { redemption { ` + RedemptionFields + ` } ` + RefusalFields + ` } }`
	CouponRefund = `mutation($claim: ID!, $order: String!) { couponRefund(claimId: $claim, orderId: $order) { redemption { ` + RedemptionFields + ` } ` + RefusalFields + ` } }`
	CouponQuery  = `query($id: ID!) { coupon(id: $id) { ` + couponFields + ` viewerClaimsLeft requiresPoll { id } } }`
	WalletQuery  = `query($user: ID, $status: ClaimStatus) { claims(userId: $user, status: $status, first: 100) {
		totalCount nodes { id status claimedAt coupon { id } redemption { orderId discount { amount } } } } }`
	QuotesQuery = `query($subtotal: MoneyInput!, $user: ID) { couponQuotes(subtotal: $subtotal, userId: $user) { claim { id } discount { amount } total { amount } } }`
)

// CouponInput is 10 off in USD unless an override says otherwise.
func CouponInput(overrides ...vars) vars {
	return vars{"input": Merged(vars{"name": "Ten off", "currency": "USD", "amountOff": "10", "totalCount": 100, "endsAt": FromNow(time.Hour)}, overrides...)}
}

func PercentOff(percent any) vars { return vars{"amountOff": nil, "percentOff": percent} }

func USD(amount any) vars { return vars{"amount": amount, "currency": "USD"} }

// Shop is a server as its admin and its checkout use it.
type Shop struct{ *kit.Server }

func (s Shop) Checkout() *kit.Client { return s.As("till", identity.Checkout) }

func (s Shop) Create(overrides ...vars) string {
	return s.Admin().Must(CouponCreate, CouponInput(overrides...)).Text("couponCreate.coupon.id")
}

func (s Shop) Update(id string, input vars) *kit.Reply {
	return s.Admin().Do(CouponUpdate, vars{"id": id, "input": input})
}

// Counts returns a coupon's total, left and used counts.
func (s Shop) Counts(id string) []int {
	return s.Anonymous().Must(CouponQuery, vars{"id": id}).Ints("coupon.[totalCount,leftCount,usedCount]")
}

type Claim struct{ ID, User string }

func (s Shop) Claim(couponID, user string) Claim {
	return Claim{ID: s.As(user).Must(CouponClaim, vars{"id": couponID}).Text("couponClaim.claim.id"), User: user}
}

func (s Shop) Redeem(claim Claim, order string, subtotal vars) *kit.Reply {
	return s.Checkout().Do(CouponRedeem, vars{"claim": claim.ID, "user": claim.User, "order": order, "subtotal": subtotal})
}

func (s Shop) Refund(claim Claim, order string) *kit.Reply {
	return s.Checkout().Must(CouponRefund, vars{"claim": claim.ID, "order": order})
}

// Paid returns a redemption's discount and total.
func Paid(redeemed *kit.Reply) []string {
	return redeemed.Texts("couponRedeem.redemption.[discount.amount,total.amount]")
}

// AssertSpellings checks that each spelling finds a coupon, and cannot be given to another.
func (s Shop) AssertSpellings(t *testing.T, id string, spellings ...string) {
	t.Helper()
	for _, spelling := range spellings {
		found := s.Checkout().Must(`query($code: String!) { couponByCode(code: $code) { id } }`, vars{"code": spelling})
		assert.Equal(t, id, found.Text("couponByCode.id"), "%q", spelling)
		AssertRefused(t, s.Admin().Do(CouponCreate, CouponInput(vars{"code": spelling})), "CODE_TAKEN", "input", "code")
	}
}

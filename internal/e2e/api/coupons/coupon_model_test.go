package coupons

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// couponModel is the rules of one coupon, with nothing else: 12.5% off 20.00 or more, at most 9.00, two a user.
type couponModel struct {
	total           int
	paused, expired bool
	claims          []*modelClaim
}

type modelClaim struct {
	api.Claim
	key             string
	order           string
	cents, discount int
	cancelled       []string
}

func dollars(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }

func (m *couponModel) count(matches func(*modelClaim) bool) (n int) {
	for _, claim := range m.claims {
		if matches(claim) {
			n++
		}
	}
	return n
}

func (m *couponModel) state() string {
	switch {
	case m.expired:
		return "EXPIRED"
	case m.paused:
		return "PAUSED"
	}
	return kit.OK
}

func (m *couponModel) claim(user, key string) (string, *modelClaim) {
	if i := slices.IndexFunc(m.claims, func(c *modelClaim) bool { return c.User == user && c.key == key }); i >= 0 {
		return kit.OK, m.claims[i]
	}
	switch {
	case m.count(func(c *modelClaim) bool { return c.User == user }) == 2:
		return "ALREADY_CLAIMED", nil
	case m.state() != kit.OK:
		return m.state(), nil
	case len(m.claims) == m.total:
		return "SOLD_OUT", nil
	}
	m.claims = append(m.claims, &modelClaim{Claim: api.Claim{User: user}, key: key})
	return kit.OK, m.claims[len(m.claims)-1]
}

func (m *couponModel) redeem(claim *modelClaim, order string, cents int) string {
	switch {
	case slices.Contains(claim.cancelled, order):
		return "REFUNDED"
	case claim.order == order && claim.cents == cents:
		return kit.OK
	case claim.order == order:
		return "CONFLICT"
	case claim.order != "":
		return "ALREADY_REDEEMED"
	case m.state() != kit.OK:
		return m.state()
	case cents < 2000:
		return "BELOW_MINIMUM"
	case m.count(func(c *modelClaim) bool { return c.User == claim.User && c.order == order }) > 0:
		return "CONFLICT"
	}
	claim.order, claim.cents, claim.discount = order, cents, min((cents+4)/8, 900)
	return kit.OK
}

func TestCouponsMatchTheirModel(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop, seen := api.Shop{Server: site.Start()}, map[string]bool{}
		for seed := range uint64(3) {
			run := modelRun{t: t, shop: shop, random: rand.New(rand.NewPCG(seed, 0)), model: couponModel{total: 3}, seed: seed}
			run.id = shop.Create(api.PercentOff("12.5"), vars{"minSubtotal": 20, "maxDiscount": 9, "claimsPerUser": 2, "totalCount": 3, "startsAt": api.FromNow(-time.Hour)})
			for range 120 {
				seen[run.step()] = true
				spent := run.model.count(func(c *modelClaim) bool { return c.order != "" })
				require.Equal(t, []int{run.model.total, run.model.total - len(run.model.claims), spent}, shop.Counts(run.id), "seed %d", seed)
			}
			var wantDiscounts, discounts int
			for _, claim := range run.model.claims {
				if claim.order != "" {
					wantDiscounts += claim.discount
				}
			}
			site.Scan(&discounts, "SELECT CAST(COALESCE(SUM(discount_minor), 0) AS BIGINT) FROM coupon_redemptions WHERE coupon_id = ? AND refunded_at IS NULL", run.id)
			require.Equal(t, wantDiscounts, discounts, "seed %d", seed)
		}
		require.Len(t, seen, 10, "the seeds should reach every outcome, and reached %v", seen)
	})
}

type modelRun struct {
	t      *testing.T
	shop   api.Shop
	id     string
	seed   uint64
	random *rand.Rand
	model  couponModel
}

// step makes one random call on the model and on the server, and returns the outcome that both gave.
func (r *modelRun) step() string {
	want := kit.OK
	var got *kit.Reply
	switch kind := r.random.IntN(10); {
	case kind < 3 || len(r.model.claims) == 0:
		want, got = r.claim()
	case kind < 7:
		want, got = r.redeem()
	case kind < 9:
		claim, order := r.pick()
		got, claim.cancelled = r.shop.Refund(claim.Claim, order), append(claim.cancelled, order)
		if claim.order == order {
			claim.order = ""
		}
	default:
		want, got = r.edit()
	}
	require.Equal(r.t, want, got.Outcome(), "seed %d: %s", r.seed, got)
	return want
}

func (r *modelRun) pick() (*modelClaim, string) {
	return r.model.claims[r.random.IntN(len(r.model.claims))], fmt.Sprint("order", r.random.IntN(4))
}

func (r *modelRun) claim() (string, *kit.Reply) {
	user, key := fmt.Sprint("user", r.seed, r.random.IntN(5)), fmt.Sprint(r.random.IntN(3))
	want, claim := r.model.claim(user, key)
	got := r.shop.As(user).Do(api.CouponClaim, vars{"id": r.id, "key": key})
	if claim != nil && claim.ID == "" {
		claim.ID = got.Text("couponClaim.claim.id")
	} else if claim != nil {
		require.Equal(r.t, claim.ID, got.Text("couponClaim.claim.id"), "seed %d", r.seed)
	}
	return want, got
}

func (r *modelRun) redeem() (string, *kit.Reply) {
	claim, order := r.pick()
	cents := r.random.IntN(9000)
	if r.random.IntN(3) == 0 {
		cents = claim.cents
	}
	want, got := r.model.redeem(claim, order, cents), r.shop.Redeem(claim.Claim, order, api.USD(dollars(cents)))
	if want == kit.OK {
		require.Equal(r.t, []string{dollars(claim.discount), dollars(cents - claim.discount)}, api.Paid(got), "seed %d", r.seed)
	}
	return want, got
}

func (r *modelRun) edit() (string, *kit.Reply) {
	total, paused, expired := r.model.total+r.random.IntN(4)-1, r.random.IntN(5) == 0, r.random.IntN(5) == 0
	endsIn := map[bool]time.Duration{true: -time.Minute, false: time.Hour}[expired]
	got := r.shop.Update(r.id, vars{"totalCount": total, "paused": paused, "endsAt": api.FromNow(endsIn)})
	if total < len(r.model.claims) {
		return "INVALID", got
	}
	r.model.total, r.model.paused, r.model.expired = total, paused, expired
	return kit.OK, got
}

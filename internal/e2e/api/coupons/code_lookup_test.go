package coupons

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const singleUseCode = `query($code: String!) { it: singleUseCode(code: $code) { code used coupon { id } claim { userId singleUseCode } } }`

func TestOnlyAdminsAndItsUserReadASingleUseCode(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id, codes := s.CreateWithCodes(2)
		s.Spend(codes[0], "ann", "o", api.USD(50))
		ann, observer := s.As("ann"), s.As("auditor", identity.Observer)
		find := func(reader *kit.Client, code string) string {
			return strings.NewReplacer(id, "ID", code, "CODE").Replace(reader.Must(singleUseCode, vars{"code": " " + strings.ToLower(code)}).Get("it").Raw)
		}
		for _, reader := range []*kit.Client{s.Admin(), ann} {
			assert.JSONEq(t, `{"code":"CODE","used":true,"coupon":{"id":"ID"},"claim":{"userId":"ann","singleUseCode":"CODE"}}`, find(reader, codes[0]))
		}
		assert.JSONEq(t, `{"code":null,"used":true,"coupon":{"id":"ID"},"claim":{"userId":"ann","singleUseCode":null}}`, find(observer, codes[0]))
		assert.JSONEq(t, `{"code":null,"used":true,"coupon":{"id":"ID"},"claim":null}`, find(s.As("bob"), codes[0]))
		assert.JSONEq(t, `{"code":null,"used":false,"coupon":{"id":"ID"},"claim":null}`, find(ann, codes[1]))
		assert.Equal(t, "null", find(ann, ann.Must(api.CouponQuery, vars{"id": id}).Text("coupon.code")))

		for _, operation := range []string{
			`{ claims(userId: "ann") { nodes { singleUseCode } } }`, `{ redemptions { nodes { claim { singleUseCode } } } }`,
		} {
			assert.Contains(t, s.Admin().Must(operation).Body, codes[0])
			assert.NotContains(t, observer.Must(operation).Body+s.Checkout().Must(operation).Body, codes[0])
		}
		live := `subscription($id: ID!) { liveCoupon(id: $id) { claims { nodes { singleUseCode } } } }`
		assert.Contains(t, s.Admin().Watch(live, vars{"id": id}).Next().Body, codes[0])
		assert.Equal(t, []string{""}, observer.Watch(live, vars{"id": id}).Next().Texts("liveCoupon.claims.nodes.#.singleUseCode"))

		s.Cancel("ann", "o")
		assert.JSONEq(t, `{"code":"CODE","used":false,"coupon":{"id":"ID"},"claim":null}`, find(s.Admin(), codes[0]))
	})
}

func TestGuessesAtASingleUseCodeAreLimited(t *testing.T) {
	guesser := kit.Embedded(t).Start().As("eve")
	assert.Equal(t, map[string]int{kit.OK: 10, "RATE_LIMITED": 5}, api.AtOnce(15, func(i int) *kit.Reply {
		return guesser.Do(singleUseCode, vars{"code": fmt.Sprintf("%016d", i)})
	}))
}

func TestAClaimIsUsableUntilItsReleaseOrItsCouponsEnd(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.StartClockedShop(t, site)
		weekLong := s.Claim(s.Create(vars{"endsAt": s.At(3 * time.Hour), "claimTtlSeconds": 7 * 86400}), "ann")
		unlimited := s.Claim(s.Create(vars{"endsAt": s.At(2 * time.Hour)}), "ann")
		brief := s.Claim(s.Create(vars{"endsAt": s.At(4 * time.Hour), "claimTtlSeconds": 3600}), "ann")
		assert.Equal(t, []string{brief.ID, unlimited.ID, weekLong.ID}, s.As("ann").Must(api.QuotesQuery, vars{"subtotal": api.USD(50)}).Texts("couponQuotes.#.claim.id"))
		deadlines := func() []string {
			return s.As("ann").Must(`{ claims { nodes { usableUntil } } }`).Texts("claims.nodes.#.usableUntil")
		}
		assert.Equal(t, []string{s.At(time.Hour), s.At(2 * time.Hour), s.At(3 * time.Hour)}, deadlines())
		s.Redeem(brief, "o", api.USD(50))
		assert.Equal(t, []string{"", s.At(2 * time.Hour), s.At(3 * time.Hour)}, deadlines())
	})
}

func TestListedCouponsAreFollowedThroughSeveralStatuses(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.StartClockedShop(t, site)
		last := s.Create(vars{"listed": true, "totalCount": 1, "endsAt": s.At(2 * time.Hour)})
		coming := s.Create(vars{"listed": true, "startsAt": s.At(time.Hour), "endsAt": s.At(9 * time.Hour)})
		s.Update(s.Create(vars{"listed": true, "endsAt": s.At(9 * time.Hour)}), vars{"paused": true})
		s.Create()
		watcher := s.Anonymous().Watch(`subscription { liveCoupons(statuses: [ACTIVE, SOLD_OUT, SCHEDULED]) { status } }`)
		watcher.UntilIs("liveCoupons.#.status", `["SCHEDULED","ACTIVE"]`)
		s.Claim(last, "ann")
		watcher.UntilIs("liveCoupons.#.status", `["SCHEDULED","SOLD_OUT"]`)
		s.AdvanceClock(3 * time.Hour)
		watcher.UntilIs("liveCoupons.#.status", `["ACTIVE"]`)

		const list = `query($statuses: [CouponStatus!], $status: CouponStatus) { coupons(statuses: $statuses, status: $status) { nodes { id } } }`
		assert.Equal(t, []string{coming, last}, s.Anonymous().Must(list, vars{"statuses": []string{"EXPIRED", "ACTIVE"}}).Texts("coupons.nodes.#.id"))
		assert.Empty(t, s.Anonymous().Must(list, vars{"statuses": []string{}}).Texts("coupons.nodes.#.id"))
		api.AssertRefused(t, s.Anonymous().Do(list, vars{"statuses": []string{"ACTIVE"}, "status": "ACTIVE"}), "BAD_USER_INPUT")
	})
}

func TestHitsOfACodeAtOnceAreNoMisses(t *testing.T) {
	shop := api.Shop{Server: kit.Embedded(t).Start()}
	shop.Create(vars{"code": "SAVE10"})
	var aliases strings.Builder
	for i := range 30 {
		fmt.Fprintf(&aliases, ` a%d: couponByCode(code: "save10") { id }`, i)
	}
	assert.Equal(t, kit.OK, shop.As("alice").Do("{"+aliases.String()+"}").Outcome())
}

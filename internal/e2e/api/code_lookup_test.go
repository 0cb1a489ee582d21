package api

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const singleUseCode = `query($code: String!) { it: singleUseCode(code: $code) { code used coupon { id } claim { userId singleUseCode } } }`

func TestOnlyAdminsAndItsUserReadASingleUseCode(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := shop{site.Start()}
		id, codes := s.createWithCodes(2)
		s.spend(codes[0], "ann", "o", usd(50))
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
		assert.Equal(t, "null", find(ann, ann.Must(couponQuery, vars{"id": id}).Text("coupon.code")))

		for _, operation := range []string{
			`{ claims(userId: "ann") { nodes { singleUseCode } } }`, `{ redemptions { nodes { claim { singleUseCode } } } }`,
		} {
			assert.Contains(t, s.Admin().Must(operation).Body, codes[0])
			assert.NotContains(t, observer.Must(operation).Body+s.checkout().Must(operation).Body, codes[0])
		}
		live := `subscription($id: ID!) { liveCoupon(id: $id) { claims { nodes { singleUseCode } } } }`
		assert.Contains(t, s.Admin().Watch(live, vars{"id": id}).Next().Body, codes[0])
		assert.Equal(t, []string{""}, observer.Watch(live, vars{"id": id}).Next().Texts("liveCoupon.claims.nodes.#.singleUseCode"))

		s.cancel("ann", "o")
		assert.JSONEq(t, `{"code":"CODE","used":false,"coupon":{"id":"ID"},"claim":null}`, find(s.Admin(), codes[0]))
	})
}

func TestGuessesAtASingleUseCodeAreLimited(t *testing.T) {
	guesser := kit.Embedded(t).Start().As("eve")
	assert.Equal(t, map[string]int{kit.OK: 10, "RATE_LIMITED": 5}, atOnce(15, func(i int) *kit.Reply {
		return guesser.Do(singleUseCode, vars{"code": fmt.Sprintf("%016d", i)})
	}))
}

func TestAClaimIsUsableUntilItsReleaseOrItsCouponsEnd(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := startClockedShop(t, site)
		weekLong := s.claim(s.create(vars{"endsAt": s.at(3 * time.Hour), "claimTtlSeconds": 7 * 86400}), "ann")
		unlimited := s.claim(s.create(vars{"endsAt": s.at(2 * time.Hour)}), "ann")
		brief := s.claim(s.create(vars{"endsAt": s.at(4 * time.Hour), "claimTtlSeconds": 3600}), "ann")
		assert.Equal(t, []string{brief.id, unlimited.id, weekLong.id}, s.As("ann").Must(quotesQuery, vars{"subtotal": usd(50)}).Texts("couponQuotes.#.claim.id"))
		deadlines := func() []string {
			return s.As("ann").Must(`{ claims { nodes { usableUntil } } }`).Texts("claims.nodes.#.usableUntil")
		}
		assert.Equal(t, []string{s.at(time.Hour), s.at(2 * time.Hour), s.at(3 * time.Hour)}, deadlines())
		s.redeem(brief, "o", usd(50))
		assert.Equal(t, []string{"", s.at(2 * time.Hour), s.at(3 * time.Hour)}, deadlines())
	})
}

func TestListedCouponsAreFollowedThroughSeveralStatuses(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := startClockedShop(t, site)
		last := s.create(vars{"listed": true, "totalCount": 1, "endsAt": s.at(2 * time.Hour)})
		coming := s.create(vars{"listed": true, "startsAt": s.at(time.Hour), "endsAt": s.at(9 * time.Hour)})
		s.update(s.create(vars{"listed": true, "endsAt": s.at(9 * time.Hour)}), vars{"paused": true})
		s.create()
		watcher := s.Anonymous().Watch(`subscription { liveCoupons(statuses: [ACTIVE, SOLD_OUT, SCHEDULED]) { status } }`)
		watcher.UntilIs("liveCoupons.#.status", `["SCHEDULED","ACTIVE"]`)
		s.claim(last, "ann")
		watcher.UntilIs("liveCoupons.#.status", `["SCHEDULED","SOLD_OUT"]`)
		s.AdvanceClock(3 * time.Hour)
		watcher.UntilIs("liveCoupons.#.status", `["ACTIVE"]`)

		const list = `query($statuses: [CouponStatus!], $status: CouponStatus) { coupons(statuses: $statuses, status: $status) { nodes { id } } }`
		assert.Equal(t, []string{coming, last}, s.Anonymous().Must(list, vars{"statuses": []string{"EXPIRED", "ACTIVE"}}).Texts("coupons.nodes.#.id"))
		assert.Empty(t, s.Anonymous().Must(list, vars{"statuses": []string{}}).Texts("coupons.nodes.#.id"))
		assertRefused(t, s.Anonymous().Do(list, vars{"statuses": []string{"ACTIVE"}, "status": "ACTIVE"}), "BAD_USER_INPUT")
	})
}

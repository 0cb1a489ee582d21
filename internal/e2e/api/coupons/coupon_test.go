package coupons

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestSpendAHundredGetTenOff(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		id := shop.Create(vars{"name": "满100减10", "currency": " cny", "minSubtotal": 100, "totalCount": 10000})
		yuan := func(amount string) vars { return vars{"amount": amount, "currency": "cny "} }
		claim := shop.Claim(id, "alice")
		api.AssertRefused(t, shop.As("alice").Do(api.CouponClaim, vars{"id": id}), "ALREADY_CLAIMED")
		assert.Equal(t, `["满100减10","AMOUNT_OFF",{"amount":"10.00","currency":"CNY"},0]`,
			shop.As("alice").Must(api.CouponQuery, vars{"id": id}).Get("coupon.[name,type,amountOff,viewerClaimsLeft]").Raw)

		api.AssertRefused(t, shop.Redeem(claim, "o1", yuan("99.99")), "BELOW_MINIMUM", "subtotal", "amount")
		api.AssertRefused(t, shop.Redeem(claim, "o1", api.USD("100")), "WRONG_CURRENCY", "subtotal", "currency")
		assert.Equal(t, []string{"10.00", "90.00"}, api.Paid(shop.Redeem(claim, "o1", yuan("100.00"))))
		assert.Equal(t, []int{10000, 9999, 1}, shop.Counts(id))
		assert.Equal(t, []string{"10.00", "190.00"}, api.Paid(shop.Redeem(shop.Claim(id, "bob"), "o1", yuan("200.00"))))
		assert.Equal(t, 2, site.Count("coupon_redemptions"))
	})
}

func TestARushStopsAtTheStock(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		shop := api.Shop{Server: servers[0]}
		id := shop.Create(vars{"totalCount": 10})
		watcher := servers[1].Anonymous().Watch(`subscription($id: ID!) { liveCoupon(id: $id) { status leftCount usedCount } }`, vars{"id": id})
		rush := func() map[string]int {
			return api.AtOnce(200, func(i int) *kit.Reply { return servers[i%2].As(fmt.Sprint(i)).Do(api.CouponClaim, vars{"id": id}) })
		}
		assert.Equal(t, map[string]int{kit.OK: 10, "SOLD_OUT": 190}, rush())
		assert.Equal(t, 10, site.Count("claims"))
		watcher.UntilIs("liveCoupon", `{"status":"SOLD_OUT","leftCount":0,"usedCount":0}`)

		api.AssertRefused(t, shop.Update(id, vars{"totalCount": 9}), "INVALID", "input", "totalCount")
		shop.Update(id, vars{"totalCount": 15})
		assert.Equal(t, map[string]int{kit.OK: 5, "ALREADY_CLAIMED": 10, "SOLD_OUT": 185}, rush())
		newest := shop.Admin().Must(`query($id: ID!) { coupon(id: $id) { claims { totalCount nodes { id userId } } } }`, vars{"id": id})
		assert.Equal(t, 15, newest.Int("coupon.claims.totalCount"))
		shop.Redeem(api.Claim{ID: newest.Text("coupon.claims.nodes.0.id"), User: newest.Text("coupon.claims.nodes.0.userId")}, "o1", api.USD(20))
		watcher.UntilIs("liveCoupon", `{"status":"SOLD_OUT","leftCount":0,"usedCount":1}`)
	})
}

func TestAnUnclaimedCouponsStockCanBeCutToNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		id := shop.Create()
		api.AssertRefused(t, shop.Update(id, vars{"totalCount": -1}), "INVALID", "input", "totalCount")
		shop.Update(id, vars{"totalCount": 0})
		assert.Equal(t, []int{0, 0, 0}, shop.Counts(id))
		api.AssertRefused(t, shop.As("alice").Do(api.CouponClaim, vars{"id": id}), "SOLD_OUT")
	})
}

func TestDiscountsAreExact(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		for i, example := range []struct {
			terms                  vars
			currency               string
			subtotal               any
			wantDiscount, wantPaid string
		}{
			{api.PercentOff("10"), "USD", "72.45", "7.25", "65.20"},
			{api.PercentOff(15), "USD", 34.90, "5.24", "29.66"},
			{vars{}, "USD", "6.00", "6.00", "0.00"},
			{api.Merged(api.PercentOff("50"), vars{"maxDiscount": "20"}), "USD", "100.00", "20.00", "80.00"},
			{api.PercentOff("12.5"), "JPY", " 1004 ", "126", "878"},
			{api.PercentOff("10"), "KWD", "1.005", "0.101", "0.904"},
			{api.PercentOff("99.9999"), "USD", json.Number("9999999999999.99"), "9999989999999.99", "10000000.00"},
			{api.PercentOff("100"), "USD", "1e1", "10.00", "0.00"},
		} {
			user, subtotal := fmt.Sprint(i), vars{"amount": example.subtotal, "currency": example.currency}
			claim := shop.Claim(shop.Create(example.terms, vars{"currency": example.currency}), user)
			want := []string{example.wantDiscount, example.wantPaid}
			assert.Equal(t, want, shop.As(user).Must(api.QuotesQuery, vars{"subtotal": subtotal}).Texts("couponQuotes.0.[discount.amount,total.amount]"))
			assert.Equal(t, want, api.Paid(shop.Redeem(claim, "o", subtotal)))
		}
		// As a float, this literal would be exactly 10.
		literal := shop.As("a").Do(`{ couponQuotes(subtotal: {amount: 10.0000000000000000001, currency: "USD"}) { total { amount } } }`)
		api.AssertRefused(t, literal, "BAD_USER_INPUT")
		assert.Contains(t, literal.Message(), "subtotal.amount has more than 2 decimals")
	})
}

func TestABadCouponIsRefusedByItsField(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		for field, inputs := range map[string][]vars{
			"amountOff": {
				{"amountOff": "-1"}, {"amountOff": "0"}, {"amountOff": "NaN"}, {"amountOff": "1,50"}, {"amountOff": "1e30"}, {"amountOff": "1.005"},
				{"amountOff": "1.5", "currency": "JPY"}, {"amountOff": nil}, {"percentOff": "5"},
			},
			"percentOff":    {api.PercentOff("0"), api.PercentOff("100.01"), api.PercentOff("10%"), api.PercentOff("1.00001")},
			"maxDiscount":   {{"maxDiscount": "0"}},
			"minSubtotal":   {{"minSubtotal": "-0.01"}},
			"currency":      {{"currency": "XYZ"}, {"currency": ""}},
			"name":          {{"name": " "}},
			"code":          {{"code": "SAVE 10"}, {"code": "SAVE!"}, {"code": ""}, {"code": strings.Repeat("A", 65)}},
			"endsAt":        {{"endsAt": api.FromNow(-time.Minute)}, {"startsAt": api.FromNow(2 * time.Hour)}},
			"totalCount":    {{"totalCount": -1}, {"totalCount": 0}},
			"claimsPerUser": {{"claimsPerUser": 0}},
		} {
			for _, input := range inputs {
				api.AssertRefused(t, shop.Admin().Do(api.CouponCreate, api.CouponInput(input)), "INVALID", "input", field)
			}
		}
		api.AssertRefused(t, shop.Admin().Do(api.CouponCreate, api.CouponInput(vars{"requiresPollId": "none"})), "NOT_FOUND", "input", "requiresPollId")
		assert.Contains(t, shop.Admin().Do(api.CouponCreate, api.CouponInput(vars{"endsAt": "2040-01-01T00:00:00"})).Message(), "no offset")
		assert.Zero(t, site.Count("coupons"))

		id := shop.Create()
		api.AssertRefused(t, shop.Update(id, vars{"endsAt": api.FromNow(-time.Hour)}), "INVALID", "input", "endsAt")
		claim := shop.Claim(id, "alice")
		for _, amount := range []string{"-5", "five", "1.001", "1e20"} {
			api.AssertRefused(t, shop.Redeem(claim, "o1", api.USD(amount)), "INVALID", "subtotal", "amount")
		}
		api.AssertRefused(t, shop.Redeem(claim, "o\x00", api.USD(5)), "INVALID", "orderId")
		assert.Equal(t, []int{100, 99, 0}, shop.Counts(id))
	})
}

func TestACodeIsFoundAsTypedAndNeverReused(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		terms := vars{"code": "Save10", "startsAt": "2020-01-01T00:00:00Z", "endsAt": "2020-02-01T00:00:00Z"}
		id := shop.Admin().Must(api.CouponCreate, api.Merged(api.CouponInput(terms), vars{"key": "k"})).Text("couponCreate.coupon.id")
		repeat := shop.Admin().Must(api.CouponCreate, api.Merged(api.CouponInput(terms, vars{"amountOff": "10.00"}), vars{"key": "k"}))
		assert.Equal(t, []string{id, "SAVE10", "EXPIRED"}, repeat.Texts("couponCreate.coupon.[id,code,status]"))
		api.AssertRefused(t, shop.Admin().Do(api.CouponCreate, api.CouponInput(vars{"code": "save10 "})), "CODE_TAKEN", "input", "code")

		byCode := func(client *kit.Client, code string) *kit.Reply {
			return client.Do(`query($code: String!) { couponByCode(code: $code) { id } }`, vars{"code": code})
		}
		for range 12 {
			assert.Equal(t, id, byCode(shop.As("alice"), " save10 ").Text("couponByCode.id"))
			assert.True(t, byCode(shop.Checkout(), "\x00").IsNull("couponByCode"))
		}
		guesses := api.AtOnce(30, func(i int) *kit.Reply { return byCode(shop.As("alice"), fmt.Sprint("GUESS", i)) })
		assert.InDelta(t, 10, guesses[kit.OK], 2, guesses)
		assert.Equal(t, 30, guesses[kit.OK]+guesses["RATE_LIMITED"])
	})
}

func TestOnlyListedCouponsAreAnnouncedAndWhenTheyStart(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		unlisted, later := shop.Create(), shop.Create(vars{"listed": true, "startsAt": api.FromNow(time.Minute)})
		list := func(client *kit.Client, status any) []string {
			return client.Must(`query($status: CouponStatus) { coupons(status: $status) { nodes { id } } }`, vars{"status": status}).Texts("coupons.nodes.#.id")
		}
		assert.Equal(t, []string{later, unlisted}, list(shop.Admin(), nil))
		assert.Equal(t, []string{later}, list(shop.Checkout(), nil))
		assert.Equal(t, []string{later}, list(shop.Anonymous(), "SCHEDULED"))
		api.AssertRefused(t, shop.As("alice").Do(api.CouponClaim, vars{"id": later}), "NOT_STARTED")

		watcher := shop.Admin().Watch(`subscription { liveCoupons { id } }`)
		assert.Equal(t, `[]`, watcher.Next().Get("liveCoupons").Raw)
		shop.Update(later, vars{"startsAt": api.FromNow(500 * time.Millisecond)})
		assert.Equal(t, []string{later}, watcher.Next().Texts("liveCoupons.#.id"))
		shop.Claim(later, "alice")
		shop.Update(later, vars{"paused": true})
		assert.Equal(t, `[]`, watcher.Next().Get("liveCoupons").Raw)
	})
}

func TestABallotUnlocksACoupon(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		poll := api.CreatePoll(shop.Server, vars{"allowGuests": true})
		id := shop.Create(vars{"requiresPollId": poll.ID, "listed": true, "claimsPerUser": 3})
		shop.Create(vars{"requiresPollId": poll.ID})
		alice, bob, carol, keyed := shop.As("alice"), shop.As("bob"), shop.As("carol"), vars{"id": id, "key": "1"}
		assert.Equal(t, []string{id}, alice.Must(`query($id: ID!) { poll(id: $id) { unlocks { id } } }`, vars{"id": poll.ID}).Texts("poll.unlocks.#.id"))
		assert.True(t, alice.Must(api.CouponQuery, vars{"id": id}).IsNull("coupon.requiresPoll"))
		assert.Equal(t, poll.ID, shop.Admin().Must(api.CouponQuery, vars{"id": id}).Text("coupon.requiresPoll.id"))

		api.AssertRefused(t, alice.Do(api.CouponClaim, keyed), "NOT_ELIGIBLE")
		alice.Must(api.PollVote, poll.Ballot(0))
		first := alice.Must(api.CouponClaim, keyed).Text("couponClaim.claim.id")
		shop.Admin().Must(`mutation($id: ID!) { votesVoid(filter: {pollId: $id}, atMost: 1, reason: "bot") { count } }`, vars{"id": poll.ID})
		assert.Equal(t, first, alice.Must(api.CouponClaim, keyed).Text("couponClaim.claim.id"))
		api.AssertRefused(t, alice.Do(api.CouponClaim, vars{"id": id, "key": "2"}), "NOT_ELIGIBLE")

		token := shop.Anonymous().Must(`mutation { guestSignIn { token } }`).Text("guestSignIn.token")
		asGuest := func(key string) vars { return vars{"id": id, "key": key, "guest": token} }
		api.AssertRefused(t, bob.Do(api.CouponClaim, asGuest("1")), "NOT_ELIGIBLE")
		shop.WithToken(token).Must(api.PollVote, poll.Ballot(0))
		api.AssertRefused(t, bob.Do(api.CouponClaim, vars{"id": id, "key": "1", "guest": "junk"}), "INVALID", "guestToken")
		bob.Must(api.CouponClaim, asGuest("1"))
		bob.Must(api.CouponClaim, asGuest("2"))
		api.AssertRefused(t, carol.Do(api.CouponClaim, asGuest("1")), "NOT_ELIGIBLE")

		// Expiry takes the participants out of Redis, and the extension loads them from SQL.
		assert.Equal(t, "EXPIRED", shop.Update(id, vars{"startsAt": api.FromNow(-time.Hour), "endsAt": api.FromNow(-time.Minute)}).Text("couponUpdate.coupon.status"))
		shop.Update(id, vars{"endsAt": api.FromNow(time.Hour)})
		api.AssertRefused(t, carol.Do(api.CouponClaim, asGuest("1")), "NOT_ELIGIBLE")
		bob.Must(api.CouponClaim, asGuest("3"))
		assert.Equal(t, []int{100, 96, 0}, shop.Counts(id))
	})
}

// Watchers with a viewer field look by themselves only every ten seconds, so they rely on this hint.
func TestAStartByTheClockIsHinted(t *testing.T) {
	site := kit.Real(t)
	id := api.Shop{Server: site.Start()}.Create(vars{"startsAt": api.FromNow(3 * time.Second)})
	hints := site.Redis().PSubscribe(t.Context(), "ovation:*:hints")
	defer hints.Close()
	for {
		received, err := hints.ReceiveTimeout(t.Context(), kit.Timeout)
		require.NoError(t, err)
		if hint, ok := received.(*redis.Message); ok {
			assert.Equal(t, "coupon coupon:"+id, hint.Payload)
			return
		}
	}
}

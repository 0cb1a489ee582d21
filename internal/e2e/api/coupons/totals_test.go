package coupons

import (
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// sums are a coupon's redeemed and refunded counts, and its discount in cents.
type sums [3]int

func (s sums) plus(more sums) sums { return sums{s[0] + more[0], s[1] + more[1], s[2] + more[2]} }

func centsOf(amount string) int {
	cents, _ := strconv.Atoi(strings.Replace(amount, ".", "", 1))
	return cents
}

// movement is what one call has put on the books, some milliseconds after the start.
type movement struct {
	at     int
	coupon string
	sums
}

// trade makes random applies, adjustments and refunds, and returns what their answers told the shop.
func trade(s api.ClockedShop, t *rapid.T, now *int, coupons map[string]string) (movements []movement) {
	type sale struct {
		api.Claim
		coupon   string
		discount int
	}
	var open []*sale
	for i := range rapid.IntRange(1, 12).Draw(t, "calls") {
		// Calls often share a millisecond, and so fall on the bounds of periods.
		*now += rapid.IntRange(0, 2).Draw(t, "pause")
		s.SetClock(s.Began.Add(time.Duration(*now) * time.Millisecond))
		subtotal, which := api.USD(dollars(rapid.IntRange(0, 9999).Draw(t, "cents"))), rapid.IntRange(-1, len(open)-1).Draw(t, "sale")
		switch {
		case which < 0:
			code, user := rapid.SampledFrom([]string{"PERCENT", "AMOUNT"}).Draw(t, "code"), fmt.Sprint(len(movements), "-", *now, "-", i)
			reply := s.Apply(code, user, "o", subtotal)
			made := &sale{api.Claim{ID: reply.Text("it.redemption.claim.id"), User: user}, coupons[code], centsOf(api.Amounts(reply)[0])}
			open, movements = append(open, made), append(movements, movement{*now, made.coupon, sums{1, 0, made.discount}})
		case rapid.IntRange(0, 2).Draw(t, "action") > 0:
			sold, before := open[which], open[which].discount
			sold.discount = centsOf(api.Amounts(s.Adjust(sold.Claim, "o", subtotal, fmt.Sprint(i)))[0])
			movements = append(movements, movement{*now, sold.coupon, sums{0, 0, sold.discount - before}})
		default:
			s.Cancel(open[which].User, "o")
			movements = append(movements, movement{*now, open[which].coupon, sums{0, 1, -open[which].discount}})
			open = slices.Delete(open, which, which+1)
		}
	}
	return movements
}

func totals(s api.ClockedShop, from, until int) map[string]sums {
	period, totals := vars{"from": s.At(time.Duration(from) * time.Millisecond), "until": s.At(time.Duration(until) * time.Millisecond)}, map[string]sums{}
	for _, total := range s.Checkout().Must(api.TotalsQuery, period).Get("it").Array() {
		totals[total.Get("coupon.id").Str] = sums{int(total.Get("redeemed").Int()), int(total.Get("refunded").Int()), centsOf(total.Get("discount.amount").Str)}
	}
	return totals
}

func TestTotalsOverAnySplitOfAPeriodAddUp(t *testing.T) {
	seedRapid(t)
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.StartClockedShop(t, site)
		coupons := map[string]string{"PERCENT": s.Create(api.PercentOff("12.345"), vars{"code": "PERCENT"}), "AMOUNT": s.Create(vars{"code": "AMOUNT"})}
		var now int
		rapid.Check(t, func(t *rapid.T) {
			now++
			from := now
			movements := trade(s, t, &now, coupons)
			bounds := slices.Sorted(slices.Values(append(rapid.SliceOfN(rapid.IntRange(from, now+1), 0, 3).Draw(t, "cuts"), from, now+1)))
			added := map[string]sums{}
			for i, until := range bounds[1:] {
				want := map[string]sums{}
				for _, m := range movements {
					if m.at >= bounds[i] && m.at < until {
						want[m.coupon] = want[m.coupon].plus(m.sums)
					}
				}
				part := totals(s, bounds[i], until)
				require.Equal(t, want, part)
				for coupon, total := range part {
					added[coupon] = added[coupon].plus(total)
				}
			}
			require.Equal(t, totals(s, from, now+1), added)
		})
	})
}

// seedRapid makes a property test repeatable and short, unless the command line says otherwise. Call it before t.Parallel.
func seedRapid(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "20"} {
		if set := flag.Lookup(name); set.Value.String() == set.DefValue {
			require.NoError(t, flag.Set(name, value))
		}
	}
}

func TestTotalsAndAdjustmentsAreExported(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.StartClockedShop(t, site)
		id, other := s.Create(api.PercentOff(10), vars{"code": "TEN"}), s.Create(vars{"code": "OTHER"})
		claim := s.Spend("TEN", "alice", "o", api.USD("27.50"))
		s.Spend("OTHER", "bob", "o", api.USD(50))
		s.AdvanceClock(time.Minute)
		s.Adjust(claim, "o", api.USD("16.50"), "k")

		period := vars{"from": s.At(0), "until": s.At(time.Hour)}
		assert.Equal(t, []string{id, other}, s.Checkout().Must(api.TotalsQuery, period).Texts("it.#.coupon.id"))
		assert.Equal(t, []string{"1.65"}, s.Checkout().Must(api.TotalsQuery, period, vars{"coupon": id}).Texts("it.#.discount.amount"))
		api.AssertRefused(t, s.Checkout().Do(api.TotalsQuery, vars{"from": s.At(time.Hour), "until": s.At(0)}), "BAD_USER_INPUT")

		const header = "coupon_id,code,name,currency,redeemed,refunded,discount\n"
		get := func(path string) *kit.Reply { return api.Download(t, s.Server, s.Admin(), path) }
		assert.Equal(t, header+id+",TEN,Ten off,USD,0,0,-1.10\n", get("totals?from="+url.QueryEscape(s.At(time.Minute))).Body)
		assert.Equal(t, header+other+",OTHER,Ten off,USD,1,0,10.00\n", get("totals?coupon="+other).Body)
		assert.Equal(t, header+id+",TEN,Ten off,USD,1,0,2.75\n", site.Run("export", "totals", "--coupon", id, "--until", s.At(time.Minute)).Stdout)
		assert.Contains(t, get("adjustments").Body, ","+id+",TEN,alice,o,USD,16.50,1.65,-1.10,"+s.At(time.Minute)+"\n")
		for _, bad := range []string{"totals?from=May", "claims?from=May", "codes"} {
			assert.Equal(t, http.StatusBadRequest, get(bad).Status, bad)
		}
	})
}

func TestVerifyNamesCheckoutRecordsThatContradictEachOther(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id, codes := s.CreateWithCodes(4)
		both, stranded, forged := s.Spend(codes[0], "alice", "o", api.USD(50)), s.Spend(codes[1], "bob", "o", api.USD(50)), s.Spend(codes[2], "carol", "o", api.USD(50))
		adjusted := s.Adjust(forged, "o", api.USD(5), "k").Text("it.redemption.id")
		s.Stop()
		if site.Real {
			site.FlushRedis()
		}
		site.Exec("UPDATE claims SET released_at = 1 WHERE user_id = 'alice'")
		site.Exec("UPDATE coupon_redemptions SET refunded_at = 1 WHERE user_id = 'bob'")
		site.Exec("DELETE FROM coupon_codes WHERE code = ?", codes[2])
		site.Exec("UPDATE coupon_adjustments SET change_minor = 1")
		api.AssertDifferences(t, site,
			"coupon "+id+": claimed: the counter in SQL is 3, the records give 2",
			"coupon "+id+": used: the counter in SQL is 3, the records give 2",
			"coupon "+id+": released: the counter in SQL is 0, the records give 1",
			"coupon "+id+": codes: the counter in SQL is 4, the records give 3",
			"claim "+both.ID+": it is both released and redeemed",
			"claim "+stranded.ID+": an apply took it, and it is neither redeemed nor released",
			"claim "+forged.ID+": it lacks a single-use code of its coupon",
			"redemption 2: its events add up to 1000, which is not its discount",
			"redemption "+adjusted+": its adjustments do not lead to its discount, so the totals are wrong")
	})
}

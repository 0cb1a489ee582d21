package coupons

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

func TestMakingCodesCanBeRepeated(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id, codes := s.CreateWithCodes(10_000)
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(codes))), 10_000)
		assert.Regexp(t, "^[A-HJ-NP-Z2-9]+$", strings.Join(codes, ""))
		create := func(id string, count int, key string) *kit.Reply {
			return s.Admin().Do(api.CodesCreate, vars{"id": id, "count": count, "key": key})
		}
		assert.Equal(t, map[string]int{kit.OK: 4}, api.AtOnce(4, func(int) *kit.Reply { return create(id, 5, "second") }))
		assert.Equal(t, codes, create(id, 10_000, "first").Texts("it.codes"))
		api.AssertRefused(t, create(id, 6, "second"), "CONFLICT", "idempotencyKey")
		api.AssertRefused(t, create(id, 10_001, "third"), "INVALID", "count")
		api.AssertRefused(t, create(id, 0, "third"), "INVALID", "count")
		api.AssertRefused(t, create("none", 1, "third"), "NOT_FOUND", "id")
		api.AssertRefused(t, create(s.Create(), 1, "third"), "INVALID", "id")
		assert.Equal(t, 10_005, site.Count("coupon_codes"))
		assert.Equal(t, 2, site.Count("audit_entries WHERE action = 'couponCodesCreate'"))
		api.AssertRefused(t, s.Admin().Do(api.CouponCreate, api.CouponInput(vars{"code": strings.ToLower(codes[0])})), "CODE_TAKEN")
	})
}

func TestASingleUseCodeIsSpentOnce(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		s, shops := api.Shop{Server: servers[0]}, []api.Shop{{Server: servers[0]}, {Server: servers[1]}}
		id, codes := s.CreateWithCodes(3, vars{"code": "OWN", "minSubtotal": 20})
		api.AssertRefused(t, s.Apply("OWN", "alice", "o1", api.USD(50)), "NOT_ELIGIBLE", "code")
		api.AssertRefused(t, s.Apply(codes[0], "alice", "o1", api.USD(19)), "BELOW_MINIMUM")
		s.Spend(" "+strings.ToLower(codes[0]), "alice", "o1", api.USD(50))
		s.Spend(codes[0][:4]+" "+codes[0][4:8]+"\u00a0"+codes[0][8:], "alice", "o1", api.USD(50))
		api.AssertRefused(t, s.Apply(codes[1], "alice", "o1", api.USD(50)), "CONFLICT")
		api.AssertRefused(t, s.Apply("OWN", "alice", "o1", api.USD(50)), "CONFLICT")
		api.AssertRefused(t, s.Apply(codes[0], "alice", "o2", api.USD(50)), "CODE_USED", "code")
		api.AssertRefused(t, s.Check(codes[0], "bob", api.USD(19)), "CODE_USED", "code")
		api.AssertRefused(t, s.Apply(codes[1], "alice", "o2", api.USD(50)), "ALREADY_CLAIMED")

		assert.Equal(t, map[string]int{kit.OK: 1, "CODE_USED": 19}, api.AtOnce(20, func(i int) *kit.Reply {
			if i%3 == 0 {
				return shops[i%2].As(fmt.Sprint("user", i)).Do(api.ClaimByCode, vars{"id": id, "code": codes[1]})
			}
			return shops[i%2].Apply(codes[1], fmt.Sprint("user", i), "o", api.USD(50))
		}))
		s.Cancel("alice", "o1")
		s.Spend(codes[0], "bob", "o1", api.USD(50))
		assert.Equal(t, 98, s.Counts(id)[1])
		api.AssertVerified(t, site)
	})
}

func TestAClaimTakesASingleUseCode(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id, codes := s.CreateWithCodes(2, vars{"code": "OWN"})
		alice := s.As("alice")
		with := func(code, key any) vars { return vars{"id": id, "code": code, "key": key} }
		assert.Equal(t, id, alice.Must(`query($code: String!) { couponByCode(code: $code) { id } }`, vars{"code": codes[0]}).Text("couponByCode.id"))
		for _, code := range []any{nil, " ", "own"} {
			api.AssertRefused(t, alice.Do(api.ClaimByCode, with(code, nil)), "NOT_ELIGIBLE", "code")
		}
		plain := s.Create(vars{"code": "PLAIN"})
		api.AssertRefused(t, alice.Do(api.ClaimByCode, vars{"id": plain, "code": codes[0]}), "NOT_FOUND", "code")
		api.AssertRefused(t, alice.Do(api.ClaimByCode, vars{"id": strings.Repeat("a", 20), "code": codes[0]}), "NOT_FOUND", "id")
		alice.Must(api.ClaimByCode, vars{"id": plain, "code": "plain"})

		first := alice.Must(api.ClaimByCode, with(codes[0], "k"))
		assert.Equal(t, first.Body, alice.Must(api.ClaimByCode, with(codes[0], "k")).Body)
		api.AssertRefused(t, alice.Do(api.ClaimByCode, with(codes[1], "k")), "CONFLICT", "idempotencyKey")
		api.AssertRefused(t, alice.Do(api.ClaimByCode, with(codes[0], nil)), "ALREADY_CLAIMED")
		api.AssertRefused(t, s.As("bob").Do(api.ClaimByCode, with(codes[0], nil)), "CODE_USED", "code")
		api.AssertRefused(t, s.Apply(codes[0], "bob", "o", api.USD(50)), "CODE_USED")
		api.AssertRefused(t, s.Apply(codes[1], "alice", "o", api.USD(50)), "ALREADY_CLAIMED")
		assert.Equal(t, first.Text("it.claim.id"), s.Spend(codes[0], "alice", "o", api.USD(50)).ID)
	})
}

func TestOnlyAdminsListCodes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Shop{Server: site.Start()}
		id, codes := s.CreateWithCodes(4)
		s.Spend(codes[0], "alice", "o", api.USD(50))
		s.As("bob").Must(api.ClaimByCode, vars{"id": id, "code": codes[1]})
		s.Admin().Must(api.CouponApply, api.Applying(codes[2], "carol", "o", api.USD(50)))
		s.Cancel("carol", "o")

		const list = `codes(used: $used) { totalCount nodes { code claim { userId } } }`
		observer, query := s.As("auditor", identity.Observer), `query($id: ID!, $used: Boolean) { it: coupon(id: $id) { `+list+` } }`
		assert.Equal(t, codes, s.Admin().Must(query, vars{"id": id}).Texts("it.codes.nodes.#.code"))
		assert.Equal(t, codes[2:], s.Admin().Must(query, vars{"id": id, "used": false}).Texts("it.codes.nodes.#.code"))
		assert.Equal(t, []string{"alice", "bob"}, observer.Must(query, vars{"id": id, "used": true}).Texts("it.codes.nodes.#.claim.userId"))
		live := `subscription($id: ID!, $used: Boolean) { it: liveCoupon(id: $id) { ` + list + ` } }`
		assert.Equal(t, codes, s.Admin().Watch(live, vars{"id": id}).Next().Texts("it.codes.nodes.#.code"))
		for _, seen := range []*kit.Reply{observer.Must(query, vars{"id": id}), observer.Watch(live, vars{"id": id}).Next()} {
			assert.Equal(t, []string{"", "", "", ""}, seen.Texts("it.codes.nodes.#.code"))
		}

		assert.Equal(t, http.StatusForbidden, api.Download(t, s.Server, observer, "codes?coupon="+id).Status)
		readable := observer.Must(`{ auditLog { nodes { detail } } }`).Body
		for _, records := range []string{"claims", "redemptions"} {
			readable += api.Download(t, s.Server, observer, records).Body
		}
		assert.NotRegexp(t, strings.Join(codes, "|"), readable)

		lines := strings.Split(api.Download(t, s.Server, s.Admin(), "codes?coupon="+id).Body, "\n")
		require.Len(t, lines, 6)
		for i, status := range []string{"SPENT,alice,", "CLAIMED,bob,", "UNUSED,,", "UNUSED,,"} {
			assert.Regexp(t, "^"+codes[i]+","+id+",.*Z,"+status, lines[i+1])
		}
	})
}

func TestACopyKeepsCodesAdjustmentsAndBarredOrders(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	s := api.Shop{Server: from.Start()}
	id, codes := s.CreateWithCodes(3)
	adjusted := s.Adjust(s.Spend(codes[0], "alice", "o", api.USD(50)), "o", api.USD(5), "k")
	s.Spend(codes[1], "bob", "refunded", api.USD(50))
	s.Cancel("bob", "refunded")
	s.Cancel("bob", "barred")
	s.Stop()
	copied := from.Run("copy", "--to", to.Settings.DatabaseURL)
	require.Zero(t, copied.Status, copied.Stderr)

	s = api.Shop{Server: to.Start()}
	assert.Equal(t, adjusted.Body, s.Apply(codes[0], "alice", "o", api.USD(50)).Body)
	api.AssertRefused(t, s.Apply(codes[0], "bob", "o", api.USD(50)), "CODE_USED")
	api.AssertRefused(t, s.Apply(codes[1], "bob", "barred", api.USD(50)), "REFUNDED")
	s.Spend(codes[1], "bob", "o", api.USD(50))
	assert.Equal(t, codes, s.Admin().Must(api.CodesCreate, vars{"id": id, "count": 3, "key": "first"}).Texts("it.codes"))
	assert.Len(t, s.Admin().Must(api.CodesCreate, vars{"id": id, "count": 2, "key": "second"}).Texts("it.codes"), 2)
	api.AssertVerified(t, to)
}

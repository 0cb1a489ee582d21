package api

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

func TestMakingCodesCanBeRepeated(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := shop{site.Start()}
		id, codes := s.createWithCodes(10_000)
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(codes))), 10_000)
		assert.Regexp(t, "^[A-HJ-NP-Z2-9]+$", strings.Join(codes, ""))
		create := func(id string, count int, key string) *kit.Reply {
			return s.Admin().Do(codesCreate, vars{"id": id, "count": count, "key": key})
		}
		assert.Equal(t, map[string]int{kit.OK: 4}, atOnce(4, func(int) *kit.Reply { return create(id, 5, "second") }))
		assert.Equal(t, codes, create(id, 10_000, "first").Texts("it.codes"))
		assertRefused(t, create(id, 6, "second"), "CONFLICT", "idempotencyKey")
		assertRefused(t, create(id, 10_001, "third"), "INVALID", "count")
		assertRefused(t, create(id, 0, "third"), "INVALID", "count")
		assertRefused(t, create("none", 1, "third"), "NOT_FOUND", "id")
		assertRefused(t, create(s.create(), 1, "third"), "INVALID", "id")
		assert.Equal(t, 10_005, site.Count("coupon_codes"))
		assert.Equal(t, 2, site.Count("audit_entries WHERE action = 'couponCodesCreate'"))
		assertRefused(t, s.Admin().Do(couponCreate, couponInput(vars{"code": strings.ToLower(codes[0])})), "CODE_TAKEN")
	})
}

func TestASingleUseCodeIsSpentOnce(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		s, shops := shop{servers[0]}, []shop{{servers[0]}, {servers[1]}}
		id, codes := s.createWithCodes(3, vars{"code": "OWN", "minSubtotal": 20})
		assertRefused(t, s.apply("OWN", "alice", "o1", usd(50)), "NOT_ELIGIBLE", "code")
		assertRefused(t, s.apply(codes[0], "alice", "o1", usd(19)), "BELOW_MINIMUM")
		s.spend(" "+strings.ToLower(codes[0]), "alice", "o1", usd(50))
		s.spend(codes[0][:4]+" "+codes[0][4:8]+"\u00a0"+codes[0][8:], "alice", "o1", usd(50))
		assertRefused(t, s.apply(codes[1], "alice", "o1", usd(50)), "CONFLICT")
		assertRefused(t, s.apply("OWN", "alice", "o1", usd(50)), "CONFLICT")
		assertRefused(t, s.apply(codes[0], "alice", "o2", usd(50)), "CODE_USED", "code")
		assertRefused(t, s.check(codes[0], "bob", usd(19)), "CODE_USED", "code")
		assertRefused(t, s.apply(codes[1], "alice", "o2", usd(50)), "ALREADY_CLAIMED")

		assert.Equal(t, map[string]int{kit.OK: 1, "CODE_USED": 19}, atOnce(20, func(i int) *kit.Reply {
			if i%3 == 0 {
				return shops[i%2].As(fmt.Sprint("user", i)).Do(claimByCode, vars{"id": id, "code": codes[1]})
			}
			return shops[i%2].apply(codes[1], fmt.Sprint("user", i), "o", usd(50))
		}))
		s.cancel("alice", "o1")
		s.spend(codes[0], "bob", "o1", usd(50))
		assert.Equal(t, 98, s.books(id)[1])
		assertVerified(t, site)
	})
}

func TestAClaimTakesASingleUseCode(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := shop{site.Start()}
		id, codes := s.createWithCodes(2, vars{"code": "OWN"})
		alice := s.As("alice")
		with := func(code, key any) vars { return vars{"id": id, "code": code, "key": key} }
		assert.Equal(t, id, alice.Must(`query($code: String!) { couponByCode(code: $code) { id } }`, vars{"code": codes[0]}).Text("couponByCode.id"))
		for _, code := range []any{nil, " ", "own"} {
			assertRefused(t, alice.Do(claimByCode, with(code, nil)), "NOT_ELIGIBLE", "code")
		}
		plain := s.create(vars{"code": "PLAIN"})
		assertRefused(t, alice.Do(claimByCode, vars{"id": plain, "code": codes[0]}), "NOT_FOUND", "code")
		assertRefused(t, alice.Do(claimByCode, vars{"id": strings.Repeat("a", 20), "code": codes[0]}), "NOT_FOUND", "id")
		alice.Must(claimByCode, vars{"id": plain, "code": "plain"})

		first := alice.Must(claimByCode, with(codes[0], "k"))
		assert.Equal(t, first.Body, alice.Must(claimByCode, with(codes[0], "k")).Body)
		assertRefused(t, alice.Do(claimByCode, with(codes[1], "k")), "CONFLICT", "idempotencyKey")
		assertRefused(t, alice.Do(claimByCode, with(codes[0], nil)), "ALREADY_CLAIMED")
		assertRefused(t, s.As("bob").Do(claimByCode, with(codes[0], nil)), "CODE_USED", "code")
		assertRefused(t, s.apply(codes[0], "bob", "o", usd(50)), "CODE_USED")
		assertRefused(t, s.apply(codes[1], "alice", "o", usd(50)), "ALREADY_CLAIMED")
		assert.Equal(t, first.Text("it.claim.id"), s.spend(codes[0], "alice", "o", usd(50)).id)
	})
}

func TestOnlyAdminsListCodes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := shop{site.Start()}
		id, codes := s.createWithCodes(4)
		s.spend(codes[0], "alice", "o", usd(50))
		s.As("bob").Must(claimByCode, vars{"id": id, "code": codes[1]})
		s.Admin().Must(couponApply, applying(codes[2], "carol", "o", usd(50)))
		s.cancel("carol", "o")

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

		assert.Equal(t, http.StatusForbidden, download(t, s.Server, observer, "codes?coupon="+id).Status)
		readable := observer.Must(`{ auditLog { nodes { detail } } }`).Body
		for _, records := range []string{"claims", "redemptions"} {
			readable += download(t, s.Server, observer, records).Body
		}
		assert.NotRegexp(t, strings.Join(codes, "|"), readable)

		lines := strings.Split(download(t, s.Server, s.Admin(), "codes?coupon="+id).Body, "\n")
		require.Len(t, lines, 6)
		for i, status := range []string{"SPENT,alice,", "CLAIMED,bob,", "UNUSED,,", "UNUSED,,"} {
			assert.Regexp(t, "^"+codes[i]+","+id+",.*Z,"+status, lines[i+1])
		}
	})
}

func TestACopyKeepsCodesAdjustmentsAndBarredOrders(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	s := shop{from.Start()}
	id, codes := s.createWithCodes(3)
	adjusted := s.adjust(s.spend(codes[0], "alice", "o", usd(50)), "o", usd(5), "k")
	s.spend(codes[1], "bob", "refunded", usd(50))
	s.cancel("bob", "refunded")
	s.cancel("bob", "barred")
	s.Stop()
	copied := from.Run("copy", "--to", to.Settings.DatabaseURL)
	require.Zero(t, copied.Status, copied.Stderr)

	s = shop{to.Start()}
	assert.Equal(t, adjusted.Body, s.apply(codes[0], "alice", "o", usd(50)).Body)
	assertRefused(t, s.apply(codes[0], "bob", "o", usd(50)), "CODE_USED")
	assertRefused(t, s.apply(codes[1], "bob", "barred", usd(50)), "REFUNDED")
	s.spend(codes[1], "bob", "o", usd(50))
	assert.Equal(t, codes, s.Admin().Must(codesCreate, vars{"id": id, "count": 3, "key": "first"}).Texts("it.codes"))
	assert.Len(t, s.Admin().Must(codesCreate, vars{"id": id, "count": 2, "key": "second"}).Texts("it.codes"), 2)
	assertVerified(t, to)
}

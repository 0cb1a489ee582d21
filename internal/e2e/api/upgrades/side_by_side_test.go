package upgrades

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// releaseSweeps is long enough for the release to sweep twice. A sweep is where it would reset Redis.
const releaseSweeps = 2200 * time.Millisecond

func TestTheNewServerTakesOverBesideTheRelease(t *testing.T) {
	site := kit.Real(t)
	site.Unmigrated()
	// With a delay the release holds its locks for longer, so the migration is sure to meet some.
	direct := site.Settings.DatabaseURL
	site.Settings.DatabaseURL = kit.NewRelay(t, direct, 2*time.Millisecond).URL
	release := site.LaunchRelease().AwaitReady()
	site.Settings.DatabaseURL = direct
	traffic := startUpgradeTraffic(t, release.Endpoint)
	defer traffic.stop()
	traffic.flow()

	server := site.Start()
	generations := currentGenerations(t, site)
	require.Len(t, generations, len(api.EntityKinds))
	traffic.successor.Store(server.Endpoint)
	kit.Eventually(t, "the release is not ready", func() bool { return release.Fetch("/readyz").Status == http.StatusServiceUnavailable })
	traffic.flow()
	traffic.stop()
	traffic.assertStoredOnce(site)
	api.AssertVerified(t, site)

	// The release now runs alone, so whatever changes in the stores is its doing.
	writes := writesToRefuse(server, traffic)
	server.Stop()
	rows, keys := rowCounts(site), generationKeys(t, site, generations)
	assertRefusesWrites(t, release, writes)
	assert.Equal(t, generations, currentGenerations(t, site))
	assert.Equal(t, keys, generationKeys(t, site, generations))

	// The new server finds Redis as it left it, and so has no cause to reset.
	server = site.Start()
	assert.Equal(t, generations, currentGenerations(t, site))
	api.AssertVerified(t, site)
	server.Stop()

	site.FlushRedis()
	assertRefusesWrites(t, release, writes)
	assert.Empty(t, currentGenerations(t, site), "an empty Redis does not make the release start a generation")
	assert.Equal(t, rows, rowCounts(site))
	api.AssertStoppedWith(t, site.LaunchRelease().Result(), "run a later release")

	// Each write was sound, and the release has left no trace of it.
	server = site.Start()
	for _, write := range writes {
		server.AsCaller(write.caller).Must(write.query, write.arguments)
	}
	api.AssertVerified(t, site)
}

type refusedWrite struct {
	caller    identity.Caller
	query     string
	arguments vars
}

// writesToRefuse returns one write of each kind, all of which a working server would accept.
func writesToRefuse(server *kit.Server, traffic *upgradeTraffic) []refusedWrite {
	user := identity.Caller{ID: "latecomer"}
	admin := identity.Caller{ID: "admin", Roles: []identity.Role{identity.Admin}}
	s := api.Shop{Server: server}
	coupon := s.Create()
	unspent, spent := s.Claim(coupon, "saver"), s.Claim(coupon, "spender")
	s.Checkout().Must(api.CouponRedeem, vars{"claim": spent.ID, "user": spent.User, "order": "paid", "subtotal": api.USD("50")})
	return []refusedWrite{
		{user, api.PollVote, traffic.poll.Keyed("key", 0)},
		{user, api.ArticleVote, vars{"id": traffic.article}},
		{identity.Caller{ID: "user1"}, api.ArticleUnvote, vars{"id": traffic.article}},
		{user, api.CouponClaim, vars{"id": traffic.coupon, "key": "key"}},
		{user, api.ArticlePost, api.ArticleInput()},
		{admin, api.PollCreate, api.PollInput()},
		{admin, api.CouponCreate, api.CouponInput()},
		{admin, api.CouponRedeem, vars{"claim": unspent.ID, "user": unspent.User, "order": "late", "subtotal": api.USD("50")}},
		{admin, api.CouponRefund, vars{"claim": spent.ID, "order": "paid"}},
		{admin, api.CouponRefund, vars{"claim": unspent.ID, "order": "never placed"}},
		{admin, api.VoidVotes, traffic.poll.Filter(vars{"voterIds": []string{"user1"}})},
		{admin, api.PollClose, vars{"id": traffic.poll.ID}},
	}
}

func assertRefusesWrites(t *testing.T, release *kit.Process, writes []refusedWrite) {
	t.Helper()
	swept := time.After(releaseSweeps)
	outcomes := api.AtOnce(len(writes), func(i int) *kit.Reply {
		reply := release.AsCaller(writes[i].caller).Do(writes[i].query, writes[i].arguments)
		assert.Contains(t, []string{kit.Unavailable, refusedByRelease}, reply.Outcome(), "%s\n%s", writes[i].query, reply)
		return reply
	})
	t.Log("the release answered", outcomes)
	<-swept
	assert.Equal(t, http.StatusServiceUnavailable, release.Fetch("/readyz").Status)
}

// currentGenerations returns what the keys of each partition's current generation begin with.
func currentGenerations(t *testing.T, site *kit.Site) map[string]bool {
	t.Helper()
	pointers, err := site.Redis().Keys(t.Context(), "ovation:*:current").Result()
	require.NoError(t, err)
	prefixes := map[string]bool{}
	for _, pointer := range pointers {
		prefixes[strings.TrimSuffix(pointer, "current")+site.Redis().Get(t.Context(), pointer).Val()+":"] = true
	}
	return prefixes
}

// generationKeys returns the content of every key of some generations.
func generationKeys(t *testing.T, site *kit.Site, generations map[string]bool) map[string]string {
	t.Helper()
	content := map[string]string{}
	for prefix := range generations {
		keys := site.Redis().Keys(t.Context(), prefix+"*").Val()
		require.NotEmpty(t, keys)
		for _, key := range keys {
			content[key] = site.Redis().Dump(t.Context(), key).Val()
		}
	}
	return content
}

// rowCounts returns counts of which each of writesToRefuse would change one.
func rowCounts(site *kit.Site) map[string]int {
	counts := map[string]int{}
	for _, rows := range []string{
		"articles", "polls", "coupons", "votes", "votes WHERE status = 'COUNTED'", "claims", "audit_entries",
		"coupon_redemptions", "coupon_redemptions WHERE refunded_at IS NULL", "coupon_early_refunds",
	} {
		counts[rows] = site.Count(rows)
	}
	return counts
}

package limits

import (
	"testing"
	"time"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// storeDelay is what a network adds to a round trip. It makes work that is done one entity at a time outlast its deadline.
const storeDelay = 5 * time.Millisecond

// eachKind runs a test for polls, articles and coupons in turn. None runs beside another test, whose
// load could turn a command into UNAVAILABLE.
func eachKind(t *testing.T, newSite func(testing.TB) *kit.Site, test func(*testing.T, *kit.Site, api.EntityKind)) {
	for _, kind := range api.EntityKinds {
		t.Run(kind.Name, func(t *testing.T) { test(t, newSite(t), kind) })
	}
}

// spawnAcrossNetwork starts a server that is storeDelay away from both stores, and also returns its relay to PostgreSQL.
// The server has a process of its own, so the race detector does not slow it. The test and verify go straight to the stores.
func spawnAcrossNetwork(t *testing.T, site *kit.Site) (*kit.Process, *kit.Relay) {
	t.Helper()
	toSQL, toRedis := kit.NewRelay(t, site.Settings.DatabaseURL, storeDelay), kit.NewRelay(t, site.Settings.RedisURL, storeDelay)
	command := site.Command()
	command.Env = append(command.Env, "OVATION_DATABASE_URL="+toSQL.URL, "OVATION_REDIS_URL="+toRedis.URL)
	return site.Launch(command).AwaitReady(), toSQL
}

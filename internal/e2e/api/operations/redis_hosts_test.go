package operations

import (
	"net"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/e2e/kit/private"
	"github.com/ovation/ovation/internal/store"
)

func TestARedisThatHidesItsPolicyIsUsedOnceItsURLStatesOne(t *testing.T) {
	t.Parallel()
	hiding, evicting := redisSaying(t, "redis_version:7.2.4"), redisSaying(t, "maxmemory_policy:allkeys-lru")
	for url, cause := range map[string]string{
		hiding:                                   "?maxmemory_policy=noeviction",
		hiding + "?maxmemory_policy=allkeys-lfu": "policy is allkeys-lfu",
		evicting + "?maxmemory_policy=noeviction": "policy is allkeys-lru",
	} {
		_, err := store.OpenRedis(t.Context(), url)
		assert.ErrorContains(t, err, cause)
	}

	site := kit.Real(t)
	site.Settings.RedisURL = hiding + "?pool_size=20&maxmemory_policy=NoEviction"
	server := site.Start()
	awaitReadyz(t, server, 200)
	server.As("alice").Must(api.PollVote, api.CreatePoll(server).Ballot(0))
	api.AssertVerified(t, site)
}

func TestAServerStartsOnAClusterThatHasLostAMaster(t *testing.T) {
	t.Parallel()
	const password, lastSlot = "shared", 16383
	site, ctx := kit.Real(t), t.Context()
	// Two of three masters must agree that the third has failed. The fourth node is its replica.
	var members []*private.Redis
	var nodes []*redis.Client
	for i, slots := range [][]int{{0, 5000}, {5001, 11000}, {11001, lastSlot}, nil} {
		bus := freePort(t)
		member := startExtraRedis(t, "--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-node-timeout", "2000",
			"--requirepass", password, "--masterauth", password, "--repl-diskless-sync-delay", "0")
		node := redis.NewClient(&redis.Options{Addr: member.Addr, Password: password})
		defer node.Close()
		if members, nodes = append(members, member), append(nodes, node); slots != nil {
			require.NoError(t, node.ClusterAddSlotsRange(ctx, slots[0], slots[1]).Err())
		}
		host, port, _ := net.SplitHostPort(member.Addr)
		for _, earlier := range nodes[:i] {
			require.NoError(t, earlier.Do(ctx, "CLUSTER", "MEET", host, port, bus).Err())
		}
	}
	replica, doomed := nodes[3], nodes[0].ClusterMyID(ctx).Val()
	kit.Eventually(t, "the replica knows its master", func() bool { return replica.ClusterReplicate(ctx, doomed).Err() == nil })
	kit.Eventually(t, "the replica has caught up", func() bool { return strings.Contains(replica.Info(ctx).Val(), "master_link_status:up") })
	awaitAll := func(nodes []*redis.Client, what string, holds func(*redis.Client) bool) {
		for _, node := range nodes {
			kit.Eventually(t, what, func() bool { return holds(node) && strings.Contains(node.ClusterInfo(ctx).Val(), "cluster_state:ok") })
		}
	}
	awaitAll(nodes, "the cluster has formed", func(node *redis.Client) bool {
		return strings.Contains(node.ClusterNodes(ctx).Val(), "slave "+doomed)
	})
	members[0].Kill()
	awaitAll(nodes[1:], "the replica has taken over", func(node *redis.Client) bool {
		slots := node.ClusterSlots(ctx).Val() //nolint:staticcheck // go-redis routes by this command, so its answer is what matters.
		return len(slots) > 0 && slots[0].Nodes[0].Addr == members[3].Addr
	})

	site.Settings.RedisURL = "redis+cluster://:" + password + "@" + members[0].Addr + "?addr=" + members[1].Addr
	assertEveryPartitionWorks(t, site.Start().Endpoint)

	require.NoError(t, replica.ConfigSet(ctx, "maxmemory-policy", "allkeys-lfu").Err())
	_, err := store.OpenRedis(ctx, site.Settings.RedisURL)
	assert.ErrorContains(t, err, "allkeys-lfu", "the new master is checked")
}

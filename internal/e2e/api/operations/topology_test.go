package operations

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/e2e/kit/private"
)

// assertEveryPartitionWorks has a crowd vote, cast ballots and rush for a coupon, then do it all again
// after Redis has lost everything, while a watcher looks on.
func assertEveryPartitionWorks(t *testing.T, server *kit.Endpoint, nodes ...*private.Redis) {
	const crowd, stock = 20, 5
	poll := api.OpenYesNoPoll(server.Admin())
	article := vars{"id": api.PostArticle(server.Admin())}
	coupon := vars{"id": server.Admin().Must(api.CouponCreate, api.CouponInput(vars{"totalCount": stock})).Text("couponCreate.coupon.id")}
	watcher := server.Anonymous().Watch(api.PollWatch, vars{"id": poll.ID})
	everyone := func(mutation string, arguments vars) map[string]int {
		return api.AtOnce(crowd, func(i int) (reply *kit.Reply) {
			for range 5 {
				if reply = server.As(fmt.Sprint("user", i)).Do(mutation, arguments); reply.Code() != "UNAVAILABLE" {
					break
				}
			}
			return reply
		})
	}
	assert.Equal(t, map[string]int{kit.OK: crowd}, everyone(api.VoteYes, poll.Vars()))
	assert.Equal(t, map[string]int{kit.OK: crowd}, everyone(api.ArticleVote, article))
	assert.Equal(t, map[string]int{kit.OK: stock, "SOLD_OUT": crowd - stock}, everyone(api.CouponClaim, coupon))

	for _, node := range nodes {
		client := redis.NewClient(&redis.Options{Addr: node.Addr, Password: node.Password})
		require.NoError(t, errors.Join(client.FlushAll(t.Context()).Err(), client.Close()))
	}
	assert.Equal(t, map[string]int{"ALREADY_VOTED": crowd}, everyone(api.VoteYes, poll.Vars()))
	assert.Equal(t, map[string]int{"ALREADY_VOTED": crowd}, everyone(api.ArticleVote, article))
	assert.Equal(t, map[string]int{"ALREADY_CLAIMED": stock, "SOLD_OUT": crowd - stock}, everyone(api.CouponClaim, coupon))
	assert.Equal(t, []int{crowd + 1}, server.Anonymous().Must(api.RankingQuery).Ints("articles.nodes.#.votes"))
	assert.Equal(t, kit.OK, poll.Vote(server.As("latecomer")))
	watcher.UntilIs("livePoll.ballotCount", fmt.Sprint(crowd+1))
}

func freePort(t *testing.T) string {
	port, err := private.FreePort()
	require.NoError(t, err)
	return strconv.Itoa(port)
}

func startExtraRedis(t *testing.T, args ...string) *private.Redis {
	server, err := private.StartRedis(args...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Close()) })
	return server
}

func TestRedisWithTLSAndAnACLUser(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	// httptest has a certificate for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	file, port := filepath.Join(t.TempDir(), "redis.pem"), freePort(t)
	require.NoError(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	secured := startExtraRedis(t, "--tls-port", port, "--tls-cert-file", file, "--tls-key-file", file, "--tls-auth-clients", "no",
		"--user", "ovation", "on", ">p/w@", "~ovation:*", "&ovation:*", "+@all", "-@dangerous", "+info")
	site.Settings.RedisURL = "rediss://ovation:p%2Fw%40@127.0.0.1:" + port

	api.AssertStoppedWith(t, site.Run(), "OVATION_REDIS_URL", "certificate")
	command := site.Command()
	command.Env = append(command.Env, "SSL_CERT_FILE="+file)
	server := site.Launch(command).AwaitReady()
	assertEveryPartitionWorks(t, server.Endpoint, secured)
	assert.NotContains(t, server.Log(), "NOPERM")
}

func TestRedisSentinel(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	sentinel, err := private.StartSentinel(site.RedisServer)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, sentinel.Close()) })

	site.Settings.RedisURL = sentinel.URL()
	_, err = site.TryStart()
	assert.ErrorContains(t, err, "redis+sentinel://")

	site.Settings.RedisURL = fmt.Sprintf("redis+sentinel://:%s@%s?master_name=main&password=%s", sentinel.Password, sentinel.Addr, site.RedisServer.Password)
	assertEveryPartitionWorks(t, site.Start().Endpoint, site.RedisServer)
}

func TestRedisCluster(t *testing.T) {
	t.Parallel()
	const nodeCount, slots, password = 2, 16384, "shared"
	site := kit.Real(t)
	var nodes []*redis.Client
	var members []*private.Redis
	for i := range nodeCount {
		bus := freePort(t)
		server := startExtraRedis(t, "--cluster-enabled", "yes", "--cluster-port", bus, "--requirepass", password)
		server.Password, members = password, append(members, server)
		node := redis.NewClient(&redis.Options{Addr: server.Addr, Password: password})
		defer node.Close()
		require.NoError(t, node.ClusterAddSlotsRange(t.Context(), i*slots/nodeCount, (i+1)*slots/nodeCount-1).Err())
		if nodes = append(nodes, node); i > 0 {
			host, port, _ := net.SplitHostPort(server.Addr)
			require.NoError(t, nodes[0].Do(t.Context(), "CLUSTER", "MEET", host, port, bus).Err())
		}
	}
	for _, node := range nodes {
		kit.Eventually(t, "the cluster has formed", func() bool { return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
	}

	site.Settings.RedisURL = "redis://:" + password + "@" + nodes[0].Options().Addr
	_, err := site.TryStart()
	assert.ErrorContains(t, err, "redis+cluster://")

	site.Settings.RedisURL = strings.Replace(site.Settings.RedisURL, "redis", "redis+cluster", 1)
	server := site.Start()
	assertEveryPartitionWorks(t, server.Endpoint, members...)
	assert.GreaterOrEqual(t, server.Stores.Redis.Connections(), int64(nodeCount))

	require.NoError(t, nodes[1].ConfigSet(t.Context(), "maxmemory-policy", "allkeys-lfu").Err())
	_, err = site.TryStart()
	assert.ErrorContains(t, err, "noeviction")
}

func TestPostgresBehindPgBouncer(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	site.Unmigrated()
	bouncer, err := private.StartPgBouncer(site.Postgres)
	kit.Need(t, err)
	t.Cleanup(func() { assert.NoError(t, bouncer.Close()) })
	site.Settings.DatabaseURL = strings.Replace(site.Settings.DatabaseURL, site.Postgres.Addr, bouncer.Addr, 1)

	assertServersStartTogether(t, site)
	assertEveryPartitionWorks(t, site.Start().Endpoint, site.RedisServer)
}

func TestValkey(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	valkey, err := private.StartValkey()
	kit.Need(t, err)
	t.Cleanup(func() { assert.NoError(t, valkey.Close()) })
	site.Settings.RedisURL = valkey.URL()
	assertEveryPartitionWorks(t, site.Start().Endpoint, valkey)
}

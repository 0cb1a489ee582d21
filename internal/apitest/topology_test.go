package apitest

import (
	"crypto/x509"
	"encoding/pem"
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

	"github.com/ovation/ovation/internal/testkit"
	"github.com/ovation/ovation/internal/testkit/private"
)

// assertEveryPartitionWorks counts a ballot and a vote once each, and sees the ballot arrive.
func assertEveryPartitionWorks(t *testing.T, server *testkit.Endpoint) {
	poll := openYesNoPoll(server.Admin())
	watcher := server.Anonymous().Watch(`subscription($id: ID!) { livePoll(id: $id) { ballotCount } }`, testkit.Vars{"id": poll.id})
	watcher.UntilIs("livePoll.ballotCount", "0")
	assert.Equal(t, testkit.OK, poll.vote(server.As("alice")))
	assert.Equal(t, "ALREADY_VOTED", poll.vote(server.As("alice")))
	watcher.UntilIs("livePoll.ballotCount", "1")

	server.As("alice").Must(`mutation { articlePost(input: {title: "A", link: "https://example.com/a"}) { userErrors { code } } }`)
	server.As("bob").Must(`mutation { articleVote(id: 1) { userErrors { code } } }`)
	assert.Equal(t, []int{2}, server.Anonymous().Must(`{ articles { nodes { votes } } }`).Ints("articles.nodes.#.votes"))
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
	site := testkit.Real(t)
	// httptest has a certificate for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	file, port := filepath.Join(t.TempDir(), "redis.pem"), freePort(t)
	require.NoError(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	startExtraRedis(t, "--tls-port", port, "--tls-cert-file", file, "--tls-key-file", file, "--tls-auth-clients", "no",
		"--user", "ovation", "on", ">p/w@", "~ovation:*", "&ovation:*", "+@all", "-@dangerous", "+info")
	site.Settings.RedisURL = "rediss://ovation:p%2Fw%40@127.0.0.1:" + port

	assertStoppedWith(t, site.Run(), "OVATION_REDIS_URL", "certificate")
	command := site.Command()
	command.Env = append(command.Env, "SSL_CERT_FILE="+file)
	server := site.Launch(command).AwaitReady()
	assertEveryPartitionWorks(t, server.Endpoint)
	assert.Empty(t, server.Log())
}

func TestRedisSentinel(t *testing.T) {
	t.Parallel()
	site := testkit.Real(t)
	sentinel, err := private.StartSentinel(site.RedisServer)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, sentinel.Close()) })

	site.Settings.RedisURL = sentinel.URL()
	_, err = site.TryStart()
	assert.ErrorContains(t, err, "redis+sentinel://")

	site.Settings.RedisURL = fmt.Sprintf("redis+sentinel://:%s@%s?master_name=main&password=%s", sentinel.Password, sentinel.Addr, site.RedisServer.Password)
	assertEveryPartitionWorks(t, site.Start().Endpoint)
}

func TestRedisCluster(t *testing.T) {
	t.Parallel()
	const nodeCount, slots, password = 2, 16384, "shared"
	site := testkit.Real(t)
	var nodes []*redis.Client
	for i := range nodeCount {
		bus := freePort(t)
		server := startExtraRedis(t, "--cluster-enabled", "yes", "--cluster-port", bus, "--requirepass", password)
		node := redis.NewClient(&redis.Options{Addr: server.Addr, Password: password})
		defer node.Close()
		require.NoError(t, node.ClusterAddSlotsRange(t.Context(), i*slots/nodeCount, (i+1)*slots/nodeCount-1).Err())
		if nodes = append(nodes, node); i > 0 {
			host, port, _ := net.SplitHostPort(server.Addr)
			require.NoError(t, nodes[0].Do(t.Context(), "CLUSTER", "MEET", host, port, bus).Err())
		}
	}
	for _, node := range nodes {
		testkit.Eventually(t, "the cluster has formed", func() bool { return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
	}

	site.Settings.RedisURL = "redis://:" + password + "@" + nodes[0].Options().Addr
	_, err := site.TryStart()
	assert.ErrorContains(t, err, "redis+cluster://")

	site.Settings.RedisURL = strings.Replace(site.Settings.RedisURL, "redis", "redis+cluster", 1)
	server := site.Start()
	assertEveryPartitionWorks(t, server.Endpoint)
	assert.GreaterOrEqual(t, server.Stores.Redis.Connections(), int64(nodeCount))

	require.NoError(t, nodes[1].ConfigSet(t.Context(), "maxmemory-policy", "allkeys-lfu").Err())
	_, err = site.TryStart()
	assert.ErrorContains(t, err, "noeviction")
}

func TestPostgresBehindPgBouncer(t *testing.T) {
	t.Parallel()
	site := testkit.Real(t)
	site.Unmigrated()
	bouncer, err := private.StartPgBouncer(site.Postgres)
	testkit.Need(t, err)
	t.Cleanup(func() { assert.NoError(t, bouncer.Close()) })
	site.Settings.DatabaseURL = strings.Replace(site.Settings.DatabaseURL, site.Postgres.Addr, bouncer.Addr, 1)

	assertServersStartTogether(t, site)
	assertEveryPartitionWorks(t, site.Start().Endpoint)
}

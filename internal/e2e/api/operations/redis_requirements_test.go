package operations

import (
	"net/http"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/store"
)

// redisSaying returns the URL of a stand-in whose INFO has these lines.
func redisSaying(t *testing.T, lines ...string) string {
	mock := miniredis.RunT(t)
	mock.Server().SetPreHook(func(peer *server.Peer, command string, _ ...string) bool {
		if command == "INFO" {
			peer.WriteBulk("# Server\r\n" + strings.Join(lines, "\r\n") + "\r\n")
		}
		return command == "INFO"
	})
	return "redis://" + mock.Addr()
}

func TestARedisIsJudgedAtStartByItsVersionAndPolicy(t *testing.T) {
	t.Parallel()
	const recent, sparing = "redis_version:7.2.4", "maxmemory_policy:noeviction"
	site := kit.Real(t)
	for says, lines := range map[string][]string{
		"its version is 6.0.20, and Ovation needs 6.2 or later": {"redis_version:6.0.20", sparing},
		"its version is 5.9.103":                                {"redis_version:5.9.103", sparing},
		"policy is allkeys-lrm":                                 {recent, "maxmemory_policy:allkeys-lrm"},
		"policy is optimistic-volatile":                         {recent, "maxmemory_policy:optimistic-volatile"},
		"policy is eviction":                                    {recent, "cache_mode:cache", "maxmemory_policy:eviction"},
		"shows no maxmemory_policy":                             {recent, "cache_mode:cache"},
	} {
		site.Settings.RedisURL = redisSaying(t, lines...)
		_, err := site.TryStart()
		assert.ErrorContains(t, err, "OVATION_REDIS_URL")
		assert.ErrorContains(t, err, says)
	}
	for _, lines := range [][]string{
		{"redis_version:6.2.0", sparing},
		{"redis_version:10.0.1", "maxmemory_policy:volatile-ttl"},
		{recent, "valkey_version:9.1.0", "maxmemory_policy:volatile-lfu"},
		{sparing},
	} {
		client, err := store.OpenRedis(t.Context(), redisSaying(t, lines...))
		require.NoError(t, err, lines)
		require.NoError(t, client.Close())
	}
}

func awaitReadyz(t *testing.T, server *kit.Server, status int) {
	t.Helper()
	kit.Eventually(t, "/readyz is "+http.StatusText(status), func() bool { return server.Fetch("/readyz").Status == status })
}

func awaitLogged(t *testing.T, server *kit.Server, text string) {
	t.Helper()
	kit.Eventually(t, "the log says "+text, func() bool { return strings.Contains(server.Log(), text) })
}

func setRedisRule(t *testing.T, site *kit.Site, rule string) {
	t.Helper()
	require.NoError(t, site.Redis().Do(t.Context(), "ACL", "SETUSER", "default", rule).Err())
}

func TestAServerWhoseTrimsKeepFailingSaysSoAndIsNotReady(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	poll := api.CreatePoll(server)

	setRedisRule(t, site, "-xtrim")
	server.As("alice").Must(api.PollVote, poll.Ballot(0))
	awaitReadyz(t, server, http.StatusServiceUnavailable)
	awaitLogged(t, server, "the journal cannot be checked and trimmed")

	setRedisRule(t, site, "+xtrim")
	awaitReadyz(t, server, http.StatusOK)
	server.As("bob").Must(api.PollVote, poll.Ballot(0))
	assert.Equal(t, []int{2, 0, 0}, poll.Counts(server.Admin()))
}

func TestAHintThatRedisRefusesIsNoFailedTrim(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	// The tap sends the trims as EVAL. Among the calls of EVALSHA, any script's first one counts as failed.
	server := site.Start(kit.WithHook(kit.NewTap(t, "poll")))
	poll := api.CreatePoll(server)
	setRedisRule(t, site, "-publish")
	server.As("alice").Must(api.PollVote, poll.Ballot(0))
	require.NoError(t, site.Redis().ConfigResetStat(t.Context()).Err())

	server.As("bob").Must(api.PollVote, poll.Ballot(0))
	var stats map[string]string
	kit.Eventually(t, "a hint has been refused", func() bool {
		stats = site.Redis().InfoMap(t.Context(), "commandstats").Val()["Commandstats"]
		return stats["cmdstat_publish"] != ""
	})
	assert.Contains(t, stats["cmdstat_eval"], "failed_calls=0")
}

func TestHintsAreSubscribedToAgainAfterRedisRefusedThat(t *testing.T) {
	t.Parallel()
	// Redis sends NOAUTH to a client that has no password to give, so that case starts with none.
	for answer, rules := range map[string]struct{ start, refuse, allow string }{
		"NOPERM": {"on", "-subscribe", "+subscribe"},
		"NOAUTH": {"nopass", ">for-a-second", "nopass"},
	} {
		t.Run(answer, func(t *testing.T) {
			t.Parallel()
			site := kit.Real(t)
			if setRedisRule(t, site, rules.start); rules.start == "nopass" {
				site.Settings.RedisURL = "redis://" + site.RedisServer.Addr
			}
			server := site.Start()
			// One has the hints, and each partition has one for its commits.
			const channels = 4
			subscribed := func() bool { return len(site.Redis().PubSubChannels(t.Context(), "ovation:*").Val()) == channels }
			kit.Eventually(t, "it has subscribed", subscribed)

			setRedisRule(t, site, rules.refuse)
			require.NoError(t, site.Redis().ClientKillByFilter(t.Context(), "TYPE", "pubsub").Err())
			kit.Eventually(t, "each refusal is logged", func() bool { return strings.Count(server.Log(), "refuses a subscription") >= channels })
			awaitLogged(t, server, answer)
			require.False(t, subscribed())
			setRedisRule(t, site, rules.allow)
			kit.Eventually(t, "it has subscribed again", subscribed)
			assert.Equal(t, channels, strings.Count(server.Log(), "refuses a subscription"))
		})
	}
}

func TestAPolicyThatTurnsToEvictingStopsTheVotingAndLeavesNoWrongAnswer(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server, ctx := site.Start(), t.Context()
	first, second := api.PostArticle(server.As("alice")), api.PostArticle(server.As("alice"))
	ranked := func() []string { return server.Anonymous().Must(api.RankingQuery).Texts("articles.nodes.#.id") }
	var rankings []string
	awaitRankings := func() {
		kit.Eventually(t, "Redis has the rankings", func() bool {
			rankings = site.Redis().Keys(ctx, "*:ranking:HOT").Val()
			return len(rankings) == 1 && site.Redis().HExists(ctx, strings.TrimSuffix(rankings[0], "HOT")+"load", "loaded").Val()
		})
	}
	awaitRankings()

	require.NoError(t, site.Redis().ConfigSet(ctx, "maxmemory-policy", "allkeys-lru").Err())
	require.NoError(t, site.Redis().Del(ctx, rankings...).Err())
	kit.Eventually(t, "every partition has said why it stops", func() bool { return strings.Count(server.Log(), "policy is allkeys-lru") >= 3 })
	assert.Equal(t, http.StatusServiceUnavailable, server.Fetch("/readyz").Status)
	assert.Equal(t, []string{second, first}, ranked())
	api.AssertRefused(t, server.As("bob").Do(api.ArticleVote, vars{"id": first}), kit.Unavailable)

	require.NoError(t, site.Redis().ConfigSet(ctx, "maxmemory-policy", "noeviction").Err())
	awaitReadyz(t, server, http.StatusOK)
	server.As("bob").Must(api.ArticleVote, vars{"id": first})
	awaitRankings()
	assert.Equal(t, []string{first, second}, ranked())
	api.AssertVerified(t, site)
}

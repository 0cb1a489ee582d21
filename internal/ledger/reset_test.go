package ledger_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// everything is an article, a poll and a coupon, which users act on all at once.
type everything struct {
	t               *testing.T
	server          *kit.Server
	article, coupon string
	poll            testPoll
}

func createEverything(t *testing.T, server *kit.Server) everything {
	return everything{t, server, postArticle(server.As("poster")), createCoupon(server, inAnHour()), createPoll(server)}
}

func (e everything) act(user string) string {
	client := e.server.As(user)
	return strings.Join([]string{
		client.Retry(articleVote, vars{"id": e.article}).Outcome(),
		client.Retry(pollVote, e.poll.ballot(0)).Outcome(),
		client.Retry(couponClaim, vars{"id": e.coupon}).Outcome(),
	}, " ")
}

const allAccepted, allRefused = "OK OK OK", "ALREADY_VOTED ALREADY_VOTED ALREADY_CLAIMED"

func (e everything) assertUsers(users int) {
	e.t.Helper()
	reader := e.server.Anonymous()
	assert.Equal(e.t, users+1, reader.Must(articleQuery, vars{"id": e.article}).Int("article.votes"))
	assert.Equal(e.t, []int{users, 0, 0}, e.poll.counts(reader))
	assert.Equal(e.t, 100-users, reader.Must(couponQuery, vars{"id": e.coupon}).Int("coupon.leftCount"))
	for _, order := range []string{"HOT", "TOP", "NEW"} {
		assert.Equal(e.t, []int{users + 1}, reader.Must(rankingQuery, vars{"order": order}).Ints("articles.nodes.#.votes"))
	}
}

func TestAFlushBetweenTwoVotesOfOneUserCountsOne(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		e := createEverything(t, site.Start())
		require.Equal(t, allAccepted, e.act("alice"))
		site.FlushRedis()
		e.assertUsers(1)
		assert.Equal(t, allRefused, e.act("alice"))
		e.assertUsers(1)
		assert.Equal(t, allAccepted, e.act("bob"))
		e.assertUsers(2)
	})
}

func TestARedisThatGoesBackToASnapshotIsNotBelieved(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	e := createEverything(t, site.Start())
	require.Equal(t, allAccepted, e.act("alice"))
	site.AwaitRankings()
	require.NoError(t, site.RedisServer.Save())
	require.Equal(t, allAccepted, e.act("bob"))
	require.NoError(t, site.RedisServer.Restart())

	e.assertUsers(2)
	assert.Equal(t, allRefused, e.act("bob"))
	assert.Equal(t, allAccepted, e.act("carol"))
	e.assertUsers(3)
}

func TestANewConnectionServesNoReadBeforeTheCheck(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.StartTapped(kit.NewTap(t, "poll"))
	poll := createPoll(server.Server)
	require.NoError(t, site.RedisServer.Save())
	server.As("alice").Must(pollVote, poll.ballot(0))
	check := server.Catch(kit.CheckScript)()
	require.NoError(t, site.RedisServer.Restart())
	kit.Eventually(t, "the server has a new connection", func() bool { return server.Stores.Redis.Ping(t.Context()).Err() == nil })

	assert.Equal(t, []int{1, 0, 0}, poll.counts(server.Anonymous()))
	old := site.Generation("poll")
	check.Pass()
	kit.Eventually(t, "the check has reset the partition", func() bool { return site.Generation("poll") != old })
}

func TestAScriptThatDiesHalfwayLeavesNoTrace(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.StartTapped(kit.NewTap(t, "poll"))
		poll := createPoll(server.Server)
		batch := server.Catch(kit.BatchScript)
		reply := server.As("alice").Begin(pollVote, poll.ballot(0))
		call := batch()
		// It has counted the ballot by the time it comes to the journal.
		call.Args()[1] = strings.Replace(call.Args()[1].(string), "'XADD'", "'NO-SUCH-COMMAND'", 1)
		call.Pass()

		assertRefused(t, reply(), kit.Unavailable)
		assert.Equal(t, []int{0, 0, 0}, poll.counts(server.Anonymous()))
		assert.Equal(t, kit.OK, server.As("alice").Retry(pollVote, poll.ballot(0)).Outcome())
		assert.Equal(t, 1, site.Count("votes"))
	})
}

func TestAnEffectThatSQLForbidsIsNeverAcknowledged(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		e := createEverything(t, site.Start())
		require.Equal(t, allAccepted, e.act("alice"))
		for partition, id := range map[string]string{"article": e.article, "poll": e.poll.id, "coupon": e.coupon} {
			require.EqualValues(t, 1, site.Redis().HDel(t.Context(), site.Key(partition, "members:"+id), "ualice").Val())
		}
		assert.Equal(t, allRefused, e.act("alice"))
		e.assertUsers(1)
	})
}

func TestArchivedEntriesAndOldGenerationsLeaveRedis(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, old, generation := createPoll(server), site.Key("poll", ""), site.Generation("poll")
		server.As("alice").Must(pollVote, poll.ballot(0))
		kit.Eventually(t, "the journal is empty", func() bool { return site.Redis().XLen(t.Context(), old+"journal").Val() == 0 })

		site.ForceReset("poll")
		current := site.Key("poll", "")
		kit.Eventually(t, "the old keys are gone", func() bool { return len(site.Redis().Keys(t.Context(), "*"+generation+"*").Val()) == 0 })
		server.As("bob").Retry(pollVote, poll.ballot(0))
		assert.Equal(t, current, site.Key("poll", ""), "the current generation's keys went too")
	})
}

func TestALateDeletionOfOldKeysSparesTheCurrentGeneration(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		tap := kit.NewTap(t, "poll")
		sweep := tap.Catch(kit.SweepScript)
		server := site.StartTapped(tap)
		late := sweep()
		site.ForceReset("poll")
		poll, current := createPoll(server.Server), site.Key("poll", "")
		late.Pass()
		server.As("alice").Must(pollVote, poll.ballot(0))
		assert.Equal(t, current, site.Key("poll", ""))
	})
}

func TestTwoInstallationsShareOneRedis(t *testing.T) {
	t.Parallel()
	site, neighbour := kit.Real(t), kit.Real(t)
	neighbour.Settings.RedisURL = site.Settings.RedisURL
	ours := createEverything(t, site.Start())
	require.Equal(t, allAccepted, ours.act("alice"))
	generation := site.Generation("article")

	theirs := createEverything(t, neighbour.Start())
	require.Equal(t, ours.article, theirs.article)
	assert.Equal(t, allAccepted, theirs.act("alice"))
	assert.Equal(t, allAccepted, ours.act("bob"))
	ours.assertUsers(2)
	theirs.assertUsers(1)
	assert.Equal(t, generation, site.Generation("article"))
}

func TestAFullRedisIsUnreadyAndFreesWhatHasClosed(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	m := atLastMoment(t, site)
	m.a.As("alice").Must(pollVote, m.poll.ballot(0))
	require.NoError(t, site.Redis().ConfigSet(t.Context(), "maxmemory", "1").Err())
	assertRefused(t, m.a.As("bob").Do(pollVote, m.poll.ballot(0)), kit.Unavailable)
	kit.Eventually(t, "the server is not ready", func() bool { return m.a.Ready() != nil })
	assert.Equal(t, []int{1, 0, 0}, m.poll.counts(m.a.Anonymous()))

	m.a.SetClock(m.deadline)
	kit.Eventually(t, "the poll is settled", func() bool { return site.Count("polls WHERE settled") == 1 })
	prefix := site.Key("poll", "")
	kit.Eventually(t, "the participants are gone", func() bool {
		m.a.AdvanceClock(time.Second)
		return !inRedis(t, site, "poll", "members:"+m.poll.id)
	})
	site.ForceReset("poll")
	kit.Eventually(t, "the old generation is gone", func() bool { return site.Redis().Exists(t.Context(), prefix+"state").Val() == 0 })

	require.NoError(t, site.Redis().ConfigSet(t.Context(), "maxmemory", "0").Err())
	kit.Eventually(t, "the server is ready", func() bool { return m.a.Ready() == nil })
}

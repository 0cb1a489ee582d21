package ledger_test

import (
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// These tests stop, repeat, drop or divert single script calls of real servers, for races that are too narrow
// for the failure suite to meet.
func TestMain(m *testing.M) { kit.Main(m) }

type vars = kit.Vars

const (
	refused = ` userErrors { code } } }`

	pollVote = `mutation($id: ID!, $options: [ID!]!, $key: String) { pollVote(id: $id, optionIds: $options, idempotencyKey: $key) {
		ballot { id } poll { question status ballotCount voterCount options { votes } }` + refused
	pollUpdate = `mutation($id: ID!, $input: PollUpdateInput!) { pollUpdate(id: $id, input: $input) { poll { status ballotCount }` + refused
	pollOpen   = `mutation($id: ID!) { pollOpen(id: $id) {` + refused
	pollClose  = `mutation($id: ID!) { pollClose(id: $id) {` + refused
	pollQuery  = `query($id: ID!) { poll(id: $id) { question status viewerBallot { id } options { votes } } }`

	articleVote   = `mutation($id: ID!) { articleVote(id: $id) { article { votes }` + refused
	articleUnvote = `mutation($id: ID!) { articleUnvote(id: $id) {` + refused
	articleQuery  = `query($id: ID!) { article(id: $id) { votes votingOpen } }`
	rankingQuery  = `query($order: ArticleOrder!, $after: String) { articles(order: $order, first: 1, after: $after) { nodes { id votes } pageInfo { endCursor } } }`

	couponClaim = `mutation($id: ID!) { couponClaim(id: $id) { claim { id }` + refused
	couponQuery = `query($id: ID!) { coupon(id: $id) { leftCount status } }`

	voidVotes = `mutation($filter: VoteFilter!) { votesVoid(filter: $filter, atMost: 9, reason: "a bot") { count` + refused
)

func postArticle(poster *kit.Client) string {
	return poster.Must(`mutation($link: String!) { articlePost(input: {title: "A title", link: $link}) { article { id }`+refused,
		vars{"link": "https://example.com/" + random.ID()}).Text("articlePost.article.id")
}

// createCoupon has a stock of 100.
func createCoupon(server *kit.Server, endsAt time.Time) string {
	return server.Admin().Must(`mutation($endsAt: Time!) { couponCreate(input: {name: "Ten off", currency: "USD", amountOff: "10",
		totalCount: 100, endsAt: $endsAt}) { coupon { id }`+refused, vars{"endsAt": endsAt}).Text("couponCreate.coupon.id")
}

func inAnHour() time.Time { return time.Now().Add(time.Hour).Truncate(time.Second) }

// testPoll has three options.
type testPoll struct {
	id      string
	options []string
}

func createPoll(server *kit.Server, settings ...vars) testPoll {
	created := server.Admin().Must(`mutation($closesAt: Time, $ballotsPerVoter: Int! = 1) { pollCreate(input: {question: "Which?",
		options: [{label: "A"}, {label: "B"}, {label: "C"}], closesAt: $closesAt, ballotsPerVoter: $ballotsPerVoter, listed: true}) {
		poll { id options { id } }`+refused, settings...)
	return testPoll{id: created.Text("pollCreate.poll.id"), options: created.Texts("pollCreate.poll.options.#.id")}
}

func (p testPoll) ballot(position int) vars { return vars{"id": p.id, "options": p.options[position]} }

func (p testPoll) keyed(key string, position int) vars {
	return vars{"id": p.id, "options": p.options[position], "key": key}
}

func (p testPoll) read(client *kit.Client) *kit.Reply {
	return client.Must(pollQuery, vars{"id": p.id})
}

func (p testPoll) counts(client *kit.Client) []int {
	return p.read(client).Ints("poll.options.#.votes")
}

func assertRefused(t *testing.T, reply *kit.Reply, code string) {
	t.Helper()
	assert.Equal(t, code, reply.Outcome(), reply)
}

func assertVerified(t *testing.T, site *kit.Site) {
	t.Helper()
	assert.Equal(t, kit.Result{Stdout: "No differences.\n"}, site.Run("verify"))
}

// strand has Lua accept a ballot whose reply is then lost, so that nobody waits for it.
func strand(t *testing.T, server kit.Tapped, user string, ballot vars) {
	t.Helper()
	batch := server.Catch(kit.BatchScript)
	reply := server.As(user).Begin(pollVote, ballot)
	call := batch()
	call.Send()
	call.Lose()
	require.Equal(t, kit.Unavailable, reply().Outcome())
}

// lastMoment is two servers and a poll, with Redis's clock stopped a millisecond before its deadline.
type lastMoment struct {
	a, b     kit.Tapped
	poll     testPoll
	deadline time.Time
}

func atLastMoment(t *testing.T, site *kit.Site) lastMoment {
	m := lastMoment{deadline: inAnHour()}
	first := kit.NewTap(t, "poll")
	first.SetClock(m.deadline.Add(-time.Millisecond))
	m.a, m.b = site.StartTapped(first), site.StartTapped(first.OnSameClock())
	m.poll = createPoll(m.a.Server, vars{"closesAt": m.deadline})
	return m
}

// secondMaster returns a copy of Redis as it is now, which from here on goes its own way.
func secondMaster(t *testing.T, site *kit.Site) redis.UniversalClient {
	const copyAll = `for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', 1) end return 1`
	require.NoError(t, site.Redis().Eval(t.Context(), copyAll, nil).Err())
	other := redis.NewClient(&redis.Options{Addr: site.RedisServer.Addr, Password: site.RedisServer.Password, DB: 1, Protocol: 2})
	t.Cleanup(func() { assert.NoError(t, other.Close()) })
	return other
}

// chill leaves every poll with no head and no participants, and the servers knowing the generation.
func chill(t *testing.T, site *kit.Site, servers ...kit.Tapped) {
	t.Helper()
	site.ForceReset("poll")
	for _, server := range servers {
		assertRefused(t, server.As("nobody").Do(pollVote, vars{"id": random.ID(), "options": []string{}}), "NOT_FOUND")
	}
}

func inRedis(t *testing.T, site *kit.Site, partition, name string) bool {
	return site.Redis().Exists(t.Context(), site.Key(partition, name)).Val() == 1
}

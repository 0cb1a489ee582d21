package transport_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const counts = "livePoll.options.#.votes"

func TestWatchersOfOneDocumentShareIt(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		p, other := openPoll(server, "ALWAYS"), openPoll(server, "ALWAYS")
		var watchers []*kit.Watcher
		for _, client := range []*kit.Client{server.As("alice"), server.As("alice"), server.Guest(), server.Anonymous()} {
			watcher := client.Watch(watchCounts, p.vars())
			assert.Equal(t, []int{0, 0}, watcher.Next().Ints(counts))
			watchers = append(watchers, watcher)
		}
		assert.Equal(t, 1, server.Hub.Documents())
		elsewhere := server.Anonymous().Watch(watchCounts, other.vars())
		elsewhere.Next()

		for i := range 3 {
			p.vote(server.As(fmt.Sprint(i)), 0)
			for _, watcher := range watchers {
				assert.Equal(t, []int{i + 1, 0}, watcher.Next().Ints(counts))
			}
		}
		other.vote(server.As("bob"), 1)
		assert.Equal(t, []int{0, 1}, elsewhere.Next().Ints(counts))
	})
}

func TestAViewerFieldReachesOnlyItsUser(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		p := openPoll(server, "ALWAYS")
		p.vote(server.As("alice"), 0)
		p.vote(server.As("bob"), 1)
		want := map[*kit.Watcher][]string{}
		for client, choice := range map[*kit.Client][]string{
			server.As("alice"): p.options[:1], server.As("bob"): p.options[1:], server.As("carol"): nil, server.Anonymous(): nil,
			server.AsCaller(identity.Caller{ID: "alice", Guest: true}): nil,
		} {
			want[client.Watch(`subscription($id: ID!) { livePoll(id: $id) { ballotCount viewerBallot { optionIds } } }`, p.vars())] = choice
		}
		for _, ballots := range []int{2, 3} {
			for watcher, choice := range want {
				value := watcher.Next()
				assert.Equal(t, ballots, value.Int("livePoll.ballotCount"))
				assert.Equal(t, choice, value.Texts("livePoll.viewerBallot.optionIds"))
			}
			p.vote(server.Guest(), 0)
		}
	})
}

func TestCountsReachOnlyTheirAudience(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		p := openPoll(server, "AFTER_VOTE")
		p.vote(server.As("early"), 0)
		early, staff := server.As("early").Watch(watchCounts, p.vars()), server.As("auditor", identity.Observer).Watch(watchCounts, p.vars())
		late, anonymous := server.As("late").Watch(watchCounts, p.vars()), server.Anonymous().Watch(watchCounts, p.vars())
		namesake := server.AsCaller(identity.Caller{ID: "early", Guest: true}).Watch(watchCounts, p.vars())
		expect := func(want string, watchers ...*kit.Watcher) {
			t.Helper()
			for _, watcher := range watchers {
				assert.Equal(t, want, watcher.Next().Get(counts).Raw)
			}
		}
		expect("[1,0]", early, staff)
		expect("[null,null]", late, anonymous, namesake)

		p.vote(server.As("late"), 1)
		late.UntilIs(counts, "[1,1]")
		expect("[1,1]", early, staff)
		expect("[null,null]", anonymous, namesake)

		server.Admin().Must(`mutation($id: ID!) { pollUpdate(id: $id, input: {resultsVisibility: HIDDEN}) { userErrors { code } } }`, p.vars())
		expect("[null,null]", early, late)
		p.vote(server.Guest(), 1)
		expect("[1,2]", staff)
		expect("[null,null]", early, late, anonymous, namesake)
	})
}

func TestANestedFieldIsReadAgain(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		id := server.As("poster").Must(`mutation { articlePost(input: {title: "T", link: "https://example.com/"}) { article { id } } }`).Text("articlePost.article.id")
		alice := server.As("alice")
		watcher := alice.Watch(`subscription { liveRanking { votes viewerHasVoted } }`)
		watcher.UntilIs("liveRanking.0", `{"votes":1,"viewerHasVoted":false}`)
		alice.Must(`mutation($id: ID!) { articleVote(id: $id) { userErrors { code } } }`, kit.Vars{"id": id})
		watcher.UntilIs("liveRanking.0", `{"votes":2,"viewerHasVoted":true}`)
	})
}

func TestWatchersEndOnTheTrueValueWhenScriptsAndHintsAreLost(t *testing.T) {
	site := kit.Real(t)
	voting, watching := site.Start(), site.Start()
	p := openPoll(voting, "ALWAYS")
	watcher := watching.Anonymous().Watch(watchCounts, p.vars())
	watcher.Next()

	const voters, each = 8, 40
	var crowd sync.WaitGroup
	for voter := range voters {
		crowd.Go(func() {
			for i := range each {
				p.vote(voting.As(fmt.Sprint(voter, "-", i)), i%2)
				if voter == 0 && i%5 == 0 {
					assert.NoError(t, site.Redis().ScriptFlush(t.Context()).Err())
					assert.NoError(t, site.Redis().ClientKillByFilter(t.Context(), "TYPE", "pubsub").Err())
				}
			}
		})
	}
	crowd.Wait()
	watcher.UntilIs(counts, "[160,160]")
	// Each has one connection for hints, and one for each partition's commits.
	kit.Eventually(t, "both servers listen again", func() bool {
		listeners, err := site.Redis().Do(t.Context(), "CLIENT", "LIST", "TYPE", "pubsub").Text()
		require.NoError(t, err)
		return strings.Count(listeners, "\n") == 2*(1+3)
	})
}

func TestAWatcherOutlivesAnOutageOfBothStores(t *testing.T) {
	site := kit.Real(t)
	postgres := site.OwnPostgres()
	server := site.Start()
	p := openPoll(server, "ALWAYS")
	watcher := server.Anonymous().Watch(watchCounts, p.vars())
	watcher.Next()

	site.RedisServer.Kill()
	postgres.Crash()
	joiner := server.Anonymous().Watch(watchCounts, p.vars())
	kit.Eventually(t, "the joiner waits", func() bool { return server.Hub.Watchers() == 2 })
	require.NoError(t, postgres.Start())
	require.NoError(t, site.RedisServer.Start())
	kit.Eventually(t, "a ballot is counted", func() bool {
		return server.As("alice").Try(castBallot, p.vars(), kit.Vars{"option": p.options[0]}).Code() == ""
	})
	assert.Equal(t, []int{1, 0}, watcher.Next().Ints(counts))
	joiner.UntilIs(counts, "[1,0]")
}

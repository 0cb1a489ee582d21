package polls

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/transport"
)

func TestTheAudienceFollowsAShowFromAnotherServer(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		open, secret := api.CreatePoll(servers[0]), api.CreatePoll(servers[0], vars{"resultsVisibility": "HIDDEN"})
		show := api.CreateShow(servers[0], open, secret)
		phone, overlay := show.Watch(servers[1].Guest()), show.Watch(servers[1].As("overlay", identity.Display))
		console := servers[1].Admin().Watch(`subscription($code: String!) { liveShow(code: $code) { polls { ballotCount } } }`, vars{"code": show.Code})
		assert.True(t, phone.Next().IsNull("liveShow.current"))

		show.Present(open)
		servers[0].As("alice").Must(api.PollVote, open.Ballot(1))
		phone.UntilIs("liveShow.current.options.#.votes", "[0,1,0]")
		servers[0].As("alice").Must(api.PollVote, secret.Ballot(2))
		console.UntilIs("liveShow.polls.#.ballotCount", "[1,1]")

		show.Present(secret)
		assert.Equal(t, "[null,null,null]", phone.UntilIs("liveShow.current.id", `"`+secret.ID+`"`).Get("liveShow.current.options.#.votes").Raw)
		overlay.UntilIs("liveShow.current.options.#.votes", "[0,0,1]")
		show.Producer.Must(api.PollUpdate, vars{"id": secret.ID, "input": vars{"resultsVisibility": "ALWAYS"}})
		phone.UntilIs("liveShow.current.options.#.votes", "[0,0,1]")
		show.Producer.Must(api.ShowPresent, vars{"id": show.ID})
		phone.UntilIs("liveShow.current", "null")
	})
}

func TestABallotInOnePollOfAShowRevealsNoOther(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		first, second := api.CreatePoll(server, vars{"resultsVisibility": "AFTER_VOTE"}), api.CreatePoll(server, vars{"resultsVisibility": "AFTER_VOTE"})
		show := api.CreateShow(server, first, second)
		show.Present(first)
		alice, bob := show.Watch(server.As("alice")), show.Watch(server.As("bob"))
		server.As("alice").Must(api.PollVote, first.Ballot(0))
		server.As("bob").Must(api.PollVote, second.Ballot(1))
		alice.UntilIs("liveShow.current.options.#.votes", "[1,0,0]")
		assert.Equal(t, "[null,null,null]", bob.UntilIs("liveShow.current.ballotCount", "1").Get("liveShow.current.options.#.votes").Raw)

		show.Present(second)
		for watcher, votes := range map[*kit.Watcher]string{alice: "[null,null,null]", bob: "[0,1,0]"} {
			assert.Equal(t, votes, watcher.UntilIs("liveShow.current.id", `"`+second.ID+`"`).Get("liveShow.current.options.#.votes").Raw)
		}
	})
}

func TestADraftOrARemovedPollNeverShowsThroughAShow(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		draft, other := api.CreatePoll(server, vars{"draft": true}), api.CreatePoll(server)
		request := api.Merged(api.ShowInput(vars{"code": "GALA", "pollIds": api.PollIDs(draft, other)}), vars{"key": "k"})
		show := api.Show{ID: server.Admin().Must(api.ShowCreate, request).Text("showCreate.show.id"), Code: "GALA", Producer: server.Admin()}
		overlay := server.As("overlay", identity.Display)
		assertNoPoll := func() {
			t.Helper()
			for _, caller := range []*kit.Client{server.Anonymous(), server.As("alice"), server.As("till", identity.Checkout), overlay} {
				assert.True(t, show.Read(caller, "current { id }").IsNull("show.current"))
				assert.True(t, show.Watch(caller).Next().IsNull("liveShow.current"))
			}
			for _, query := range []string{"", "?token=" + overlay.Token} {
				assert.JSONEq(t, betweenPolls, server.Fetch("/shows/GALA/results.json"+query).Body)
				assert.Equal(t, http.StatusNotFound, server.Fetch("/polls/"+draft.ID+"/results.csv"+query).Status)
			}
		}
		show.Present(draft)
		assertNoPoll()
		assert.Equal(t, "DRAFT", show.Read(server.As("auditor", identity.Observer), "current { status }").Text("show.current.status"))

		phone := show.Watch(server.Anonymous())
		show.Producer.Must(api.PollOpen, vars{"id": draft.ID})
		phone.UntilIs("liveShow.current.status", `"OPEN"`)
		show.Producer.Must(api.PollRemove, vars{"id": draft.ID})
		phone.UntilIs("liveShow.current", "null")
		assertNoPoll()

		repeated := show.Producer.Must(api.ShowCreate, request)
		assert.Equal(t, show.ID, repeated.Text("showCreate.show.id"))
		assert.True(t, repeated.IsNull("showCreate.show.current"))
		assert.Equal(t, api.PollIDs(other), repeated.Texts("showCreate.show.polls.#.id"))
		api.AssertRefused(t, show.Producer.Do(api.ShowPresent, vars{"id": show.ID, "pollId": draft.ID}), "NOT_FOUND", "pollId")
		api.AssertRefused(t, show.Update(vars{"pollIds": api.PollIDs(other, draft)}), "NOT_FOUND", "input", "pollIds", "1")
		api.AssertVerified(t, site)
	})
}

// missUntilLimited sends wrong codes faster than the limit allows for, and returns the refusal.
func missUntilLimited(t *testing.T, miss func(code string) *kit.Reply) (refused *kit.Reply) {
	t.Helper()
	for i := range 5000 {
		if refused = miss(fmt.Sprint("WRONG", i)); refused.Code() == "RATE_LIMITED" {
			return refused
		}
	}
	require.FailNow(t, "no miss was limited", "the last got %s", refused)
	return nil
}

func TestWrongCodesAreLimitedAndNeverHoldUpARightOne(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := api.BehindProxy(site).Start()
		show := api.CreateShow(server)
		missUntilLimited(t, func(code string) *kit.Reply { return server.Guest().Do(api.ShowQuery, vars{"code": code}) })
		limited := missUntilLimited(t, func(code string) *kit.Reply { return server.Fetch("/shows/" + code + "/results.json") })
		assert.Equal(t, http.StatusTooManyRequests, limited.Status)
		assert.Equal(t, "no-store", limited.Header.Get("Cache-Control"))

		assert.Equal(t, map[string]int{kit.OK: 100}, api.AtOnce(100, func(int) *kit.Reply { return server.Anonymous().Do(api.ShowQuery, vars{"code": show.Code}) }))
		assert.Equal(t, http.StatusOK, server.Fetch("/shows/"+show.Code+"/results.json").Status)
		assert.Equal(t, "A gala", show.Watch(server.Anonymous()).Next().Text("liveShow.title"))
		for _, other := range []*kit.Client{server.Anonymous().From("203.0.113.1"), server.As("alice")} {
			assert.True(t, other.Must(api.ShowQuery, vars{"code": "WRONG"}).IsNull("show"))
		}
	})
}

func TestWatchingAWrongCodeCountsAsAMiss(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	const missesAllowed, asked = 60, 30
	for i := range missesAllowed {
		require.True(t, api.Show{Code: fmt.Sprint("WRONG", i)}.Watch(server.Anonymous()).Next().IsNull("liveShow"))
	}
	outcomes := api.AtOnce(asked, func(int) *kit.Reply { return server.Anonymous().Do(api.ShowQuery, vars{"code": "WRONG"}) })
	assert.NotZero(t, outcomes["RATE_LIMITED"], outcomes)
}

func TestTheWatchersOfAShowShareAnExecution(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		// An execution for one user is charged to that user, and these users have only enough to subscribe.
		server := site.Start(kit.WithLimits(transport.Limits{UserBurst: 1, UserRefill: time.Hour}))
		first, next := api.CreatePoll(server), api.CreatePoll(server, vars{"resultsVisibility": "AFTER_VOTE"})
		show := api.CreateShow(server, first, next)
		show.Present(first)
		costly := `subscription($code: String!) { liveShow(code: $code) { current { id ` + api.UnderAliases(49, "options { id label votes percent }") + ` } } }`
		server.Anonymous().Watch(costly, vars{"code": show.Code}).Next()
		var phones []*kit.Watcher
		for i := range 10 {
			phones = append(phones, server.As(fmt.Sprint("fan", i)).Watch(costly, vars{"code": show.Code}))
			assert.Equal(t, first.ID, phones[i].Next().Text("liveShow.current.id"))
		}
		show.Present(next)
		for _, phone := range phones {
			phone.UntilIs("liveShow.current.id", `"`+next.ID+`"`)
		}
	})
}

func TestACrowdsCodesShareOneQuery(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	show := api.CreateShow(server)
	unlock := api.HoldLock(t, site, "LOCK TABLE shows")
	outcomes := api.PileUp(t, server.Endpoint, 80, func(i int) *kit.Reply {
		reply := server.Anonymous().Do(api.ShowQuery, vars{"code": []string{show.Code, fmt.Sprint("WRONG", i)}[i%2]})
		assert.Equal(t, []string{show.ID, ""}[i%2], reply.Text("show.id"))
		return reply
	})
	kit.Eventually(t, "the query waits", func() bool { return api.WaitingForLocks(site) > 0 })
	assert.Equal(t, 1, api.WaitingForLocks(site))
	unlock()
	assert.Equal(t, map[string]int{kit.OK: 80}, outcomes())
}

package polls

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestABadChoiceCountsNothingAndCostsNoBallot(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, other, alice := api.CreatePoll(server, vars{"maxChoices": 2}), api.CreatePoll(server), server.As("alice")
		for cause, options := range map[string][]string{
			"must name an option": {},
			"not an option":       {other.Options[0]},
			`names "A\x00"`:       {poll.Options[0], "A\x00"},
			"twice":               {poll.Options[0], poll.Options[0]},
			"this poll allows 2":  poll.Options,
		} {
			refused := alice.Do(api.PollVote, vars{"id": poll.ID, "options": options})
			api.AssertRefused(t, refused, "INVALID", "optionIds")
			assert.Contains(t, refused.Message(), cause)
		}
		for _, key := range []string{"", "a\x00", strings.Repeat("k", 129)} {
			api.AssertRefused(t, alice.Do(api.PollVote, poll.Keyed(key, 0)), "INVALID", "idempotencyKey")
		}
		for _, id := range []string{"nope", strings.Repeat("a", 20)} {
			api.AssertRefused(t, alice.Do(api.PollVote, vars{"id": id, "options": poll.Options[:1]}), "NOT_FOUND", "id")
		}
		empty := poll.Read(alice)
		assert.Equal(t, `[0,0,0]`, empty.Get("poll.options.#.votes").Raw)
		assert.Equal(t, `[0,0,0]`, empty.Get("poll.options.#.percent").Raw)

		assert.Equal(t, []int{1, 1, 0}, alice.Must(api.PollVote, poll.Ballot(0, 1)).Ints("pollVote.poll.options.#.votes"))
		server.As("bob").Must(api.PollVote, poll.Ballot(0))
		result := poll.Read(alice)
		assert.Equal(t, 2, result.Int("poll.ballotCount"))
		assert.Equal(t, `[100,50,0]`, result.Get("poll.options.#.percent").Raw)
		assert.Equal(t, poll.Options[:2], result.Texts("poll.viewerBallot.optionIds"))
	})
}

func TestOfTwoBallotsAtOnceOneCounts(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		poll := api.CreatePoll(servers[0])
		outcomes := api.AtOnce(40, func(i int) *kit.Reply { return servers[i%2].As(fmt.Sprint(i/2)).Do(api.PollVote, poll.Ballot(i%2)) })
		assert.Equal(t, map[string]int{kit.OK: 20, "ALREADY_VOTED": 20}, outcomes)
		assert.Equal(t, 20, poll.Read(servers[1].Anonymous()).Int("poll.ballotCount"))
		assert.Equal(t, 20, site.Count("votes"))
	})
}

func TestEveryReadingAddsUpWhileACrowdBehindOneAddressVotes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		poll := api.CreatePoll(servers[0])
		watcher := servers[1].Anonymous().Watch(api.PollWatch, vars{"id": poll.ID})
		addsUp := func(reply *kit.Reply, path string) *kit.Reply {
			votes := reply.Ints(path + ".options.#.votes")
			if assert.Len(t, votes, 3, reply) {
				assert.Equal(t, reply.Int(path+".ballotCount"), votes[0]+votes[1]+votes[2])
			}
			return reply
		}
		assert.Equal(t, map[string]int{kit.OK: 1000}, api.AtOnce(1000, func(i int) *kit.Reply {
			if i%10 == 0 {
				addsUp(poll.Read(servers[1].Anonymous()), "poll")
			}
			return addsUp(servers[i%2].As(fmt.Sprint(i)).Do(api.PollVote, poll.Ballot(i%3)), "pollVote.poll")
		}))
		last := watcher.Until(func(value *kit.Reply) bool { return addsUp(value, "livePoll").Int("livePoll.ballotCount") == 1000 })
		assert.Equal(t, []int{334, 333, 333}, last.Ints("livePoll.options.#.votes"))
		assert.Equal(t, 1000, site.Count("votes"))
	})
}

func TestAKeyRepeatsItsFirstAnswerForGood(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, alice := api.CreatePoll(server, vars{"ballotsPerVoter": 3, "maxChoices": 2}), server.As("alice")
		api.AssertRefused(t, alice.Do(api.PollVote, poll.Ballot(0)), "INVALID", "idempotencyKey")
		api.AssertRefused(t, alice.Do(api.PollVote, poll.Keyed("one")), "INVALID", "optionIds")
		first := alice.Must(api.PollVote, poll.Keyed("one", 0, 1)).Get("pollVote.ballot").Raw
		repeatsHold := func() {
			assert.Equal(t, first, alice.Must(api.PollVote, poll.Keyed("one", 1, 0)).Get("pollVote.ballot").Raw)
			api.AssertRefused(t, alice.Do(api.PollVote, poll.Keyed("one", 2)), "CONFLICT", "idempotencyKey")
		}
		repeatsHold()
		alice.Must(api.PollVote, poll.Keyed("One", 2))
		server.As("bob").Must(api.PollVote, poll.Keyed("one", 2))
		assert.Equal(t, []int{3, 2, 1}, poll.Read(alice).Ints("poll.[ballotCount,voterCount,viewerBallotsLeft]"))

		server.Admin().Must(api.PollClose, vars{"id": poll.ID})
		repeatsHold()
		api.AssertRefused(t, alice.Do(api.PollVote, poll.Keyed("late", 0)), "VOTING_CLOSED")
		server.Admin().Must(api.PollOpen, vars{"id": poll.ID})
		repeatsHold()
		last := alice.Must(api.PollVote, poll.Keyed("late", 0)).Text("pollVote.ballot.id")
		api.AssertRefused(t, alice.Do(api.PollVote, poll.Keyed("four", 0)), "ALREADY_VOTED")
		assert.Equal(t, last, poll.Read(alice).Text("poll.viewerBallot.id"))
		assert.Equal(t, []int{2, 1, 2}, poll.Counts(alice))
	})
}

func TestAGuestIsAVoterOfItsOwn(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, guest := api.CreatePoll(server), server.Guest()
		api.AssertRefused(t, guest.Do(api.PollVote, poll.Ballot(0)), "SIGN_IN_REQUIRED")
		server.Admin().Must(api.PollUpdate, vars{"id": poll.ID, "input": vars{"allowGuests": true}})
		cast := guest.Must(api.PollVote, poll.Ballot(0))
		guestID := guest.Must(`{ viewer { id } }`).Text("viewer.id")
		namesake := server.As(guestID)
		assert.True(t, poll.Read(namesake).IsNull("poll.viewerBallot"))
		namesake.Must(api.PollVote, poll.Ballot(1))

		archived := server.Admin().Must(api.VotesQuery, vars{"filter": vars{"pollId": poll.ID}})
		assert.JSONEq(t, fmt.Sprintf(`{"id":%q,"voterId":%q,"guest":true,"optionIds":[%q],"ip":"127.0.0.1","castAt":%q,"status":"COUNTED","voidReason":null}`,
			cast.Text("pollVote.ballot.id"), guestID, poll.Options[0], cast.Text("pollVote.ballot.castAt")), archived.Get("votes.nodes.0").Raw)
		assert.Equal(t, `[true,false]`, archived.Get("votes.nodes.#.guest").Raw)
	})
}

func TestTheDeadlineClosesAPollAndShowsItsResult(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, alice := api.CreatePoll(server, vars{"resultsVisibility": "AFTER_CLOSE"}), server.As("alice")
		const hidden = `[null,null,null]`
		assert.Equal(t, hidden, alice.Must(api.PollVote, poll.Ballot(1)).Get("pollVote.poll.options.#.votes").Raw)
		assert.Equal(t, hidden, poll.Read(alice).Get("poll.options.#.percent").Raw)
		watcher := alice.Watch(api.PollWatch, vars{"id": poll.ID})
		assert.Equal(t, hidden, watcher.Next().Get("livePoll.options.#.votes").Raw)

		closesAt := time.Now().Add(300 * time.Millisecond)
		server.Admin().Must(api.PollUpdate, vars{"id": poll.ID, "input": vars{"closesAt": closesAt}})
		time.Sleep(time.Until(closesAt))
		api.AssertRefused(t, server.As("bob").Do(api.PollVote, poll.Ballot(0)), "VOTING_CLOSED")
		api.AssertRefused(t, alice.Do(api.PollVote, poll.Ballot(0)), "ALREADY_VOTED")
		assert.JSONEq(t, `{"status":"CLOSED","ballotCount":1,"options":[{"votes":0},{"votes":1},{"votes":0}]}`, watcher.Next().Get("livePoll").Raw)
	})
}

package polls

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestWhoeverHasVotedStaysAmongTheEligible(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), api.CreatePoll(server, vars{"allowGuests": true, "ballotsPerVoter": 2})
		assertTurnout := func(voters, eligible int) {
			t.Helper()
			assert.JSONEq(t, fmt.Sprintf(`{"voterCount":%d,"eligibleCount":%d}`, voters, eligible), poll.Fields(server.Anonymous(), "voterCount eligibleCount"))
			api.AssertVerified(t, site)
		}
		list := func(voters ...string) *kit.Reply {
			return admin.Do(api.PollUpdate, poll.Update(vars{"allowGuests": false, "voterIds": voters}))
		}
		server.Guest().Must(api.PollVote, poll.Keyed("1", 0))
		list("ann", "bob", "eve", "joe")
		assertTurnout(1, 5)
		for _, key := range []string{"1", "2"} {
			server.As("ann").Must(api.PollVote, poll.Keyed(key, 0))
			server.As("bob").Must(api.PollVote, poll.Keyed(key, 1))
		}
		assertTurnout(3, 5)

		list("ann")
		assertTurnout(3, 3)
		admin.Must(api.VoidVotes, poll.VotesOf("ann", "bob"))
		assertTurnout(1, 2)
		admin.Must(api.RestoreVotes, poll.VotesOf("ann", "bob"))
		assertTurnout(3, 3)
		list("ann", "bob", "eve")
		assertTurnout(3, 4)

		admin.Must(api.PollClose, vars{"id": poll.ID})
		admin.Must(api.PollFinalize, vars{"id": poll.ID})
		for _, other := range [][]string{{"ann"}, {}, nil, api.ManyVoters(120)} {
			api.AssertRefused(t, list(other...), "LOCKED", "input", "voterIds")
		}
		api.AssertRefused(t, list("ann", "bob", "eve"), kit.OK)
		assertTurnout(3, 4)
	})
}

func TestOneAddressInTwoSpellingsIsNotTwoVoters(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), api.CreatePoll(server, vars{"voterIds": []string{"aB3x", "Ab3X", "Ann@Example.com", " Ann@Example.com"}})
		assert.JSONEq(t, `{"eligibleCount":3}`, poll.Fields(admin, "eligibleCount"))
		twice := vars{"voterIds": []string{"Ann@Example.com", "bob", "ann@example.com "}}
		for _, reply := range []*kit.Reply{admin.Do(api.PollCreate, api.PollInput(twice)), admin.Do(api.PollUpdate, poll.Update(twice))} {
			api.AssertRefused(t, reply, "INVALID", "input", "voterIds", "2")
			assert.Regexp(t, `"ann@example.com".*"Ann@Example.com"`, reply.Message())
		}

		// A list from before this rule may still be sent back.
		site.Exec(`UPDATE roll_versions SET members = '[{"userId":"Ann@Example.com"},{"userId":"bob"},{"userId":"ann@example.com"}]'`)
		admin.Must(api.PollUpdate, poll.Update(twice))
	})
}

func TestAWatcherLearnsOfAVoidThatNewBallotsHide(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), api.CreatePoll(server)
		server.As("ann").Must(api.PollVote, poll.Ballot(0))
		watcher := server.Anonymous().Watch(`subscription($id: ID!) { livePoll(id: $id) { ballotCount voidRevision } }`, vars{"id": poll.ID})
		watcher.UntilIs("livePoll", `{"ballotCount":1,"voidRevision":0}`)

		admin.Must(api.VoidVotes, poll.VotesOf("nobody"))
		admin.Must(api.VoidVotes, poll.VotesOf("ann"))
		server.As("bob").Must(api.PollVote, poll.Ballot(0))
		watcher.UntilIs("livePoll", `{"ballotCount":1,"voidRevision":1}`)
		admin.Must(api.RestoreVotes, poll.VotesOf("ann"))
		watcher.UntilIs("livePoll", `{"ballotCount":2,"voidRevision":2}`)
	})
}

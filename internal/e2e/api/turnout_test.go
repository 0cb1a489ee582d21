package api

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestWhoeverHasVotedStaysAmongTheEligible(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), createPoll(server, vars{"allowGuests": true, "ballotsPerVoter": 2})
		assertTurnout := func(voters, eligible int) {
			t.Helper()
			assert.JSONEq(t, fmt.Sprintf(`{"voterCount":%d,"eligibleCount":%d}`, voters, eligible), poll.fields(server.Anonymous(), "voterCount eligibleCount"))
			assertVerified(t, site)
		}
		list := func(voters ...string) *kit.Reply {
			return admin.Do(pollUpdate, poll.update(vars{"allowGuests": false, "voterIds": voters}))
		}
		server.Guest().Must(pollVote, poll.keyed("1", 0))
		list("ann", "bob", "eve", "joe")
		assertTurnout(1, 5)
		for _, key := range []string{"1", "2"} {
			server.As("ann").Must(pollVote, poll.keyed(key, 0))
			server.As("bob").Must(pollVote, poll.keyed(key, 1))
		}
		assertTurnout(3, 5)

		list("ann")
		assertTurnout(3, 3)
		admin.Must(voidVotes, poll.votesOf("ann", "bob"))
		assertTurnout(1, 2)
		admin.Must(restoreVotes, poll.votesOf("ann", "bob"))
		assertTurnout(3, 3)
		list("ann", "bob", "eve")
		assertTurnout(3, 4)

		admin.Must(pollClose, vars{"id": poll.id})
		admin.Must(pollFinalize, vars{"id": poll.id})
		for _, other := range [][]string{{"ann"}, {}, nil, manyVoters(120)} {
			assertRefused(t, list(other...), "LOCKED", "input", "voterIds")
		}
		assertRefused(t, list("ann", "bob", "eve"), kit.OK)
		assertTurnout(3, 4)
	})
}

func TestOneAddressInTwoSpellingsIsNotTwoVoters(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), createPoll(server, vars{"voterIds": []string{"aB3x", "Ab3X", "Ann@Example.com", " Ann@Example.com"}})
		assert.JSONEq(t, `{"eligibleCount":3}`, poll.fields(admin, "eligibleCount"))
		twice := vars{"voterIds": []string{"Ann@Example.com", "bob", "ann@example.com "}}
		for _, reply := range []*kit.Reply{admin.Do(pollCreate, pollInput(twice)), admin.Do(pollUpdate, poll.update(twice))} {
			assertRefused(t, reply, "INVALID", "input", "voterIds", "2")
			assert.Regexp(t, `"ann@example.com".*"Ann@Example.com"`, reply.Message())
		}

		// A list from before this rule may still be sent back.
		site.Exec(`UPDATE voter_lists SET voter_ids = '["Ann@Example.com","bob","ann@example.com"]'`)
		admin.Must(pollUpdate, poll.update(twice))
	})
}

func TestAWatcherLearnsOfAVoidThatNewBallotsHide(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), createPoll(server)
		server.As("ann").Must(pollVote, poll.ballot(0))
		watcher := server.Anonymous().Watch(`subscription($id: ID!) { livePoll(id: $id) { ballotCount voidRevision } }`, vars{"id": poll.id})
		watcher.UntilIs("livePoll", `{"ballotCount":1,"voidRevision":0}`)

		admin.Must(voidVotes, poll.votesOf("nobody"))
		admin.Must(voidVotes, poll.votesOf("ann"))
		server.As("bob").Must(pollVote, poll.ballot(0))
		watcher.UntilIs("livePoll", `{"ballotCount":1,"voidRevision":1}`)
		admin.Must(restoreVotes, poll.votesOf("ann"))
		watcher.UntilIs("livePoll", `{"ballotCount":2,"voidRevision":2}`)
	})
}

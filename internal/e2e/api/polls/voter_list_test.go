package polls

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestOnlyListedVotersVoteOnEveryServerAsTheListChanges(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		admin := servers[0].Admin()
		poll := api.CreatePoll(servers[0], vars{"ballotsPerVoter": 9, "voterIds": []string{" bob\r", "\ufeffalice\u00a0", "bob", "Zoë Q"}})
		assert.JSONEq(t, `{"eligibleCount":3,"voterIds":["bob","alice","Zoë Q"]}`, poll.Fields(admin, "eligibleCount voterIds"))
		sent := 0
		// The ballots go first, so that each finds the other server with a copy of the list before.
		admitted := func() (names []string) {
			for _, name := range []string{"carol", "alice", "Alice", " alice"} {
				sent++
				reply := servers[1].As(name).Do(api.PollVote, poll.Keyed(fmt.Sprint(sent), 0))
				left := poll.Read(servers[1].As(name)).Int("poll.viewerBallotsLeft")
				if reply.Outcome() == kit.OK {
					names = append(names, name)
					assert.Positive(t, left)
				} else {
					api.AssertRefused(t, reply, "NOT_ELIGIBLE")
					assert.Zero(t, left)
				}
			}
			return names
		}
		assert.Equal(t, []string{"alice"}, admitted())
		api.AssertRefused(t, servers[1].Guest().Do(api.PollVote, poll.Keyed("guest", 0)), "SIGN_IN_REQUIRED")

		admin.Must(api.PollUpdate, poll.Update(vars{"voterIds": []string{"carol"}}))
		api.AssertRefused(t, servers[1].As("bob").Do(api.PollVote, poll.Keyed("late", 0)), "NOT_ELIGIBLE")
		assert.Equal(t, []string{"carol"}, admitted())
		assert.Equal(t, 2, servers[1].As("alice").Must(api.PollVote, poll.Keyed("2", 0)).Int("pollVote.poll.ballotCount"), "her ballot still counts")

		admin.Must(api.PollUpdate, poll.Update(vars{"listed": true}))
		site.FlushRedis()
		assert.Equal(t, []string{"carol"}, admitted())

		admin.Must(api.PollUpdate, poll.Update(vars{"voterIds": []string{}}))
		assert.Empty(t, admitted())
		assert.JSONEq(t, `{"eligibleCount":2,"voterIds":[]}`, poll.Fields(admin, "eligibleCount voterIds"), "two have voted")

		admin.Must(api.PollUpdate, poll.Update(vars{"voterIds": nil}))
		assert.Len(t, admitted(), 4)
		assert.JSONEq(t, `{"eligibleCount":null,"voterIds":null}`, poll.Fields(admin, "eligibleCount voterIds"))
	})
}

func TestABadListOfVotersChangesNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), api.CreatePoll(server, vars{"voterIds": []string{"alice"}})
		for _, bad := range []struct {
			input        vars
			field, cause string
		}{
			{vars{"voterIds": api.ManyVoters(10001)}, "voterIds", "10001 different ids; the limit is 10000"},
			{vars{"voterIds": []string{"bob", " "}}, "voterIds.1", "blank"},
			{vars{"voterIds": []string{"bob\tBob Smith"}}, "voterIds.0", "a tab or a line end"},
			{vars{"voterIds": []string{"b\x00b"}}, "voterIds.0", "NUL"},
			{vars{"voterIds": []string{strings.Repeat("b", 256)}}, "voterIds.0", "the limit is 255"},
			{vars{"voterIds": []string{"bob"}, "allowGuests": true}, "voterIds", "allow guests"},
		} {
			for _, reply := range []*kit.Reply{admin.Do(api.PollCreate, api.PollInput(bad.input)), admin.Do(api.PollUpdate, poll.Update(bad.input))} {
				api.AssertRefused(t, reply, "INVALID", strings.Split("input."+bad.field, ".")...)
				assert.Contains(t, reply.Message(), bad.cause)
			}
		}
		api.AssertRefused(t, admin.Do(api.PollUpdate, poll.Update(vars{"allowGuests": true})), "INVALID", "input", "allowGuests")
		assert.JSONEq(t, `{"allowGuests":false,"voterIds":["alice"]}`, poll.Fields(admin, "allowGuests voterIds"))
		assert.Equal(t, []int{1, 1}, []int{site.Count("polls"), site.Count("roll_versions")})

		admin.Must(api.PollUpdate, poll.Update(vars{"allowGuests": true, "voterIds": nil}))
		server.Guest().Must(api.PollVote, poll.Ballot(0))
	})
}

func TestALongListIsReadOnceAndStaysOutOfRedis(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server, voters := site.Start(), api.ManyVoters(10000)
		creation := api.Merged(api.PollInput(vars{"voterIds": append(voters, voters[:5]...)}), vars{"key": "k"})
		created := server.Admin().Must(api.PollCreate, creation)
		poll := api.CreatedPoll(created)
		assert.Equal(t, poll.ID, server.Admin().Must(api.PollCreate, creation).Text("pollCreate.poll.id"))
		api.AssertRefused(t, server.Admin().Do(api.PollCreate, creation, api.PollInput(vars{"voterIds": api.ManyVoters(9999)})), "CONFLICT")
		assert.Contains(t, server.Admin().Must(`{ auditLog { nodes { detail } } }`).Text("auditLog.nodes.0.detail"),
			fmt.Sprintf(`"voterIds":{"count":10000,"sha256":"%x"}`, sha256.Sum256([]byte(strings.Join(voters, "\n")+"\n"))))
		server.As(voters[9999]).Must(api.PollVote, poll.Ballot(0))
		assert.Less(t, len(fmt.Sprint(site.Redis().HGetAll(t.Context(), site.Key("poll", "head:"+poll.ID)).Val())), 2000)
		api.AssertVerified(t, site)

		// A server that read the list again would now refuse everyone.
		site.Exec("UPDATE roll_versions SET members = '[]'")
		assert.Equal(t, map[string]int{kit.OK: 100}, api.AtOnce(100, func(i int) *kit.Reply { return server.As(voters[i]).Do(api.PollVote, poll.Ballot(0)) }))
		assert.JSONEq(t, `{"eligibleCount":10000,"voterCount":101,"viewerBallotsLeft":1}`,
			poll.Fields(server.As(voters[100]), "eligibleCount voterCount viewerBallotsLeft"))
		api.AssertDifferences(t, site, "poll "+poll.ID+": eligible voters: the counter in SQL is 10000, the records give 101")
		site.Exec("UPDATE polls SET voter_list_id = 'lost'")
		site.ForceReset("poll")
		api.AssertRefused(t, server.As(voters[100]).Do(api.PollVote, poll.Ballot(0)), kit.Unavailable)
	})
}

func TestReadingListsOfVotersIsMetered(t *testing.T) {
	server, ids := kit.Embedded(t).Start(), api.ManyVoters(10000)
	for range 4 {
		api.CreatePoll(server, vars{"voterIds": ids})
	}
	assert.Len(t, server.Admin().Must(`{ polls { nodes { voterIds } } }`).Texts("polls.nodes.3.voterIds"), 10000)
	api.AssertRefused(t, server.Admin().Do(`{ polls { nodes { a: voterIds b: voterIds c: voterIds d: voterIds e: voterIds f: voterIds g: voterIds } } }`),
		"LIMIT_EXCEEDED")
}

package api

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func manyVoters(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = fmt.Sprintf("member-%d@example.com", i)
	}
	return ids
}

func TestOnlyListedVotersVoteOnEveryServerAsTheListChanges(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		admin := servers[0].Admin()
		poll := createPoll(servers[0], vars{"ballotsPerVoter": 9, "voterIds": []string{" bob\r", "\ufeffalice\u00a0", "bob", "Zoë Q"}})
		assert.JSONEq(t, `{"eligibleCount":3,"voterIds":["bob","alice","Zoë Q"]}`, poll.fields(admin, "eligibleCount voterIds"))
		sent := 0
		// The ballots go first, so that each finds the other server with a copy of the list before.
		admitted := func() (names []string) {
			for _, name := range []string{"carol", "alice", "Alice", " alice"} {
				sent++
				reply := servers[1].As(name).Do(pollVote, poll.keyed(fmt.Sprint(sent), 0))
				left := poll.read(servers[1].As(name)).Int("poll.viewerBallotsLeft")
				if reply.Outcome() == kit.OK {
					names = append(names, name)
					assert.Positive(t, left)
				} else {
					assertRefused(t, reply, "NOT_ELIGIBLE")
					assert.Zero(t, left)
				}
			}
			return names
		}
		assert.Equal(t, []string{"alice"}, admitted())
		assertRefused(t, servers[1].Guest().Do(pollVote, poll.keyed("guest", 0)), "SIGN_IN_REQUIRED")

		admin.Must(pollUpdate, poll.update(vars{"voterIds": []string{"carol"}}))
		assertRefused(t, servers[1].As("bob").Do(pollVote, poll.keyed("late", 0)), "NOT_ELIGIBLE")
		assert.Equal(t, []string{"carol"}, admitted())
		assert.Equal(t, 2, servers[1].As("alice").Must(pollVote, poll.keyed("2", 0)).Int("pollVote.poll.ballotCount"), "her ballot still counts")

		admin.Must(pollUpdate, poll.update(vars{"listed": true}))
		site.FlushRedis()
		assert.Equal(t, []string{"carol"}, admitted())

		admin.Must(pollUpdate, poll.update(vars{"voterIds": []string{}}))
		assert.Empty(t, admitted())
		assert.JSONEq(t, `{"eligibleCount":2,"voterIds":[]}`, poll.fields(admin, "eligibleCount voterIds"), "two have voted")

		admin.Must(pollUpdate, poll.update(vars{"voterIds": nil}))
		assert.Len(t, admitted(), 4)
		assert.JSONEq(t, `{"eligibleCount":null,"voterIds":null}`, poll.fields(admin, "eligibleCount voterIds"))
	})
}

func TestABadListOfVotersChangesNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), createPoll(server, vars{"voterIds": []string{"alice"}})
		for _, bad := range []struct {
			input        vars
			field, cause string
		}{
			{vars{"voterIds": manyVoters(10001)}, "voterIds", "10001 different ids; the limit is 10000"},
			{vars{"voterIds": []string{"bob", " "}}, "voterIds.1", "blank"},
			{vars{"voterIds": []string{"bob\tBob Smith"}}, "voterIds.0", "a tab or a line end"},
			{vars{"voterIds": []string{"b\x00b"}}, "voterIds.0", "NUL"},
			{vars{"voterIds": []string{strings.Repeat("b", 256)}}, "voterIds.0", "the limit is 255"},
			{vars{"voterIds": []string{"bob"}, "allowGuests": true}, "voterIds", "allow guests"},
		} {
			for _, reply := range []*kit.Reply{admin.Do(pollCreate, pollInput(bad.input)), admin.Do(pollUpdate, poll.update(bad.input))} {
				assertRefused(t, reply, "INVALID", strings.Split("input."+bad.field, ".")...)
				assert.Contains(t, reply.Message(), bad.cause)
			}
		}
		assertRefused(t, admin.Do(pollUpdate, poll.update(vars{"allowGuests": true})), "INVALID", "input", "allowGuests")
		assert.JSONEq(t, `{"allowGuests":false,"voterIds":["alice"]}`, poll.fields(admin, "allowGuests voterIds"))
		assert.Equal(t, []int{1, 1}, []int{site.Count("polls"), site.Count("voter_lists")})

		admin.Must(pollUpdate, poll.update(vars{"allowGuests": true, "voterIds": nil}))
		server.Guest().Must(pollVote, poll.ballot(0))
	})
}

func TestALongListIsReadOnceAndStaysOutOfRedis(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server, voters := site.Start(), manyVoters(10000)
		creation := merged(pollInput(vars{"voterIds": append(voters, voters[:5]...)}), vars{"key": "k"})
		created := server.Admin().Must(pollCreate, creation)
		poll := testPoll{created.Text("pollCreate.poll.id"), created.Texts("pollCreate.poll.options.#.id")}
		assert.Equal(t, poll.id, server.Admin().Must(pollCreate, creation).Text("pollCreate.poll.id"))
		assertRefused(t, server.Admin().Do(pollCreate, creation, pollInput(vars{"voterIds": manyVoters(9999)})), "CONFLICT")
		assert.Contains(t, server.Admin().Must(`{ auditLog { nodes { detail } } }`).Text("auditLog.nodes.0.detail"),
			fmt.Sprintf(`"voterIds":{"count":10000,"sha256":"%x"}`, sha256.Sum256([]byte(strings.Join(voters, "\n")+"\n"))))
		server.As(voters[9999]).Must(pollVote, poll.ballot(0))
		assert.Less(t, len(fmt.Sprint(site.Redis().HGetAll(t.Context(), site.Key("poll", "head:"+poll.id)).Val())), 2000)
		assertVerified(t, site)

		// A server that read the list again would now refuse everyone.
		site.Exec("UPDATE voter_lists SET voter_ids = '[]'")
		assert.Equal(t, map[string]int{kit.OK: 100}, atOnce(100, func(i int) *kit.Reply { return server.As(voters[i]).Do(pollVote, poll.ballot(0)) }))
		assert.JSONEq(t, `{"eligibleCount":10000,"voterCount":101,"viewerBallotsLeft":1}`,
			poll.fields(server.As(voters[100]), "eligibleCount voterCount viewerBallotsLeft"))
		assertDifferences(t, site, "poll "+poll.id+": eligible voters: the counter in SQL is 10000, the records give 101")
		site.Exec("UPDATE polls SET voter_list_id = 'lost'")
		site.ForceReset("poll")
		assertRefused(t, server.As(voters[100]).Do(pollVote, poll.ballot(0)), kit.Unavailable)
	})
}

func TestReadingListsOfVotersIsMetered(t *testing.T) {
	server, ids := kit.Embedded(t).Start(), manyVoters(10000)
	for range 4 {
		createPoll(server, vars{"voterIds": ids})
	}
	assert.Len(t, server.Admin().Must(`{ polls { nodes { voterIds } } }`).Texts("polls.nodes.3.voterIds"), 10000)
	assertRefused(t, server.Admin().Do(`{ polls { nodes { a: voterIds b: voterIds c: voterIds d: voterIds e: voterIds f: voterIds g: voterIds } } }`),
		"LIMIT_EXCEEDED")
}

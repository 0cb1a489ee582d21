package polls

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

func TestAChangedBallotCountsInPlaceOfTheOld(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, alice := api.CreatePoll(server, vars{"allowChange": true, "maxChoices": 2}), server.As("alice")
		first := api.CastBallot(alice, poll.Keyed("one", 0, 1))
		changed := alice.Must(api.PollChange, poll.Change(first, "two", 1, 2))
		second := changed.Text("pollVote.ballot.id")
		assert.Equal(t, `[1,1,[0,1,1]]`, changed.Get("pollVote.poll.[ballotCount,voterCount,options.#.votes]").Raw)

		standsAsChanged := func() {
			assert.Equal(t, first, api.CastBallot(alice, poll.Keyed("one", 0, 1)))
			assert.Equal(t, second, api.CastBallot(alice, poll.Change(first, "two", 2, 1)))
			for _, reused := range []vars{poll.Keyed("two", 1, 2), poll.Change(second, "two", 1, 2), poll.Change("x", "two", 1, 2), poll.Change(second, "one", 0, 1)} {
				api.AssertRefused(t, alice.Do(api.PollChange, reused), "CONFLICT", "idempotencyKey")
			}
			api.AssertRefused(t, alice.Do(api.PollChange, poll.Change(first, "three", 0)), "NOT_VOTED", "replaces")
			api.AssertRefused(t, alice.Do(api.PollChange, poll.Keyed("three", 0)), "ALREADY_VOTED")
			assert.Equal(t, `["`+second+`",0,[0,1,1]]`, poll.Read(alice).Get("poll.[viewerBallot.id,viewerBallotsLeft,options.#.votes]").Raw)
			api.AssertVerified(t, site)
		}
		standsAsChanged()
		site.ForceReset("poll")
		standsAsChanged()

		assert.JSONEq(t, fmt.Sprintf(`[{"id":%q,"status":"WITHDRAWN","replaces":null},{"id":%q,"status":"COUNTED","replaces":%[1]q}]`, first, second),
			server.Admin().Must(`query($id: ID!) { votes(filter: {pollId: $id}) { nodes { id status replaces } } }`, vars{"id": poll.ID}).Get("votes.nodes").Raw)
		assert.JSONEq(t, `{"timeline":[{"votes":[0,1,1]}]}`, poll.Fields(server.Admin(), "timeline { votes }"))
		exported := strings.Split(site.Run("export", "votes", "--poll", poll.ID).Stdout, "\n")
		if assert.Len(t, exported, 4) {
			assert.Regexp(t, `,status,void_reason,replaces\r?$`, exported[0])
			assert.Regexp(t, `^`+first+`,.*,A\|B,.*,WITHDRAWN,,\r?$`, exported[1])
			assert.Regexp(t, `^`+second+`,.*,B\|C,.*,COUNTED,,`+first+`\r?$`, exported[2])
		}
	})
}

func TestARefusedChangeLeavesTheOldBallot(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, other := api.CreatePoll(server, vars{"allowGuests": true}), api.CreatePoll(server)
		admin, guest := server.Admin(), server.Guest()
		// The user has the guest's id, and is another voter.
		user := server.As(guest.ID)
		own, guests := api.CastBallot(user, poll.Ballot(0)), api.CastBallot(guest, poll.Ballot(0))
		api.AssertRefused(t, user.Do(api.PollChange, poll.Change(own, "k", 1)), "LOCKED", "replaces")

		admin.Must(api.PollUpdate, poll.Update(vars{"allowChange": true}))
		for _, id := range []string{guests, api.CastBallot(user, other.Ballot(0)), "", "0", "-1", "x\x00", "99999999999999999999"} {
			api.AssertRefused(t, user.Do(api.PollChange, poll.Change(id, "k", 1)), "NOT_VOTED", "replaces")
		}
		api.AssertRefused(t, server.As("bob").Do(api.PollChange, poll.Change(own, "k", 1)), "NOT_VOTED", "replaces")
		api.AssertRefused(t, user.Do(api.PollChange, poll.Ballot(1), vars{"replaces": own}), "INVALID", "idempotencyKey")
		api.AssertRefused(t, user.Do(api.PollChange, poll.Change(own, "k", 1, 2)), "INVALID", "optionIds")

		admin.Must(api.PollUpdate, poll.Update(vars{"allowGuests": false, "voterIds": []string{"bob"}}))
		api.AssertRefused(t, guest.Do(api.PollChange, poll.Change(guests, "k", 1)), "SIGN_IN_REQUIRED")
		api.AssertRefused(t, user.Do(api.PollChange, poll.Change(own, "k", 1)), "NOT_ELIGIBLE")
		admin.Must(api.PollUpdate, poll.Update(vars{"voterIds": nil}))
		admin.Must(api.PollClose, vars{"id": poll.ID})
		api.AssertRefused(t, user.Do(api.PollChange, poll.Change(own, "k", 1)), "VOTING_CLOSED")
		assert.Equal(t, []int{2, 0, 0}, poll.Counts(admin))

		admin.Must(api.PollOpen, vars{"id": poll.ID})
		user.Must(api.PollChange, poll.Change(own, "k", 1))
		api.AssertRefused(t, user.Do(api.PollChange, poll.Change(own, "again", 2)), "NOT_VOTED")
		assert.Equal(t, []int{1, 1, 0}, poll.Counts(admin))
		api.AssertVerified(t, site)
	})
}

func TestOfTwentyChangesAtOnceOneWins(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		poll := api.CreatePoll(servers[0], vars{"allowChange": true})
		ballot := api.CastBallot(servers[0].As("alice"), poll.Ballot(0))
		generation := site.Generation("poll")
		for round := range 5 {
			assert.Equal(t, map[string]int{kit.OK: 1, "NOT_VOTED": 19}, api.AtOnce(20, func(i int) *kit.Reply {
				reply := servers[i%2].As("alice").Do(api.PollChange, poll.Change(ballot, fmt.Sprint(round, "/", i), i%3))
				assert.ElementsMatch(t, []int{1, 0, 0}, reply.Ints("pollVote.poll.options.#.votes"))
				assert.ElementsMatch(t, []int{1, 0, 0}, poll.Counts(servers[1-i%2].Anonymous()))
				return reply
			}))
			ballot = poll.Read(servers[1].As("alice")).Text("poll.viewerBallot.id")
		}
		assert.Equal(t, []int{1, 5}, []int{site.Count("votes WHERE status = 'COUNTED'"), site.Count("votes WHERE status = 'WITHDRAWN'")})
		assert.Equal(t, generation, site.Generation("poll"), "Lua refused them, and not SQL's constraints")
	})
}

func TestAVoidedBallotIsNotReplacedAndAWithdrawnOneNotRestored(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, admin, alice := api.CreatePoll(server, vars{"allowChange": true, "ballotsPerVoter": 3}), server.Admin(), server.As("alice")
		voided, kept := api.CastBallot(alice, poll.Keyed("a", 0)), api.CastBallot(alice, poll.Keyed("b", 1))
		generation := site.Generation("poll")
		admin.Must(api.VoidVotes, poll.Filter(vars{"optionId": poll.Options[0]}))
		api.AssertRefused(t, alice.Do(api.PollChange, poll.Change(voided, "c", 2)), "NOT_VOTED")
		alice.Must(api.PollChange, poll.Change(kept, "c", 2))
		assert.Equal(t, 1, admin.Must(api.RestoreVotes, poll.VotesOf("alice")).Int("votesRestore.count"))
		assert.Equal(t, []int{1, 0, 1}, poll.Counts(admin))

		latest := api.CastBallot(alice, poll.Change(voided, "d", 2))
		assert.Equal(t, `["`+latest+`",1]`, poll.Read(alice).Get("poll.[viewerBallot.id,viewerBallotsLeft]").Raw)
		assert.JSONEq(t, fmt.Sprintf(`{"viewerBallots":[{"optionIds":[%q]},{"optionIds":[%[1]q]}]}`, poll.Options[2]), poll.Fields(alice, "viewerBallots { optionIds }"))
		for _, other := range []*kit.Client{server.Anonymous(), server.As("alice", identity.Display)} {
			assert.JSONEq(t, `{"viewerBallots":[]}`, poll.Fields(other, "viewerBallots { id }"))
		}
		alice.Must(api.PollChange, poll.Keyed("e", 0))
		api.AssertRefused(t, alice.Do(api.PollChange, poll.Keyed("f", 0)), "ALREADY_VOTED")
		assert.Equal(t, 3, admin.Must(api.VoidVotes, poll.VotesOf("alice")).Int("votesVoid.count"))
		assert.Equal(t, 3, admin.Must(api.RestoreVotes, poll.VotesOf("alice")).Int("votesRestore.count"))
		assert.Equal(t, `[3,1,[1,0,2]]`, poll.Read(admin).Get("poll.[ballotCount,voterCount,options.#.votes]").Raw)
		assert.Equal(t, generation, site.Generation("poll"))
		api.AssertVerified(t, site)
	})
}

func TestAVoterHasAHundredChanges(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, alice := api.CreatePoll(server, vars{"allowChange": true}), server.As("alice")
		ballot := api.CastBallot(alice, poll.Ballot(0))
		for i := range 100 {
			if i == 50 {
				site.FlushRedis()
			}
			ballot = api.CastBallot(alice, poll.Change(ballot, fmt.Sprint(i), i%2))
		}
		refused := alice.Do(api.PollChange, poll.Change(ballot, "more", 2))
		api.AssertRefused(t, refused, "LOCKED", "replaces")
		assert.Contains(t, refused.Message(), "100 changes")
		assert.Equal(t, []int{0, 1, 0}, poll.Counts(alice))
		assert.Equal(t, "No differences.\n", site.Run("verify").Stdout)
	})
}

func TestVerifyNamesAWithdrawnBallotThatNoneReplaced(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, alice := api.CreatePoll(server, vars{"allowChange": true}), server.As("alice")
		alice.Must(api.PollChange, poll.Change(api.CastBallot(alice, poll.Ballot(0)), "k", 1))
		server.Stop()
		if site.Real {
			site.FlushRedis()
		}
		site.Exec("UPDATE votes SET replaces = replaces + 1")
		site.Exec("UPDATE polls SET voided_count = 2")
		api.AssertDifferences(t, site,
			"poll "+poll.ID+": changes: 2 ballots are not in a pair of one voter's withdrawn ballot and its replacement",
			"poll "+poll.ID+": voided ballots: the counter in SQL is 2, the records give 0")
	})
}

func TestSQLRefusesAChangeThatADamagedRedisAccepts(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, alice := api.CreatePoll(server, vars{"allowChange": true, "ballotsPerVoter": 3}), server.As("alice")
		first := api.CastBallot(alice, poll.Keyed("one", 0))
		alice.Must(api.PollChange, poll.Keyed("two", 0))
		participants := func() string { return site.Key("poll", "members:"+poll.ID) }
		before := site.Redis().HGet(t.Context(), participants(), "ualice").Val()
		alice.Must(api.PollChange, poll.Change(first, "three", 1))

		site.Redis().HSet(t.Context(), participants(), "ualice", before)
		api.AssertRefused(t, alice.Retry(api.PollChange, poll.Change(first, "four", 2)), "NOT_VOTED")
		site.Redis().HSet(t.Context(), participants(), "ualice", "2 2 ")
		api.AssertRefused(t, alice.Retry(api.PollChange, poll.Keyed("one", 2)), "CONFLICT")
		assert.Equal(t, []int{1, 1, 0}, poll.Counts(alice))
	})
}

func TestACopyKeepsDraftsListsAndChangedBallots(t *testing.T) {
	t.Parallel()
	source, target := kit.Embedded(t), kit.Real(t)
	server := source.Start()
	draft, poll := api.CreatePoll(server, vars{"draft": true}), api.CreatePoll(server, vars{"allowChange": true, "voterIds": []string{"alice"}})
	first := api.CastBallot(server.As("alice"), poll.Keyed("one", 0))
	second := api.CastBallot(server.As("alice"), poll.Change(first, "two", 1))
	server.Stop()
	copied := source.Run("copy", "--to", target.Settings.DatabaseURL)
	require.Zero(t, copied.Status, copied.Stderr)

	server = target.Start()
	alice := server.As("alice")
	assert.True(t, draft.Read(alice).IsNull("poll"))
	api.AssertRefused(t, server.As("bob").Do(api.PollChange, poll.Ballot(0)), "NOT_ELIGIBLE")
	assert.Equal(t, []string{first, second}, []string{api.CastBallot(alice, poll.Keyed("one", 0)), api.CastBallot(alice, poll.Change(first, "two", 1))})
	assert.Equal(t, []int{0, 0, 1}, alice.Must(api.PollChange, poll.Change(second, "three", 2)).Ints("pollVote.poll.options.#.votes"))
	api.AssertVerified(t, target)
}

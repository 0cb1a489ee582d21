package polls

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

func TestWhoSeesTheCounts(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		callers := []*kit.Client{server.Anonymous(), server.As("bob"), server.As("voter"), server.As("overlay", identity.Observer)}
		// One letter for each of the callers: y if it sees the counts. The last key is as a variable may spell it.
		for visibility, want := range map[string]string{
			"ALWAYS": "yyyy yyyy", "AFTER_VOTE": "--yy yyyy", "AFTER_CLOSE": "---y yyyy", "HIDDEN": "---y ---y", "hidden": "---y ---y",
		} {
			poll := api.CreatePoll(server, vars{"resultsVisibility": visibility})
			inReply := callers[2].Must(api.PollVote, poll.Ballot(0)).Int("pollVote.poll.options.0.votes")
			assert.Equal(t, want[2] == 'y', inReply == 1, visibility)
			sees := func() (letters string) {
				for _, caller := range callers {
					read := poll.Read(caller)
					assert.Equal(t, 1, read.Int("poll.ballotCount"))
					letters += map[string]string{"[1,100]": "y", "[null,null]": "-"}[read.Get("poll.options.0.[votes,percent]").Raw]
				}
				return letters
			}
			whileOpen := sees()
			server.Admin().Must(api.PollClose, vars{"id": poll.ID})
			assert.Equal(t, want, whileOpen+" "+sees(), visibility)
		}
	})
}

func TestABadPollIsRefusedByItsField(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin, a := site.Start().Admin(), vars{"label": "A"}
		for field, inputs := range map[string][]vars{
			"question":           {{"question": " "}, {"question": strings.Repeat("?", 501)}},
			"options":            {{"options": []vars{a}}, {"options": slices.Repeat([]vars{a}, 201)}},
			"options.1.label":    {{"options": []vars{a, {"label": strings.Repeat("🎉", 201)}}}},
			"options.1.imageUrl": {{"options": []vars{a, {"label": "B", "imageUrl": "data:text/html,x"}}}},
			"maxChoices":         {{"maxChoices": 0}, {"maxChoices": 4}},
			"ballotsPerVoter":    {{"ballotsPerVoter": 0}, {"ballotsPerVoter": 1001}},
			"closesAt":           {{"closesAt": api.FromNow(-time.Minute)}, {"opensAt": api.FromNow(time.Hour), "closesAt": api.FromNow(time.Minute)}},
		} {
			for _, input := range inputs {
				api.AssertRefused(t, admin.Do(api.PollCreate, api.PollInput(input)), "INVALID", strings.Split("input."+field, ".")...)
			}
		}
		zoneless := admin.Do(api.PollCreate, api.PollInput(vars{"closesAt": "2040-01-01T10:00:00"}))
		api.AssertRefused(t, zoneless, "BAD_USER_INPUT")
		assert.Contains(t, zoneless.Message(), "no offset")
		assert.Zero(t, site.Count("polls"))

		var labels []string
		for i := range rune(200) {
			labels = append(labels, strings.Repeat(string('🌀'+i), 200))
		}
		largest := admin.Must(api.PollCreate, api.PollInput(api.Labelled(labels...), vars{"maxChoices": 200, "closesAt": "2040-01-01T10:00:00+08:00"}))
		poll := api.CreatedPoll(largest)
		admin.Must(api.PollVote, vars{"id": poll.ID, "options": poll.Options})
		assert.Equal(t, []string{labels[199], "1", "2040-01-01T02:00:00Z"}, poll.Read(admin).Texts("poll.[options.199.label,options.199.votes,closesAt]"))
	})
}

func TestAKeyedCreateMakesOnePoll(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers, keyed := site.TwoServers(), api.Merged(api.PollInput(), vars{"key": "k"})
		assert.Equal(t, map[string]int{kit.OK: 8}, api.AtOnce(8, func(i int) *kit.Reply { return servers[i%2].Admin().Do(api.PollCreate, keyed) }))
		id := servers[0].Admin().Must(api.PollCreate, keyed).Text("pollCreate.poll.id")
		assert.Equal(t, []int{1, 1}, []int{site.Count("polls"), site.Count("polls WHERE id = ?", id)})
		api.AssertRefused(t, servers[0].Admin().Do(api.PollCreate, api.Merged(api.PollInput(vars{"listed": true}), vars{"key": "k"})), "CONFLICT", "idempotencyKey")
		assert.NotEqual(t, id, servers[0].As("other", identity.Admin).Must(api.PollCreate, keyed).Text("pollCreate.poll.id"))
	})
}

func TestTheFirstBallotLocksTheWording(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		old, alice, options := api.CreatePoll(server), server.As("alice"), []vars{{"label": "X"}, {"label": "Y"}}
		update := func(input vars) *kit.Reply {
			return server.Admin().Do(api.PollUpdate, vars{"id": old.ID, "input": input})
		}
		poll := api.Poll{ID: old.ID, Options: update(vars{"options": options}).Texts("pollUpdate.poll.options.#.id")}
		api.AssertRefused(t, alice.Do(api.PollVote, old.Ballot(0)), "INVALID", "optionIds")
		alice.Must(api.PollVote, poll.Ballot(0))

		api.AssertRefused(t, update(vars{"options": []vars{{"label": "Y"}, {"label": "X"}}, "listed": true}), "LOCKED", "input", "options")
		api.AssertRefused(t, update(vars{"question": "Another?"}), "LOCKED", "input", "question")
		assert.Zero(t, site.Count("polls WHERE listed"))
		assert.Equal(t, kit.OK, update(vars{"question": "Which? ", "options": options, "listed": true}).Outcome())
		server.As("bob").Must(api.PollVote, poll.Ballot(1))
		assert.Equal(t, []int{1, 1}, poll.Counts(alice))
	})
}

func TestAPollFollowsItsSchedule(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, alice := server.Admin(), server.As("alice")
		poll := api.CreatePoll(server, vars{"opensAt": api.FromNow(time.Hour), "closesAt": "2040-01-01T00:00:00Z", "listed": true})
		unlisted, id := api.CreatePoll(server), vars{"id": poll.ID}
		list := func(client *kit.Client, status any) []string {
			return client.Must(`query($status: PollStatus) { polls(status: $status) { nodes { id } } }`, vars{"status": status}).Texts("polls.nodes.#.id")
		}
		assertState := func(status, closesAt string) {
			t.Helper()
			assert.Equal(t, []string{status, closesAt}, poll.Read(alice).Texts("poll.[status,closesAt]"))
			assert.Equal(t, []string{poll.ID}, list(alice, status))
		}
		assert.Equal(t, []string{unlisted.ID, poll.ID}, list(admin, nil))
		assert.Empty(t, list(alice, "OPEN"))
		assertState("SCHEDULED", "2040-01-01T00:00:00Z")
		api.AssertRefused(t, alice.Do(api.PollVote, poll.Ballot(0)), "VOTING_NOT_OPEN")
		api.AssertRefused(t, admin.Do(api.PollUpdate, vars{"id": poll.ID, "input": vars{"opensAt": "2041-01-01T00:00:00Z"}}), "INVALID", "input", "opensAt")

		admin.Must(api.PollOpen, id)
		alice.Must(api.PollVote, poll.Ballot(0))
		admin.Must(api.PollUpdate, vars{"id": poll.ID, "input": vars{"allowGuests": true}})
		assertState("OPEN", "2040-01-01T00:00:00Z")
		admin.Must(api.PollUpdate, vars{"id": poll.ID, "input": vars{"closesAt": nil}})
		assertState("OPEN", "")

		closedAt := admin.Must(api.PollClose, id).Text("pollClose.poll.closesAt")
		admin.Must(api.PollClose, id)
		assertState("CLOSED", closedAt)
		admin.Must(api.PollOpen, id)
		assertState("OPEN", "")
		api.AssertRefused(t, alice.Do(api.PollVote, poll.Ballot(1)), "ALREADY_VOTED")
	})
}

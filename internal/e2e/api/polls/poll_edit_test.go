package polls

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func lastLogged(p api.Poll, admin *kit.Client) string {
	return admin.Must(api.ArticleLog, vars{"id": p.ID}).Text("auditLog.nodes.0.detail")
}

func TestOnlyAnEditThatSaysSoReopensAPoll(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), api.CreatePoll(server, vars{"opensAt": api.FromNow(-time.Hour)})
		admin.Must(api.PollUpdate, poll.Update(vars{"closesAt": api.FarFuture, "reopen": true}))
		assert.NotContains(t, lastLogged(poll, admin), "reopen", "it was open")

		for _, deadline := range []any{api.FromNow(time.Minute), nil} {
			closedAt := admin.Must(api.PollClose, vars{"id": poll.ID}).Text("pollClose.poll.closesAt")
			api.AssertRefused(t, admin.Do(api.PollUpdate, poll.Update(vars{"closesAt": deadline, "listed": true})), "VOTING_CLOSED", "input", "closesAt")
			assert.JSONEq(t, `{"status":"CLOSED","listed":false,"closesAt":"`+closedAt+`"}`, poll.Fields(admin, "status listed closesAt"))
			api.AssertRefused(t, server.As("late").Do(api.PollVote, poll.Ballot(0)), "VOTING_CLOSED")
			for _, past := range []string{closedAt, api.FromNow(-2 * time.Minute), api.FromNow(-time.Minute)} {
				assert.Equal(t, "CLOSED", admin.Must(api.PollUpdate, poll.Update(vars{"closesAt": past})).Text("pollUpdate.poll.status"))
			}

			assert.Equal(t, "OPEN", admin.Must(api.PollUpdate, poll.Update(vars{"closesAt": deadline, "reopen": true})).Text("pollUpdate.poll.status"))
			assert.Contains(t, lastLogged(poll, admin), `"reopen":true`)
		}

		draft := api.CreatePoll(server, vars{"draft": true, "opensAt": api.FromNow(-time.Hour), "closesAt": api.FromNow(-time.Minute)})
		assert.Equal(t, "OPEN", admin.Must(api.PollUpdate, draft.Update(vars{"closesAt": nil, "draft": false})).Text("pollUpdate.poll.status"))
	})
}

func TestAPictureIsCorrectedAfterTheFirstBallot(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		options := func(label string, picture any) vars {
			return vars{"options": []vars{{"label": label, "imageUrl": picture}, {"label": "B"}}}
		}
		admin, poll := server.Admin(), api.CreatePoll(server, options("A", "https://example.com/wrong.png"))
		for voter, picture := range map[string]any{"ann": "example.com/a.png", "bob": nil, "eve": "https://example.com/a.png"} {
			edited := admin.Must(api.PollUpdate, poll.Update(options("A", picture)))
			assert.Equal(t, poll.Options, edited.Texts("pollUpdate.poll.options.#.id"))
			if shown := poll.Read(server.Anonymous()); picture == nil {
				assert.True(t, shown.IsNull("poll.options.0.imageUrl"))
			} else {
				assert.Equal(t, "https://example.com/a.png", shown.Text("poll.options.0.imageUrl"))
			}
			server.As(voter).Must(api.PollVote, poll.Ballot(0))
		}
		api.AssertRefused(t, admin.Do(api.PollUpdate, poll.Update(options("A", "javascript:alert(1)"))), "INVALID", "input", "options", "0", "imageUrl")
		api.AssertRefused(t, admin.Do(api.PollUpdate, poll.Update(options("Z", "https://example.com/z.png"))), "LOCKED", "input", "options")
		assert.Equal(t, []int{3, 0}, poll.Counts(admin))
		api.AssertVerified(t, site)
	})
}

func TestAnEditOfAListThatHasChangedIsRefused(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), api.CreatePoll(server)
		save := func(read any, voters ...string) *kit.Reply {
			return admin.Do(`mutation($id: ID!, $input: PollUpdateInput!) { it: pollUpdate(id: $id, input: $input) { poll { voterListId } `+api.RefusalFields+` } }`,
				poll.Update(vars{"voterIds": voters, "ifVoterListId": read}))
		}
		first := save(nil, "ann").Text("it.poll.voterListId")
		api.AssertRefused(t, save(nil, "bob"), "CONFLICT", "input", "ifVoterListId")

		additions := api.ManyVoters(8)
		assert.Equal(t, map[string]int{kit.OK: 1, "CONFLICT": 7}, api.AtOnce(8, func(i int) *kit.Reply { return save(first, "ann", additions[i]) }))
		api.AssertRefused(t, save(first), "CONFLICT")
		now := admin.Must(`query($id: ID!) { poll(id: $id) { voterIds voterListId } }`, vars{"id": poll.ID})
		assert.Len(t, now.Texts("poll.voterIds"), 2)
		assert.Equal(t, now.Text("poll.voterListId"), save(first, now.Texts("poll.voterIds")...).Text("it.poll.voterListId"), "a repeat")
	})
}

func TestAnEditOfARunningOrderThatHasChangedIsRefused(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		a, b, added := api.CreatePoll(server), api.CreatePoll(server), api.CreatePoll(server)
		show := api.CreateShow(server, a, b)
		adding := vars{"ifPollIds": api.PollIDs(a, b), "pollIds": api.PollIDs(a, b, added)}
		api.AssertRefused(t, show.Update(adding), kit.OK)
		api.AssertRefused(t, show.Update(adding), kit.OK)
		show.Present(added)

		api.AssertRefused(t, show.Update(vars{"ifPollIds": api.PollIDs(a, b), "pollIds": api.PollIDs(b, a)}), "CONFLICT", "input", "ifPollIds")
		api.AssertRefused(t, show.Update(vars{"ifPollIds": api.PollIDs(), "pollIds": api.PollIDs(b)}), "CONFLICT")
		assert.Equal(t, added.ID, show.Read(server.Anonymous(), "current { id }").Text("show.current.id"))

		// A removed poll is in no reading of the order.
		server.Admin().Must(api.PollRemove, vars{"id": a.ID})
		assert.Equal(t, api.PollIDs(added, b), show.Update(vars{"ifPollIds": api.PollIDs(b, added), "pollIds": api.PollIDs(added, b)}).Texts("showUpdate.show.polls.#.id"))
	})
}

func TestAnOptionThatCannotWinIsChosenAlone(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		abstain, other := vars{"label": "Abstain", "canWin": false}, vars{"label": "None of them", "canWin": false}
		ann, poll := server.As("ann"), api.CreatePoll(server, vars{"maxChoices": 3, "allowChange": true, "options": []vars{{"label": "Ada"}, {"label": "Grace"}, abstain, other}})
		for _, choices := range [][]int{{0, 2}, {2, 1, 0}, {3, 2}} {
			refused := ann.Do(api.PollVote, poll.Ballot(choices...))
			api.AssertRefused(t, refused, "INVALID", "optionIds")
			assert.Contains(t, refused.Message(), "chosen alone")
		}
		first := api.CastBallot(ann, poll.Keyed("first", 0, 1))
		api.AssertRefused(t, ann.Do(api.PollChange, poll.Change(first, "second", 0, 2)), "INVALID", "optionIds")
		server.As("bob").Must(api.PollVote, poll.Ballot(2))
		assert.Equal(t, []int{1, 1, 1, 0}, poll.Counts(ann))

		// A ballot from before this rule is still repeated and replaced.
		site.Exec("UPDATE votes SET option_ids = ? WHERE voter_id = 'ann'", poll.Options[0]+" "+poll.Options[2])
		site.Exec("UPDATE polls SET option_votes = '[1,0,2,0]'")
		site.ForceReset("poll")
		assert.Equal(t, first, api.CastBallot(ann, poll.Keyed("first", 0, 2)))
		ann.Must(api.PollChange, poll.Change(first, "second", 1))
		assert.Equal(t, []int{0, 1, 1, 0}, poll.Counts(ann))

		survey := api.CreatePoll(server, vars{"maxChoices": 2, "options": []vars{abstain, other}})
		ann.Must(api.PollVote, survey.Ballot(0, 1))
		api.AssertVerified(t, site)
	})
}

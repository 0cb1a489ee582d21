package api

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func (p testPoll) lastLogged(admin *kit.Client) string {
	return admin.Must(articleLog, vars{"id": p.id}).Text("auditLog.nodes.0.detail")
}

func TestOnlyAnEditThatSaysSoReopensAPoll(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), createPoll(server, vars{"opensAt": fromNow(-time.Hour)})
		admin.Must(pollUpdate, poll.update(vars{"closesAt": farFuture, "reopen": true}))
		assert.NotContains(t, poll.lastLogged(admin), "reopen", "it was open")

		for _, deadline := range []any{fromNow(time.Minute), nil} {
			closedAt := admin.Must(pollClose, vars{"id": poll.id}).Text("pollClose.poll.closesAt")
			assertRefused(t, admin.Do(pollUpdate, poll.update(vars{"closesAt": deadline, "listed": true})), "VOTING_CLOSED", "input", "closesAt")
			assert.JSONEq(t, `{"status":"CLOSED","listed":false,"closesAt":"`+closedAt+`"}`, poll.fields(admin, "status listed closesAt"))
			assertRefused(t, server.As("late").Do(pollVote, poll.ballot(0)), "VOTING_CLOSED")
			for _, past := range []string{closedAt, fromNow(-2 * time.Minute), fromNow(-time.Minute)} {
				assert.Equal(t, "CLOSED", admin.Must(pollUpdate, poll.update(vars{"closesAt": past})).Text("pollUpdate.poll.status"))
			}

			assert.Equal(t, "OPEN", admin.Must(pollUpdate, poll.update(vars{"closesAt": deadline, "reopen": true})).Text("pollUpdate.poll.status"))
			assert.Contains(t, poll.lastLogged(admin), `"reopen":true`)
		}

		draft := createPoll(server, vars{"draft": true, "opensAt": fromNow(-time.Hour), "closesAt": fromNow(-time.Minute)})
		assert.Equal(t, "OPEN", admin.Must(pollUpdate, draft.update(vars{"closesAt": nil, "draft": false})).Text("pollUpdate.poll.status"))
	})
}

func TestAPictureIsCorrectedAfterTheFirstBallot(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		options := func(label string, picture any) vars {
			return vars{"options": []vars{{"label": label, "imageUrl": picture}, {"label": "B"}}}
		}
		admin, poll := server.Admin(), createPoll(server, options("A", "https://example.com/wrong.png"))
		for voter, picture := range map[string]any{"ann": "example.com/a.png", "bob": nil, "eve": "https://example.com/a.png"} {
			edited := admin.Must(pollUpdate, poll.update(options("A", picture)))
			assert.Equal(t, poll.options, edited.Texts("pollUpdate.poll.options.#.id"))
			if shown := poll.read(server.Anonymous()); picture == nil {
				assert.True(t, shown.IsNull("poll.options.0.imageUrl"))
			} else {
				assert.Equal(t, "https://example.com/a.png", shown.Text("poll.options.0.imageUrl"))
			}
			server.As(voter).Must(pollVote, poll.ballot(0))
		}
		assertRefused(t, admin.Do(pollUpdate, poll.update(options("A", "javascript:alert(1)"))), "INVALID", "input", "options", "0", "imageUrl")
		assertRefused(t, admin.Do(pollUpdate, poll.update(options("Z", "https://example.com/z.png"))), "LOCKED", "input", "options")
		assert.Equal(t, []int{3, 0}, poll.counts(admin))
		assertVerified(t, site)
	})
}

func TestAnEditOfAListThatHasChangedIsRefused(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), createPoll(server)
		save := func(read any, voters ...string) *kit.Reply {
			return admin.Do(`mutation($id: ID!, $input: PollUpdateInput!) { it: pollUpdate(id: $id, input: $input) { poll { voterListId } `+refusalFields+` } }`,
				poll.update(vars{"voterIds": voters, "ifVoterListId": read}))
		}
		first := save(nil, "ann").Text("it.poll.voterListId")
		assertRefused(t, save(nil, "bob"), "CONFLICT", "input", "ifVoterListId")

		additions := manyVoters(8)
		assert.Equal(t, map[string]int{kit.OK: 1, "CONFLICT": 7}, atOnce(8, func(i int) *kit.Reply { return save(first, "ann", additions[i]) }))
		assertRefused(t, save(first), "CONFLICT")
		now := admin.Must(`query($id: ID!) { poll(id: $id) { voterIds voterListId } }`, vars{"id": poll.id})
		assert.Len(t, now.Texts("poll.voterIds"), 2)
		assert.Equal(t, now.Text("poll.voterListId"), save(first, now.Texts("poll.voterIds")...).Text("it.poll.voterListId"), "a repeat")
	})
}

func TestAnEditOfARunningOrderThatHasChangedIsRefused(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		a, b, added := createPoll(server), createPoll(server), createPoll(server)
		show := createShow(server, a, b)
		adding := vars{"ifPollIds": pollIDs(a, b), "pollIds": pollIDs(a, b, added)}
		assertRefused(t, show.update(adding), kit.OK)
		assertRefused(t, show.update(adding), kit.OK)
		show.present(added)

		assertRefused(t, show.update(vars{"ifPollIds": pollIDs(a, b), "pollIds": pollIDs(b, a)}), "CONFLICT", "input", "ifPollIds")
		assertRefused(t, show.update(vars{"ifPollIds": pollIDs(), "pollIds": pollIDs(b)}), "CONFLICT")
		assert.Equal(t, added.id, show.read(server.Anonymous(), "current { id }").Text("show.current.id"))

		// A removed poll is in no reading of the order.
		server.Admin().Must(pollRemove, vars{"id": a.id})
		assert.Equal(t, pollIDs(added, b), show.update(vars{"ifPollIds": pollIDs(b, added), "pollIds": pollIDs(added, b)}).Texts("showUpdate.show.polls.#.id"))
	})
}

func TestAnOptionThatCannotWinIsChosenAlone(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		abstain, other := vars{"label": "Abstain", "canWin": false}, vars{"label": "None of them", "canWin": false}
		ann, poll := server.As("ann"), createPoll(server, vars{"maxChoices": 3, "allowChange": true, "options": []vars{{"label": "Ada"}, {"label": "Grace"}, abstain, other}})
		for _, choices := range [][]int{{0, 2}, {2, 1, 0}, {3, 2}} {
			refused := ann.Do(pollVote, poll.ballot(choices...))
			assertRefused(t, refused, "INVALID", "optionIds")
			assert.Contains(t, refused.Message(), "chosen alone")
		}
		first := castBallot(ann, poll.keyed("first", 0, 1))
		assertRefused(t, ann.Do(pollChange, poll.change(first, "second", 0, 2)), "INVALID", "optionIds")
		server.As("bob").Must(pollVote, poll.ballot(2))
		assert.Equal(t, []int{1, 1, 1, 0}, poll.counts(ann))

		// A ballot from before this rule is still repeated and replaced.
		site.Exec("UPDATE votes SET option_ids = ? WHERE voter_id = 'ann'", poll.options[0]+" "+poll.options[2])
		site.Exec("UPDATE polls SET option_votes = '[1,0,2,0]'")
		site.ForceReset("poll")
		assert.Equal(t, first, castBallot(ann, poll.keyed("first", 0, 2)))
		ann.Must(pollChange, poll.change(first, "second", 1))
		assert.Equal(t, []int{0, 1, 1, 0}, poll.counts(ann))

		survey := createPoll(server, vars{"maxChoices": 2, "options": []vars{abstain, other}})
		ann.Must(pollVote, survey.ballot(0, 1))
		assertVerified(t, site)
	})
}

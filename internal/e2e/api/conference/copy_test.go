package conference

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const rules = `title board { title whoPosts whoVotes reviewFirst anonymous requireLink votingWindowSeconds }
	polls { question kind seats maxChoices secret allowGuests resultsVisibility voterIds eligibleCount roll { id } majority { numerator } options { label canWin } }`

func byID(server *kit.Server, id, fields string) *kit.Reply {
	return server.Admin().Must(`query($id: ID!) { showById(id: $id) { `+fields+` } }`, vars{"id": id})
}

func TestAResetGivesTheCodeToAFreshCopyAndKeepsTheRehearsal(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, ann := server.Admin(), server.As("ann")
		members := api.CreateRoll(server, api.Member("ann", "1"), api.Member("bob", "1"))
		polls := []api.Poll{
			api.CreatePoll(server, vars{"closesAt": "2090-01-01T00:00:00Z", "resultsVisibility": "AFTER_VOTE", "allowGuests": true}),
			api.CreatePoll(server, vars{"voterIds": []string{"ann", "cy"}}),
			members.CreatePoll(server, vars{"secret": true}),
			members.CreatePoll(server, vars{"kind": "RATING"}),
		}
		removed := api.CreatePoll(server)
		show := newTalk(server, append(polls, removed)...)
		admin.Must(api.PollRemove, vars{"id": removed.ID})
		for _, poll := range polls {
			show.Present(poll)
			ann.Must(api.PollVote, poll.Ballot(0))
		}
		show.approved(ann, "Why?")
		admin.Must(end, show.with())
		phone := server.Anonymous().Watch(watchStage, vars{"code": show.Code})
		phone.UntilIs("liveShow.ended", "true")

		reset := show.with(vars{"takeCode": true, "key": "reset"})
		made := admin.Must(copyShow, reset).Get("showCopy.show")
		id := made.Get("id").String()
		assert.Equal(t, `["`+show.Code+`",false,null,null,[]]`, made.Get("[code,ended,current,question,openPolls]").Raw)
		phone.UntilIs("liveShow.id", strconv.Quote(id))
		assert.Equal(t, byID(server, show.ID, rules).Body, byID(server, id, rules).Body)
		assert.Zero(t, byID(server, id, "participantCount").Int("showById.participantCount"))
		for _, poll := range byID(server, id, "polls { status closesAt finalizedAt ballotCount ballotsDigest }").Get("showById.polls").Array() {
			assert.JSONEq(t, `{"status":"DRAFT","closesAt":null,"finalizedAt":null,"ballotCount":0,"ballotsDigest":null}`, poll.Raw)
		}
		rehearsal := byID(server, show.ID, "code polls { ballotCount } board { id }")
		assert.NotEqual(t, show.Code, rehearsal.Text("showById.code"))
		assert.Equal(t, []int{1, 1, 1, 1}, rehearsal.Ints("showById.polls.#.ballotCount"))
		assert.Equal(t, show.board, rehearsal.Text("showById.board.id"))

		copies := byID(server, id, "polls { id options { id } }").Get("showById.polls").Array()
		require.Len(t, copies, len(polls))
		for i, poll := range copies {
			ballot := vars{"id": poll.Get("id").String(), "options": []string{poll.Get("options.0.id").String()}}
			admin.Must(api.PollOpen, vars{"id": ballot["id"]})
			assert.Equal(t, kit.OK, ann.Do(api.PollVote, ballot).Outcome())
			assert.Equal(t, i == 0, server.As("stranger").Do(api.PollVote, ballot).Outcome() == kit.OK, "only the first is open to all")
		}
		assert.Equal(t, kit.OK, talk{board: made.Get("board.id").String()}.tryToAsk(server.Guest(), "Anew?").Outcome())

		admin.Must(api.ShowRemove, show.with())
		assert.Equal(t, id, admin.Must(copyShow, reset).Text("showCopy.show.id"), "a repeat")
		api.AssertRefused(t, admin.Do(copyShow, show.with(vars{"key": "reset"})), "CONFLICT", "idempotencyKey")
		api.AssertRefused(t, admin.Do(copyShow, show.with(vars{"key": "again"})), "NOT_FOUND", "id")
		api.AssertVerifiedAfterReset(t, site)
	})
}

func TestACopyIsMadeOnceAndWholeOrNotAtAll(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, members := server.Admin(), api.CreateRoll(server, api.Member("ann", "1"))
		onRoll := members.CreatePoll(server, vars{"question": "Dissolve?"})
		show := newTalk(server, api.CreatePoll(server), onRoll)
		var replies []func() *kit.Reply
		for range 4 {
			replies = append(replies, admin.Begin(copyShow, show.with(vars{"key": "k"})))
		}
		for _, reply := range replies {
			made := reply()
			require.Equal(t, kit.OK, made.Outcome())
			assert.NotEqual(t, show.Code, made.Text("showCopy.show.code"))
		}
		stored := func() []int { return []int{site.Count("shows"), site.Count("polls"), site.Count("boards")} }
		assert.Equal(t, []int{2, 4, 3}, stored())

		for _, id := range admin.Must(`{ polls { nodes { id } } }`).Texts("polls.nodes.#.id") {
			admin.Must(api.PollOpen, vars{"id": id})
			admin.Must(api.PollClose, vars{"id": id})
		}
		admin.Must(`mutation($id: ID!) { rollRemove(id: $id) { `+api.RefusalFields+` } }`, vars{"id": members})
		refused := admin.Do(copyShow, show.with(vars{"key": "other", "takeCode": true}))
		api.AssertRefused(t, refused, "INVALID", "id")
		assert.Contains(t, refused.Message(), `"Dissolve?" cannot be copied: there is no such roll`)
		assert.Equal(t, []int{2, 4, 3}, stored())
		assert.Equal(t, show.ID, show.Read(server.Anonymous(), "id").Text("show.id"))
	})
}

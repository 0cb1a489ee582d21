package polls

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const noSuchID = "aaaaabbbbbcccccddddd"

func TestAProducerRunsAShowAndItOutlastsARestart(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		first, second := api.CreatePoll(server), api.CreatePoll(server, vars{"opensAt": "2090-01-01T00:00:00Z"})
		show := api.CreateShow(server, second, first)
		assert.Regexp(t, `^[A-HJ-NP-Z2-9]{9}$`, show.Code)
		assert.True(t, show.Read(server.Anonymous(), "current { id }").IsNull("show.current"))

		show.Present(second)
		assert.Equal(t, "SCHEDULED", show.Read(server.Anonymous(), "current { status }").Text("show.current.status"), "presenting opens nothing")
		show.Present(first)
		renamed := show.Update(vars{"title": " The finale ", "pollIds": nil})
		assert.Equal(t, "The finale", renamed.Text("showUpdate.show.title"))
		assert.Equal(t, api.PollIDs(second, first), renamed.Texts("showUpdate.show.polls.#.id"))

		server.Stop()
		server = site.Start()
		show.Producer = server.Admin()
		assert.Equal(t, renamed.Get("showUpdate.show").Raw, show.Read(server.Admin(), api.ShowFields).Get("show").Raw)
		assert.Equal(t, first.ID, show.Read(server.Guest(), "current { id }").Text("show.current.id"), "the poll is unlisted")

		assert.Equal(t, first.ID, show.Update(vars{"pollIds": api.PollIDs(first, second)}).Text("showUpdate.show.current.id"))
		assert.True(t, show.Update(vars{"pollIds": api.PollIDs(second)}).IsNull("showUpdate.show.current"))
		show.Present(second)
		assert.True(t, server.Admin().Must(api.ShowPresent, vars{"id": show.ID}).IsNull("showPresent.show.current"))
		assert.Equal(t, "[]", show.Update(vars{"pollIds": api.PollIDs()}).Get("showUpdate.show.polls").Raw)
		assert.Equal(t, "OPEN", first.Read(server.Anonymous()).Text("poll.status"))

		log := server.Admin().Must(`query($id: ID) { auditLog(targetId: $id) { nodes { action targetType targetName detail } } }`, vars{"id": show.ID})
		assert.Equal(t, strings.Fields("showUpdate showPresent showPresent showUpdate showUpdate showUpdate showPresent showPresent showCreate"), log.Texts("auditLog.nodes.#.action"))
		assert.JSONEq(t, `{"action": "showUpdate", "targetType": "SHOW", "targetName": "The finale", "detail": "{\"pollIds\":[]}"}`, log.Get("auditLog.nodes.0").Raw)
	})
}

func TestARefusedChangeToAShowChangesNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, own, foreign := server.Admin(), api.CreatePoll(server), api.CreatePoll(server)
		show, other := api.CreateShow(server, own), api.CreateShow(server, foreign)
		show.Present(own)
		const everything = `{ shows { nodes { ` + api.ShowFields + ` } } auditLog { totalCount } }`
		before := admin.Must(everything)
		require.Equal(t, []string{other.ID, show.ID}, before.Texts("shows.nodes.#.id"))
		assert.Equal(t, []string{own.ID}, before.Texts("shows.nodes.#.current.id"))

		for _, bad := range []struct {
			input       vars
			code, field string
		}{
			{vars{"title": " \u200e"}, "INVALID", "title"},
			{vars{"title": strings.Repeat("é", 201)}, "INVALID", "title"},
			{vars{"title": "New", "pollIds": slices.Repeat(api.PollIDs(own), 101)}, "INVALID", "pollIds"},
			{vars{"title": "New", "pollIds": api.PollIDs(own, foreign, own)}, "INVALID", "pollIds 2"},
			{vars{"title": "New", "pollIds": []string{foreign.ID, noSuchID}}, "NOT_FOUND", "pollIds 1"},
			{vars{"title": "New", "pollIds": []string{"a\x00b"}}, "NOT_FOUND", "pollIds 0"},
		} {
			field := strings.Fields("input " + bad.field)
			api.AssertRefused(t, admin.Do(api.ShowCreate, api.ShowInput(bad.input)), bad.code, field...)
			api.AssertRefused(t, show.Update(bad.input), bad.code, field...)
		}
		api.AssertRefused(t, admin.Do(api.ShowCreate, api.ShowInput(vars{"code": "TWO WORDS"})), "INVALID", "input", "code")
		api.AssertRefused(t, admin.Do(api.ShowCreate, api.ShowInput(vars{"code": strings.ToLower(other.Code)})), "CODE_TAKEN", "input", "code")
		api.AssertRefused(t, admin.Do(api.ShowPresent, vars{"id": show.ID, "pollId": foreign.ID}), "INVALID", "pollId")
		api.AssertRefused(t, admin.Do(api.ShowPresent, vars{"id": show.ID, "pollId": noSuchID}), "NOT_FOUND", "pollId")
		for _, id := range []string{noSuchID, own.ID, "a\x00b"} {
			api.AssertRefused(t, admin.Do(api.ShowPresent, vars{"id": id}), "NOT_FOUND", "id")
			api.AssertRefused(t, admin.Do(api.ShowRemove, vars{"id": id}), "NOT_FOUND", "id")
			assert.True(t, admin.Must(`query($id: ID!) { showById(id: $id) { id } }`, vars{"id": id}).IsNull("showById"))
		}
		assert.Equal(t, before.Body, admin.Must(everything).Body)
	})
}

func TestAShowHoldsAHundredPolls(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	var polls []api.Poll
	for range 100 {
		polls = append(polls, api.CreatePoll(server))
	}
	assert.Equal(t, api.PollIDs(polls...), api.CreateShow(server, polls...).Read(server.Admin(), "polls { "+api.PollFields+" }").Texts("show.polls.#.id"))
}

func TestShowsCreatedAtOnceKeepTheirKeysAndCodesApart(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		create := func(input func(i int) vars) map[string]int {
			return api.AtOnce(12, func(i int) *kit.Reply { return servers[i%2].Admin().Do(api.ShowCreate, input(i)) })
		}
		assert.Equal(t, map[string]int{kit.OK: 12}, create(func(int) vars { return api.Merged(api.ShowInput(), vars{"key": "k"}) }))
		assert.Equal(t, 1, site.Count("shows"))
		api.AssertRefused(t, servers[0].Admin().Do(api.ShowCreate, api.ShowInput(vars{"title": "Another"}), vars{"key": "k"}), "CONFLICT", "idempotencyKey")
		assert.Equal(t, map[string]int{kit.OK: 1, "CODE_TAKEN": 11}, create(func(int) vars { return api.ShowInput(vars{"code": "gala"}) }))
		assert.Equal(t, map[string]int{kit.OK: 12}, create(func(i int) vars { return api.ShowInput(vars{"code": fmt.Sprint("day", i)}) }))
	})
}

func TestTwoEditsOfAShowAtOnceBothStand(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	admin, poll := server.Admin(), api.CreatePoll(server)
	show := api.CreateShow(server, poll)
	unlock := api.HoldLock(t, site, "SELECT 1 FROM shows FOR UPDATE")
	presented := admin.Begin(api.ShowPresent, vars{"id": show.ID, "pollId": poll.ID})
	// One server would make its changes in turn.
	renamed := site.Start().Admin().Begin(api.ShowUpdate, vars{"id": show.ID, "input": vars{"title": "New"}})
	kit.Eventually(t, "both wait", func() bool { return api.WaitingForLocks(site) == 2 })
	unlock()
	assert.Equal(t, []string{kit.OK, kit.OK}, []string{presented().Outcome(), renamed().Outcome()})
	assert.JSONEq(t, `{"title": "New", "current": {"id": "`+poll.ID+`"}}`, show.Read(admin, "title current { id }").Get("show").Raw)
}

func TestARemovedShowIsGoneAndItsCodeIsFree(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), api.CreatePoll(server)
		request := api.Merged(api.ShowInput(vars{"code": "GALA", "pollIds": api.PollIDs(poll)}), vars{"key": "k"})
		show := api.Show{ID: admin.Must(api.ShowCreate, request).Text("showCreate.show.id"), Code: "gala", Producer: admin}
		phone := show.Watch(server.Anonymous())
		phone.UntilIs("liveShow.title", `"A gala"`)

		assert.Equal(t, show.ID, admin.Must(api.ShowRemove, vars{"id": show.ID}).Text("showRemove.removedId"))
		phone.UntilIs("liveShow", "null")
		assert.JSONEq(t, `{"data": {"show": null, "showById": null, "shows": {"totalCount": 0}}}`,
			admin.Must(`query($id: ID!) { show(code: "GALA") { id } showById(id: $id) { id } shows { totalCount } }`, vars{"id": show.ID}).Body)
		api.AssertRefused(t, show.Update(vars{"title": "Back"}), "NOT_FOUND", "id")
		api.AssertRefused(t, admin.Do(api.ShowCreate, request), "NOT_FOUND", "idempotencyKey")
		assert.Equal(t, "OPEN", poll.Read(server.Anonymous()).Text("poll.status"))

		admin.Must(api.ShowCreate, api.ShowInput(vars{"code": "GALA", "title": "Next year"}))
		phone.UntilIs("liveShow.title", `"Next year"`)
	})
}

func TestAShowsCodeIsFoundHoweverItIsTyped(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		created := server.Admin().Must(api.ShowCreate, api.ShowInput(vars{"code": " fête-26 "}))
		assert.Equal(t, "FÊTE-26", created.Text("showCreate.show.code"))
		for _, typed := range []string{"FÊTE-26", " fête-26\n", "Fe\u0302te–２６", "\u200bfÊte-26\u00a0"} {
			assert.Equal(t, created.Text("showCreate.show.id"), server.Anonymous().Must(api.ShowQuery, vars{"code": typed}).Text("show.id"), typed)
			assert.Equal(t, "A gala", api.Show{Code: typed}.Watch(server.Anonymous()).Next().Text("liveShow.title"), typed)
		}
		for _, typed := range []string{"", "FETE-26", "%", "a\x00b", strings.Repeat("x", 5000)} {
			assert.True(t, server.Anonymous().Must(api.ShowQuery, vars{"code": typed}).IsNull("show"), typed)
		}
	})
}

func TestAShowsResultsAreOneFileInRunningOrder(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		hidden, removed := api.CreatePoll(server, vars{"question": "=Last", "resultsVisibility": "HIDDEN"}), api.CreatePoll(server)
		first := api.CreatePoll(server, vars{"question": "First"})
		api.CreatePoll(server, vars{"question": "In no show"})
		show := api.CreateShow(server, first, removed, hidden)
		server.As("alice").Must(api.PollVote, first.Ballot(0))
		server.As("alice").Must(api.PollVote, hidden.Ballot(2))
		server.Admin().Must(api.PollRemove, vars{"id": removed.ID})

		columns := api.Exported(t, site, "results", "--show", show.ID)
		assert.Equal(t, []string{"First", "First", "First", "'=Last", "'=Last", "'=Last"}, columns["question"])
		assert.Equal(t, []string{"1", "0", "0", "0", "0", "1"}, columns["votes"])
		assert.Equal(t, site.Run("export", "results", "--show", show.ID).Stdout, api.Download(t, server, server.Admin(), "results?show="+show.Code).Body)
		assert.True(t, strings.HasPrefix(api.Download(t, server, server.Admin(), "results?show="+api.CreateShow(server).ID).Body, "poll_id,question,"))
		assert.Equal(t, http.StatusNotFound, api.Download(t, server, server.Admin(), "results?show="+first.ID).Status)
		assert.Equal(t, http.StatusForbidden, api.Download(t, server, server.As("alice"), "results?show="+show.Code).Status)
	})
}

func TestVerifyNamesADamagedRunningOrder(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.CreatePoll(server)
		show := api.CreateShow(server, poll)
		show.Present(poll)
		api.CreateShow(server)
		api.AssertVerified(t, site)
		site.Exec("UPDATE shows SET poll_ids = ? WHERE id = ?", `["gone"]`, show.ID)
		api.AssertDifferences(t, site,
			"show "+show.ID+": current poll: "+poll.ID+" is not in the running order",
			"show "+show.ID+": poll gone: it is in the running order, but SQL has no row for it")
	})
}

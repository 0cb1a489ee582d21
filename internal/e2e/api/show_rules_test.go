package api

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const noSuchID = "aaaaabbbbbcccccddddd"

func TestAProducerRunsAShowAndItOutlastsARestart(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		first, second := createPoll(server), createPoll(server, vars{"opensAt": "2090-01-01T00:00:00Z"})
		show := createShow(server, second, first)
		assert.Regexp(t, `^[A-HJ-NP-Z2-9]{9}$`, show.code)
		assert.True(t, show.read(server.Anonymous(), "current { id }").IsNull("show.current"))

		show.present(second)
		assert.Equal(t, "SCHEDULED", show.read(server.Anonymous(), "current { status }").Text("show.current.status"), "presenting opens nothing")
		show.present(first)
		renamed := show.update(vars{"title": " The finale ", "pollIds": nil})
		assert.Equal(t, "The finale", renamed.Text("showUpdate.show.title"))
		assert.Equal(t, pollIDs(second, first), renamed.Texts("showUpdate.show.polls.#.id"))

		server.Stop()
		server = site.Start()
		show.producer = server.Admin()
		assert.Equal(t, renamed.Get("showUpdate.show").Raw, show.read(server.Admin(), showFields).Get("show").Raw)
		assert.Equal(t, first.id, show.read(server.Guest(), "current { id }").Text("show.current.id"), "the poll is unlisted")

		assert.Equal(t, first.id, show.update(vars{"pollIds": pollIDs(first, second)}).Text("showUpdate.show.current.id"))
		assert.True(t, show.update(vars{"pollIds": pollIDs(second)}).IsNull("showUpdate.show.current"))
		show.present(second)
		assert.True(t, server.Admin().Must(showPresent, vars{"id": show.id}).IsNull("showPresent.show.current"))
		assert.Equal(t, "[]", show.update(vars{"pollIds": pollIDs()}).Get("showUpdate.show.polls").Raw)
		assert.Equal(t, "OPEN", first.read(server.Anonymous()).Text("poll.status"))

		log := server.Admin().Must(`query($id: ID) { auditLog(targetId: $id) { nodes { action targetType targetName detail } } }`, vars{"id": show.id})
		assert.Equal(t, strings.Fields("showUpdate showPresent showPresent showUpdate showUpdate showUpdate showPresent showPresent showCreate"), log.Texts("auditLog.nodes.#.action"))
		assert.JSONEq(t, `{"action": "showUpdate", "targetType": "SHOW", "targetName": "The finale", "detail": "{\"pollIds\":[]}"}`, log.Get("auditLog.nodes.0").Raw)
	})
}

func TestARefusedChangeToAShowChangesNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, own, foreign := server.Admin(), createPoll(server), createPoll(server)
		show, other := createShow(server, own), createShow(server, foreign)
		show.present(own)
		const everything = `{ shows { nodes { ` + showFields + ` } } auditLog { totalCount } }`
		before := admin.Must(everything)
		require.Equal(t, []string{other.id, show.id}, before.Texts("shows.nodes.#.id"))
		assert.Equal(t, []string{own.id}, before.Texts("shows.nodes.#.current.id"))

		for _, bad := range []struct {
			input       vars
			code, field string
		}{
			{vars{"title": " \u200e"}, "INVALID", "title"},
			{vars{"title": strings.Repeat("é", 201)}, "INVALID", "title"},
			{vars{"title": "New", "pollIds": slices.Repeat(pollIDs(own), 101)}, "INVALID", "pollIds"},
			{vars{"title": "New", "pollIds": pollIDs(own, foreign, own)}, "INVALID", "pollIds 2"},
			{vars{"title": "New", "pollIds": []string{foreign.id, noSuchID}}, "NOT_FOUND", "pollIds 1"},
			{vars{"title": "New", "pollIds": []string{"a\x00b"}}, "NOT_FOUND", "pollIds 0"},
		} {
			field := strings.Fields("input " + bad.field)
			assertRefused(t, admin.Do(showCreate, showInput(bad.input)), bad.code, field...)
			assertRefused(t, show.update(bad.input), bad.code, field...)
		}
		assertRefused(t, admin.Do(showCreate, showInput(vars{"code": "TWO WORDS"})), "INVALID", "input", "code")
		assertRefused(t, admin.Do(showCreate, showInput(vars{"code": strings.ToLower(other.code)})), "CODE_TAKEN", "input", "code")
		assertRefused(t, admin.Do(showPresent, vars{"id": show.id, "pollId": foreign.id}), "INVALID", "pollId")
		assertRefused(t, admin.Do(showPresent, vars{"id": show.id, "pollId": noSuchID}), "NOT_FOUND", "pollId")
		for _, id := range []string{noSuchID, own.id, "a\x00b"} {
			assertRefused(t, admin.Do(showPresent, vars{"id": id}), "NOT_FOUND", "id")
			assertRefused(t, admin.Do(showRemove, vars{"id": id}), "NOT_FOUND", "id")
			assert.True(t, admin.Must(`query($id: ID!) { showById(id: $id) { id } }`, vars{"id": id}).IsNull("showById"))
		}
		assert.Equal(t, before.Body, admin.Must(everything).Body)
	})
}

func TestAShowHoldsAHundredPolls(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	var polls []testPoll
	for range 100 {
		polls = append(polls, createPoll(server))
	}
	assert.Equal(t, pollIDs(polls...), createShow(server, polls...).read(server.Admin(), "polls { "+pollFields+" }").Texts("show.polls.#.id"))
}

func TestShowsCreatedAtOnceKeepTheirKeysAndCodesApart(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		create := func(input func(i int) vars) map[string]int {
			return atOnce(12, func(i int) *kit.Reply { return servers[i%2].Admin().Do(showCreate, input(i)) })
		}
		assert.Equal(t, map[string]int{kit.OK: 12}, create(func(int) vars { return merged(showInput(), vars{"key": "k"}) }))
		assert.Equal(t, 1, site.Count("shows"))
		assertRefused(t, servers[0].Admin().Do(showCreate, showInput(vars{"title": "Another"}), vars{"key": "k"}), "CONFLICT", "idempotencyKey")
		assert.Equal(t, map[string]int{kit.OK: 1, "CODE_TAKEN": 11}, create(func(int) vars { return showInput(vars{"code": "gala"}) }))
		assert.Equal(t, map[string]int{kit.OK: 12}, create(func(i int) vars { return showInput(vars{"code": fmt.Sprint("day", i)}) }))
	})
}

func TestTwoEditsOfAShowAtOnceBothStand(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	admin, poll := server.Admin(), createPoll(server)
	show := createShow(server, poll)
	unlock := lock(t, site, "SELECT 1 FROM shows FOR UPDATE")
	presented := admin.Begin(showPresent, vars{"id": show.id, "pollId": poll.id})
	// One server would make its changes in turn.
	renamed := site.Start().Admin().Begin(showUpdate, vars{"id": show.id, "input": vars{"title": "New"}})
	kit.Eventually(t, "both wait", func() bool { return waitingForLocks(site) == 2 })
	unlock()
	assert.Equal(t, []string{kit.OK, kit.OK}, []string{presented().Outcome(), renamed().Outcome()})
	assert.JSONEq(t, `{"title": "New", "current": {"id": "`+poll.id+`"}}`, show.read(admin, "title current { id }").Get("show").Raw)
}

func TestARemovedShowIsGoneAndItsCodeIsFree(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), createPoll(server)
		request := merged(showInput(vars{"code": "GALA", "pollIds": pollIDs(poll)}), vars{"key": "k"})
		show := testShow{id: admin.Must(showCreate, request).Text("showCreate.show.id"), code: "gala", producer: admin}
		phone := show.watch(server.Anonymous())
		phone.UntilIs("liveShow.title", `"A gala"`)

		assert.Equal(t, show.id, admin.Must(showRemove, vars{"id": show.id}).Text("showRemove.removedId"))
		phone.UntilIs("liveShow", "null")
		assert.JSONEq(t, `{"data": {"show": null, "showById": null, "shows": {"totalCount": 0}}}`,
			admin.Must(`query($id: ID!) { show(code: "GALA") { id } showById(id: $id) { id } shows { totalCount } }`, vars{"id": show.id}).Body)
		assertRefused(t, show.update(vars{"title": "Back"}), "NOT_FOUND", "id")
		assertRefused(t, admin.Do(showCreate, request), "NOT_FOUND", "idempotencyKey")
		assert.Equal(t, "OPEN", poll.read(server.Anonymous()).Text("poll.status"))

		admin.Must(showCreate, showInput(vars{"code": "GALA", "title": "Next year"}))
		phone.UntilIs("liveShow.title", `"Next year"`)
	})
}

func TestAShowsCodeIsFoundHoweverItIsTyped(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		created := server.Admin().Must(showCreate, showInput(vars{"code": " fête-26 "}))
		assert.Equal(t, "FÊTE-26", created.Text("showCreate.show.code"))
		for _, typed := range []string{"FÊTE-26", " fête-26\n", "Fe\u0302te–２６", "\u200bfÊte-26\u00a0"} {
			assert.Equal(t, created.Text("showCreate.show.id"), server.Anonymous().Must(showQuery, vars{"code": typed}).Text("show.id"), typed)
			assert.Equal(t, "A gala", testShow{code: typed}.watch(server.Anonymous()).Next().Text("liveShow.title"), typed)
		}
		for _, typed := range []string{"", "FETE-26", "%", "a\x00b", strings.Repeat("x", 5000)} {
			assert.True(t, server.Anonymous().Must(showQuery, vars{"code": typed}).IsNull("show"), typed)
		}
	})
}

func TestAShowsResultsAreOneFileInRunningOrder(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		hidden, removed := createPoll(server, vars{"question": "=Last", "resultsVisibility": "HIDDEN"}), createPoll(server)
		first := createPoll(server, vars{"question": "First"})
		createPoll(server, vars{"question": "In no show"})
		show := createShow(server, first, removed, hidden)
		server.As("alice").Must(pollVote, first.ballot(0))
		server.As("alice").Must(pollVote, hidden.ballot(2))
		server.Admin().Must(pollRemove, vars{"id": removed.id})

		columns := exported(t, site, "results", "--show", show.id)
		assert.Equal(t, []string{"First", "First", "First", "'=Last", "'=Last", "'=Last"}, columns["question"])
		assert.Equal(t, []string{"1", "0", "0", "0", "0", "1"}, columns["votes"])
		assert.Equal(t, site.Run("export", "results", "--show", show.id).Stdout, download(t, server, server.Admin(), "results?show="+show.code).Body)
		assert.True(t, strings.HasPrefix(download(t, server, server.Admin(), "results?show="+createShow(server).id).Body, "poll_id,question,"))
		assert.Equal(t, http.StatusNotFound, download(t, server, server.Admin(), "results?show="+first.id).Status)
		assert.Equal(t, http.StatusForbidden, download(t, server, server.As("alice"), "results?show="+show.code).Status)
	})
}

func TestVerifyNamesADamagedRunningOrder(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := createPoll(server)
		show := createShow(server, poll)
		show.present(poll)
		createShow(server)
		assertVerified(t, site)
		site.Exec("UPDATE shows SET poll_ids = ? WHERE id = ?", `["gone"]`, show.id)
		assertDifferences(t, site,
			"show "+show.id+": current poll: "+poll.id+" is not in the running order",
			"show "+show.id+": poll gone: it is in the running order, but SQL has no row for it")
	})
}

package polls

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	betweenPolls = `{"question": null, "status": null, "ballotCount": null, "options": [], "kind": null, "seats": null, "majority": null,
		"majorityOf": null, "quorum": null, "minVoters": null, "eligibleCount": null, "castWeight": null, "eligibleWeight": null,
		"turnout": null, "verdict": null, "mean": null}`
	feedHeader = "question,status,ballotCount,label,votes,percent,weight,winner,tied," +
		"kind,seats,majority,majorityOf,quorum,minVoters,eligibleCount,castWeight,eligibleWeight,turnout,verdict,mean\n"
	// plainRules is what the feed says of an open poll with the default rules.
	plainRules = `"kind": "CHOICE", "seats": 1, "majority": null, "majorityOf": null, "quorum": null, "minVoters": null,
		"eligibleCount": null, "eligibleWeight": null, "turnout": null, "verdict": null, "mean": null`
)

func TestTheFeedSendsAPollAndAShowsCurrentPoll(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.CreatePoll(server, vars{"question": `=Who, "really"?`, "options": []vars{{"label": "@Zoë"}, {"label": "<b>"}}})
		for i, voter := range []string{"a", "b", "c", "d"} {
			server.As(voter).Must(api.PollVote, poll.Ballot(min(i, 1)))
		}
		id := server.Admin().Must(api.ShowCreate, api.ShowInput(vars{"code": "FÊTE", "pollIds": api.PollIDs(poll)})).Text("showCreate.show.id")
		show := "/shows/" + url.PathEscape(" fête")
		assert.JSONEq(t, betweenPolls, server.Fetch(show+"/results.json").Body)
		assert.Equal(t, feedHeader, server.Fetch(show+"/results.csv").Body)

		server.Admin().Must(api.ShowPresent, vars{"id": id, "pollId": poll.ID})
		for _, folder := range []string{"/polls/" + poll.ID, show} {
			asJSON, asCSV := server.Fetch(folder+"/results.json"), server.Fetch(folder+"/results.csv")
			assert.JSONEq(t, `{"question": "=Who, \"really\"?", "status": "OPEN", "ballotCount": 4, "castWeight": "4", `+plainRules+`, "options": [
				{"label": "@Zoë", "votes": 1, "percent": 25, "weight": "1", "winner": null, "tied": null},
				{"label": "<b>", "votes": 3, "percent": 75, "weight": "3", "winner": null, "tied": null}]}`, asJSON.Body)
			assert.Equal(t, feedHeader+`"'=Who, ""really""?",OPEN,4,'@Zoë,1,25.00,1,,,CHOICE,1,,,,,,4,,,,`+"\n"+
				`"'=Who, ""really""?",OPEN,4,<b>,3,75.00,3,,,CHOICE,1,,,,,,4,,,,`+"\n", asCSV.Body)
			assert.Equal(t, "application/json; charset=utf-8", asJSON.Header.Get("Content-Type"))
			assert.Equal(t, "text/csv; charset=utf-8", asCSV.Header.Get("Content-Type"))
		}
		for _, path := range []string{"/polls/" + noSuchID + "/results.json", "/polls/%00/results.csv", "/shows/WRONG/results.csv"} {
			missing := server.Fetch(path)
			assert.Equal(t, http.StatusNotFound, missing.Status, path)
			assert.Equal(t, "public, max-age=1", missing.Header.Get("Cache-Control"), path)
		}
	})
}

func TestACacheAndAnyPageCanCarryTheFeed(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	poll := api.CreatePoll(server)
	path := "/polls/" + poll.ID + "/results.json"
	first := api.CallFeed(t, server, http.MethodGet, path, "Origin", "null")
	etag := first.Header.Get("ETag")
	require.Regexp(t, `^"\w+"$`, etag)
	assert.Empty(t, first.Header.Values("Vary"))
	assert.Equal(t, etag, api.CallFeed(t, server, http.MethodHead, path).Header.Get("ETag"))
	for _, held := range []string{etag, `"older", W/` + etag, "*"} {
		same := api.CallFeed(t, server, http.MethodGet, path, "If-None-Match", held)
		assert.Equal(t, http.StatusNotModified, same.Status, held)
		for _, reply := range []*kit.Reply{first, same} {
			assert.Equal(t, etag, reply.Header.Get("ETag"))
			assert.Equal(t, "public, max-age=1", reply.Header.Get("Cache-Control"))
			assert.Equal(t, "*", reply.Header.Get("Access-Control-Allow-Origin"))
		}
	}
	server.As("alice").Must(api.PollVote, poll.Ballot(0))
	assert.Contains(t, api.CallFeed(t, server, http.MethodGet, path, "If-None-Match", etag).Body, `"ballotCount":1`)

	preflight := api.CallFeed(t, server, http.MethodOptions, path,
		"Origin", "https://graphics.example", "Access-Control-Request-Method", "GET", "Access-Control-Request-Headers", "if-none-match")
	assert.Equal(t, http.StatusNoContent, preflight.Status)
	assert.Equal(t, "*", preflight.Header.Get("Access-Control-Allow-Origin"))
	assert.Equal(t, "*", preflight.Header.Get("Access-Control-Allow-Headers"))
	assert.Equal(t, http.StatusMethodNotAllowed, api.CallFeed(t, server, http.MethodPost, path).Status)
}

func TestOnlyADisplayTokenShowsHiddenCountsInTheFeed(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		display := server.As("overlay", identity.Display).Token
		refused := map[string]int{
			server.Admin().Token: http.StatusForbidden, server.As("auditor", identity.Observer).Token: http.StatusForbidden,
			server.As("alice").Token: http.StatusForbidden, server.Guest().Token: http.StatusForbidden,
			server.As("both", identity.Display, identity.Checkout).Token: http.StatusForbidden,
			display + "x": http.StatusUnauthorized,
			server.AsCaller(identity.Caller{ID: "old", Roles: []identity.Role{identity.Display}, ExpiresAt: time.Now().Add(-time.Hour)}).Token: http.StatusUnauthorized,
		}
		for _, visibility := range []string{"HIDDEN", "AFTER_CLOSE", "AFTER_VOTE"} {
			poll := api.CreatePoll(server, vars{"resultsVisibility": visibility})
			server.As("alice").Must(api.PollVote, poll.Ballot(0))
			show := api.CreateShow(server, poll)
			show.Present(poll)
			for _, folder := range []string{"/polls/" + poll.ID, "/shows/" + show.Code} {
				path := folder + "/results.json"
				public := server.Fetch(path)
				assert.Contains(t, public.Body, `"ballotCount":1,"options":[{"label":"A","votes":null,"percent":null,"weight":null,"winner":null,"tied":null}`)
				assert.Contains(t, server.Fetch(folder+"/results.csv").Body, "OPEN,1,A,,,,,,CHOICE,1,,,,,,1,,,,\n")
				assert.Equal(t, public.Body, api.CallFeed(t, server, http.MethodGet, path, "Authorization", "Bearer "+display).Body, "a cache keeps this reply for all")

				shown := server.Fetch(path + "?token=" + display)
				assert.Contains(t, shown.Body, `{"label":"A","votes":1,"percent":100,"weight":"1","winner":null,"tied":null}`)
				assert.Equal(t, "no-store", shown.Header.Get("Cache-Control"))
				for token, status := range refused {
					reply := server.Fetch(path + "?token=" + token)
					assert.Equal(t, status, reply.Status, reply)
					assert.Equal(t, "no-store", reply.Header.Get("Cache-Control"))
					assert.NotContains(t, reply.Body+server.Log(), token)
				}
			}
		}
		assert.Equal(t, "no-store", server.Fetch("/polls/"+noSuchID+"/results.json?token="+display).Header.Get("Cache-Control"))

		// A failure is the one thing that the feed logs.
		site.Exec("ALTER TABLE shows RENAME TO elsewhere")
		assert.Equal(t, http.StatusInternalServerError, server.Fetch("/shows/GALA/results.json?token="+display).Status)
		assert.Contains(t, server.Log(), "internal error")
		assert.NotContains(t, server.Log(), display)
	})
}

func TestTheFeedsCallersShareOneRead(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	poll := api.CreatePoll(server)
	server.Admin().Must(api.PollClose, vars{"id": poll.ID})
	// With no head in Redis the poll is read from SQL, where a lock shows how many reads there are.
	site.FlushRedis()
	unlock := api.HoldLock(t, site, "LOCK TABLE polls")
	const feedReads = `pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE 'SELECT * FROM "polls" WHERE id IN%'`
	outcomes := api.PileUp(t, server.Endpoint, 80, func(i int) *kit.Reply {
		reply := server.Fetch("/polls/" + poll.ID + []string{"/results.json", "/results.csv"}[i%2])
		assert.Contains(t, reply.Body, "CLOSED")
		return reply
	})
	kit.Eventually(t, "the read waits", func() bool { return site.Count(feedReads) > 0 })
	assert.Equal(t, 1, site.Count(feedReads))
	unlock()
	outcomes()
}

func TestTheFeedsRowsAreAFlatListWithLabelsAsWritten(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	poll := api.AbstainLeads(server, vars{"resultsVisibility": "HIDDEN"})
	show := api.CreateShow(server, poll)
	path := "/shows/" + show.Code + "/rows.json"
	assert.Equal(t, "[]", server.Fetch(path).Body)
	show.Present(poll)
	shown := path + "?token=" + server.As("overlay", identity.Display).Token
	read := func(path, fields string) string { return gjson.Get(server.Fetch(path).Body, fields).Raw }
	assert.JSONEq(t, `{"pollId": "`+poll.ID+`", "question": "Which?", "status": "OPEN", "final": false, "ballotCount": 6, "optionId": "`+poll.Options[0]+`",
		"label": "+1", "imageUrl": "https://example.com/1.png", "votes": 1, "percent": 16.7, "rank": 1, "winner": null,
		"weight": "1", "tied": null, "castWeight": "6", `+plainRules+`}`, read(shown, "0"))

	server.Admin().Must(api.PollClose, vars{"id": poll.ID})
	server.Admin().Must(api.PollFinalize, vars{"id": poll.ID})
	assert.Equal(t, `[["+1",1,true,true],["@ada",1,true,true],["Nobody",3,false,true],["Abstain",null,false,true]]`, read(shown, "#.[label,rank,winner,final]"))
	hidden := "[" + strings.Repeat(",[null,null,null,null]", 4)[1:] + "]"
	assert.Equal(t, hidden, read("/polls/"+poll.ID+"/rows.json", "#.[votes,percent,rank,winner]"), "a rank would give the counts away")
}

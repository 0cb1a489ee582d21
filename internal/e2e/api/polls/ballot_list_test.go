package polls

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const castForReceipt = `mutation($id: ID!, $options: [ID!]!, $key: String, $for: ID) { pollVote(id: $id, optionIds: $options, idempotencyKey: $key, onBehalfOf: $for) {
	ballot { receipt optionIds } poll { mean options { votes weight percent } } ` + api.RefusalFields + ` } }`

func TestAVoterFindsTheirReceiptInTheListAndRecountsIt(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		server, voters := servers[0], api.ManyVoters(3)
		poll := api.CreatePoll(server, api.Labelled("=Ada", "Grace, H.", "A|B"), vars{"secret": true, "voterIds": voters, "seats": 2, "maxChoices": 2})
		path, lines := "/polls/"+poll.ID+"/ballots.csv", []string{}
		for i, ballot := range []struct {
			positions []int
			labels    string
		}{{[]int{2, 0}, `'=Ada|A\|B`}, {[]int{1}, `"Grace, H."`}, {[]int{0}, "'=Ada"}} {
			receipt := server.As(voters[i]).Must(castForReceipt, poll.Ballot(ballot.positions...)).Text("pollVote.ballot.receipt")
			slices.Sort(ballot.positions)
			lines = append(lines, receipt+","+strings.Join(poll.Ballot(ballot.positions...)["options"].([]string), "|")+","+ballot.labels+"\n")
		}
		early := api.CallFeed(t, server, http.MethodGet, path, "Authorization", "Bearer "+server.Admin().Token)
		assert.Equal(t, http.StatusForbidden, early.Status, early)
		assert.Equal(t, "no-store", server.Fetch(path).Header.Get("Cache-Control"), "a cached refusal would outlast the close")

		server.Admin().Must(api.PollClose, vars{"id": poll.ID})
		slices.Sort(lines)
		list := servers[1].Fetch(path)
		assert.Equal(t, "receipt,option_ids,option_labels\n"+strings.Join(lines, ""), list.Body)
		assert.Equal(t, "text/csv; charset=utf-8", list.Header.Get("Content-Type"))
		digest := fmt.Sprintf("%x", sha256.Sum256([]byte(list.Body)))
		assert.JSONEq(t, `{"ballotsDigest":"`+digest+`","options":[{"votes":2},{"votes":1},{"votes":1}]}`, poll.Fields(server.Anonymous(), "ballotsDigest options { votes }"))
		assert.Equal(t, digest, api.Exported(t, site, "results", "--poll", poll.ID)["ballots_digest"][0])
		assert.Equal(t, http.StatusNotModified, api.CallFeed(t, server, http.MethodGet, path, "If-None-Match", list.Header.Get("ETag")).Status)

		// A hall's requests after the first cost no read of the list.
		site.Exec("ALTER TABLE sealed_ballots RENAME TO elsewhere")
		assert.Equal(t, list.Body, servers[1].Fetch(path).Body)
		site.Exec("ALTER TABLE elsewhere RENAME TO sealed_ballots")
	})
}

func TestTheListIsForWhoeverMaySeeTheResult(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	poll := closedWith(t, server, vars{"secret": true, "voterIds": api.ManyVoters(2), "resultsVisibility": "HIDDEN"}, 1, 1)
	path, display := "/polls/"+poll.ID+"/ballots.csv", server.As("overlay", identity.Display)
	for caller, status := range map[*kit.Client]int{
		server.Admin(): http.StatusOK, server.As("auditor", identity.Observer): http.StatusOK, display: http.StatusOK,
		server.As(api.ManyVoters(1)[0]): http.StatusForbidden, server.As("mod", identity.Moderator): http.StatusForbidden,
		server.WithToken("wrong"): http.StatusUnauthorized,
	} {
		reply := api.CallFeed(t, server, http.MethodGet, path, "Authorization", "Bearer "+caller.Token)
		assert.Equal(t, status, reply.Status, caller.ID)
		assert.Equal(t, "no-store", reply.Header.Get("Cache-Control"), caller.ID)
	}
	for other, status := range map[string]int{
		path + "?token=" + display.Token: http.StatusOK, path + "?token=" + server.Admin().Token: http.StatusForbidden, path: http.StatusForbidden,
		"/polls/" + closedWith(t, server, nil, 1).ID + "/ballots.csv": http.StatusNotFound, "/polls/" + noSuchID + "/ballots.csv": http.StatusNotFound,
	} {
		assert.Equal(t, status, server.Fetch(other).Status, other)
	}
	assert.Contains(t, api.CallFeed(t, server, http.MethodOptions, path).Header.Values("Access-Control-Allow-Headers"), "Authorization")

	server.Admin().Must(api.PollUpdate, poll.Update(vars{"resultsVisibility": "ALWAYS"}))
	revealed := server.Fetch(path)
	assert.Equal(t, http.StatusOK, revealed.Status)
	assert.Equal(t, "public, max-age=1", revealed.Header.Get("Cache-Control"))
}

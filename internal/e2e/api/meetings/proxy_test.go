package meetings

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const castFor = `mutation($id: ID!, $options: [ID!]!, $key: String, $replaces: ID, $member: ID) {
	pollVote(id: $id, optionIds: $options, idempotencyKey: $key, replaces: $replaces, onBehalfOf: $member) {
		ballot { id receipt } poll { viewerBallotsLeft viewerBallot { id } } ` + api.RefusalFields + ` } }`

func onBehalfOf(member string, ballot vars) vars { return api.Merged(ballot, vars{"member": member}) }

// annIsProxy returns a roll on which ann is the proxy of bob and cy, and not of dee.
func annIsProxy(server *kit.Server) api.Roll {
	proxy := vars{"proxyId": "ann"}
	return api.CreateRoll(server, api.Member("ann", "1"), api.Member("bob", "2.5", proxy), api.Member("cy", "4", proxy), api.Member("dee", "8"))
}

func TestAProxysBallotIsTheMembers(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, ann := annIsProxy(server).CreatePoll(server), server.As("ann")
		cast := ann.Must(castFor, onBehalfOf("bob", poll.Keyed("k", 0)))
		assert.JSONEq(t, `{"viewerBallotsLeft":1,"viewerBallot":null}`, cast.Get("pollVote.poll").Raw, "her own ballot is still to come")
		assert.Equal(t, cast.Get("pollVote.ballot").Raw, ann.Must(castFor, onBehalfOf("bob", poll.Keyed("k", 0))).Get("pollVote.ballot").Raw)
		api.AssertRefused(t, server.As("bob").Do(castFor, poll.Keyed("k", 0)), "ALREADY_VOTED")

		server.As("cy").Must(castFor, poll.Keyed("k", 1))
		api.AssertRefused(t, ann.Do(castFor, onBehalfOf("cy", poll.Keyed("k", 1))), "ALREADY_VOTED")
		assert.JSONEq(t, `[{"voterId":"bob","castBy":"ann","weight":"2.5"},{"voterId":"cy","castBy":null,"weight":"4"}]`,
			server.Admin().Must(`query($id: ID) { votes(filter: {pollId: $id}) { nodes { voterId castBy weight } } }`, vars{"id": poll.ID}).Get("votes.nodes").Raw)
		api.AssertVerifiedAfterReset(t, site)
	})
}

func TestOnlyAProxyLearnsAnythingOfAMember(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		roll := annIsProxy(server)
		poll, ann := roll.CreatePoll(server), server.As("ann")
		server.As("dee").Must(castFor, poll.Ballot(0))
		ann.Must(castFor, onBehalfOf("bob", poll.Keyed("k", 0)))
		server.Admin().Must(`mutation { userBan(userId: "cy", reason: "test") { ` + api.RefusalFields + ` } }`)

		for _, member := range []string{"dee", "nobody", "ann"} {
			api.AssertRefused(t, ann.Do(castFor, onBehalfOf(member, poll.Ballot(0))), "NOT_ELIGIBLE", "onBehalfOf")
		}
		for _, member := range []string{"bob", "cy"} {
			api.AssertRefused(t, server.As("dee").Do(castFor, onBehalfOf(member, poll.Keyed("k", 0))), "NOT_ELIGIBLE", "onBehalfOf")
		}
		api.AssertRefused(t, ann.Do(castFor, onBehalfOf("bob", api.CreatePoll(server).Ballot(0))), "NOT_ELIGIBLE", "onBehalfOf")
		api.AssertRefused(t, ann.Do(castFor, onBehalfOf("cy", poll.Ballot(0))), "BANNED", "onBehalfOf")
		assert.Equal(t, []int{2, 2}, poll.Totals(ann))
	})
}

func TestAMemberReplacesAProxysBallotAndNeverTheReverse(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		roll := annIsProxy(server)
		poll, ann, bob := roll.CreatePoll(server, vars{"allowChange": true}), server.As("ann"), server.As("bob")
		first := ann.Must(castFor, onBehalfOf("bob", poll.Keyed("1", 0))).Text("pollVote.ballot.id")
		second := ann.Must(castFor, onBehalfOf("bob", poll.Change(first, "2", 1))).Text("pollVote.ballot.id")
		server.Admin().Must(api.RollUpdate, roll.Put(api.Member("bob", "100")))
		own := bob.Must(castFor, poll.Change(second, "2", 2)).Text("pollVote.ballot.id")

		api.AssertRefused(t, ann.Do(castFor, onBehalfOf("bob", poll.Change(own, "3", 0))), "NOT_VOTED", "replaces")
		assert.JSONEq(t, `{"castWeight":"2.5","eligibleWeight":"15.5","options":[{"weight":"0"},{"weight":"0"},{"weight":"2.5"}]}`,
			poll.Fields(bob, "castWeight eligibleWeight options { weight }"), "a change keeps the weight that was voted with")
		api.AssertVerified(t, site)
	})
}

func TestAMemberCannotGetTheReceiptOfAProxysKey(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, key := annIsProxy(server).CreatePoll(server, vars{"secret": true, "weighted": false}), strings.Repeat("k", 20)
		assert.Len(t, server.As("ann").Must(castFor, onBehalfOf("bob", poll.Keyed(key, 0))).Text("pollVote.ballot.receipt"), 16)

		api.AssertRefused(t, server.As("bob").Do(castFor, poll.Keyed(key, 0)), "ALREADY_VOTED")
		api.AssertRefused(t, server.As("bob").Do(castFor, poll.Keyed("by proxy:"+key, 0)), "CONFLICT", "idempotencyKey")
	})
}

func TestTheLargestWeightsAddUpExactlyThroughVoids(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		const weights = "castWeight options { weight }"
		server := site.Start()
		poll := api.CreateRoll(server, api.Member("ann", "999999999.9998"), api.Member("bob", "0.0001"), api.Member("cy", "0.0001")).CreatePoll(server, vars{"maxChoices": 2})
		other := api.CreatePoll(server)
		server.As("ann").Must(castFor, poll.Ballot(0, 2))
		server.As("bob").Must(castFor, poll.Ballot(0))
		server.As("bob").Must(castFor, other.Ballot(0))
		both := `{"castWeight":"999999999.9999","options":[{"weight":"999999999.9999"},{"weight":"0"},{"weight":"999999999.9998"}]}`
		assert.JSONEq(t, both, poll.Fields(server.Anonymous(), weights))
		api.AssertVerified(t, site)

		flip := func(name string) {
			server.Admin().Must(`mutation { ` + name + `(filter: {voterIds: ["ann"]}, atMost: 1, reason: "test") { ` + api.RefusalFields + ` } }`)
		}
		flip("votesVoid")
		assert.JSONEq(t, `{"castWeight":"0.0001","options":[{"weight":"0.0001"},{"weight":"0"},{"weight":"0"}]}`, poll.Fields(server.Anonymous(), weights))
		flip("votesRestore")
		site.FlushRedis()
		assert.JSONEq(t, both, poll.Fields(server.Anonymous(), weights))

		site.Exec("UPDATE votes SET weight = 2 WHERE weight = 1")
		assert.Contains(t, site.Run("verify").Stdout, "poll "+poll.ID+": weights")
	})
}

func TestNobodyCastsAnErasedMembersBallot(t *testing.T) {
	server := kit.Embedded(t).Start()
	poll := api.CreateRoll(server, api.Member("leaver", "2", vars{"proxyId": "pat"})).CreatePoll(server)
	server.Admin().Must(api.UserErase, api.UserID("leaver"))
	standIn := server.As("pat").Must(`query($id: ID!) { poll(id: $id) { viewerRepresents { userId } } }`, vars{"id": poll.ID}).Text("poll.viewerRepresents.0.userId")
	api.AssertRefused(t, server.As("pat").Do(castFor, onBehalfOf(standIn, poll.Ballot(0))), "BANNED", "onBehalfOf")
	// Passes that are made for a whole roll include one for the stand-in.
	api.AssertRefused(t, server.As(standIn).Do(castFor, poll.Ballot(0)), "BANNED")
}

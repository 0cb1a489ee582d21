package meetings

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const voteForMember = `mutation($id: ID!, $options: [ID!]!, $key: String, $member: ID!) {
	pollVote(id: $id, optionIds: $options, idempotencyKey: $key, onBehalfOf: $member) { ballot { id } ` + api.RefusalFields + ` } }`

func assertEligible(t *testing.T, server *kit.Server, poll api.Poll, count int, weight string) {
	t.Helper()
	assert.JSONEq(t, fmt.Sprintf(`{"eligibleCount":%d,"eligibleWeight":%q}`, count, weight), poll.Fields(server.Admin(), "eligibleCount eligibleWeight"))
}

func TestAChangeOfARollReachesThePollsThatHaveNotClosed(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		a, b, admin := servers[0], servers[1], servers[0].Admin()
		roll := api.CreateRoll(a, api.Member("ann", "10"), api.Member("bob", "20"), api.Member("cy", "30"))
		open, draft, unweighted := roll.CreatePoll(a), roll.CreatePoll(a, vars{"draft": true}), roll.CreatePoll(a, vars{"weighted": false})
		closed, extended := roll.CreatePoll(a), roll.CreatePoll(a)
		admin.Must(api.PollClose, vars{"id": closed.ID})
		admin.Must(api.PollClose, vars{"id": extended.ID})
		b.As("ann").Must(api.PollVote, open.Ballot(0))
		b.As("bob").Must(api.PollVote, open.Ballot(0))

		admin.Must(api.RollUpdate, roll.Update(vars{"remove": []string{"bob", "cy"}, "put": []vars{api.Member("ann", "1"), api.Member("dee", "0.5")}}))
		// This comes first, since a read would bring the server's copy of the roll up to date.
		api.AssertRefused(t, b.As("cy").Do(api.PollVote, open.Ballot(0)), "NOT_ELIGIBLE")
		assertEligible(t, b, open, 3, "30.5")
		assertEligible(t, b, draft, 2, "1.5")
		assertEligible(t, b, unweighted, 2, "2")
		assertEligible(t, b, closed, 3, "60")
		for user, want := range map[string]string{"ann": `"10"`, "dee": `"0.5"`, "cy": "null"} {
			assert.JSONEq(t, `{"viewerWeight":`+want+`}`, open.Fields(b.As(user), "viewerWeight"))
		}
		assert.JSONEq(t, `{"viewerWeight":"1"}`, unweighted.Fields(b.As("dee"), "viewerWeight"))
		assert.JSONEq(t, `{"viewerWeight":null}`, open.Fields(api.NamedGuest(b.Endpoint, "dee"), "viewerWeight"))
		assert.JSONEq(t, `{"nonVoters":{"nodes":[{"userId":"dee"}]},"voterIds":null}`, open.Fields(admin, "nonVoters { nodes { userId } } voterIds"))
		b.As("dee").Must(api.PollVote, open.Ballot(0))

		api.VotesChanged(a, api.VoidVotes, open.VotesOf("ann", "bob"))
		assertEligible(t, b, open, 2, "1.5")
		api.VotesChanged(a, api.RestoreVotes, open.VotesOf("ann", "bob"))
		assertEligible(t, b, open, 3, "30.5")

		admin.Must(api.PollOpen, vars{"id": closed.ID})
		assertEligible(t, b, closed, 2, "1.5")
		admin.Must(api.PollUpdate, extended.Update(vars{"closesAt": api.FromNow(time.Hour), "reopen": true}))
		assertEligible(t, b, extended, 2, "1.5")
		assert.Equal(t, 1, site.Count("roll_versions"))
		api.AssertVerified(t, site)
	})
}

func TestAProxyWhoIsNotedAtTheDoorSeesWhomTheyRepresent(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		const represents = "viewerRepresents { userId weight hasVoted ballot { optionIds } }"
		server := site.Start()
		roll := api.CreateRoll(server, api.Member("ann", "2"), api.Member("bob", "3"), api.Member("cy", "4"), api.Member("dee", "5"))
		poll, proxy := roll.CreatePoll(server), server.As("pat")
		assert.JSONEq(t, `{"viewerRepresents":[]}`, poll.Fields(proxy, represents))
		server.As("ann").Must(api.PollVote, poll.Ballot(0))
		clerks := []string{"ann", "bob", "cy"}
		assert.Equal(t, map[string]int{kit.OK: 3}, api.AtOnce(3, func(i int) *kit.Reply {
			return server.Admin().Do(api.RollUpdate, roll.Put(vars{"userId": clerks[i], "proxyId": "pat"}))
		}))
		proxy.Must(voteForMember, poll.Ballot(1), vars{"member": "bob"})
		assert.JSONEq(t, `{"viewerRepresents":[{"userId":"ann","weight":"2","hasVoted":true,"ballot":null},
			{"userId":"bob","weight":"3","hasVoted":true,"ballot":{"optionIds":["`+poll.Options[1]+`"]}},
			{"userId":"cy","weight":"4","hasVoted":false,"ballot":null}]}`, poll.Fields(proxy, represents))
		assert.JSONEq(t, `{"viewerRepresents":[],"roll":null}`, poll.Fields(api.NamedGuest(server.Endpoint, "pat"), represents+" roll { name }"))
		assert.JSONEq(t, `{"roll":{"name":"Members"}}`, poll.Fields(server.Admin(), "roll { name }"))
	})
}

func TestAPollMovesBetweenARollAListAndNeither(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, roll := server.Admin(), api.CreateRoll(server, api.Member("ann", "2", vars{"proxyId": "pat"}))
		api.AssertRefused(t, admin.Do(api.PollCreate, api.PollInput(vars{"rollId": "none"})), "NOT_FOUND", "input", "rollId")
		poll := api.CreatePoll(server, vars{"voterIds": []string{"bob", "cy"}})
		api.AssertRefused(t, admin.Do(api.PollUpdate, poll.Update(vars{"rollId": roll})), "INVALID", "input", "rollId")
		for range 2 {
			admin.Must(api.PollUpdate, poll.Update(vars{"rollId": roll, "voterIds": nil}))
			assertEligible(t, server, poll, 1, "2")
		}
		admin.Must(api.PollUpdate, poll.Update(vars{"weighted": false}))
		assertEligible(t, server, poll, 1, "1")
		admin.Must(api.PollUpdate, poll.Update(vars{"weighted": true}))
		assertEligible(t, server, poll, 1, "2")

		admin.Must(api.PollUpdate, poll.Update(vars{"rollId": nil, "voterIds": []string{"ann"}}))
		assert.JSONEq(t, `{"viewerRepresents":[]}`, poll.Fields(server.As("pat"), "viewerRepresents { userId }"))
		admin.Must(api.PollUpdate, poll.Update(vars{"rollId": roll, "voterIds": nil}))
		assert.JSONEq(t, `{"viewerRepresents":[{"userId":"ann"}]}`, poll.Fields(server.As("pat"), "viewerRepresents { userId }"))
		admin.Must(api.PollUpdate, poll.Update(vars{"rollId": nil}))
		assert.JSONEq(t, `{"eligibleWeight":null,"nonVoters":null}`, poll.Fields(admin, "eligibleWeight nonVoters { totalCount }"))
		api.AssertRefused(t, server.As("pat").Do(voteForMember, poll.Ballot(0), vars{"member": "ann"}), "NOT_ELIGIBLE")
		server.As("anyone").Must(api.PollVote, poll.Ballot(0))
		api.AssertVerified(t, site)
	})
}

func TestARemovedRollStaysWithItsClosedPolls(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, roll := server.Admin(), api.CreateRoll(server, api.Member("ann", "2"))
		poll := roll.CreatePoll(server)
		api.AssertRefused(t, admin.Do(api.RollRemove, vars{"id": roll}), "LOCKED", "id")
		admin.Must(api.PollClose, vars{"id": poll.ID})
		admin.Must(api.RollRemove, vars{"id": roll})
		admin.Must(api.PollOpen, vars{"id": poll.ID})
		server.As("ann").Must(api.PollVote, poll.Ballot(0))
		assert.JSONEq(t, `{"roll":null,"castWeight":"2"}`, poll.Fields(admin, "roll { id } castWeight"))
		api.AssertRefused(t, admin.Do(api.PollCreate, api.PollInput(vars{"rollId": roll})), "NOT_FOUND", "input", "rollId")
		api.AssertVerified(t, site)
	})
}

func TestASecretPollTakesUnequalWeightsOnlyUnweighted(t *testing.T) {
	server := kit.Embedded(t).Start()
	admin := server.Admin()
	equal, unequal := api.CreateRoll(server, api.Member("ann", "2"), api.Member("bob", "2")), api.CreateRoll(server, api.Member("ann", "2"), api.Member("bob", "3"))
	secret := equal.CreatePoll(server, vars{"secret": true})
	for _, reply := range []*kit.Reply{
		admin.Do(api.PollCreate, api.PollInput(vars{"rollId": unequal, "secret": true})),
		admin.Do(api.PollUpdate, secret.Update(vars{"rollId": unequal})),
		admin.Do(api.PollUpdate, unequal.CreatePoll(server).Update(vars{"secret": true})),
	} {
		api.AssertRefused(t, reply, "INVALID", "input", "weighted")
	}
	unequal.CreatePoll(server, vars{"secret": true, "weighted": false})
	admin.Must(api.RollUpdate, equal.Put(api.Member("bob", "9")))
	admin.Must(api.PollUpdate, secret.Update(vars{"listed": true}))
	assertEligible(t, server, secret, 2, "2")
}

func TestAPollsEligibleWeightStaysWithinWhatLuaAddsExactly(t *testing.T) {
	server := kit.Embedded(t).Start()
	roll := api.CreateRoll(server, api.Member("0", "1000000000"))
	poll := roll.CreatePoll(server)
	for i := range 9 {
		server.As(fmt.Sprint(i)).Must(api.PollVote, poll.Ballot(0))
		reply := server.Admin().Do(api.RollUpdate, roll.Update(vars{"remove": []string{fmt.Sprint(i)}, "put": []vars{api.Member(fmt.Sprint(i+1), "1000000000")}}))
		assert.Equal(t, i == 8, reply.Outcome() == "INVALID", reply)
	}
	assertEligible(t, server, poll, 9, "9000000000")
}

func TestARollHasFiveHundredUnclosedPollsAtMost(t *testing.T) {
	site := kit.Real(t)
	server := site.Start()
	admin, roll := server.Admin(), api.CreateRoll(server, api.Member("ann", "2"))
	closed, last := roll.CreatePoll(server), api.Poll{}
	admin.Must(api.PollClose, vars{"id": closed.ID})
	for range 500 {
		last = roll.CreatePoll(server)
	}
	api.AssertRefused(t, admin.Do(api.PollCreate, api.PollInput(vars{"rollId": roll})), "INVALID")
	api.AssertRefused(t, admin.Do(api.PollOpen, vars{"id": closed.ID}), "INVALID")
	// The closed poll does not fit into the same hold as the others.
	admin.Must(api.UserErase, api.UserID("ann"))
	assert.Zero(t, site.Count(`roll_versions WHERE members LIKE '%"ann"%'`))
	admin.Must(api.RollUpdate, roll.Put(vars{"userId": "bob"}))
	assertEligible(t, server, last, 2, "3")
	api.AssertVerified(t, site)
}

func TestNoPollMissesAChangeOfItsRollOnAnotherServer(t *testing.T) {
	site := kit.Real(t)
	servers := site.TwoServers()
	roll := api.CreateRoll(servers[0])
	assert.Equal(t, map[string]int{kit.OK: 60}, api.AtOnce(60, func(i int) *kit.Reply {
		admin := servers[i%2].Admin()
		if i%3 == 0 {
			return admin.Do(api.PollCreate, api.PollInput(vars{"rollId": roll}))
		}
		return admin.Do(api.RollUpdate, roll.Put(vars{"userId": fmt.Sprint(i)}))
	}))
	assert.Equal(t, 20, site.Count("polls WHERE eligible_count = 40"))
	api.AssertVerified(t, site)
}

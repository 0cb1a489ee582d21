package meetings

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	everyMember = `members(first: 100) { nodes { userId name weight proxyId } }`
	membersPage = `query($id: ID!, $search: String, $after: String) { roll(id: $id) { members(search: $search, first: 2, after: $after) {
		nodes { userId } totalCount pageInfo { endCursor hasNextPage } } } }`
)

func TestARollIsCreatedOnceAndChangedFieldByField(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin := server.Admin()
		create := vars{"key": "agm", "members": []vars{api.Member(" ann\n", "33.333", vars{"name": " Ann ", "proxyId": " "}), {"userId": "bob", "proxyId": "ann"}}}
		roll := api.Roll(admin.Must(api.RollCreate, create).Text("rollCreate.roll.id"))
		assert.EqualValues(t, roll, admin.Must(api.RollCreate, create).Text("rollCreate.roll.id"))
		api.AssertRefused(t, admin.Do(api.RollCreate, create, vars{"members": []vars{{"userId": "ann"}}}), "CONFLICT", "idempotencyKey")
		assert.JSONEq(t, `{"memberCount":2,"totalWeight":"34.333","members":{"nodes":[{"userId":"ann","name":"Ann","weight":"33.333","proxyId":null},
			{"userId":"bob","name":null,"weight":"1","proxyId":"ann"}]}}`, roll.Fields(admin, "memberCount totalWeight "+everyMember))

		change := roll.Update(vars{"name": "AGM", "remove": []string{"bob"}, "put": []vars{{"userId": "ann", "proxyId": "cy"}, {"userId": "=cy", "name": "Cy"}}})
		for range 2 {
			assert.Equal(t, `["AGM",2,"34.333"]`, admin.Must(api.RollUpdate, change).Get("rollUpdate.roll.[name,memberCount,totalWeight]").Raw)
		}
		assert.Equal(t, map[string][]string{"user_id": {"ann", "'=cy"}, "name": {"Ann", "Cy"}, "weight": {"33.333", "1"}, "proxy_id": {"cy", ""}},
			api.Exported(t, site, "members", "--roll", string(roll)))
		log := admin.Must(`{ auditLog { nodes { action targetType targetName detail } } }`)
		assert.Equal(t, `["rollUpdate","ROLL","AGM"]`, log.Get("auditLog.nodes.0.[action,targetType,targetName]").Raw)
		assert.JSONEq(t, `{"name":"AGM","remove":["bob"],"put":[{"userId":"ann","proxyId":"cy"},{"userId":"=cy","renamed":true}]}`, log.Text("auditLog.nodes.0.detail"))
		assert.NotContains(t, log.Body, "Ann")

		admin.Must(api.RollUpdate, roll.Update(vars{"remove": []string{"=cy"}, "put": []vars{{"userId": "ann", "name": nil, "weight": nil, "proxyId": nil}}}))
		assert.JSONEq(t, `{"members":{"nodes":[{"userId":"ann","name":null,"weight":"1","proxyId":null}]}}`, roll.Fields(admin, everyMember))
		assert.Equal(t, 1, site.Count("roll_versions"))
		api.AssertVerified(t, site)

		admin.Must(api.RollRemove, vars{"id": roll})
		assert.Equal(t, `{"roll":null,"rolls":{"totalCount":0}}`, admin.Must(`query($id: ID!) { roll(id: $id) { id } rolls { totalCount } }`, vars{"id": roll}).Get("@this").Raw)
		api.AssertRefused(t, admin.Do(api.RollUpdate, change), "NOT_FOUND", "id")
		api.AssertRefused(t, admin.Do(api.RollCreate, create), "NOT_FOUND", "idempotencyKey")
		assert.Zero(t, site.Count("roll_versions"))
	})
}

func TestABadMemberIsNamedAndNothingChanges(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, roll := server.Admin(), api.CreateRoll(server, api.Member("ann@example.com", "2"))
		before := roll.Fields(admin, everyMember)
		for _, c := range []struct {
			member         vars
			field, message string
		}{
			{vars{"userId": " "}, "userId", "blank"},
			{vars{"userId": "a\tb"}, "userId", "tab"},
			{vars{"userId": "bob "}, "userId", "the same as an earlier"},
			{vars{"userId": "Ann@example.com"}, "userId", "letter case"},
			{vars{"userId": "cy", "proxyId": "ANN@example.com"}, "proxyId", "letter case"},
			{vars{"userId": "cy", "proxyId": "cy"}, "proxyId", "own id"},
			{vars{"userId": "cy", "name": "a\x00"}, "name", "NUL"},
			{api.Member("cy", "0"), "weight", "above 0"},
			{api.Member("cy", "0.00001"), "weight", "4 decimals"},
			{api.Member("cy", "1000000001"), "weight", "at most 1000000000"},
		} {
			reply := admin.Do(api.RollUpdate, roll.Put(vars{"userId": "bob"}, c.member))
			api.AssertRefused(t, reply, "INVALID", "input", "put", "1", c.field)
			assert.Contains(t, reply.Message(), c.message)
		}
		api.AssertRefused(t, admin.Do(api.RollUpdate, roll.Put(api.Member("cy", "999999998.0001"))), "INVALID", "input", "put")
		api.AssertRefused(t, admin.Do(api.RollUpdate, roll.Strike("Ann@example.com")), "INVALID", "input", "remove", "0")
		api.AssertRefused(t, admin.Do(api.RollUpdate, roll.Update(vars{"put": []vars{{"userId": "cy"}}, "remove": []string{"cy"}})), "INVALID", "input", "put", "0", "userId")
		api.AssertRefused(t, admin.Do(api.RollCreate, vars{"members": []vars{{"userId": "a"}, {"userId": "a"}}}), "INVALID", "input", "members", "1", "userId")
		assert.Equal(t, before, roll.Fields(admin, everyMember))

		for range 2 {
			admin.Must(api.RollUpdate, roll.Update(vars{"remove": []string{"ann@example.com"}, "put": []vars{{"userId": "Ann@example.com"}}}))
		}
	})
}

func TestMembersAreSearchedAndPagedWhileOthersAreStruckOff(t *testing.T) {
	server := kit.Embedded(t).Start()
	admin, roll := server.Admin(), api.CreateRoll(server, vars{"userId": "a"}, vars{"userId": "b", "name": "Zoë"}, vars{"userId": "ZOË2"}, vars{"userId": "d"})
	found := admin.Must(membersPage, vars{"id": roll, "search": " zoË"})
	assert.Equal(t, `[["b","ZOË2"],2,false]`, found.Get("roll.members.[nodes.#.userId,totalCount,pageInfo.hasNextPage]").Raw)

	after := admin.Must(membersPage, vars{"id": roll}).Text("roll.members.pageInfo.endCursor")
	admin.Must(api.RollUpdate, roll.Update(vars{"remove": []string{"a", "b"}, "put": []vars{{"userId": "e"}}}))
	assert.Equal(t, `[["ZOË2","d"],3,true]`, admin.Must(membersPage, vars{"id": roll, "after": after}).Get("roll.members.[nodes.#.userId,totalCount,pageInfo.hasNextPage]").Raw)
}

func TestARollHasTenThousandMembersAtMost(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		var members []vars
		for i, id := range api.ManyVoters(10000) {
			members = append(members, api.Member(id, "1.5", vars{"name": fmt.Sprint("Member ", i)}))
		}
		roll := api.CreateRoll(server, members...)
		poll := roll.CreatePoll(server)
		server.As("member-9999@example.com").Must(api.PollVote, poll.Ballot(0))
		api.AssertRefused(t, server.Admin().Do(api.RollUpdate, roll.Put(vars{"userId": "late"})), "INVALID", "input", "put")
		server.Admin().Must(api.RollUpdate, roll.Strike("member-0@example.com"))
		assert.JSONEq(t, `{"eligibleWeight":"14998.5","nonVoters":{"totalCount":9998}}`, poll.Fields(server.Admin(), "eligibleWeight nonVoters { totalCount }"))
	})
}

func TestAnErasedMemberAndProxyIsInNoRoll(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		const leaver = "leaver<&>@example.com"
		servers := site.TwoServers()
		admin := servers[0].Admin()
		create := vars{"key": "agm", "members": []vars{api.Member(leaver, "2", vars{"name": "Ms Leaver", "proxyId": "bob"}), api.Member("cy", "3", vars{"proxyId": leaver})}}
		roll := api.Roll(admin.Must(api.RollCreate, create).Text("rollCreate.roll.id"))
		closed, open := roll.CreatePoll(servers[0]), roll.CreatePoll(servers[0])
		admin.Must(api.PollClose, vars{"id": closed.ID})
		admin.Must(api.RollUpdate, roll.Put(vars{"userId": "dee", "proxyId": leaver}))
		left := api.CreateRoll(servers[0], vars{"userId": leaver})
		admin.Must(api.RollUpdate, left.Strike(leaver))
		servers[1].As(leaver).Must(api.PollVote, open.Ballot(0))
		servers[1].As(leaver).Must(voteForMember, open.Keyed(leaver+"-1", 1), vars{"member": "cy"})
		require.Contains(t, open.Fields(servers[1].As("bob"), "viewerRepresents { name }"), "Ms Leaver")
		assert.Equal(t, []string{"dee"}, admin.Must(`{ usersLike(userId: "DEE") }`).Texts("usersLike"))

		admin.Must(api.UserErase, api.UserID(leaver))
		assert.NotContains(t, strings.ToLower(strings.Join(append(site.DumpSQL(), site.DumpRedis()...), "\n")), "leaver")
		assert.JSONEq(t, `{"eligibleWeight":"6","castWeight":"5","viewerRepresents":[{"name":null,"hasVoted":true}]}`,
			open.Fields(servers[1].As("bob"), "eligibleWeight castWeight viewerRepresents { name hasVoted }"))
		assert.Equal(t, []int{2, 2}, []int{site.Count("rolls WHERE input_digest = 'erased'"), site.Count(`audit_entries WHERE detail LIKE '%"sha256":"erased"%'`)})
		api.AssertVerified(t, site)

		assert.EqualValues(t, roll, admin.Must(api.RollCreate, create).Text("rollCreate.roll.id"), "a late repeat is still one")
		api.AssertRefused(t, admin.Do(api.RollUpdate, roll.Put(vars{"userId": leaver})), "BANNED", "input", "put", "0", "userId")
		api.AssertRefused(t, admin.Do(api.RollCreate, create, vars{"key": "again"}), "BANNED", "input", "members", "0", "userId")
	})
}

func TestAMemberWhoIsHalfErasedWhenTheRollChangesCountsOnce(t *testing.T) {
	site := kit.Real(t)
	server := site.Start()
	admin, roll := server.Admin(), api.CreateRoll(server, api.Member("leaver", "2"))
	poll := roll.CreatePoll(server)
	server.As("leaver").Must(api.PollVote, poll.Keyed("leaver-1", 0))
	site.Exec("ALTER TABLE votes ADD CONSTRAINT cuts_off CHECK (idempotency_key = 'leaver-1')")
	require.NotEqual(t, kit.OK, admin.Do(api.UserErase, api.UserID("leaver")).Outcome())
	require.Zero(t, site.Count("roll_versions WHERE members LIKE '%leaver%'"))
	admin.Must(api.RollUpdate, roll.Put(vars{"userId": "bob"}))
	admin.Must(api.PollClose, vars{"id": poll.ID})
	admin.Must(api.PollFinalize, vars{"id": poll.ID})
	assertEligible(t, server, poll, 2, "3")

	site.Exec("ALTER TABLE votes DROP CONSTRAINT cuts_off")
	admin.Must(api.UserErase, api.UserID("leaver"))
	assert.NotContains(t, strings.Join(site.DumpSQL(), "\n"), "leaver")
	api.AssertVerified(t, site)
}

func TestAMemberWhoIsHalfErasedWhenAPollOpensAgainCountsOnce(t *testing.T) {
	for name, half := range map[string]struct{ table, check, leftIn string }{
		"the ballot is erased first": {"rolls", "false", "roll_versions WHERE members LIKE '%leaver%'"},
		"the member is erased first": {"votes", "idempotency_key = 'leaver-1'", "votes WHERE voter_id = 'leaver'"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := kit.Real(t)
			server := site.Start()
			admin, roll := server.Admin(), api.CreateRoll(server, api.Member("leaver", "2"), api.Member("ann", "4"))
			poll := roll.CreatePoll(server)
			server.As("leaver").Must(api.PollVote, poll.Keyed("leaver-1", 0))
			if half.table == "votes" {
				// A ballot is erased with the members that its poll has, so this one is erased late only if they lack its voter.
				admin.Must(api.RollUpdate, roll.Strike("leaver"))
			}
			admin.Must(api.PollClose, vars{"id": poll.ID})
			admin.Must(api.RollUpdate, roll.Put(api.Member("leaver", "2"), vars{"userId": "bob"}))
			site.Exec("ALTER TABLE " + half.table + " ADD CONSTRAINT cuts_off CHECK (" + half.check + ") NOT VALID")
			require.NotEqual(t, kit.OK, admin.Do(api.UserErase, api.UserID("leaver")).Outcome())
			require.Equal(t, 1, site.Count(half.leftIn))
			require.Equal(t, 1, site.Count("roll_versions WHERE members LIKE '%leaver%'")+site.Count("votes WHERE voter_id = 'leaver'"))

			for _, step := range []string{api.PollOpen, api.PollClose, api.PollFinalize} {
				admin.Must(step, vars{"id": poll.ID})
				assertEligible(t, server, poll, 3, "7")
			}
			site.Exec("ALTER TABLE " + half.table + " DROP CONSTRAINT cuts_off")
			admin.Must(api.UserErase, api.UserID("leaver"))
			assertEligible(t, server, poll, 3, "7")
			api.AssertVerified(t, site)
		})
	}
}

func TestARollIsCopiedToPostgreSQL(t *testing.T) {
	from, to := kit.Embedded(t), kit.Real(t)
	server := from.Start()
	roll := api.CreateRoll(server, api.Member("ann", "2.5", vars{"name": "安", "proxyId": "pat"}))
	poll, members := roll.CreatePoll(server), roll.Fields(server.Admin(), everyMember)
	server.Stop()
	copied := from.Run("copy", "--to", to.Settings.DatabaseURL)
	require.Zero(t, copied.Status, copied.Stderr)

	server = to.Start()
	assert.Equal(t, members, roll.Fields(server.Admin(), everyMember))
	server.As("pat").Must(voteForMember, poll.Ballot(0), vars{"member": "ann"})
	api.AssertVerified(t, to)
}

func TestVerifyNamesADamagedRoll(t *testing.T) {
	site := kit.Embedded(t)
	server := site.Start()
	roll := api.CreateRoll(server, api.Member("ann", "2"))
	poll := roll.CreatePoll(server)
	site.Exec(`UPDATE rolls SET version_id = 'other'; UPDATE polls SET eligible_weight = 1;
		INSERT INTO roll_versions (id, members) VALUES ('other', '[]'), ('stray', '[]')`)
	api.AssertDifferences(t, site,
		"roll "+string(roll)+": members: the counter in SQL is 1, the records give 0",
		"roll "+string(roll)+": weight in ten-thousandths: the counter in SQL is 20000, the records give 0",
		"version stray: no roll and no poll has these members",
		"poll "+poll.ID+": it has not closed, and does not have its roll's present members",
		"poll "+poll.ID+": eligible weight in ten-thousandths: the counter in SQL is 1, the records give 20000")
}

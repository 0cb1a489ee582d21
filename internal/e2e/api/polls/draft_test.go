package polls

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// routesThatShow counts the routes by which a caller can see the site's one listed poll, which a coupon requires.
func routesThatShow(caller *kit.Client, poll api.Poll, coupon string) (routes int) {
	read := caller.Must(`query($id: ID!, $coupon: ID!) { poll(id: $id) { id } coupon(id: $coupon) { requiresPoll { id } }
		all: polls { totalCount nodes { id } } drafts: polls(status: DRAFT) { totalCount nodes { id } }
		open: polls(status: OPEN) { totalCount nodes { id } } }`, vars{"id": poll.ID, "coupon": coupon})
	watched := caller.Watch(api.PollWatch, vars{"id": poll.ID}).Next()
	for _, seen := range []bool{!read.IsNull("poll"), !read.IsNull("coupon.requiresPoll"), !watched.IsNull("livePoll")} {
		if seen {
			routes++
		}
	}
	for _, list := range []string{"all", "drafts", "open"} {
		routes += read.Int(list+".totalCount") + read.Int(list+".nodes.#")
	}
	return routes
}

func TestOnlyTheStaffSeeADraft(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.CreatePoll(server, vars{"draft": true, "listed": true})
		coupon := api.Shop{Server: server}.Create(vars{"requiresPollId": poll.ID})
		const everyRoute = 7
		assert.Equal(t, everyRoute, routesThatShow(server.As("auditor", identity.Observer), poll, coupon))
		for _, caller := range []*kit.Client{server.Anonymous(), server.As("alice"), server.As("till", identity.Checkout), server.As("overlay", identity.Display)} {
			assert.Zero(t, routesThatShow(caller, poll, coupon), caller.ID)
		}
		assert.Equal(t, "DRAFT", poll.Read(server.Admin()).Text("poll.status"))

		watcher := server.Anonymous().Watch(api.PollWatch, vars{"id": poll.ID})
		assert.True(t, watcher.Next().IsNull("livePoll"))
		server.Admin().Must(api.PollOpen, vars{"id": poll.ID})
		watcher.UntilIs("livePoll.status", `"OPEN"`)
		assert.Equal(t, everyRoute, routesThatShow(server.Anonymous(), poll, coupon))
		server.Admin().Must(api.PollUpdate, poll.Update(vars{"draft": true}))
		watcher.UntilIs("livePoll", "null")
	})
}

func TestADraftRefusesEveryBallotAlikeWhateverItsSchedule(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		for published, input := range map[string]vars{
			"OPEN":      {"voterIds": []string{"bob"}, "ballotsPerVoter": 2},
			"SCHEDULED": {"opensAt": api.FromNow(time.Hour)},
			"CLOSED":    {"opensAt": api.FromNow(-time.Hour), "closesAt": api.FromNow(-time.Minute)},
		} {
			poll := api.CreatePoll(server, input, vars{"draft": true})
			for _, caller := range []*kit.Client{server.As("alice"), server.Guest()} {
				for _, ballot := range []vars{poll.Ballot(0), poll.Ballot(), poll.Change("1", "k", 0)} {
					assert.JSONEq(t, `{"ballot":null,"poll":null,"userErrors":[{"code":"VOTING_NOT_OPEN","message":"this poll has not opened","field":null}]}`,
						caller.Do(api.PollChange, ballot).Get("pollVote").Raw)
				}
			}
			assert.JSONEq(t, `{"status":"DRAFT","winners":null}`, poll.Fields(server.Admin(), "status winners { id }"))
			api.AssertRefused(t, server.Admin().Do(api.PollFinalize, vars{"id": poll.ID}), "INVALID")
			assert.Equal(t, published, server.Admin().Must(api.PollUpdate, poll.Update(vars{"draft": false})).Text("pollUpdate.poll.status"))
		}

		poll := api.CreatePoll(server, vars{"draft": true})
		assert.Equal(t, "DRAFT", server.Admin().Must(api.PollClose, vars{"id": poll.ID}).Text("pollClose.poll.status"))
		assert.Equal(t, `["OPEN",null]`, server.Admin().Must(api.PollOpen, vars{"id": poll.ID}).Get("pollOpen.poll.[status,closesAt]").Raw)
		server.As("alice").Must(api.PollVote, poll.Ballot(0))
	})
}

func TestTheFirstBallotLocksTheTermsEvenOnceItIsVoided(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, admin := api.CreatePoll(server), server.Admin()
		for field, value := range map[string]int{"maxChoices": 4, "ballotsPerVoter": 0} {
			api.AssertRefused(t, admin.Do(api.PollUpdate, poll.Update(vars{field: value})), "INVALID", "input", field)
		}
		terms := vars{"maxChoices": 3, "ballotsPerVoter": 2, "draft": false}
		admin.Must(api.PollUpdate, poll.Update(terms))
		api.AssertRefused(t, admin.Do(api.PollUpdate, poll.Update(vars{"options": []vars{{"label": "A"}, {"label": "B"}}})), "INVALID", "input", "options")
		server.As("alice").Must(api.PollVote, poll.Keyed("one", 0, 1, 2))
		assert.Equal(t, 1, poll.Read(server.As("alice")).Int("poll.viewerBallotsLeft"))

		admin.Must(api.VoidVotes, poll.VotesOf("alice"))
		admin.Must(api.PollUpdate, poll.Update(terms))
		for field, value := range (vars{
			"maxChoices": 1, "ballotsPerVoter": 1, "draft": true, "options": []vars{{"label": "A"}, {"label": "B"}, {"label": "C", "canWin": false}},
		}) {
			api.AssertRefused(t, admin.Do(api.PollUpdate, poll.Update(vars{field: value})), "LOCKED", "input", field)
		}
	})
}

func TestARemovedPollIsGoneAndItsRecordsStay(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, alice, creation := server.Admin(), server.As("alice"), api.Merged(api.PollInput(vars{"listed": true}), vars{"key": "k"})
		created := admin.Must(api.PollCreate, creation)
		poll := api.CreatedPoll(created)
		cast := alice.Must(api.PollVote, poll.Keyed("one", 0)).Get("pollVote.ballot").Raw
		watcher := admin.Watch(api.PollWatch, vars{"id": poll.ID})
		watcher.Next()

		assert.Equal(t, poll.ID, admin.Must(api.PollRemove, vars{"id": poll.ID}).Text("pollRemove.removedId"))
		watcher.UntilIs("livePoll", "null")
		assert.True(t, poll.Read(admin).IsNull("poll"))
		assert.Equal(t, `[0,0,0]`, admin.Must(`{ a: polls { totalCount } b: polls(status: CLOSED) { totalCount } c: polls(search: "which") { totalCount } }`).
			Get("[a.totalCount,b.totalCount,c.totalCount]").Raw)
		for _, mutation := range []string{api.PollOpen, api.PollClose, api.PollFinalize, api.PollRemove} {
			api.AssertRefused(t, admin.Do(mutation, vars{"id": poll.ID}), "NOT_FOUND", "id")
		}
		api.AssertRefused(t, admin.Do(api.VoidVotes, poll.VotesOf("alice")), "NOT_FOUND")
		api.AssertRefused(t, admin.Do(api.PollCreate, creation), "NOT_FOUND", "idempotencyKey")
		api.AssertRefused(t, admin.Do(api.CouponCreate, api.CouponInput(vars{"requiresPollId": poll.ID})), "NOT_FOUND", "input", "requiresPollId")
		api.AssertRefused(t, server.As("bob").Do(api.PollVote, poll.Ballot(0)), "NOT_FOUND", "id")
		assert.Equal(t, `[`+cast+`,null]`, alice.Must(api.PollVote, poll.Keyed("one", 0)).Get("pollVote.[ballot,poll]").Raw)

		assert.Equal(t, 1, admin.Must(api.VotesQuery, vars{"filter": vars{"pollId": poll.ID}}).Int("votes.totalCount"))
		assert.Contains(t, site.Run("export", "votes", "--poll", poll.ID).Stdout, "alice")
		assert.Equal(t, `["pollRemove","Which?"]`, admin.Must(`{ auditLog { nodes { action targetName } } }`).Get("auditLog.nodes.0.[action,targetName]").Raw)
		api.AssertVerified(t, site)
	})
}

func TestAPollThatIsFinalOrRequiredIsNotRemoved(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, final, required := server.Admin(), api.CreatePoll(server), api.CreatePoll(server)
		admin.Must(api.PollClose, vars{"id": final.ID})
		admin.Must(api.PollFinalize, vars{"id": final.ID})
		api.Shop{Server: server}.Create(vars{"requiresPollId": required.ID})
		for status, poll := range map[string]api.Poll{"CLOSED": final, "OPEN": required} {
			api.AssertRefused(t, admin.Do(api.PollRemove, vars{"id": poll.ID}), "LOCKED")
			assert.Equal(t, status, poll.Read(admin).Text("poll.status"))
		}
	})
}

func TestARemovalWaitsForACouponThatIsBeingCreated(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	servers := site.TwoServers()
	poll := api.CreatePoll(servers[0])
	awaitWaiting := func(sessions int) {
		kit.Eventually(t, "the sessions wait for their locks", func() bool {
			return site.Count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'") >= sessions
		})
	}
	var made, removed func() *kit.Reply
	// Both end by writing to the audit log, so both have made their checks unless one waits for the other.
	require.NoError(t, site.SQL().Write(t.Context(), func(tx *gorm.DB) error {
		require.NoError(t, tx.Exec("LOCK TABLE audit_entries IN SHARE MODE").Error)
		made = servers[0].Admin().Begin(api.CouponCreate, api.CouponInput(vars{"requiresPollId": poll.ID}))
		awaitWaiting(1)
		removed = servers[1].Admin().Begin(api.PollRemove, vars{"id": poll.ID})
		awaitWaiting(2)
		return nil
	}))
	assert.Equal(t, []string{kit.OK, "LOCKED"}, []string{made().Outcome(), removed().Outcome()})
}

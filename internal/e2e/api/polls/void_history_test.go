package polls

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/transport"
)

func TestAnyOneVoidCanBeUndone(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Settings.JWTNameClaim = "name"
		server := api.BehindProxy(site).Start()
		poll, admin := api.CreatePoll(server), server.AsCaller(identity.Caller{ID: "ann", Name: new("Ann Lee"), Roles: []identity.Role{identity.Admin}})
		voids := func() *kit.Reply { return admin.Must(api.VoidsQuery, vars{"id": poll.ID}) }
		server.As("a").From("203.0.113.1").Must(api.PollVote, poll.Ballot(0))
		server.As("b").From("203.0.113.2").Must(api.PollVote, poll.Ballot(1))
		server.As("c").From("198.51.100.1").Must(api.PollVote, poll.Ballot(1))

		// The two filters overlap and the reasons are the same, so neither could tell the voids apart.
		admin.Must(api.VoidVotes, poll.Filter(vars{"network": "203.0.113.0/24"}))
		admin.Must(api.VoidVotes, poll.Filter(vars{"optionId": poll.Options[1]}))
		admin.Must(api.VoidVotes, poll.Filter(vars{"voterIds": []string{"nobody"}}))
		assert.Equal(t, []int{1, 2}, voids().Ints("voids.nodes.#.count"))
		assert.Equal(t, []string{"ann", "Ann Lee", "bots", "203.0.113.0/24"}, voids().Texts("voids.nodes.1.[actorId,actorName,reason,filter.network]"))
		ofOption, ofNetwork := poll.Filter(vars{"voidId": voids().Text("voids.nodes.0.id")}), poll.Filter(vars{"voidId": voids().Text("voids.nodes.1.id")})
		assert.Equal(t, []string{"c"}, admin.Must(api.VotesQuery, ofOption).Texts("votes.nodes.#.voterId"))

		assert.Equal(t, 1, api.VotesChanged(server, api.RestoreVotes, ofOption))
		assert.Equal(t, []int{0, 1, 0}, poll.Counts(admin))
		assert.Equal(t, 1, api.VotesChanged(server, api.RestoreVotes, poll.Filter(vars{"voterIds": []string{"a"}})))
		assert.Equal(t, 1, api.VotesChanged(server, api.VoidVotes, poll.Filter(vars{"voterIds": []string{"a"}})))
		assert.Equal(t, []int{1, 0, 1}, voids().Ints("voids.nodes.#.voidedCount"))
		assert.Equal(t, 1, api.VotesChanged(server, api.RestoreVotes, ofNetwork), "a later void keeps what it took")
		assert.Zero(t, api.VotesChanged(server, api.RestoreVotes, ofNetwork))
		assert.Equal(t, []int{0, 2, 0}, poll.Counts(admin))
		api.AssertRefused(t, admin.Do(api.RestoreVotes, poll.Filter(vars{"voidId": "x"})), "INVALID", "filter", "voidId")
		api.AssertVerified(t, site)
	})
}

func TestListingVoidsIsChargedForTheVotesThatItPassesOver(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start(kit.WithLimits(transport.Limits{UserBurst: 4, UserRefill: time.Hour}))
	large, small := api.CreatePoll(server), api.CreatePoll(server)
	for _, poll := range []api.Poll{large, small} {
		server.As("bot").Must(api.PollVote, poll.Ballot(0))
		api.VotesChanged(server, api.VoidVotes, poll.Filter())
	}
	site.SeedBallots(large.ID, large.Options[0], 100_000)

	observer, other := server.As("observer", identity.Observer), server.As("other", identity.Observer)
	for range 2 {
		observer.Must(api.VoidsQuery, vars{"id": large.ID})
		other.Must(api.VoidsQuery, vars{"id": small.ID})
	}
	assert.Equal(t, "RATE_LIMITED", observer.Do(api.VoidsQuery, vars{"id": large.ID}).Outcome())
	other.Must(api.VoidsQuery, vars{"id": small.ID})
}

package upgrades

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAPollOfTheLastReleaseThatBreaksTodaysRulesOpensWhole(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Unmigrated()
		release := api.BehindProxy(site).LaunchRelease().AwaitReady()
		creation := api.Merged(api.PollInput(vars{
			"options":  []vars{{"label": "Ada"}, {"label": "Grace"}, {"label": "Abstain", "canWin": false}},
			"voterIds": []string{"Ann@Example.com", "ann@example.com", "bot", "struck", "voided"}, "maxChoices": 2, "ballotsPerVoter": 2, "allowChange": true,
		}), vars{"key": "k"})
		created := release.Admin().Must(api.PollCreate, creation)
		poll := api.CreatedPoll(created)
		both := api.CastBallot(release.As("struck"), poll.Keyed("1", 0, 2))
		api.CastBallot(release.As("voided"), poll.Keyed("1", 0))
		release.Admin().Must(api.VoidVotes, poll.VotesOf("voided"))
		api.CastBallot(release.As("bot"), poll.Keyed("1", 0))
		changing := api.CastBallot(release.As("bot").From("203.0.113.9"), poll.Keyed("2", 0))
		for _, key := range []string{"3", "4"} {
			changing = release.As("bot").Must(api.PollChange, poll.Change(changing, key, 1)).Text("pollVote.ballot.id")
		}
		list := vars{"voterIds": []string{"Ann@Example.com", "ann@example.com", "bot"}}
		release.Admin().Must(api.PollUpdate, poll.Update(list))
		release.End(syscall.SIGTERM)

		server := site.Start()
		admin := server.Admin()
		assert.JSONEq(t, `{"voterCount":2,"eligibleCount":4,"voidRevision":1}`, poll.Fields(admin, "voterCount eligibleCount voidRevision"))
		assert.Equal(t, poll.ID, admin.Must(api.PollCreate, creation).Text("pollCreate.poll.id"))
		admin.Must(api.PollUpdate, poll.Update(list))
		assert.Equal(t, both, api.CastBallot(server.As("struck"), poll.Keyed("1", 0, 2)))
		assert.Equal(t, []int{2, 1, 1}, poll.Counts(admin))
		assert.Equal(t, 1, api.VotesChanged(server, api.VoidVotes, poll.Filter(vars{"network": api.BotNetwork})))
		assert.Equal(t, []int{2, 0, 1}, poll.Counts(admin))
		api.AssertVerified(t, site)
	})
}

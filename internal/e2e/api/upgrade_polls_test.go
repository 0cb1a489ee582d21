package api

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAPollOfTheLastReleaseThatBreaksTodaysRulesOpensWhole(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Unmigrated()
		release := behindProxy(site).LaunchRelease().AwaitReady()
		creation := merged(pollInput(vars{
			"options":  []vars{{"label": "Ada"}, {"label": "Grace"}, {"label": "Abstain", "canWin": false}},
			"voterIds": []string{"Ann@Example.com", "ann@example.com", "bot", "struck", "voided"}, "maxChoices": 2, "ballotsPerVoter": 2, "allowChange": true,
		}), vars{"key": "k"})
		created := release.Admin().Must(pollCreate, creation)
		poll := testPoll{created.Text("pollCreate.poll.id"), created.Texts("pollCreate.poll.options.#.id")}
		both := castBallot(release.As("struck"), poll.keyed("1", 0, 2))
		castBallot(release.As("voided"), poll.keyed("1", 0))
		release.Admin().Must(voidVotes, poll.votesOf("voided"))
		castBallot(release.As("bot"), poll.keyed("1", 0))
		changing := castBallot(release.As("bot").From("203.0.113.9"), poll.keyed("2", 0))
		for _, key := range []string{"3", "4"} {
			changing = release.As("bot").Must(pollChange, poll.change(changing, key, 1)).Text("pollVote.ballot.id")
		}
		list := vars{"voterIds": []string{"Ann@Example.com", "ann@example.com", "bot"}}
		release.Admin().Must(pollUpdate, poll.update(list))
		release.End(syscall.SIGTERM)

		server := site.Start()
		admin := server.Admin()
		assert.JSONEq(t, `{"voterCount":2,"eligibleCount":4,"voidRevision":1}`, poll.fields(admin, "voterCount eligibleCount voidRevision"))
		assert.Equal(t, poll.id, admin.Must(pollCreate, creation).Text("pollCreate.poll.id"))
		admin.Must(pollUpdate, poll.update(list))
		assert.Equal(t, both, castBallot(server.As("struck"), poll.keyed("1", 0, 2)))
		assert.Equal(t, []int{2, 1, 1}, poll.counts(admin))
		assert.Equal(t, 1, changed(server, voidVotes, poll.filter(vars{"network": botNetwork})))
		assert.Equal(t, []int{2, 0, 1}, poll.counts(admin))
		assertVerified(t, site)
	})
}

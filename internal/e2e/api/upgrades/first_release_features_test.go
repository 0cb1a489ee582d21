package upgrades

import (
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAUserWhomTheReleaseStoredCanBeErased(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin := startUpgraded(site, loadStored(t, site, firstRelease)).Admin()
		figures, isBob := admin.Must(api.EveryFigure).Body, regexp.MustCompile(`\bbob\b`).MatchString
		require.True(t, slices.ContainsFunc(site.DumpSQL(), isBob))
		admin.Must(api.UserErase, api.UserID("bob"))
		assert.Empty(t, slices.DeleteFunc(site.DumpSQL(), func(line string) bool { return !isBob(line) }))
		assert.Equal(t, figures, admin.Must(api.EveryFigure).Body)
		api.AssertVerified(t, site)
	})
}

func TestTheReleasesRemovalsAreKnownByTheLog(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		loadStored(t, site, firstRelease)
		listed := site.Start().Admin().Must(api.RemovedArticles)
		assert.Equal(t, []string{storedArticles.removed}, listed.Texts("articles.nodes.#.id"))
		assert.Equal(t, 1, listed.Int("articles.totalCount"))
		assert.Equal(t, "ADMIN", listed.Text("articles.nodes.0.removedBy"))
	})
}

func TestAVoidThatTheReleaseMadeCanBeUndone(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := startUpgraded(site, loadStored(t, site, firstRelease))
		poll := server.poll("several")
		voids := server.Admin().Must(api.VoidsQuery, vars{"id": poll.ID})
		assert.Equal(t, []int{2}, voids.Ints("voids.nodes.#.voidedCount"))
		assert.Equal(t, 2, api.VotesChanged(server.Server, api.RestoreVotes, poll.Filter(vars{"voidId": voids.Text("voids.nodes.0.id")})))
		assert.Equal(t, []int{1}, server.Admin().Must(api.VoidsQuery, vars{"id": storedArticles.open}).Ints("voids.nodes.#.voidedCount"))
	})
}

func TestCodesThatTheReleaseStoredAreFoundAndTaken(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		u := startUpgraded(site, loadStored(t, site, firstRelease))
		u.AssertSpellings(t, u.coupon("several"), "SEVERAL-1", "several-1", "ｓｅｖｅｒａｌ－１", "Several\u20111\u200e")
	})
}

func TestAStoredPollWithWordingThatIsNowRefusedStillWorks(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		release := loadStored(t, site, firstRelease)
		site.Exec(`UPDATE polls SET question = ?, options = replace(options, '"label":"B"', '"label":"A"') WHERE question IN ('single', 'scheduled')`, "\u200e")
		u := startUpgraded(site, release)
		admin, voted, fresh := u.Admin(), u.poll("single"), u.poll("scheduled")
		assert.Equal(t, []string{"A", "A", "C"}, voted.Read(admin).Texts("poll.options.#.label"))

		for _, poll := range []api.Poll{voted, fresh} {
			wholeForm := api.Merged(api.Labelled("A", "A", "C"), vars{"question": "\u200e", "listed": true})
			assert.Equal(t, poll.Options, admin.Must(api.PollUpdate, vars{"id": poll.ID, "input": wholeForm}).Texts("pollUpdate.poll.options.#.id"))
			assert.Equal(t, 1, site.Count("polls WHERE listed AND id = ?", poll.ID))
		}
		u.As("newcomer").Must(api.PollVote, voted.Ballot(1))
		assert.Equal(t, []int{3, 2, 0}, voted.Counts(admin))

		admin.Must(api.PollUpdate, vars{"id": fresh.ID, "input": api.Merged(api.Labelled("A", "A", "C"), vars{"question": " Which? "})})
		assert.Contains(t, admin.Must(storedQueries["audit"]).Text("auditLog.nodes.0.detail"), `"question":"Which?"`)
		api.AssertRefused(t, admin.Do(api.PollUpdate, vars{"id": fresh.ID, "input": api.Labelled("A", "A", "D")}), "INVALID", "input", "options", "1", "label")
		admin.Must(api.PollUpdate, vars{"id": fresh.ID, "input": api.Labelled("A", "B", "C")})
	})
}

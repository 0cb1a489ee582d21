package operations

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestMetricsAreOnTheirOwnAddressAndTheLogIsQuiet(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Settings.MetricsAddr = "127.0.0.1:0"
		s := api.Populate(site)
		bob := s.As("bob")
		api.AssertRefused(t, bob.Do(api.ArticleVote, vars{"id": s.Article}), "ALREADY_VOTED")
		api.AssertRefused(t, s.WithToken(bob.Token+"x").Do(api.ArticleVote, vars{"id": s.Article}), "UNAUTHENTICATED")
		bob.Watch(api.PollWatch, vars{"id": s.Poll.ID}).Next()
		assert.Empty(t, s.Log())
		assert.Equal(t, http.StatusNotFound, s.Fetch("/metrics").Status)
		scrape := func() string {
			response, err := s.HTTP.Get(s.MetricsURL)
			require.NoError(t, err)
			defer response.Body.Close()
			text, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			return string(text)
		}
		// A ballot's reply does not wait for the trim.
		kit.Eventually(t, "the journal is empty", func() bool { return site.Redis().XLen(t.Context(), site.Key("poll", "journal")).Val() == 0 })
		assert.Subset(t, strings.Split(scrape(), "\n"), []string{
			`ovation_commands_total{outcome="accepted",partition="poll"} 3`,
			`ovation_commands_total{outcome="already_voted",partition="article"} 1`,
			`ovation_reply_seconds_count{partition="article"} 2`,
			`ovation_batch_commands_sum{partition="coupon"} 2`,
			`ovation_journal_entries{partition="poll"} 0`,
			`ovation_holds_total{partition="poll",purpose="change"} 1`,
			`ovation_resets_total{partition="poll"} 0`,
			"ovation_watchers 1", "ovation_slow_readers_dropped_total 0", "ovation_ready 1",
		})
		site.ForceReset("poll")
		kit.Eventually(t, "the reset is counted", func() bool { return strings.Contains(scrape(), `ovation_resets_total{partition="poll"} 1`) })
		assert.NotContains(t, s.Log(), bob.Token)
	})
}

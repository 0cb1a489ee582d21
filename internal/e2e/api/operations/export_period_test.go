package operations

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

func justAfter(t *testing.T, text string) string {
	at, err := clock.Parse(text)
	require.NoError(t, err)
	return at.Add(time.Millisecond).String()
}

func TestAPeriodNarrowsEveryExportWhoseRecordsHaveATime(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Populate(site)
		shop := api.Shop{Server: s.Server}
		coded, codes := shop.CreateWithCodes(1)
		shop.Adjust(shop.Spend(codes[0], "dave", "o2", api.USD(50)), "o2", api.USD(5), "k")
		s.Admin().Must(api.UserBan, vars{"user": "spammer"})
		for _, export := range [][]string{
			{"cast_at", "votes", "--poll", s.Poll.ID}, {"cast_at", "votes", "--article", s.Article},
			{"posted_at", "articles"}, {"claimed_at", "claims"}, {"redeemed_at", "redemptions", "--coupon", s.Coupon},
			{"adjusted_at", "adjustments"}, {"created_at", "codes", "--coupon", coded}, {"banned_at", "bans"},
		} {
			times := func(flags ...string) []string {
				return api.Exported(t, site, append(export[1:], flags...)...)[export[0]]
			}
			all := times()
			first, last := all[0], all[len(all)-1]
			assert.Equal(t, all, times("--from", first, "--until", justAfter(t, last)), export)
			assert.Empty(t, times("--until", first), export)
			assert.Empty(t, times("--from", justAfter(t, last)), export)
		}
		api.AssertStoppedWith(t, site.Run("export", "results", "--poll", s.Poll.ID, "--from", api.FromNow(0)), "records have no time")
		api.AssertStoppedWith(t, site.Run("export", "claims", "--from", api.FromNow(time.Hour), "--until", api.FromNow(0)), "--until", "must not be before")
		api.AssertStoppedWith(t, site.Run("export", "votes", "--from", api.FromNow(0)), "--poll or --article")
	})
}

func TestADownloadIsNamedForItsSubjectAndItsDays(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	s := api.Populate(site)
	asked := func(question string) string { return api.CreatePoll(s.Server, vars{"question": question}).ID }
	january := url.Values{"from": {"2027-01-01T00:00:00+08:00"}, "until": {"2027-02-01 00:00:00+08:00"}}.Encode()
	for path, name := range map[string]string{
		"results?poll=" + asked("Who \"wins\"?\r\n../Really"):  "results-Who-wins-Really.csv",
		"votes?format=xlsx&poll=" + asked("Café 茶?"):           "votes-Caf_-_.xlsx; filename*=utf-8''votes-Caf%C3%A9-%E8%8C%B6.xlsx",
		"results?poll=" + asked("🎉?"):                          "results.csv",
		"totals?" + january:                                    "totals-2027-01-01-2027-02-01.csv",
		"claims?until=2027-02-01T00:00:00Z&coupon=" + s.Coupon: "claims-Ten-off-until-2027-02-01.csv",
		"articles?group=Go":                                    "articles-go.csv",
	} {
		assert.Equal(t, "attachment; filename="+name, api.Download(t, s.Server, s.Admin(), path).Header.Get("Content-Disposition"), path)
	}
}

func TestTheResultsSayWhoWonAndWhetherThatIsFinal(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.AbstainLeads(server)
		results := func() map[string][]string { return api.Exported(t, site, "results", "--poll", poll.ID) }
		open := results()
		assert.Equal(t, []string{"true", "true", "true", "false"}, open["can_win"])
		assert.Equal(t, []string{"OPEN", "", ""}, []string{open["status"][0], open["winner"][0], open["finalized_at"][0]})

		server.Admin().Must(api.PollClose, vars{"id": poll.ID})
		closed := results()
		assert.Equal(t, []string{"true", "true", "false", "false"}, closed["winner"])
		assert.Equal(t, []string{"CLOSED", ""}, []string{closed["status"][0], closed["finalized_at"][0]})

		at := server.Admin().Must(api.PollFinalize, vars{"id": poll.ID}).Text("pollFinalize.poll.finalizedAt")
		require.NotEmpty(t, at)
		assert.Equal(t, at, results()["finalized_at"][0])
	})
}

func TestARedemptionIsInEachPeriodInWhichItMoved(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.StartClockedShop(t, site)
		id := s.Create(api.PercentOff(10), vars{"code": "TEN"})
		adjusted := s.Spend("TEN", "alice", "adjusted", api.USD(50))
		s.Spend("TEN", "bob", "refunded", api.USD(50))
		s.Spend("TEN", "carol", "untouched", api.USD(50))
		s.AdvanceClock(time.Minute)
		s.Adjust(adjusted, "adjusted", api.USD(20), "k")
		s.Cancel("bob", "refunded")
		assert.Equal(t, []string{"adjusted", "refunded"}, api.Exported(t, site, "redemptions", "--from", s.At(time.Minute))["order_id"])
		assert.Len(t, api.Exported(t, site, "redemptions", "--until", s.At(time.Minute), "--coupon", id)["order_id"], 3)
		assert.Empty(t, api.Exported(t, site, "redemptions", "--from", s.At(time.Minute), "--coupon", s.Create())["order_id"])
	})
}

func TestNoDownloadShowsAnObserverASingleUseCode(t *testing.T) {
	t.Parallel()
	s := api.Shop{Server: kit.Embedded(t).Start()}
	id, codes := s.CreateWithCodes(4)
	s.Adjust(s.Spend(codes[0], "alice", "o", api.USD(50)), "o", api.USD(5), "k")
	s.Spend(codes[1], "bob", "o", api.USD(50))
	s.Cancel("bob", "o")
	s.As("carol").Must(api.ClaimByCode, vars{"id": id, "code": codes[2]})
	observer := s.As("auditor", identity.Observer)
	assert.Equal(t, http.StatusForbidden, api.Download(t, s.Server, observer, "codes?coupon="+id).Status)
	for _, records := range []string{"claims", "redemptions", "adjustments", "totals"} {
		got := api.Download(t, s.Server, observer, records+"?coupon="+id)
		require.Contains(t, got.Body, id, records)
		for _, code := range codes {
			assert.NotContains(t, got.Body+got.Header.Get("Content-Disposition"), code, records)
		}
	}
}

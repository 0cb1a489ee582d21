package api

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/clock"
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
		s := stockUp(site)
		till := shop{s.Server}
		coded, codes := till.createWithCodes(1)
		till.adjust(till.spend(codes[0], "dave", "o2", usd(50)), "o2", usd(5), "k")
		s.Admin().Must(userBan, vars{"user": "spammer"})
		for _, export := range [][]string{
			{"cast_at", "votes", "--poll", s.poll.id}, {"cast_at", "votes", "--article", s.article},
			{"posted_at", "articles"}, {"claimed_at", "claims"}, {"redeemed_at", "redemptions", "--coupon", s.coupon},
			{"adjusted_at", "adjustments"}, {"created_at", "codes", "--coupon", coded}, {"banned_at", "bans"},
		} {
			times := func(flags ...string) []string { return exported(t, site, append(export[1:], flags...)...)[export[0]] }
			all := times()
			first, last := all[0], all[len(all)-1]
			assert.Equal(t, all, times("--from", first, "--until", justAfter(t, last)), export)
			assert.Empty(t, times("--until", first), export)
			assert.Empty(t, times("--from", justAfter(t, last)), export)
		}
		assertStoppedWith(t, site.Run("export", "results", "--poll", s.poll.id, "--from", fromNow(0)), "records have no time")
		assertStoppedWith(t, site.Run("export", "claims", "--from", fromNow(time.Hour), "--until", fromNow(0)), "--until", "must not be before")
		assertStoppedWith(t, site.Run("export", "votes", "--from", fromNow(0)), "--poll or --article")
	})
}

func TestADownloadIsNamedForItsSubjectAndItsDays(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	s := stockUp(site)
	asked := func(question string) string { return createPoll(s.Server, vars{"question": question}).id }
	january := url.Values{"from": {"2027-01-01T00:00:00+08:00"}, "until": {"2027-02-01 00:00:00+08:00"}}.Encode()
	for path, name := range map[string]string{
		"results?poll=" + asked("Who \"wins\"?\r\n../Really"):  "results-Who-wins-Really.csv",
		"votes?format=xlsx&poll=" + asked("Café 茶?"):           "votes-Caf_-_.xlsx; filename*=utf-8''votes-Caf%C3%A9-%E8%8C%B6.xlsx",
		"results?poll=" + asked("🎉?"):                          "results.csv",
		"totals?" + january:                                    "totals-2027-01-01-2027-02-01.csv",
		"claims?until=2027-02-01T00:00:00Z&coupon=" + s.coupon: "claims-Ten-off-until-2027-02-01.csv",
		"articles?group=Go":                                    "articles-go.csv",
	} {
		assert.Equal(t, "attachment; filename="+name, download(t, s.Server, s.Admin(), path).Header.Get("Content-Disposition"), path)
	}
}

func TestTheResultsSayWhoWonAndWhetherThatIsFinal(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := abstainLeads(server)
		results := func() map[string][]string { return exported(t, site, "results", "--poll", poll.id) }
		open := results()
		assert.Equal(t, []string{"true", "true", "true", "false"}, open["can_win"])
		assert.Equal(t, []string{"OPEN", "", ""}, []string{open["status"][0], open["winner"][0], open["finalized_at"][0]})

		server.Admin().Must(pollClose, vars{"id": poll.id})
		closed := results()
		assert.Equal(t, []string{"true", "true", "false", "false"}, closed["winner"])
		assert.Equal(t, []string{"CLOSED", ""}, []string{closed["status"][0], closed["finalized_at"][0]})

		at := server.Admin().Must(finalizeAndTell, vars{"id": poll.id}).Text("pollFinalize.poll.finalizedAt")
		require.NotEmpty(t, at)
		assert.Equal(t, at, results()["finalized_at"][0])
	})
}

const finalizeAndTell = `mutation($id: ID!) { pollFinalize(id: $id) { poll { finalizedAt } userErrors { code } } }`

// abstainLeads returns a poll whose options have 1, 1, 0 and 4 votes. The last cannot win.
func abstainLeads(server *kit.Server, fields ...vars) testPoll {
	options := []vars{{"label": "+1", "imageUrl": "https://example.com/1.png"}, {"label": "@ada"}, {"label": "Nobody"}, {"label": "Abstain", "canWin": false}}
	poll := createPoll(server, append(fields, vars{"options": options})...)
	for voter, position := range map[string]int{"a": 0, "b": 1, "c": 3, "d": 3, "e": 3, "f": 3} {
		server.As(voter).Must(pollVote, poll.ballot(position))
	}
	return poll
}

func TestARedemptionIsInEachPeriodInWhichItMoved(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := startClockedShop(t, site)
		id := s.create(percentOff(10), vars{"code": "TEN"})
		adjusted := s.spend("TEN", "alice", "adjusted", usd(50))
		s.spend("TEN", "bob", "refunded", usd(50))
		s.spend("TEN", "carol", "untouched", usd(50))
		s.AdvanceClock(time.Minute)
		s.adjust(adjusted, "adjusted", usd(20), "k")
		s.cancel("bob", "refunded")
		assert.Equal(t, []string{"adjusted", "refunded"}, exported(t, site, "redemptions", "--from", s.at(time.Minute))["order_id"])
		assert.Len(t, exported(t, site, "redemptions", "--until", s.at(time.Minute), "--coupon", id)["order_id"], 3)
		assert.Empty(t, exported(t, site, "redemptions", "--from", s.at(time.Minute), "--coupon", s.create())["order_id"])
	})
}

func TestNoDownloadShowsAnObserverASingleUseCode(t *testing.T) {
	t.Parallel()
	s := shop{kit.Embedded(t).Start()}
	id, codes := s.createWithCodes(4)
	s.adjust(s.spend(codes[0], "alice", "o", usd(50)), "o", usd(5), "k")
	s.spend(codes[1], "bob", "o", usd(50))
	s.cancel("bob", "o")
	s.As("carol").Must(claimByCode, vars{"id": id, "code": codes[2]})
	observer := s.As("auditor", identity.Observer)
	assert.Equal(t, http.StatusForbidden, download(t, s.Server, observer, "codes?coupon="+id).Status)
	for _, records := range []string{"claims", "redemptions", "adjustments", "totals"} {
		got := download(t, s.Server, observer, records+"?coupon="+id)
		require.Contains(t, got.Body, id, records)
		for _, code := range codes {
			assert.NotContains(t, got.Body+got.Header.Get("Content-Disposition"), code, records)
		}
	}
}

package operations

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func daysAgo(days int) int64 { return time.Now().AddDate(0, 0, -days).UnixMilli() }

func TestOldNetworksAreErasedFromTheAuditLog(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := api.BehindProxy(site).Start()
		poll := api.CreatePoll(server)
		server.As("bot").From("203.0.113.7").Must(api.PollVote, poll.Ballot(0))
		server.Admin().Must(api.VoidVotes, poll.Filter(vars{"network": "203.0.113.0/24"}), vars{"reason": "Bots <at> 203.0.113.7, app 1.2.3.4"})
		server.Admin().Must(api.RestoreVotes, poll.Filter(vars{"network": "198.51.100.9", "until": "2030-01-02T03:04:05Z"}))
		server.Admin().Must(api.VoidVotes, poll.Filter(vars{"voterIds": []string{`"network":"x"`}}))
		site.Exec("UPDATE audit_entries SET at = ?", daysAgo(91))
		server.Admin().Must(api.VoidVotes, poll.Filter(vars{"network": "192.0.2.1"}))
		site.Exec("UPDATE audit_entries SET at = ? WHERE at > ?", daysAgo(89), daysAgo(1))
		before := server.Admin().Must(api.AuditQuery).Texts("auditLog.nodes.#.detail")
		server.Stop()

		admin := site.Start().Admin()
		kit.Eventually(t, "both old networks are gone", func() bool { return site.Count("audit_entries WHERE detail LIKE '%erased%'") == 2 })
		filter := `{"filter":{"pollId":"` + poll.ID + `","network":"erased"`
		assert.Equal(t, []string{
			before[0], before[1],
			filter + `,"until":"2030-01-02T03:04:05Z"},"atMost":100000,"reason":"a mistake","count":0}`,
			filter + `},"atMost":100000,"reason":"Bots <at> erased, app 1.2.3.4","count":1}`,
			before[4],
		}, admin.Must(api.AuditQuery).Texts("auditLog.nodes.#.detail"))
		assert.Equal(t, []string{"Bots <at> erased, app 1.2.3.4"}, admin.Must(api.VotesQuery, poll.Filter()).Texts("votes.nodes.#.voidReason"))
	})
}

func TestNetworksThatTheReleaseLoggedAreErasedHoweverTheyWereWritten(t *testing.T) {
	const detail = `{"filter":{"articleId":"1","network":%q},"atMost":5,"reason":%q,"count":0}`
	rows := []struct{ network, reason, left string }{
		{"203.0.113.7", "203.0.113.7.", "erased."},
		{"203.0.113.7", "203.0.113.7 but not 203.0.113.77", "erased but not 203.0.113.77"},
		{" 203.0.113.0/24\n", "all of 203.0.113.0/24", "all of erased/24"},
		{"203.0.113.7", "来自203.0.113.7的刷票", "来自erased的刷票"},
		{"203.0.113.7", "peer 203.0.113.7:4431", "peer erased:4431"},
		{"::ffff:203.0.113.7", "[::ffff:203.0.113.7]", "[erased]"},
		{"2001:db8::/48", "2001:DB8::7: bots since 12:30:45", "erased: bots since 12:30:45"},
		{"2001:db8::/48", "from:2001:db8::7", "from:erased"},
		{"2001:db8::/48", "source:2001:db8::7", "source:erased"},
		{"2001:db8::/48", "(2001:db8::/48)", "(erased/48)"},
		{"2001:db8::7", "2001:0db8:0:0:0:0:0:7", "erased"},
		{"2001:db8::7", "2001:db8::8", "2001:db8::8"},
	}
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		var want, got []string
		for _, row := range rows {
			site.Exec("INSERT INTO audit_entries (at, actor_id, action, target_id, detail) VALUES (?, 'admin', 'votesVoid', '1', ?)",
				daysAgo(91), fmt.Sprintf(detail, row.network, row.reason))
			want = append(want, fmt.Sprintf(detail, "erased", row.left))
		}
		site.Start()
		kit.Eventually(t, "all are erased", func() bool { return site.Count("audit_entries WHERE detail LIKE '%erased%'") == len(rows) })
		site.Scan(&got, "SELECT detail FROM audit_entries ORDER BY id")
		assert.Equal(t, want, got)
	})
}

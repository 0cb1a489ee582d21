package operations

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/transport"
)

func TestADownloadIsWhatTheCommandExports(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Populate(site)
		observer := s.As("auditor", identity.Observer)
		for path, args := range map[string][]string{
			"votes?poll=" + s.Poll.ID:                 {"votes", "--poll", s.Poll.ID},
			"results?poll=" + s.Poll.ID:               {"results", "--poll", s.Poll.ID},
			"votes?format=jsonl&article=" + s.Article: {"votes", "--article", s.Article, "--format", "jsonl"},
			"claims": {"claims"},
			"redemptions?format=CSV&coupon=" + s.Coupon: {"redemptions", "--coupon", s.Coupon},
		} {
			got := api.Download(t, s.Server, observer, path)
			assert.Equal(t, http.StatusOK, got.Status, path)
			assert.Equal(t, site.Run(append([]string{"export"}, args...)...).Stdout, got.Body, path)
			assert.Equal(t, "no-store", got.Header.Get("Cache-Control"))
		}
	})
}

func TestResultsDownloadAsAWorkbook(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.CreatePoll(server, vars{"resultsVisibility": "HIDDEN", "options": []vars{{"label": "=茶"}, {"label": "B"}}})
		for voter, position := range map[string]int{"a": 0, "b": 0, "c": 1} {
			server.As(voter).Must(api.PollVote, poll.Ballot(position))
		}
		got := api.Download(t, server, server.Admin(), "results?format=xlsx&poll="+poll.ID)
		assert.Equal(t, "attachment; filename=results-Which.xlsx", got.Header.Get("Content-Disposition"))
		file, err := excelize.OpenReader(strings.NewReader(got.Body))
		require.NoError(t, err)
		defer file.Close()
		rows, err := file.GetRows("Sheet1")
		require.NoError(t, err)
		// TestTheResultsExportHasAllThatTheMinutesNeed has the later columns.
		for i, row := range rows {
			rows[i] = row[:12]
		}
		assert.Equal(t, [][]string{
			{"poll_id", "question", "option_id", "label", "votes", "percent", "ballots", "voters", "can_win", "winner", "status", "finalized_at"},
			{poll.ID, "Which?", poll.Options[0], "=茶", "2", "66.67", "3", "3", "TRUE", "", "OPEN", ""},
			{poll.ID, "Which?", poll.Options[1], "B", "1", "33.33", "3", "3", "TRUE", "", "OPEN", ""},
		}, rows)
	})
}

func TestADownloadIsRefusedWithItsCause(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin := server.Admin()
		for _, refused := range []struct {
			caller      *kit.Client
			path, words string
			status      int
		}{
			{server.Anonymous(), "claims?token=" + admin.Token, "needs a token", http.StatusUnauthorized},
			{server.WithToken("nonsense"), "claims", "token", http.StatusUnauthorized},
			{server.Guest(), "claims", "guest", http.StatusForbidden},
			{server.As("till", identity.Checkout), "claims", "admin or observer", http.StatusForbidden},
			{admin, "secrets", `no export of "secrets"`, http.StatusNotFound},
			{admin, "votes?poll=nope", `no poll "nope"`, http.StatusNotFound},
			{admin, "votes", "poll or article", http.StatusBadRequest},
			{admin, "claims?cupon=x", "takes one id: coupon", http.StatusBadRequest},
			{admin, "claims?coupon=", "coupon is empty", http.StatusBadRequest},
			{admin, "claims?coupon=a%00b", "NUL", http.StatusBadRequest},
			{admin, "claims?format=pdf", "csv, jsonl or xlsx", http.StatusBadRequest},
		} {
			got := api.Download(t, server, refused.caller, refused.path)
			assert.Equal(t, refused.status, got.Status, refused.path)
			assert.Contains(t, got.Message(), refused.words)
		}
	})
}

func awaitRoomForADownload(t *testing.T, server *kit.Server) {
	t.Helper()
	kit.Eventually(t, "another download is let in", func() bool { return api.Download(t, server, server.Admin(), "claims").Status == http.StatusOK })
}

func TestDownloadsHoldUpNobodyAndEndWhenTheirReaderHangsUp(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start(kit.WithLimits(transport.Limits{WriteTimeout: time.Hour}))
		admin := server.Admin()
		poll, path := api.LongDownload(site, server)
		first := api.BeginDownload(t, server, admin, path)
		api.BeginDownload(t, server, admin, path)

		third := api.Download(t, server, admin, "claims")
		assert.Equal(t, []any{http.StatusTooManyRequests, "5"}, []any{third.Status, third.Header.Get("Retry-After")})
		assert.Equal(t, 20_000, admin.Must(api.VotesQuery, poll.Filter()).Int("votes.totalCount"))
		assert.Equal(t, kit.OK, server.As("late").Retry(api.PollVote, poll.Ballot(1)).Outcome())

		require.NoError(t, first.Body.Close())
		awaitRoomForADownload(t, server)
	})
}

func TestADownloadEndsWhenItsReaderStalls(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start(kit.WithLimits(transport.Limits{WriteTimeout: 300 * time.Millisecond}))
		_, path := api.LongDownload(site, server)
		stalled := api.BeginDownload(t, server, server.Admin(), path)
		kit.Eventually(t, "the download is cut off", func() bool { return strings.Contains(server.Log(), "a download was cut off") })
		_, err := io.Copy(io.Discard, stalled.Body)
		assert.Error(t, err, "half a file must not pass for a whole one")
	})
}

func TestADownloadEndsWhenItsTokenIsRevoked(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	server := site.Start(kit.WithLimits(transport.Limits{WriteTimeout: time.Hour}))
	_, path := api.LongDownload(site, server)
	leaked := api.BeginDownload(t, server, server.As("auditor", identity.Observer), path)
	server.Admin().Must(`mutation { tokensRevoke(userId: "auditor") { userErrors { code } } }`)
	_, err := io.Copy(io.Discard, leaked.Body)
	assert.Error(t, err)
	assert.Equal(t, []string{"auditor"}, api.Exported(t, site, "revocations", "--from", api.FromNow(-time.Hour))["user_id"])
}

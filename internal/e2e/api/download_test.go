package api

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/transport"
)

// beginDownload reads no further than the headers.
func beginDownload(t *testing.T, server *kit.Server, caller *kit.Client, path string) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.Base+"/export/"+path, nil)
	require.NoError(t, err)
	if caller.Token != "" {
		request.Header.Set("Authorization", "Bearer "+caller.Token)
	}
	response, err := server.HTTP.Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { response.Body.Close() })
	return response
}

func download(t *testing.T, server *kit.Server, caller *kit.Client, path string) *kit.Reply {
	t.Helper()
	response := beginDownload(t, server, caller, path)
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return &kit.Reply{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

func TestADownloadIsWhatTheCommandExports(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := stockUp(site)
		observer := s.As("auditor", identity.Observer)
		for path, args := range map[string][]string{
			"votes?poll=" + s.poll.id:                 {"votes", "--poll", s.poll.id},
			"results?poll=" + s.poll.id:               {"results", "--poll", s.poll.id},
			"votes?format=jsonl&article=" + s.article: {"votes", "--article", s.article, "--format", "jsonl"},
			"claims": {"claims"},
			"redemptions?format=CSV&coupon=" + s.coupon: {"redemptions", "--coupon", s.coupon},
		} {
			got := download(t, s.Server, observer, path)
			assert.Equal(t, http.StatusOK, got.Status, path)
			assert.Equal(t, site.Run(append([]string{"export"}, args...)...).Stdout, got.Body, path)
			assert.Equal(t, "no-store", got.Header.Get("Cache-Control"))
		}
	})
}

func TestResultsDownloadAsAWorkbook(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := createPoll(server, vars{"resultsVisibility": "HIDDEN", "options": []vars{{"label": "=茶"}, {"label": "B"}}})
		for voter, position := range map[string]int{"a": 0, "b": 0, "c": 1} {
			server.As(voter).Must(pollVote, poll.ballot(position))
		}
		got := download(t, server, server.Admin(), "results?format=xlsx&poll="+poll.id)
		assert.Equal(t, "attachment; filename=results-Which.xlsx", got.Header.Get("Content-Disposition"))
		file, err := excelize.OpenReader(strings.NewReader(got.Body))
		require.NoError(t, err)
		defer file.Close()
		rows, err := file.GetRows("Sheet1")
		require.NoError(t, err)
		assert.Equal(t, [][]string{
			{"poll_id", "question", "option_id", "label", "votes", "percent", "ballots", "voters", "can_win", "winner", "status", "finalized_at"},
			{poll.id, "Which?", poll.options[0], "=茶", "2", "66.67", "3", "3", "TRUE", "", "OPEN"},
			{poll.id, "Which?", poll.options[1], "B", "1", "33.33", "3", "3", "TRUE", "", "OPEN"},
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
			got := download(t, server, refused.caller, refused.path)
			assert.Equal(t, refused.status, got.Status, refused.path)
			assert.Contains(t, got.Message(), refused.words)
		}
	})
}

// longDownload returns the path of a file that is larger than all buffers between the server and its client.
func longDownload(site *kit.Site, server *kit.Server) (testPoll, string) {
	poll := createPoll(server, vars{"options": []vars{{"label": strings.Repeat("🎉", 200)}, {"label": "B"}, {"label": "C"}}})
	site.SeedBallots(poll.id, poll.options[0], 20_000)
	site.FlushRedis()
	return poll, "votes?poll=" + poll.id
}

func awaitRoomForADownload(t *testing.T, server *kit.Server) {
	t.Helper()
	kit.Eventually(t, "another download is let in", func() bool { return download(t, server, server.Admin(), "claims").Status == http.StatusOK })
}

func TestDownloadsHoldUpNobodyAndEndWhenTheirReaderHangsUp(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start(kit.WithLimits(transport.Limits{WriteTimeout: time.Hour}))
		admin := server.Admin()
		poll, path := longDownload(site, server)
		first := beginDownload(t, server, admin, path)
		beginDownload(t, server, admin, path)

		third := download(t, server, admin, "claims")
		assert.Equal(t, []any{http.StatusTooManyRequests, "5"}, []any{third.Status, third.Header.Get("Retry-After")})
		assert.Equal(t, 20_000, admin.Must(votesQuery, poll.filter()).Int("votes.totalCount"))
		assert.Equal(t, kit.OK, server.As("late").Insist(pollVote, poll.ballot(1)).Outcome())

		require.NoError(t, first.Body.Close())
		awaitRoomForADownload(t, server)
	})
}

func TestADownloadEndsWhenItsReaderStalls(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start(kit.WithLimits(transport.Limits{WriteTimeout: 300 * time.Millisecond}))
		_, path := longDownload(site, server)
		stalled := beginDownload(t, server, server.Admin(), path)
		kit.Eventually(t, "the download is cut off", func() bool { return strings.Contains(server.Log(), "a download was cut off") })
		_, err := io.Copy(io.Discard, stalled.Body)
		assert.Error(t, err, "half a file must not pass for a whole one")
	})
}

func TestADownloadEndsWhenItsTokenIsRevoked(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	server := site.Start(kit.WithLimits(transport.Limits{WriteTimeout: time.Hour}))
	_, path := longDownload(site, server)
	leaked := beginDownload(t, server, server.As("auditor", identity.Observer), path)
	server.Admin().Must(`mutation { tokensRevoke(userId: "auditor") { userErrors { code } } }`)
	_, err := io.Copy(io.Discard, leaked.Body)
	assert.Error(t, err)
	assert.Equal(t, []string{"auditor"}, exported(t, site, "revocations", "--from", fromNow(-time.Hour))["user_id"])
}

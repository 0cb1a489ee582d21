package api

import (
	"encoding/csv"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// BeginDownload reads no further than the headers.
func BeginDownload(t *testing.T, server *kit.Server, caller *kit.Client, path string) *http.Response {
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

func Download(t *testing.T, server *kit.Server, caller *kit.Client, path string) *kit.Reply {
	t.Helper()
	response := BeginDownload(t, server, caller, path)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return &kit.Reply{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

// LongDownload returns the path of a file that is larger than all buffers between the server and its client.
func LongDownload(site *kit.Site, server *kit.Server) (Poll, string) {
	poll := CreatePoll(server, vars{"options": []vars{{"label": strings.Repeat("🎉", 200)}, {"label": "B"}, {"label": "C"}}})
	site.SeedBallots(poll.ID, poll.Options[0], 20_000)
	site.FlushRedis()
	return poll, "votes?poll=" + poll.ID
}

// Exported runs an export to CSV and returns its columns by name.
func Exported(t *testing.T, site *kit.Site, args ...string) map[string][]string {
	t.Helper()
	result := site.Run(append([]string{"export"}, args...)...)
	require.Equal(t, kit.Result{Stdout: result.Stdout}, result)
	return Columns(t, result.Stdout)
}

// Columns returns the columns of a CSV file by name.
func Columns(t *testing.T, file string) map[string][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(file)).ReadAll()
	require.NoError(t, err)
	columns := map[string][]string{}
	for i, name := range rows[0] {
		columns[name] = []string{}
		for _, row := range rows[1:] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return columns
}

// CallFeed sends a request with a header of names and values in turn.
func CallFeed(t *testing.T, server *kit.Server, method, path string, header ...string) *kit.Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, server.Base+path, nil)
	require.NoError(t, err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := server.HTTP.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return &kit.Reply{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

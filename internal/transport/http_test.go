package transport_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/transport"
)

const typename = `{"query":"{ __typename }"}`

func TestBadRequestsNameTheirCause(t *testing.T) {
	server := start(t, transport.Limits{})
	for _, row := range []struct {
		method, query, body string
		headers             []string
		status              int
		code, says          string
	}{
		{"POST", "", "\ufeff" + typename + "\r\n", []string{"Content-Type", "Application/JSON; charset=UTF-8"}, 200, "OK", ""},
		{"GET", "?query=%7B__typename%7D&variables=null", "", nil, 200, "OK", ""},
		{"POST", "", `{"Query":"{ __typename }","_query":1,"operation_name":"A"}`, nil, 200, "OK", ""},
		{"POST", "", typename + typename, nil, 400, "BAD_USER_INPUT", "goes on after"},
		{"POST", "", "[" + typename + "]", nil, 400, "BAD_USER_INPUT", "one JSON object"},
		{"POST", "", `{"query":"{ __typename }","variables":"{}"}`, nil, 400, "BAD_USER_INPUT", `"variables"`},
		{"POST", "", `{"query":"{ __typename }","variables":{"a":[1,]}}`, nil, 400, "BAD_USER_INPUT", "is not JSON: invalid character ','"},
		{"POST", "", `{"query":"{ __typename }","variables":{"a":` + strings.Repeat("[", 500_000), nil, 400, "BAD_USER_INPUT", "max depth"},
		{"POST", "", `{"query":7}`, nil, 400, "BAD_USER_INPUT", `"query" in the request cannot be a JSON number`},
		{"POST", "", "", nil, 400, "BAD_USER_INPUT", "one JSON object"},
		{"POST", "", "{\"query\":\"\xff\"}", nil, 400, "BAD_USER_INPUT", "UTF-8"},
		{"POST", "", strings.Repeat(" ", 1<<20) + typename, nil, 413, "LIMIT_EXCEEDED", "1048576 bytes"},
		{"POST", "", typename, []string{"Content-Type", "text/plain"}, 415, "BAD_USER_INPUT", "Content-Type"},
		{"POST", "", typename, []string{"Accept", "text/html, application/json;q=0"}, 406, "BAD_USER_INPUT", "Accept"},
		{"POST", "", typename, []string{"Authorization", "Bearer x"}, 401, "UNAUTHENTICATED", ""},
		{"POST", "", typename, []string{"Authorization", "Bearer "}, 401, "UNAUTHENTICATED", ""},
		{"POST", "", typename, []string{"Authorization", "Basic YTpi"}, 401, "UNAUTHENTICATED", "Bearer"},
		{"POST", "", `{"query":"query($n: Int) { articles(first: $n) { totalCount } }","variables":{"n":null}}`, nil, 200, "GRAPHQL_VALIDATION_FAILED", "$n cannot be null"},
		{"POST", "", `{"query":"query($n: Int) { articles(offset: $n) { totalCount } }","variables":{"n":1.5}}`, nil, 200, "GRAPHQL_VALIDATION_FAILED", "$n is 1.5"},
		{"PUT", "", typename, nil, 405, "BAD_USER_INPUT", "GET or POST"},
		{"GET", "?query=" + url.QueryEscape("mutation { __typename }"), "", []string{"Accept", "text/event-stream"}, 405, "BAD_USER_INPUT", "POST"},
		{"POST", "", `{"query":"subscription { liveRanking { id } }"}`, nil, 200, "BAD_USER_INPUT", "text/event-stream"},
		{"POST", "", `{"query":"query A { __typename } query B { __typename }"}`, nil, 200, "GRAPHQL_VALIDATION_FAILED", "operationName"},
		{"POST", "", `{"query":"{ articles(postedSince: \"2030-01-02T15:04:05\") { totalCount } }"}`, nil, 200, "BAD_USER_INPUT", "argument postedSince: the time"},
		{"POST", "", `{"query":"query($n: Int) { articles(offset: $n) { totalCount } }","variables":{"n":3000000000}}`, nil, 200, "BAD_USER_INPUT", "argument offset"},
	} {
		reply := send(t, server, row.method, row.query, row.body, row.headers...)
		assert.Equal(t, row.status, reply.Status, reply.Body)
		assert.Equal(t, row.code, reply.Outcome(), reply.Body)
		assert.Contains(t, reply.Message(), row.says)
	}
	assert.NotContains(t, server.Log(), "level=ERROR")
}

func TestDeferredFieldsComeWithTheRest(t *testing.T) {
	reply := start(t, transport.Limits{}).Anonymous().Must(`{ articles { ... @defer { totalCount } } }`)
	assert.JSONEq(t, `{"data":{"articles":{"totalCount":0}}}`, reply.Body)
}

func TestPersistedQueries(t *testing.T) {
	server := start(t, transport.Limits{})
	extensions := fmt.Sprintf(`{"persistedQuery":{"version":1,"sha256Hash":"%x"}}`, sha256.Sum256([]byte("{ __typename }")))
	byHash := func() *kit.Reply { return send(t, server, "GET", "?extensions="+url.QueryEscape(extensions), "") }

	assert.Equal(t, "BAD_USER_INPUT", send(t, server, "POST", "", `{"query":"{ viewer { id } }","extensions":`+extensions+`}`).Outcome())
	assert.Equal(t, "PersistedQueryNotFound", byHash().Message())
	assert.Equal(t, "OK", send(t, server, "POST", "", `{"query":"{ __typename }","extensions":`+extensions+`}`).Outcome())
	assert.Equal(t, "Query", byHash().Text("__typename"))
}

func TestOrigins(t *testing.T) {
	site := kit.Embedded(t)
	site.Settings.AllowedOrigins = []string{" HTTPS://App.Example.com:443/ ", "https://*.example.org"}
	open, closed := site.Start(), start(t, transport.Limits{})
	for _, row := range []struct {
		server  *kit.Server
		origin  string
		allowed bool
	}{
		{open, "https://app.example.com", true}, {open, "https://a.example.org", true},
		{open, "http://app.example.com", false}, {open, "https://notexample.org", false}, {open, "null", false},
		{closed, "https://app.example.com", false},
	} {
		preflight := send(t, row.server, "OPTIONS", "", "", "Origin", row.origin,
			"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type")
		post := send(t, row.server, "POST", "", typename, "Origin", row.origin, "Authorization", "Bearer x")
		for _, reply := range []*kit.Reply{preflight, post} {
			assert.Equal(t, row.allowed, reply.Header.Get("Access-Control-Allow-Origin") == row.origin, row.origin)
		}
		conn, response, err := tryDial(row.server.Base, current, http.Header{"Origin": {row.origin}})
		if row.allowed {
			require.NoError(t, err)
			require.NoError(t, conn.Close())
		} else {
			assert.Equal(t, http.StatusForbidden, response.StatusCode, row.origin)
		}
	}
	assert.Regexp(t, `OVATION_ALLOWED_ORIGINS.*https://app.example.com`, closed.Log())

	own := closed.Anonymous()
	own.Header.Set("Origin", closed.Base)
	assert.Equal(t, "OK", own.Watch(`{ __typename }`).Next().Outcome())

	for _, bad := range []string{"app.example.com", "https://example.com/app", "https://*example.com"} {
		site := kit.Embedded(t)
		site.Settings.AllowedOrigins = []string{bad}
		_, err := site.TryStart()
		assert.ErrorContains(t, err, "OVATION_ALLOWED_ORIGINS")
	}
}

func TestHeadersThatNeverEndAreCutOff(t *testing.T) {
	server := start(t, transport.Limits{HeaderTimeout: 50 * time.Millisecond})
	conn, err := net.Dial("tcp", strings.TrimPrefix(server.Base, "http://"))
	require.NoError(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "POST /graphql HTTP/1.1\r\n")
	require.NoError(t, err)
	require.NoError(t, conn.SetReadDeadline(time.Now().Add(kit.Timeout/2)))
	_, err = io.ReadAll(conn)
	assert.NoError(t, err)
}

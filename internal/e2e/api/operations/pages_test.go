package operations

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestEveryPageAndItsFilesLoadWithNoToken(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	for _, path := range []string{"/", "/admin", "/playground", "/polls/any", "/polls/any/scoreboard"} {
		page := server.Fetch(path)
		require.Equal(t, http.StatusOK, page.Status, path)
		require.Contains(t, page.Body, "</html>", path)
		assert.Contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'none'", path)
		files := regexp.MustCompile(`(/assets/[^" ]+)`).FindAllStringSubmatch(page.Body, -1)
		require.NotEmpty(t, files, path)
		for _, file := range files {
			assert.Equal(t, http.StatusOK, server.Fetch(file[1]).Status, file[1])
		}
	}
	for _, path := range []string{"/nothing", "/assets/", "/assets/lib/", "/assets/ballot.exe", "/assets/any/nothing.js", "/templates/layout.html"} {
		assert.Equal(t, http.StatusNotFound, server.Fetch(path).Status, path)
	}
}

// fetchWith sets Accept-Encoding itself, so that Go's client leaves the reply as it was sent.
func fetchWith(t *testing.T, server *kit.Server, path, encodings, knownTag string) (status int, header http.Header, body []byte) {
	t.Helper()
	request, err := http.NewRequest(http.MethodGet, server.Base+path, nil)
	require.NoError(t, err)
	request.Header.Set("Accept-Encoding", encodings)
	request.Header.Set("If-None-Match", knownTag)
	response, err := server.HTTP.Do(request)
	require.NoError(t, err)
	body, err = io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode, response.Header, body
}

func TestAFileIsKeptForGoodOnlyUnderItsOwnHash(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	page := server.Fetch("/polls/any")
	assert.Equal(t, "no-cache", page.Header.Get("Cache-Control"))
	link := regexp.MustCompile(`/assets/(\w+)/ballot\.js`).FindStringSubmatch(page.Body)
	require.NotNil(t, link)
	script := server.Fetch(link[0])
	assert.Contains(t, script.Header.Get("Cache-Control"), "immutable")
	assert.Equal(t, fmt.Sprintf("%.8x", sha256.Sum256([]byte(script.Body))), link[1])

	ofAnotherVersion := server.Fetch("/assets/0123456789abcdef/ballot.js")
	assert.Equal(t, script.Body, ofAnotherVersion.Body)
	assert.Equal(t, "no-cache", ofAnotherVersion.Header.Get("Cache-Control"))

	assert.Contains(t, server.Fetch(link[0]+".map").Body, "assets/ballot/voter.js")
	licence := regexp.MustCompile(`/assets/\S+\.txt`).FindString(script.Body)
	assert.Contains(t, server.Fetch(licence).Body, "MIT")
}

func TestAPageIsCompressedOnlyForAClientThatAcceptsIt(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	_, plainHeader, plain := fetchWith(t, server, "/admin", "identity", "")
	require.Contains(t, string(plain), "</html>")
	for encodings, compressed := range map[string]bool{
		"gzip": true, "deflate, GZIP ; q=0.5, br": true, "br, zstd": false, "gzip;q=0": false, "gzip; q=0.0, br": false,
	} {
		_, header, body := fetchWith(t, server, "/admin", encodings, "")
		assert.Equal(t, "Accept-Encoding", header.Get("Vary"))
		require.Equal(t, compressed, header.Get("Content-Encoding") == "gzip", encodings)
		if compressed {
			reader, err := gzip.NewReader(bytes.NewReader(body))
			require.NoError(t, err)
			body, err = io.ReadAll(reader)
			require.NoError(t, err)
			assert.NotEqual(t, plainHeader.Get("ETag"), header.Get("ETag"))
		}
		assert.Equal(t, plain, body, encodings)

		status, _, _ := fetchWith(t, server, "/admin", encodings, header.Get("ETag"))
		assert.Equal(t, http.StatusNotModified, status)
		status, _, _ = fetchWith(t, server, "/", encodings, header.Get("ETag"))
		assert.Equal(t, http.StatusOK, status)
	}
}

func TestOnlyPagesForGuestsMayLoadOnlyTheChosenCaptcha(t *testing.T) {
	t.Parallel()
	hosts := map[string]string{"turnstile": "cloudflare.com", "hcaptcha": "hcaptcha.com", "recaptcha": "google.com"}
	for _, chosen := range []string{"", "turnstile", "hcaptcha", "recaptcha"} {
		site := kit.Embedded(t)
		if chosen != "" {
			site.Settings.CaptchaProvider, site.Settings.CaptchaSiteKey, site.Settings.CaptchaSecret = chosen, "key", "secret"
		}
		server := site.Start()
		policy := func(path string) string { return server.Fetch(path).Header.Get("Content-Security-Policy") }
		for provider, host := range hosts {
			assert.Equal(t, provider == chosen, strings.Contains(policy("/polls/any"), host), "%s with %q set", host, chosen)
		}
		for _, path := range []string{"/admin", "/polls/any/scoreboard"} {
			assert.NotContains(t, policy(path), "://", path)
			assert.NotContains(t, policy(path), "unsafe", path)
		}
		assert.Contains(t, policy("/admin"), "frame-ancestors 'none'")
	}
}

func TestOnlyTheAllowedOriginsMayFrameABallotOrABoard(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	site.Settings.AllowedOrigins = []string{" HTTPS://Blog.example.com:443/", "https://*.example.org"}
	server := site.Start()
	policy := func(path string) string { return server.Fetch(path).Header.Get("Content-Security-Policy") }
	for _, path := range []string{"/polls/any", "/s/any", "/b/any", "/guest"} {
		assert.Contains(t, policy(path), "frame-ancestors 'self' https://blog.example.com https://*.example.org;", path)
	}
	for _, path := range []string{"/", "/admin", "/playground"} {
		assert.Contains(t, policy(path), "frame-ancestors 'none';", path)
	}
}

func TestAQRCodeIsOnlyForABallotsLink(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	assert.Equal(t, http.StatusOK, server.Fetch("/polls/any/qr.svg?origin=https://vote.example.com").Status)
	for _, origin := range []string{"", "vote.example.com", "javascript://x", "https://" + strings.Repeat("a", 400)} {
		assert.Equal(t, http.StatusBadRequest, server.Fetch("/polls/any/qr.svg?origin="+origin).Status, origin)
	}
}

func TestTokenPrintsASignInLink(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	server := site.Start()
	for flags, want := range map[string]string{
		"--link --addr 127.0.0.1:8080":                            "http://127.0.0.1:8080/",
		"--link --addr :9000 --role admin":                        "http://localhost:9000/admin",
		"--url https://vote.example.com --role observer":          "https://vote.example.com/admin",
		"--url https://vote.example.com/polls/x?transparent#rest": "https://vote.example.com/polls/x?transparent",
	} {
		printed := site.Run(strings.Fields("token --user alice " + flags)...)
		page, token, _ := strings.Cut(strings.TrimSpace(printed.Stdout), "#token=")
		assert.Equal(t, want, page, printed.Stderr)
		assert.Equal(t, "alice", server.WithToken(token).Must(`{ viewer { id } }`).Text("viewer.id"))
	}
	refused := site.Run("token", "--user", "alice", "--url", "vote.example.com")
	assert.Empty(t, refused.Stdout)
	assert.Contains(t, refused.Stderr, "--url must begin with http")
}

func TestTheDemoPlaysOnItsOwnDataAndLeavesNone(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	realServer := site.Start()
	temporary := t.TempDir()
	command := site.Command("demo")
	command.Env = append(command.Env, "TMPDIR="+temporary)
	demo := site.Launch(command).AwaitReady()

	kit.Eventually(t, "the crowd votes and claims", func() bool {
		seen := demo.Anonymous().Must(`{ polls { nodes { ballotCount options { id } unlocks { totalCount leftCount } } }
			articles(order: TOP) { nodes { votes } } }`)
		return seen.Int("polls.nodes.0.ballotCount") > 3 && seen.Int("polls.nodes.0.options.#") == 3 &&
			seen.Int("articles.nodes.0.votes") > 1 &&
			seen.Int("polls.nodes.0.unlocks.0.leftCount") < seen.Int("polls.nodes.0.unlocks.0.totalCount")
	})
	token := regexp.MustCompile(`/admin#token=(\S+)`).FindStringSubmatch(demo.Printed())[1]

	code := regexp.MustCompile(`/s/(\S+)/scoreboard`).FindStringSubmatch(demo.Printed())[1]
	gala := api.Show{Code: code}.Read(demo.WithToken(token), "id board { id } polls { id status kind }")
	assert.Equal(t, []string{"OPEN", "DRAFT", "DRAFT", "DRAFT"}, gala.Texts("show.polls.#.status"))
	assert.Equal(t, "RATING", gala.Text("show.polls.3.kind"))
	demo.Anonymous().Watch(`subscription($board: ID!) { liveRanking(board: $board, order: TOP) { votes } }`, vars{"board": gala.Text("show.board.id")}).
		Until(func(value *kit.Reply) bool {
			return value.Int("liveRanking.#") == 4 && value.Int("liveRanking.0.votes") > 1
		})
	last := gala.Text("show.polls.2.id")
	demo.WithToken(token).Must(api.ShowPresent, vars{"id": gala.Text("show.id"), "pollId": last})
	demo.WithToken(token).Must(api.PollOpen, vars{"id": last})
	demo.Anonymous().Watch(api.ShowWatch, vars{"code": code}).Until(func(value *kit.Reply) bool {
		return value.Text("liveShow.current.id") == last && value.Int("liveShow.current.ballotCount") > 0
	})
	assert.Equal(t, []string{"ADMIN"}, demo.WithToken(token).Must(`{ viewer { roles } }`).Texts("viewer.roles"))
	assert.Equal(t, "UNAUTHENTICATED", realServer.WithToken(token).Try(`{ viewer { roles } }`).Code())
	assert.Zero(t, realServer.Admin().Must(`{ polls { totalCount } }`).Int("polls.totalCount"))

	require.NoError(t, demo.Process.Signal(os.Interrupt))
	assert.Zero(t, demo.Result().Status)
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left)
}

package operations

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func runWithEnv(site *kit.Site, env ...string) kit.Result {
	command := site.Command()
	command.Env = append(command.Env, env...)
	return site.Launch(command).Result()
}

func TestAWrongSettingStopsTheServerWithOneLine(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))

	for _, c := range []struct {
		env  []string
		says string
	}{
		{[]string{"OVATION_ADDR=8080"}, "OVATION_ADDR must be a host and a port"},
		{[]string{"OVATION_ADDR=" + other.Listener.Addr().String()}, "change OVATION_ADDR"},
		{[]string{"OVATION_DATA_DIR=" + file}, "OVATION_DATA_DIR"},
		{[]string{"OVATION_REDIS_URL=redis://:hunter2@" + other.Listener.Addr().String()}, "set both"},
		{[]string{"OVATION_JWT_SECRET=hunter2"}, "at least 32 bytes"},
		{[]string{"OVATION_JWT_SECRET=" + strings.Repeat("hunter2", 5) + "\n"}, "line end"},
		{[]string{"OVATION_VOTING_WINDOW=a week"}, "OVATION_VOTING_WINDOW"},
		{[]string{"OVATION_VOTING_WINDOW=-1h"}, "OVATION_VOTING_WINDOW must be from"},
		{[]string{"OVATION_LOG_LEVEL=loud"}, "OVATION_LOG_LEVEL"},
		{[]string{"OVATION_TRUSTED_PROXIES=10.0.0.0/8,proxy"}, `OVATION_TRUSTED_PROXIES has "proxy"`},
		{[]string{"OVATION_ALLOWED_ORIGINS=app.example.com"}, "OVATION_ALLOWED_ORIGINS"},
		{[]string{"OVATION_SIGN_IN_URL=example.com/sign-in"}, "OVATION_SIGN_IN_URL must be a page's whole address"},
		{[]string{"OVATION_SIGN_IN_URL=javascript://example.com/"}, "OVATION_SIGN_IN_URL must be a page's whole address"},
		{[]string{"OVATION_JWKS_URL=" + other.URL}, "OVATION_JWT_ISSUER"},
		{[]string{"OVATION_JWKS_URL=" + other.URL, "OVATION_JWT_ISSUER=i", "OVATION_JWT_AUDIENCE=a"}, "cannot fetch keys from OVATION_JWKS_URL"},
		{[]string{"OVATION_CAPTCHA_SECRET=hunter2"}, "OVATION_CAPTCHA_SITE_KEY"},
		{[]string{"OVATION_CAPTCHA_SECRET=hunter2", "OVATION_CAPTCHA_SITE_KEY=k", "OVATION_CAPTCHA_PROVIDER=quiz"}, "turnstile, hcaptcha or recaptcha"},
	} {
		result := runWithEnv(site, c.env...)
		api.AssertStoppedWith(t, result, c.says)
		assert.NotContains(t, result.Stderr, "hunter2")
	}

	stray := site.Run("postgres://me:hunter2@" + other.Listener.Addr().String())
	api.AssertStoppedWith(t, stray, "unexpected argument")
	assert.NotContains(t, stray.Stderr, "hunter2")
}

func TestAStoreThatCannotBeUsedIsNamedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	notAStore := httptest.NewServer(http.NotFoundHandler())
	defer notAStore.Close()
	redis, postgres, neither := site.RedisServer.Addr, site.Postgres.Addr, notAStore.Listener.Addr().String()

	for setting, says := range map[string]string{
		"OVATION_REDIS_URL=redis://:hunter2@" + redis:                               "WRONGPASS",
		"OVATION_REDIS_URL=redis://:hunter2@" + neither:                             "cannot use the Redis",
		"OVATION_REDIS_URL=redis://:hunter2%@" + redis:                              "percent-encode",
		"OVATION_REDIS_URL=redis://127.0.0.1:/hunter2@" + redis:                     "percent-encode",
		"OVATION_REDIS_URL=http://:hunter2@" + redis:                                "must start with redis://",
		"OVATION_REDIS_URL=redis://:hunter2@" + redis + "?colour=red":               "colour",
		"OVATION_REDIS_URL=redis+sentinel://:hunter2@" + redis:                      "master_name",
		"OVATION_REDIS_URL=redis+sentinel://" + redis + "?password=a&hunter2":       "malformed option",
		"OVATION_DATABASE_URL=postgres://ovation:hunter2@" + postgres + "/postgres": "password authentication failed",
		"OVATION_DATABASE_URL=postgres://ovation:hunter2@" + neither + "/postgres":  "cannot use PostgreSQL",
		"OVATION_DATABASE_URL=postgres://ovation:a#hunter2@" + postgres:             "percent-encode",
		"OVATION_DATABASE_URL=postgres://me:hunter2@" + postgres + "/?sslmode=sure": "sslmode",
		"OVATION_DATABASE_URL=host=127.0.0.1 password=hunter2":                      "postgres://",
		"OVATION_DATABASE_URL=" + site.Postgres.URL("missing"):                      `"missing" does not exist`,
		"OVATION_JWT_SECRET=": "on every server",
	} {
		name, _, _ := strings.Cut(setting, "=")
		result := runWithEnv(site, setting)
		api.AssertStoppedWith(t, result, name, says)
		assert.NotContains(t, result.Stderr, "hunter2")
		assert.NotContains(t, result.Stderr, site.Postgres.Password)
	}

	site.RedisServer.Kill()
	api.AssertStoppedWith(t, site.Run(), "OVATION_REDIS_URL", "connection refused")
}

func TestARedisThatEvictsAnyKeyIsRefused(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	require.NoError(t, site.Redis().ConfigSet(t.Context(), "maxmemory-policy", "allkeys-lru").Err())
	_, err := site.TryStart()
	assert.ErrorContains(t, err, "set it to noeviction")

	require.NoError(t, site.Redis().ConfigSet(t.Context(), "maxmemory-policy", "volatile-lru").Err())
	site.Start()
}

func TestADatabaseThatIsNotUTF8IsRefused(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	require.NoError(t, site.Postgres.Exec("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'"))
	t.Cleanup(func() { assert.NoError(t, site.Postgres.Exec("DROP DATABASE latin WITH (FORCE)")) })
	site.Settings.DatabaseURL = site.Postgres.URL("latin")
	_, err := site.TryStart()
	assert.ErrorContains(t, err, "ENCODING 'UTF8'")
}

func TestSettingsMayHaveSpacesAndLineEnds(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	command := site.Command()
	command.Env = append(command.Env, "OVATION_ADDR= 127.0.0.1:0\r\n", "OVATION_VOTING_WINDOW=", "OVATION_REDIS_URL= ",
		"OVATION_LOG_LEVEL=Warn\r", "OVATION_TRUSTED_PROXIES=10.0.0.0/8, 127.0.0.1,")
	server := site.Launch(command).AwaitReady()

	poll := api.OpenYesNoPoll(server.Admin())
	require.Equal(t, kit.OK, poll.Vote(server.As("alice").From("203.0.113.9")))
	votes := server.Admin().Must(`query($id: ID!) { votes(filter: {pollId: $id}) { nodes { ip } } }`, kit.Vars{"id": poll.ID})
	assert.Equal(t, []string{"203.0.113.9"}, votes.Texts("votes.nodes.#.ip"))
}

package users

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const whoAmI = `{ viewer { id name guest roles } }`

// claimsOfAlice returns good claims with some changed. A nil value removes one.
func claimsOfAlice(changes ...jwt.MapClaims) jwt.MapClaims {
	claims := jwt.MapClaims{"sub": "alice", "exp": time.Now().Add(time.Hour).Unix()}
	for _, changed := range changes {
		for name, value := range changed {
			if claims[name] = value; value == nil {
				delete(claims, name)
			}
		}
	}
	return claims
}

func signHS256(t *testing.T, secret string, changes jwt.MapClaims) string {
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claimsOfAlice(changes)).SignedString([]byte(secret))
	require.NoError(t, err)
	return token
}

func TestTheTokenCommandWorksBeforeAndBesideAServer(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	site.Unmigrated()
	site.Settings.JWTSecret = ""
	before := site.Run("token", "--user", "alice")
	server := site.Spawn()
	beside := site.Run("token", "--user", " Bob ", "--role", "Admin", "--role", "observer, checkout")
	require.Zero(t, beside.Status, beside.Stderr)

	assert.JSONEq(t, `{"id":"alice","name":null,"guest":false,"roles":[]}`,
		server.WithToken(strings.TrimSpace(before.Stdout)).Must(whoAmI).Get("viewer").Raw)
	assert.JSONEq(t, `{"id":" Bob ","name":null,"guest":false,"roles":["ADMIN","OBSERVER","CHECKOUT"]}`,
		server.WithToken(strings.TrimSpace(beside.Stdout)).Must(whoAmI).Get("viewer").Raw)

	api.AssertStoppedWith(t, site.Run("token"), "--user")
	api.AssertStoppedWith(t, site.Run("token", "--user", ""), "is empty")
	api.AssertStoppedWith(t, site.Run("token", "--user", "alice", "--role", "root"), "admin, moderator, observer or checkout")
}

func TestAllWhoRaceToGenerateTheSecretGetTheSameOne(t *testing.T) {
	t.Parallel()
	dir, secrets := t.TempDir(), make([][]byte, 16)
	var racing sync.WaitGroup
	for i := range secrets {
		racing.Go(func() {
			var err error
			secrets[i], err = identity.LoadOrCreateSecret(dir)
			assert.NoError(t, err)
		})
	}
	racing.Wait()
	for _, secret := range secrets {
		assert.Equal(t, secrets[0], secret)
	}
	another, err := identity.LoadOrCreateSecret(t.TempDir())
	require.NoError(t, err)
	assert.NotEqual(t, secrets[0], another)
}

func TestABadTokenIsNeverAnonymous(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	with := func(changes jwt.MapClaims) string { return signHS256(t, kit.Secret, changes) }
	unsigned, err := jwt.NewWithClaims(jwt.SigningMethodNone, claimsOfAlice()).SignedString(jwt.UnsafeAllowNoneSignatureType)
	require.NoError(t, err)

	for _, c := range [][2]string{
		{"nonsense", "not a JWT"},
		{unsigned, "not signed"},
		{signHS256(t, "another secret, also of 32 bytes or more", nil), "not signed"},
		{with(jwt.MapClaims{"exp": time.Now().Unix()}), "expired"},
		{with(jwt.MapClaims{"exp": nil}), `needs "exp"`},
		{with(jwt.MapClaims{"exp": "tomorrow"}), `needs "exp"`},
		{with(jwt.MapClaims{"nbf": time.Now().Add(time.Hour).Unix()}), "not valid yet"},
		{with(jwt.MapClaims{"exp": time.Now().Add(-time.Hour).UnixMilli()}), `"exp" that seems to be in milliseconds`},
		{with(jwt.MapClaims{"exp": time.Now().UnixNano()}), `"exp" that seems to be in milliseconds`},
		{with(jwt.MapClaims{"nbf": time.Now().UnixMilli()}), `"nbf" that seems to be in milliseconds`},
		{with(jwt.MapClaims{"sub": nil}), `needs "sub"`},
		{with(jwt.MapClaims{"sub": 42}), "as a string"},
		{with(jwt.MapClaims{"sub": ""}), "empty"},
		{with(jwt.MapClaims{"sub": "a\x00b"}), "NUL"},
		{with(jwt.MapClaims{"sub": "a\xffb"}), "Unicode"},
		{with(jwt.MapClaims{"sub": strings.Repeat("🗳", 256)}), "longer than 255"},
	} {
		reply := server.WithToken(c[0]).Do(whoAmI)
		assert.Equal(t, "UNAUTHENTICATED", reply.Code(), c[1])
		assert.Contains(t, reply.Message(), c[1])
	}
	assert.True(t, server.Anonymous().Must(whoAmI).IsNull("viewer"))
	server.WithToken(with(jwt.MapClaims{"exp": time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC).Unix()})).Must(whoAmI)
}

func TestAUserIdIsAnyStringKeptExactly(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.OpenYesNoPoll(server.Admin())
		ids := []string{"alice", "Alice", " alice", "auth0|1:2", "a\nb", `{"'\`, strings.Repeat("🗳", 255)}
		for _, id := range ids {
			assert.Equal(t, id, server.As(id).Must(whoAmI).Text("viewer.id"))
			assert.Equal(t, kit.OK, poll.Vote(server.As(id)), id)
			assert.Equal(t, "ALREADY_VOTED", poll.Vote(server.As(id)), id)
		}
		var stored []string
		site.Scan(&stored, "SELECT voter_id FROM votes ORDER BY id")
		assert.Equal(t, ids, stored)
	})
}

func TestANameIsPublishedOnlyFromTheClaimThatIsSet(t *testing.T) {
	t.Parallel()
	token := signHS256(t, kit.Secret, jwt.MapClaims{"name": "Alice Liddell", "nickname": " Al\x00\n ice " + strings.Repeat("é", 200)})
	assert.True(t, kit.Embedded(t).Start().WithToken(token).Must(whoAmI).IsNull("viewer.name"))

	site := kit.Embedded(t)
	site.Settings.JWTNameClaim = "nickname"
	assert.Equal(t, "Al ice "+strings.Repeat("é", 93), site.Start().WithToken(token).Must(whoAmI).Text("viewer.name"))
}

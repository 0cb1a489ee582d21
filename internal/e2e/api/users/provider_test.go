package users

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// keyServer is an identity provider that signs with one key at a time.
type keyServer struct {
	*httptest.Server
	t         *testing.T
	published atomic.Pointer[[]any]
	fetches   atomic.Int64

	keyID  string
	key    crypto.Signer
	method jwt.SigningMethod
}

func trustKeyServer(t *testing.T, site *kit.Site) *keyServer {
	k := &keyServer{t: t}
	k.rotate()
	k.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		k.fetches.Add(1)
		assert.NoError(t, json.NewEncoder(w).Encode(vars{"keys": k.published.Load()}))
	}))
	t.Cleanup(k.Close)
	site.Settings.JWKSURL, site.Settings.JWTIssuer, site.Settings.JWTAudience = k.URL, "https://id.example.com/", "ovation"
	return k
}

func (k *keyServer) rotate() {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(k.t, err)
	k.publish(key, jwt.SigningMethodES256)
}

func (k *keyServer) publish(key crypto.Signer, method jwt.SigningMethod) {
	k.keyID, k.key, k.method = rand.Text(), key, method
	k.serve(k.public())
}

// serve publishes any keys, and leaves the one that signs as it is.
func (k *keyServer) serve(keys ...any) { k.published.Store(&keys) }

// public returns the key that signs as a JWK, with some members changed.
func (k *keyServer) public(changes ...vars) (members vars) {
	public, err := jwkset.NewJWKFromKey(k.key.Public(), jwkset.JWKOptions{Metadata: jwkset.JWKMetadataOptions{KID: k.keyID}})
	require.NoError(k.t, err)
	text, err := json.Marshal(public.Marshal())
	require.NoError(k.t, err)
	require.NoError(k.t, json.Unmarshal(text, &members))
	return api.Merged(members, changes...)
}

func (k *keyServer) sign(changes jwt.MapClaims) string {
	token := jwt.NewWithClaims(k.method, claimsOfAlice(jwt.MapClaims{"iss": "https://id.example.com/", "aud": "ovation"}, changes))
	token.Header["kid"] = k.keyID
	text, err := token.SignedString(k.key)
	require.NoError(k.t, err)
	return text
}

func TestAProvidersTokenNeedsItsKeyIssuerAndAudience(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	keys := trustKeyServer(t, site)
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	keys.publish(key, jwt.SigningMethodRS256)
	site.Settings.JWTAudience = "another, ovation,"
	server := site.Start()

	server.WithToken(keys.sign(jwt.MapClaims{"aud": []string{"account", "ovation"}})).Must(whoAmI)
	server.Admin().Must(whoAmI)
	for says, changes := range map[string]jwt.MapClaims{
		"OVATION_JWT_ISSUER":   {"iss": "https://id.example.com"},
		`"iss"`:                {"iss": nil},
		"OVATION_JWT_AUDIENCE": {"aud": "another app"},
		`"aud"`:                {"aud": nil},
		"expired":              {"exp": 1},
		`in its "aud"`:         {"aud": "another API", "client_id": "ovation", "azp": "ovation"},
		`in its "client_id"`:   {"aud": nil, "client_id": "another app", "azp": "ovation"},
		`in its "azp"`:         {"aud": nil, "azp": ""},
	} {
		reply := server.WithToken(keys.sign(changes)).Do(whoAmI)
		assert.Equal(t, "UNAUTHENTICATED", reply.Code(), says)
		assert.Contains(t, reply.Message(), says)
	}

	assert.Contains(t, kit.Embedded(t).Start().WithToken(keys.sign(nil)).Do(whoAmI).Message(), "no OVATION_JWKS_URL")
	keys.key, err = rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	assert.Equal(t, "UNAUTHENTICATED", server.WithToken(keys.sign(nil)).Do(whoAmI).Code())
}

func TestACrowdIsServedThroughAKeyRotation(t *testing.T) {
	t.Parallel()
	const crowd = 50
	site := kit.Embedded(t)
	keys := trustKeyServer(t, site)
	server := site.Start()
	old := server.WithToken(keys.sign(nil))
	old.Must(whoAmI)

	keys.rotate()
	fresh := server.WithToken(keys.sign(nil))
	var arriving sync.WaitGroup
	for range crowd {
		arriving.Go(func() { fresh.Must(whoAmI) })
	}
	arriving.Wait()
	assert.Less(t, keys.fetches.Load(), int64(5))
	assert.Equal(t, "UNAUTHENTICATED", old.Do(whoAmI).Code())
}

func TestKnownKeysOutlastTheProvider(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	keys := trustKeyServer(t, site)
	server := site.Start()
	known := server.WithToken(keys.sign(nil))

	keys.rotate()
	keys.Close()
	assert.Equal(t, "UNAVAILABLE", server.WithToken(keys.sign(nil)).Do(whoAmI).Code())
	known.Must(whoAmI)
}

func TestRolesAndNamesAreReadWhereTheSettingsSay(t *testing.T) {
	t.Parallel()
	type object = map[string]any
	for claim, claims := range map[string]jwt.MapClaims{
		"realm_access.roles":             {"realm_access": object{"roles": []string{"offline_access", "observer"}}},
		"resource_access.vote.app.roles": {"resource_access": object{"vote.app": object{"roles": []string{"OBSERVER"}}}},
		"https://example.com/roles":      {"https://example.com/roles": "observer"},
	} {
		site := kit.Embedded(t)
		keys := trustKeyServer(t, site)
		site.Settings.JWTRolesClaim, site.Settings.JWTNameClaim = claim, "https://example.com/name"
		server := site.Start()
		claims["roles"], claims["guest"], claims["https://example.com/name"] = []string{"admin"}, true, "爱丽丝"

		assert.JSONEq(t, `{"id":"alice","name":"爱丽丝","guest":false,"roles":["OBSERVER"]}`,
			server.WithToken(keys.sign(claims)).Must(whoAmI).Get("viewer").Raw, claim)
		assert.Equal(t, []string{"ADMIN"}, server.Admin().Must(whoAmI).Texts("viewer.roles"))
	}
}

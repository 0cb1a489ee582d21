package users

import (
	"crypto/rand"
	"crypto/rsa"
	"os"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

var recipesRSAKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// followRecipe gives a site the settings under a heading of docs/identity.md, but with a mock for the provider's keys.
func followRecipe(t *testing.T, site *kit.Site, provider string) *keyServer {
	keys := trustKeyServer(t, site)
	if provider == "Supabase" {
		keys.serve(keys.public(vars{"alg": "ES256", "use": "sig", "key_ops": []string{"verify"}, "ext": true}))
	} else {
		key, err := recipesRSAKey()
		require.NoError(t, err)
		keys.publish(key, jwt.SigningMethodRS256)
		keys.serve(keys.public(vars{"alg": "RS256", "use": "sig"}))
	}

	page, err := os.ReadFile("../../../../docs/identity.md")
	require.NoError(t, err)
	recipe := regexp.MustCompile("### " + provider + "\n\n```sh\n([^`]+)```").FindSubmatch(page)
	require.NotNil(t, recipe, "no recipe for %s", provider)
	settings := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(&site.Settings).Elem().Fields() {
		settings[field.Tag.Get("env")] = value
	}
	for _, line := range strings.Fields(string(recipe[1])) {
		name, value, _ := strings.Cut(line, "=")
		require.Contains(t, settings, name)
		settings[name].SetString(value)
	}
	site.Settings.JWKSURL = keys.URL
	return keys
}

// The claims of each provider's token for alice. A nil removes one of keyServer's own.
var (
	supabaseUser = vars{
		"iss": "https://abcdefgh.supabase.co/auth/v1", "aud": "authenticated", "role": "authenticated", "aal": "aal1", "session_id": "s1",
		"email": "alice@example.com", "phone": "", "is_anonymous": false, "amr": []vars{{"method": "password", "timestamp": 1640991600}},
		"app_metadata": vars{"provider": "email", "providers": []string{"email"}}, "user_metadata": vars{"name": "Alice", "roles": []string{"admin"}},
	}
	supabaseAnonymous = claimsWith(supabaseUser, vars{
		"email": "", "is_anonymous": true, "amr": []vars{{"method": "anonymous", "timestamp": 1640991600}}, "app_metadata": vars{},
	})
	firebaseUser = vars{
		"iss": "https://securetoken.google.com/my-project", "aud": "my-project", "user_id": "alice", "name": "Alice", "auth_time": 1640991600,
		"firebase": vars{"sign_in_provider": "password", "identities": vars{"email": []string{"alice@example.com"}}},
	}
	firebaseAnonymous = claimsWith(firebaseUser, vars{
		"name": nil, "provider_id": "anonymous", "firebase": vars{"sign_in_provider": "anonymous", "identities": vars{}},
	})
	cognitoAccess = vars{
		"iss": "https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_AbCdEfGhI", "aud": nil, "client_id": "1webclient23456789",
		"token_use": "access", "scope": "openid profile", "username": "alice", "version": 2, "cognito:groups": []string{"eu-west-1_AbCdEfGhI_Google"},
	}
	clerkSession = vars{
		"iss": "https://clerk.example.com", "aud": nil, "azp": "https://example.com", "sid": "sess_1", "sts": "active", "v": 2, "fva": []int{7, -1},
		"nbf": time.Now().Unix() - 10, "o": vars{"id": "org_1", "rol": "admin", "slg": "alices"},
	}
	keycloakAccess = vars{
		"iss": "https://id.example.com/realms/show", "aud": []string{"ovation", "account"}, "azp": "web", "typ": "Bearer", "preferred_username": "Alice",
		"resource_access": vars{"ovation": vars{"roles": []string{"checkout"}}},
	}
	auth0Access = vars{
		"iss": "https://show.eu.auth0.com/", "aud": []string{"https://vote.example.com", "https://show.eu.auth0.com/userinfo"}, "azp": "client1",
		"https://example.com/roles": []string{"checkout"}, "https://example.com/name": "Alice",
	}
)

func claimsWith(claims, changes vars) vars { return api.Merged(vars{}, claims, changes) }

func TestEachProvidersRecipeWorks(t *testing.T) {
	const (
		named, namedCheckout = `{"id":"alice","name":"Alice","guest":false,"roles":[]}`, `{"id":"alice","name":"Alice","guest":false,"roles":["CHECKOUT"]}`
		user, checkout       = `{"id":"alice","name":null,"guest":false,"roles":[]}`, `{"id":"alice","name":null,"guest":false,"roles":["CHECKOUT"]}`
		guest                = `{"id":"alice","name":null,"guest":true,"roles":[]}`
	)
	roles := []string{"checkout"}
	for provider, cases := range map[string][]struct {
		claims vars
		// gives is the viewer, or a part of the refusal's message.
		gives string
	}{
		"Supabase": {
			{supabaseUser, named},
			{claimsWith(supabaseUser, vars{"app_metadata": vars{"roles": roles}}), namedCheckout},
			{claimsWith(supabaseUser, vars{"user_metadata": vars{"is_anonymous": true}}), user},
			{supabaseAnonymous, guest},
			{claimsWith(supabaseAnonymous, vars{"app_metadata": vars{"roles": roles}}), guest},
			{claimsWith(supabaseUser, vars{"iss": "https://another.supabase.co/auth/v1"}), `"iss"`},
		},
		"Firebase": {
			{firebaseUser, named},
			{claimsWith(firebaseUser, vars{"roles": roles}), namedCheckout},
			{firebaseAnonymous, guest},
			{claimsWith(firebaseUser, vars{"aud": "another-project"}), `"aud"`},
		},
		"Cognito": {
			{cognitoAccess, user},
			{claimsWith(cognitoAccess, vars{"client_id": "2phoneclient3456789", "cognito:groups": roles}), checkout},
			{claimsWith(cognitoAccess, vars{"token_use": "id", "client_id": nil, "aud": "1webclient23456789"}), user},
			{claimsWith(cognitoAccess, vars{"client_id": "3otherclient456789"}), `"client_id"`},
			{claimsWith(cognitoAccess, vars{"aud": "https://another-api.example.com"}), `"aud"`},
		},
		"Clerk": {
			{clerkSession, user},
			{claimsWith(clerkSession, vars{"azp": "https://www.example.com", "metadata": vars{"roles": roles}}), checkout},
			{claimsWith(clerkSession, vars{"azp": "https://blog.example.com"}), `"azp"`},
			{claimsWith(clerkSession, vars{"azp": nil}), `"aud", "client_id" or "azp"`},
			{claimsWith(clerkSession, vars{"sts": "pending"}), "not finished"},
		},
		"Keycloak": {{keycloakAccess, namedCheckout}},
		"Auth0":    {{auth0Access, namedCheckout}},
	} {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			site := kit.Embedded(t)
			keys := followRecipe(t, site, provider)
			server := site.Start()
			for _, c := range cases {
				if reply := server.WithToken(keys.sign(c.claims)).Do(whoAmI); strings.HasPrefix(c.gives, "{") {
					assert.Equal(t, c.gives, reply.Get("viewer").Raw, reply)
				} else {
					assert.Equal(t, "UNAUTHENTICATED", reply.Code(), c.gives)
					assert.Contains(t, reply.Message(), c.gives)
				}
			}
		})
	}
}

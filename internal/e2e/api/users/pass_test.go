package users

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	passFields   = `userId name roles code createdAt expiresAt`
	passesCreate = `mutation($holders: [PassInput!]!, $key: String!) {
		passesCreate(holders: $holders, idempotencyKey: $key) { passes { ` + passFields + ` } ` + api.RefusalFields + ` } }`
	passSignIn = `mutation($code: String!) { passSignIn(code: $code) { token expiresAt ` + api.RefusalFields + ` } }`
	passList   = `query($search: String, $after: String, $first: Int! = 25) {
		passes(search: $search, after: $after, first: $first) { nodes { ` + passFields + ` } totalCount pageInfo { endCursor } } }`
	wrongCode = "AAAA-AAAA-AAAA-AAAA-AAAA"
)

// holding is the arguments of passesCreate, with a new key.
func holding(holders ...vars) vars { return vars{"holders": holders, "key": rand.Text()} }

func createPasses(server *kit.Server, holders ...vars) (codes []string) {
	return server.Admin().Must(passesCreate, holding(holders...)).Texts("passesCreate.passes.#.code")
}

func signInWith(server *kit.Server, code string) *kit.Client {
	return server.WithToken(server.Anonymous().Must(passSignIn, vars{"code": code}).Text("passSignIn.token"))
}

func assertNoPass(t *testing.T, server *kit.Server, code string) {
	t.Helper()
	reply := server.Anonymous().Do(passSignIn, vars{"code": code})
	api.AssertRefused(t, reply, "NOT_FOUND", "code")
	assert.True(t, reply.IsNull("passSignIn.token"))
}

func TestAPassSignsItsHolderInOnAnyServerHoweverItIsTyped(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		codes := createPasses(servers[0], vars{"userId": " ann\n", "name": " Ann Lee "}, vars{"userId": "max", "name": " ", "roles": []string{"MODERATOR", "observer", "MODERATOR"}})
		code := codes[0]
		require.Regexp(t, `^([A-Z3479]{4}-){4}[A-Z3479]{4}$`, code)
		fullWidth := strings.Map(func(r rune) rune { return r + 'Ａ' - 'A' }, code)
		for _, typed := range []string{
			code, strings.ToLower(code), " " + code + "\r\n", strings.ReplaceAll(code, "-", ""), strings.ReplaceAll(code, "-", " – "), "\u200e" + code, fullWidth,
		} {
			assert.JSONEq(t, `{"id":"ann","name":"Ann Lee","guest":false,"roles":[]}`, signInWith(servers[1], typed).Must(whoAmI).Get("viewer").Raw, typed)
		}
		assert.JSONEq(t, `{"id":"max","name":null,"guest":false,"roles":["MODERATOR","OBSERVER"]}`, signInWith(servers[1], codes[1]).Must(whoAmI).Get("viewer").Raw)
		for _, typed := range []string{"", wrongCode, code[1:], code + "A", "\x00", strings.Repeat(code, 1000)} {
			assertNoPass(t, servers[1], typed)
		}

		posted := signInWith(servers[0], code).Must(api.ArticlePost, api.ArticleInput()).Text("articlePost.article.id")
		assert.Equal(t, "Ann Lee", servers[1].Anonymous().Must(`query($id: ID!) { article(id: $id) { posterName } }`, vars{"id": posted}).Text("article.posterName"))

		stored := strings.Join(append(site.DumpSQL(), servers[0].Log(), servers[1].Log()), "\n")
		assert.Contains(t, stored, "Ann Lee")
		assert.NotContains(t, strings.ToUpper(strings.ReplaceAll(stored, "-", "")), strings.ReplaceAll(code, "-", ""))
	})
}

func TestAPassesTokenIsItsOwnKindWhateverTheSettings(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	site.Settings.JWTNameClaim, site.Settings.JWTRolesClaim = "profile.nickname", "app.roles"
	server := site.Start()
	holder := signInWith(server, createPasses(server, vars{"userId": "ann", "name": "Ann", "roles": []string{"ADMIN"}})[0])
	assert.JSONEq(t, `{"id":"ann","name":"Ann","guest":false,"roles":["ADMIN"]}`, holder.Must(whoAmI).Get("viewer").Raw)

	_, err := jwt.Parse(holder.Token, func(*jwt.Token) (any, error) { return []byte(kit.Secret), nil })
	assert.ErrorIs(t, err, jwt.ErrTokenSignatureInvalid, "a backend that shares the secret does not accept it")
}

func TestAPassAndItsTokensEndAtItsExpiry(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	server := site.Start()
	request := holding(vars{"userId": "ann"}, vars{"userId": "bob", "expiresAt": api.FromNow(time.Hour)}, vars{"userId": "cy", "expiresAt": api.FromNow(3 * time.Second)})
	created := server.Admin().Must(passesCreate, request)
	codes := created.Texts("passesCreate.passes.#.code")
	brief := signInWith(server, codes[2])
	for i, lifetime := range []time.Duration{30 * 24 * time.Hour, time.Hour} {
		expiry := server.Anonymous().Must(passSignIn, vars{"code": codes[i]}).Get("passSignIn.expiresAt").Time()
		assert.WithinDuration(t, time.Now().Add(lifetime), expiry, time.Minute)
	}

	time.Sleep(time.Until(created.Get("passesCreate.passes.2.expiresAt").Time()))
	assert.Equal(t, "the token has expired", brief.Do(whoAmI).Message())
	assertNoPass(t, server, codes[2])
	assert.Equal(t, created.Body, server.Admin().Must(passesCreate, request).Body, "a repeat is still answered")
}

func TestANewPassEndsTheEarlierOneAndOnlyItsTokens(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		codes := createPasses(servers[0], vars{"userId": "ann"}, vars{"userId": "bob"})
		lost, ownToken, bob := signInWith(servers[1], codes[0]), servers[1].As("ann"), signInWith(servers[1], codes[1])
		socket := lost.Watch(watchPosters)
		socket.Next()

		replacement := signInWith(servers[1], createPasses(servers[0], vars{"userId": "ann"})[0])
		assertRevoked(t, servers[0].WithToken(lost.Token))
		assertNoPass(t, servers[1], codes[0])
		assert.Equal(t, 4403, socket.CloseCode())
		assertRevoked(t, lost)
		for _, client := range []*kit.Client{replacement, ownToken, bob} {
			client.Must(whoAmI)
		}
		assert.JSONEq(t, `[{"action":"passesCreate","targetType":"USER"}]`,
			servers[0].Admin().Must(`{ auditLog(targetId: "ann") { nodes { action targetType } } }`).Get("auditLog.nodes").Raw)
	})
}

func TestARevocationEndsAPass(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	code := createPasses(server, vars{"userId": "ann"})[0]
	ann := signInWith(server, code)
	server.Admin().Must(tokensRevoke, api.UserID("ann"))
	assertRevoked(t, ann)
	assertNoPass(t, server, code)
	assert.Zero(t, server.Admin().Must(passList).Int("passes.totalCount"))
	signInWith(server, createPasses(server, vars{"userId": "ann"})[0]).Must(whoAmI)
}

func TestARepeatReturnsTheSameCodesAndEndsNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		request, bodies := holding(vars{"userId": "ann", "name": "Ann"}, vars{"userId": "bob"}), make([]string, 8)
		assert.Equal(t, map[string]int{kit.OK: 8}, api.AtOnce(8, func(i int) *kit.Reply {
			reply := servers[i%2].Admin().Do(passesCreate, request)
			bodies[i] = reply.Body
			return reply
		}))
		admin := servers[0].Admin()
		first := admin.Must(passesCreate, request)
		for _, body := range bodies {
			assert.Equal(t, first.Body, body)
		}
		codes := first.Texts("passesCreate.passes.#.code")
		assert.NotEqual(t, codes[0], codes[1])
		ann, bob := signInWith(servers[0], codes[0]), signInWith(servers[0], createPasses(servers[0], vars{"userId": "bob"})[0])

		assert.Equal(t, first.Body, admin.Must(passesCreate, request, vars{"holders": []vars{{"userId": "ann ", "name": "Ann\n"}, {"userId": "bob", "roles": []string{}}}}).Body)
		ann.Must(whoAmI)
		bob.Must(whoAmI)
		assertNoPass(t, servers[0], codes[1])
		assert.Equal(t, 2, site.Count("audit_entries WHERE action = 'passesCreate'"))

		api.AssertRefused(t, admin.Do(passesCreate, request, vars{"holders": []vars{{"userId": "ann", "name": "Anne"}, {"userId": "bob"}}}), "CONFLICT", "idempotencyKey")
		other := servers[0].As("other", identity.Admin).Must(passesCreate, request)
		assert.NotEqual(t, codes[0], other.Text("passesCreate.passes.0.code"), "a key belongs to its admin")
	})
}

func TestABadHolderIsNamedAndNothingChanges(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	ann := vars{"userId": "ann@example.com"}
	code := createPasses(server, ann)[0]
	for _, bad := range []struct {
		field  string
		holder vars
	}{
		{"userId", vars{"userId": " "}},
		{"userId", vars{"userId": "b\x00b"}},
		{"userId", vars{"userId": "Jos\ufffd"}},
		{"userId", vars{"userId": strings.Repeat("b", 256)}},
		{"userId", vars{"userId": "Ann@Example.com "}},
		{"userId", vars{"userId": signInWith(server, code).Must(api.ArticlePost, api.ArticleInput()).Text("articlePost.article.poster")}},
		{"name", vars{"userId": "bob", "name": strings.Repeat("b", 256)}},
		{"expiresAt", vars{"userId": "bob", "expiresAt": api.FromNow(-time.Second)}},
	} {
		api.AssertRefused(t, server.Admin().Do(passesCreate, holding(ann, bad.holder)), "INVALID", "holders", "1", bad.field)
	}
	api.AssertRefused(t, server.Admin().Do(passesCreate, holding(ann), vars{"key": ""}), "INVALID", "idempotencyKey")
	api.AssertRefused(t, server.Admin().Do(passesCreate, holding(), vars{"holders": []vars{}}), "INVALID", "holders")
	signInWith(server, code).Must(whoAmI)
	assert.Equal(t, 1, server.Admin().Must(passList).Int("passes.totalCount"))
}

func TestTenThousandPassesAreMadeAtOnceAndAHallSignsInBesideAGuesser(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		holders := make([]vars, 10_001)
		for i := range holders {
			holders[i] = vars{"userId": fmt.Sprintf("member.number.%d@example.com", i), "name": fmt.Sprint("Member Number ", i)}
		}
		api.AssertRefused(t, server.Admin().Do(passesCreate, holding(holders...)), "INVALID", "holders")
		count := 10_000
		if !site.Real {
			// Under the race detector SQLite is some twenty times slower, and a slow machine would pass the write's deadline.
			count = 2000
		}
		codes := createPasses(server, holders[:count]...)
		require.Len(t, codes, count)

		guess := func(int) *kit.Reply { return server.Anonymous().Do(passSignIn, vars{"code": wrongCode}) }
		assert.Equal(t, map[string]int{"NOT_FOUND": 600}, api.OverConnections(20, 600, guess))
		kit.Eventually(t, "the guesser is slowed", func() bool { return api.AtOnce(20, guess)["RATE_LIMITED"] > 0 })
		assert.Equal(t, map[string]int{kit.OK: 2000}, api.OverConnections(50, 2000, func(i int) *kit.Reply {
			return server.Anonymous().Do(passSignIn, vars{"code": codes[i*count/2000]})
		}))
		assert.Equal(t, holders[count-1]["userId"], signInWith(server, codes[count-1]).Must(whoAmI).Text("viewer.id"))
	})
}

func TestTheStaffListSearchAndExportPassesWithoutCodes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		createPasses(server, vars{"userId": "ann"}, vars{"userId": "m2", "name": "=Émile", "roles": []string{"OBSERVER", "MODERATOR"}, "expiresAt": "2099-01-01T00:00:00Z"})
		createPasses(server, vars{"userId": "emily"}, vars{"userId": "ann", "name": "Ann"})
		auditor := server.As("auditor", identity.Observer)
		top := auditor.Must(passList, vars{"first": 2})
		assert.Equal(t, []string{"ann", "emily"}, top.Texts("passes.nodes.#.userId"))
		assert.True(t, top.IsNull("passes.nodes.0.code"))
		assert.Equal(t, []string{"m2"}, auditor.Must(passList, vars{"after": top.Text("passes.pageInfo.endCursor")}).Texts("passes.nodes.#.userId"))
		for search, want := range map[string][]string{" éMI": {"m2"}, "EMI": {"emily"}, "%": nil} {
			assert.Equal(t, want, auditor.Must(passList, vars{"search": search}).Texts("passes.nodes.#.userId"), search)
		}
		assert.Equal(t, []string{"emily"}, auditor.Must(`{ usersLike(userId: "Emily") }`).Texts("usersLike"))

		exported := api.Exported(t, site, "passes")
		delete(exported, "created_at")
		assert.Equal(t, map[string][]string{
			"user_id": {"m2", "emily", "ann"}, "name": {"'=Émile", "", "Ann"}, "roles": {"MODERATOR|OBSERVER", "", ""}, "expires_at": {"2099-01-01T00:00:00Z", "", ""},
		}, exported)

		api.AssertVerified(t, site)
		site.Exec("INSERT INTO ended_passes SELECT code_hash, 1 FROM passes WHERE user_id = 'ann'")
		api.AssertDifferences(t, site, `pass of "ann": it has ended, but SQL still has its row`)
	})
}

func TestPassesOutlastARestartACopyAndANewSecretAndGoWithTheirUser(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	server := from.Start()
	leaver := vars{"userId": leaverID, "name": leaverName, "roles": []string{"ADMIN"}}
	lost := signInWith(server, createPasses(server, leaver, vars{"userId": "bob"})[0])
	request := holding(leaver)
	code := server.Admin().Must(passesCreate, request).Text("passesCreate.passes.0.code")
	anns := signInWith(server, code).Must(passesCreate, holding(vars{"userId": "ann"}), vars{"key": "by " + leaverID}).Text("passesCreate.passes.0.code")
	server.Stop()
	require.Zero(t, from.Run("copy", "--to", to.Settings.DatabaseURL).Status)

	to.Settings.JWTSecret = strings.Repeat("n", identity.MinSecretBytes)
	for site, repeat := range map[*kit.Site]string{from: kit.OK, to: "CONFLICT"} {
		server := site.Start()
		assert.Equal(t, "UNAUTHENTICATED", server.WithToken(lost.Token).Do(whoAmI).Outcome())
		assert.Equal(t, repeat, server.Admin().Do(passesCreate, request).Outcome())
		holder := signInWith(server, code)
		holder.Must(passList)

		server.Admin().Must(api.UserErase, api.UserID(leaverID))
		assertRevoked(t, holder)
		assertNoPass(t, server, code)
		api.AssertRefused(t, server.Admin().Do(passesCreate, request), "BANNED", "holders", "0", "userId")
		assertForgotten(t, site)
		signInWith(server, anns).Must(whoAmI)
	}
}

func TestAUserWhoHasOnlyAPassCanBeErased(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	server := site.Start()
	createPasses(server, vars{"userId": "bob"}, vars{"userId": leaverID, "name": leaverName})
	server.Admin().Must(api.UserErase, api.UserID(leaverID))
	assertForgotten(t, site)
}

package operations

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestATimeIsReadInEverySpellingThatHasAnOffset(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin := site.Start().Admin()
		for want, spellings := range map[string][]string{
			"2099-01-02T03:04:05Z": {
				"2099-01-02T03:04:05+0000", "2099-01-02t03:04:05z", "2099-01-02T08:34:05+0530", "2099-01-01T19:04:05\u22120800",
				"2099-01-02 11:04:05+08", "2099-01-02 04:04:05 +0100", "2099-01-02 03:04:05 UTC", "20990102T030405Z",
				"2099-01-02T04:04:05+01:00[Europe/Paris]", "\u200e２０９９-01-02T03：04：05Z\n",
			},
			"2099-01-02T03:04:05.12Z": {"2099-01-02T03:04:05.120+0000", "2099-01-02 03:04:05,120456+00"},
			"2099-01-02T03:04:00Z":    {"2099-01-02T03:04Z", "2099-01-02T11:04+08:00"},
		} {
			for _, spelling := range spellings {
				assert.Equal(t, want, admin.Must(api.PollCreate, api.PollInput(vars{"closesAt": spelling})).Text("pollCreate.poll.closesAt"), spelling)
			}
		}
		for cause, spellings := range map[string][]string{
			"has no offset": {
				"2099-01-02T03:04:05", "2099-01-02 03:04", "2099-01-02", "2099-01-02T03:04:05.120", "2099-01-02 03:04:05 CST",
				"2099-01-02T03:04:05[Europe/Paris]",
			},
			"has its day out of range":  {"2099-02-30T03:04:05+0000"},
			"has its hour out of range": {"2099-01-02T25:04:05Z"},
			"offset hour out of range":  {"2099-01-02T03:04:05+530"},
			"is not in RFC 3339":        {"01/02/2099 03:04:05Z", "2099-01-02T03:04:05 08:00", "", strings.Repeat("9", 5000)},
		} {
			for _, spelling := range spellings {
				refused := admin.Do(api.CouponCreate, api.CouponInput(vars{"endsAt": spelling}))
				api.AssertRefused(t, refused, "BAD_USER_INPUT")
				for _, words := range []string{"input.endsAt", cause, "write it like 2030-01-02T15:04:05Z"} {
					assert.Contains(t, refused.Message(), words)
				}
			}
		}
	})
}

func TestABadVariableIsNamedWithItsField(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin := site.Start().Admin()
		endless := api.CouponInput()
		delete(endless["input"].(vars), "endsAt")
		for message, reply := range map[string]*kit.Reply{
			"$input.endsAt: must be defined":                 admin.Do(api.CouponCreate, endless),
			"$input.expiresAt: unknown field":                admin.Do(api.CouponCreate, api.CouponInput(vars{"expiresAt": "soon"})),
			"$input: must be defined":                        admin.Do(api.CouponCreate),
			"$input.name: cannot be null":                    admin.Do(api.CouponCreate, api.CouponInput(vars{"name": nil})),
			"$input.options[1].label: must be defined":       admin.Do(api.PollCreate, api.PollInput(vars{"options": []vars{{"label": "A"}, {}}})),
			"$input.resultsVisibility: NEVER is not a valid": admin.Do(api.PollCreate, api.PollInput(vars{"resultsVisibility": "NEVER"})),
			"$input.listed is the number 1":                  admin.Do(api.PollCreate, api.PollInput(vars{"listed": 1})),
			"$input.totalCount is 1.5":                       admin.Do(api.CouponCreate, api.CouponInput(vars{"totalCount": 1.5})),
			"$input.totalCount is 1e999, which is too large": admin.Do(api.CouponCreate, api.CouponInput(vars{"totalCount": json.Number("1e999")})),
			"$filter.voterIds[1] is 1e21":                    admin.Do(api.VotesQuery, vars{"filter": vars{"articleId": 1, "voterIds": []any{1, json.Number("1e21")}}}),
			"$id is 1.5":                                     admin.Do(api.ArticleQuery, vars{"id": 1.5}),
		} {
			api.AssertRefused(t, reply, "GRAPHQL_VALIDATION_FAILED")
			assert.Contains(t, reply.Message(), "variable "+message)
		}
	})
}

func TestAWholeNumberInAVariableMayHaveAPointOrAnExponent(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, one := server.Admin(), json.Number("1.0")
		const longID = "108234567890123456789"
		api.PostArticle(server.As(longID))
		api.PostArticle(admin)
		assert.Equal(t, []string{"2"}, admin.Must(api.RankingQuery, vars{"first": one}).Texts("articles.nodes.#.id"))
		assert.Equal(t, []string{"2"}, admin.Watch(`subscription($n: Int!) { liveRanking(first: $n) { id } }`, vars{"n": one}).Next().Texts("liveRanking.#.id"))
		assert.Equal(t, "1", admin.Must(api.ArticleQuery, vars{"id": one}).Text("article.id"))
		assert.Equal(t, 1, admin.Must(api.VotesQuery, vars{"filter": vars{"articleId": one, "voterIds": []any{json.Number(longID)}}}).Int("votes.totalCount"))

		created := admin.Must(api.CouponCreate, api.CouponInput(vars{"totalCount": json.Number("2.5E3"), "claimsPerUser": one}))
		assert.Equal(t, 2500, created.Int("couponCreate.coupon.totalCount"))

		api.AssertRefused(t, admin.Do(api.RankingQuery, vars{"first": json.Number("101.0")}), "LIMIT_EXCEEDED")
		api.AssertRefused(t, admin.Do(api.CouponCreate, api.CouponInput(vars{"totalCount": json.Number("3e9")})), "BAD_USER_INPUT")
		// The document's own grammar has two kinds of number, and there 1.0 is a Float.
		api.AssertRefused(t, admin.Do(`{ articles(first: 1.0) { totalCount } }`), "GRAPHQL_VALIDATION_FAILED")
	})
}

func TestTheCommandsReadPastedValues(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	command := site.Command("token", "--user", "alice", "--expires-in", "９０m\u200e")
	command.Env = append(command.Env, "OVATION_LOG_LEVEL=\ufeffwarn\u200e", "OVATION_REDIS_URL=\u200b")
	issued := site.Launch(command).Result()
	assert.Zero(t, issued.Status, issued.Stderr)

	api.AssertStoppedWith(t, site.Run("token", "--user", "\u200e"), "--user is empty")
	api.AssertStoppedWith(t, site.Run("token", "--user", "alice", "--expires-in", "7"), "--expires-in", "like 7d")
}

func TestALifetimeMayBeGivenInDays(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	for typed, want := range map[string]time.Duration{"365d": 365 * 24 * time.Hour, "1D12H": 36 * time.Hour, "1.5h": 90 * time.Minute} {
		var claims jwt.RegisteredClaims
		_, _, err := jwt.NewParser().ParseUnverified(strings.TrimSpace(site.Run("token", "--user", "alice", "--expires-in", typed).Stdout), &claims)
		require.NoError(t, err, typed)
		assert.InDelta(t, want.Seconds(), claims.ExpiresAt.Sub(claims.IssuedAt.Time).Seconds(), 2, typed)
	}
}

func TestACommandsHelpShowsItsOwnFlagsFirst(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	for command, flag := range map[string]string{"token": "--expires-in", "export": "--poll", "import": "--board", "copy": "--to="} {
		own, settings, _ := strings.Cut(site.Run(command, "--help").Stdout, "\nSettings\n")
		assert.Contains(t, own, flag)
		assert.NotContains(t, own, "--data-dir")
		assert.Contains(t, settings, "--data-dir")
	}
}

func TestTheVersionIsPrintedWhateverTheSettings(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	command := site.Command("--version")
	command.Env = append(command.Env, "OVATION_VOTING_WINDOW=a week")
	// The kit builds the program without asking git.
	assert.Equal(t, kit.Result{Stdout: "ovation (devel), commit unknown\n"}, site.Launch(command).Result())
}

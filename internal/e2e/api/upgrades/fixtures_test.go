package upgrades

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/libtnb/sqlite"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/store"
)

// storedQueries spell out their fields, since they must stay as the release answered them.
var storedQueries = map[string]string{
	"articles": `{ articles { totalCount nodes { id title link poster groups postedAt votingEndsAt votingOpen votes score hotScore } } }`,
	"newest":   newestArticles,
	"group":    `{ articles(group: "go", order: TOP) { nodes { id } } }`,
	"polls": `{ polls { nodes { id question status opensAt closesAt finalizedAt maxChoices ballotsPerVoter allowGuests listed
		resultsVisibility ballotCount voterCount options { id label imageUrl votes percent } } } }`,
	"coupons": `{ coupons { nodes { id code name type currency amountOff { amount } percentOff maxDiscount { amount } minSubtotal { amount }
		startsAt endsAt status listed totalCount leftCount usedCount claimsPerUser allowSelfRedeem requiresPoll { id }
		claims(first: 10) { nodes { id userId claimedAt status redemption { id } } } } } }`,
	"redemptions": `{ redemptions { nodes { id orderId subtotal { amount } discount { amount } total { amount } redeemedAt refundedAt claim { id } } } }`,
	"audit":       `{ auditLog(first: 100) { nodes { at actorId action targetId detail } } }`,
}

const newestArticles = `{ articles(order: NEW) { nodes { id title link groups postedAt votes } } }`

// storedArticles has the ids of the articles that the release posted.
var storedArticles = struct{ expired, open, removed string }{"1", "2", "3"}

// storedAnswers has the data of each query, and the columns of each export.
type storedAnswers map[string]json.RawMessage

// recording names a folder in testdata/release.
type recording string

const (
	firstRelease         recording = "42d0460"
	firstReleaseOldRules recording = "42d0460-old-rules"
	lastRelease          recording = "2be6858"
)

func (r recording) file(site *kit.Site, extension string) string {
	if site.Real {
		return filepath.Join("testdata", "release", string(r), "postgres"+extension)
	}
	return filepath.Join("testdata", "release", string(r), "sqlite"+extension)
}

// storedAnswer asks a server for "query NAME", or has the program that run runs carry out "export ARGUMENTS".
func storedAnswer(t *testing.T, server *kit.Endpoint, run func(args ...string) kit.Result, request string) json.RawMessage {
	t.Helper()
	if name, isQuery := strings.CutPrefix(request, "query "); isQuery {
		return json.RawMessage(gjson.Get(server.Admin().Must(cmp.Or(storedQueries[name], lastReleaseQueries[name])).Body, "data").Raw)
	}
	result := run(strings.Fields(request)...)
	require.Zero(t, result.Status, result.Stderr)
	encoded, err := json.Marshal(api.Columns(t, result.Stdout))
	require.NoError(t, err)
	return encoded
}

// loadStored fills a site's database with what a release stored, and returns what that release answered about it.
func loadStored(t *testing.T, site *kit.Site, release recording) (answers storedAnswers) {
	t.Helper()
	site.Unmigrated()
	statements, err := os.ReadFile(release.file(site, ".sql"))
	require.NoError(t, err)
	if site.Real {
		conn, err := pgx.Connect(t.Context(), site.Settings.DatabaseURL)
		require.NoError(t, err)
		defer conn.Close(t.Context())
		_, err = conn.Exec(t.Context(), string(statements))
		require.NoError(t, err)
	} else {
		require.NoError(t, os.Mkdir(site.Settings.DataDir, 0o700))
		db, err := sql.Open(sqlite.DriverName, filepath.Join(site.Settings.DataDir, store.SQLiteFile))
		require.NoError(t, err)
		defer db.Close()
		_, err = db.Exec(string(statements))
		require.NoError(t, err)
	}
	text, err := os.ReadFile(release.file(site, ".json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &answers))
	return answers
}

// upgraded is the new server on what the release stored.
type upgraded struct {
	api.Shop
	release storedAnswers
}

func startUpgraded(site *kit.Site, release storedAnswers) upgraded {
	// The votes would otherwise lose their addresses once the files are 90 days old.
	site.Settings.AddressRetention = 200 * 365 * 24 * time.Hour
	return upgraded{api.Shop{Server: site.Start()}, release}
}

// assertReadsAsTheRelease compares all that the release gave. An export may have gained columns since.
func (u upgraded) assertReadsAsTheRelease(t *testing.T, site *kit.Site) {
	t.Helper()
	require.NotEmpty(t, u.release)
	onMain := u.Admin().Must(`{ board(id: "main") { requireLink whoVotes anonymous } articles { nodes { board { id } status body key } } }`)
	assert.JSONEq(t, `{"requireLink":true,"whoVotes":"USERS","anonymous":false}`, onMain.Get("board").Raw)
	assert.Equal(t, []string{`{"board":{"id":"main"},"status":"OPEN","body":null,"key":null}`}, slices.Compact(onMain.Texts("articles.nodes")))
	for name, was := range u.release {
		now := storedAnswer(t, u.Endpoint, site.Run, name)
		for part, value := range gjson.ParseBytes(was).Map() {
			assert.JSONEq(t, value.Raw, gjson.GetBytes(now, part).Raw, "%s: %s", name, part)
		}
	}
}

func (u upgraded) poll(question string) api.Poll {
	found := gjson.GetBytes(u.release["query polls"], `polls.nodes.#(question=="`+question+`")`)
	poll := api.Poll{ID: found.Get("id").String()}
	for _, option := range found.Get("options.#.id").Array() {
		poll.Options = append(poll.Options, option.String())
	}
	return poll
}

// ballotID returns the id that the release gave to a poll's ballot, by its place in the order of casting.
func (u upgraded) ballotID(poll api.Poll, place int) string {
	return gjson.GetBytes(u.release["export votes --poll "+poll.ID], "id").Array()[place].String()
}

func (u upgraded) coupon(name string) string {
	return gjson.GetBytes(u.release["query coupons"], `coupons.nodes.#(name=="`+name+`").id`).String()
}

// claims returns a user's claims on a coupon as the release listed them, newest first.
func (u upgraded) claims(coupon, user string) (claims []api.Claim) {
	path := `coupons.nodes.#(name=="` + coupon + `").claims.nodes.#(userId=="` + user + `")#.id`
	for _, id := range gjson.GetBytes(u.release["query coupons"], path).Array() {
		claims = append(claims, api.Claim{ID: id.String(), User: user})
	}
	return claims
}

func (u upgraded) redemptionID(order string) string {
	return gjson.GetBytes(u.release["query redemptions"], `redemptions.nodes.#(orderId=="`+order+`").id`).String()
}

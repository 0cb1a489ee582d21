package limits

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/transport"
)

func createWidePoll(server *kit.Server, picture any) api.Poll {
	var options []vars
	for i := range 200 {
		options = append(options, vars{"label": fmt.Sprint("Option ", i), "imageUrl": picture})
	}
	return api.CreatePoll(server, vars{"options": options})
}

// stingy gives an address and a user 20 units of costly work, and no more.
var stingy = kit.WithLimits(transport.Limits{AddressBurst: 20, AddressRefill: time.Hour, UserBurst: 20, UserRefill: time.Hour})

func TestAListIsChargedForItsRealLength(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start(stingy)
	narrow, wide, anyone := api.CreatePoll(server), createWidePoll(server, nil), server.Anonymous()
	query := `query($id: ID!) { poll(id: $id) { ` + api.UnderAliases(37, "options { id label votes percent }") + `} }`

	assert.Len(t, anyone.Must(query, vars{"id": wide.ID}).Texts("poll.a36.#.id"), 200)
	refused := anyone.Do(query, vars{"id": wide.ID})
	assert.Equal(t, "RATE_LIMITED", refused.Outcome())
	assert.NotContains(t, refused.Body, `"data"`)

	for range 30 {
		anyone.Must(query, vars{"id": narrow.ID})
		wide.Read(anyone)
	}
}

func TestACountIsChargedForItsRows(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start(kit.WithLimits(transport.Limits{UserBurst: 4, UserRefill: time.Hour}))
		site.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
			INSERT INTO audit_entries (at, actor_id, action, target_id, detail) SELECT i, 'admin', 'pollOpen', 'x', '{}' FROM n`)
		observer, few := server.As("observer", identity.Observer), server.As("other", identity.Observer)
		counts := `query($of: ID) { auditLog(targetId: $of) { ` + api.UnderAliases(20, "totalCount") + `} }`

		for range 2 {
			assert.Equal(t, 100000, observer.Must(counts).Int("auditLog.a19"), "a request and one count, however many aliases")
		}
		assert.Equal(t, "RATE_LIMITED", observer.Do(counts).Outcome())
		for range 4 {
			few.Must(counts, vars{"of": "none"})
		}
	})
}

func TestTheSameFieldUnderManyAliasesIsResolvedOnce(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	first, second := api.CreatePoll(server), api.CreatePoll(server, vars{"question": "And now?"})
	alice := server.As("alice")

	// A user may miss ten codes a minute.
	alice.Must(`{ ` + api.UnderAliases(30, `couponByCode(code: "NONE") { id }`) + `}`)
	reply := alice.Must(`query($a: ID!, $b: ID!) { a: poll(id: $a) { options { id } } again: poll(id: $a) { id } b: poll(id: $b) { id options { id } } }`,
		vars{"a": first.ID, "b": second.ID})
	assert.Equal(t, []string{first.ID, second.ID}, []string{reply.Text("again.id"), reply.Text("b.id")})
	assert.Equal(t, [][]string{first.Options, second.Options}, [][]string{reply.Texts("a.options.#.id"), reply.Texts("b.options.#.id")})

	twice := alice.Do(`mutation($id: ID!, $options: [ID!]!) { `+api.UnderAliases(2, "pollVote(id: $id, optionIds: $options) { userErrors { code } }")+`}`, first.Ballot(0))
	assert.Equal(t, "ALREADY_VOTED", twice.Text("a1.userErrors.0.code"), "a mutation runs each time")
}

func TestAResultPastTheLimitIsRefusedButAMutationStillSaysWhatItDid(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	wide := createWidePoll(server, "https://example.com/"+strings.Repeat("a", 2000))
	pictures := api.UnderAliases(40, "options { imageUrl }")

	refused := server.Admin().Do(`query($id: ID!) { poll(id: $id) { `+pictures+`} }`, vars{"id": wide.ID})
	assert.Equal(t, "LIMIT_EXCEEDED", refused.Outcome())
	assert.Contains(t, refused.Message(), "real lengths")
	assert.Less(t, len(refused.Body), 1000)

	cast := server.As("alice").Do(`mutation($id: ID!, $options: [ID!]!) { pollVote(id: $id, optionIds: $options) { poll { `+pictures+`} ballot { id } } }`, wide.Ballot(0))
	assert.Equal(t, "LIMIT_EXCEEDED", cast.Code())
	assert.NotEmpty(t, cast.Text("pollVote.ballot.id"))
	assert.Less(t, len(cast.Body), 7<<20, "all of it would be 16 MB")
}

func TestEachExecutionOfALiveDocumentForOneUserIsCharged(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start(stingy)
	wide, alice := createWidePoll(server, nil), server.As("alice")
	document := `subscription($id: ID!) { livePoll(id: $id) { viewerBallotsLeft ` + api.UnderAliases(37, "options { id label votes percent }") + `} }`
	require.Equal(t, kit.OK, server.As("opener").Watch(document, vars{"id": wide.ID}).Next().Outcome())

	require.Equal(t, kit.OK, alice.Watch(document, vars{"id": wide.ID}).Next().Outcome())
	outcomes := map[string]int{}
	for range 10 {
		outcomes[alice.Do(`{ __typename }`).Outcome()]++
	}
	assert.Positive(t, outcomes["RATE_LIMITED"], "joining alone would have left her 19")
}

package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAGenerationInAnOlderFormatIsNeverRead(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	first := site.StartTapped(kit.NewTap(t, "poll"))
	poll := createPoll(first.Server)
	batch := first.Catch(kit.BatchScript)
	reply := first.As("alice").Begin(pollVote, poll.ballot(0))
	call := batch()
	call.Lose()
	reply()
	first.Stop()
	require.NoError(t, site.Redis().Do(t.Context(), call.Args()...).Err())
	site.Exec("UPDATE partitions SET format = format - 1")
	old := site.Generation("poll")

	server := site.Start()
	assert.NotEqual(t, old, site.Generation("poll"))
	assert.Zero(t, site.Count("votes"))
	server.As("alice").Must(pollVote, poll.ballot(0))
}

func TestAServerThatFindsANewerFormatAnswersOnlyItsProbes(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	e := createEverything(t, site.Start())
	admin := e.server.Admin()
	claim := vars{"claim": admin.Must(couponClaim, vars{"id": e.coupon}).Text("couponClaim.claim.id")}
	watcher := e.server.Anonymous().Watch(`subscription { liveRanking { votes } }`)
	watcher.Next()
	site.Exec("UPDATE partitions SET format = format + 1")
	const checkpoints = "SELECT concat_ws(' ', partition_name, generation, entry_id) FROM partitions ORDER BY 1"
	var before, after []string
	site.Scan(&before, checkpoints)
	site.FlushRedis()

	for mutation, arguments := range map[string]vars{pollVote: e.poll.ballot(0), pollClose: {"id": e.poll.id}, articleVote: {"id": e.article}, couponClaim: {"id": e.coupon}} {
		assertRefused(t, admin.Do(mutation, arguments), kit.Unavailable)
	}
	assertRefused(t, admin.Do(`mutation($claim: ID!) { couponRefund(claimId: $claim, orderId: "1") {`+refused, claim), kit.Unavailable)
	assertRefused(t, admin.Do(pollQuery, vars{"id": e.poll.id}), kit.Unavailable)
	for path, status := range map[string]int{"/": 503, "/polls/" + e.poll.id + ".json": 503, "/readyz": 503, "/healthz": 200} {
		assert.Equal(t, status, e.server.Fetch(path).Status, path)
	}
	kit.Eventually(t, "the watcher is cut off", func() bool { return e.server.API.Sockets() == 0 })
	assert.ErrorContains(t, e.server.Ready(), "a later release")
	_, err := site.TryStart()
	assert.ErrorContains(t, err, "a later release")
	site.Scan(&after, checkpoints)
	assert.Equal(t, before, after)
}

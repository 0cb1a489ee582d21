package ledger_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func archivedCounts(site *kit.Site) (counts string) {
	site.Scan(&counts, "SELECT option_votes FROM polls")
	return counts
}

func TestSQLsCountsFollowEveryServerAndEveryChange(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		poll := createPoll(servers[0])
		servers[0].As("alice").Must(pollVote, poll.ballot(0))
		servers[1].As("bob").Must(pollVote, poll.ballot(1))
		servers[0].As("carol").Must(pollVote, poll.ballot(0))
		assert.Equal(t, "[2,1,0]", archivedCounts(site))

		servers[0].Admin().Must(voidVotes, vars{"filter": vars{"pollId": poll.id, "voterIds": "alice"}})
		servers[0].As("dave").Must(pollVote, poll.ballot(2))
		assert.Equal(t, "[1,1,1]", archivedCounts(site))
	})
}

func TestARoundThatFailedIsCountedOnce(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	poll := createPoll(server)
	site.Exec(`CREATE SEQUENCE commits`)
	site.Exec(`CREATE FUNCTION fail_once() RETURNS trigger LANGUAGE plpgsql AS
		$$BEGIN IF nextval('commits') = 1 THEN RAISE disk_full; END IF; RETURN NULL; END$$`)
	site.Exec(`CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON votes INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fail_once()`)

	server.As("alice").Must(pollVote, poll.ballot(0))
	assert.Equal(t, 1, site.Count("commits WHERE last_value = 2"))
	assert.Equal(t, "[1,0,0]", archivedCounts(site))
}

func TestAnEffectForWhatSQLHasClosedIsNeverAcknowledged(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		e := createEverything(t, site.Start())
		alice := e.server.As("alice")
		for _, table := range []string{"articles", "polls", "coupons"} {
			site.Exec("UPDATE " + table + " SET settled = true")
		}

		assertRefused(t, alice.Do(articleVote, vars{"id": e.article}), "VOTING_CLOSED")
		assertRefused(t, alice.Do(pollVote, e.poll.ballot(0)), "VOTING_CLOSED")
		assertRefused(t, alice.Do(couponClaim, vars{"id": e.coupon}), "EXPIRED")
		require.Zero(t, site.Count("votes WHERE voter_id = 'alice'")+site.Count("claims"))
	})
}

func TestARoundAddsToACountThatWasRepairedInSQL(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := createPoll(server)
		server.As("alice").Must(pollVote, poll.ballot(0))
		site.Exec("DELETE FROM votes")
		site.SeedBallots(poll.id, poll.options[0], 5)

		server.As("bob").Must(pollVote, poll.ballot(1))
		assert.Equal(t, "[5,1,0]", archivedCounts(site))
	})
}

func TestCommittedEntriesThatAreNotYetTrimmedStopNoBallot(t *testing.T) {
	t.Parallel()
	site, tap := kit.Real(t), kit.NewTap(t, "poll")
	tap.SetClock(time.Now())
	server := site.StartTapped(tap)
	poll := createPoll(server.Server)
	caught := tap.Catch(kit.BatchScript)
	alice := server.As("alice").Begin(pollVote, poll.ballot(0))
	batch := caught()
	caught = tap.Catch(kit.TrimScript)
	batch.Pass()
	caught().Lose()
	require.Equal(t, kit.OK, alice().Outcome())

	tap.AdvanceClock(5001 * time.Millisecond)
	server.As("bob").Must(pollVote, poll.ballot(1))
}

func TestARoundWritesNothingOnceTheCheckpointHasMoved(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	_, _, batch, alice := aloneWithABatch(t, site)
	// Another server has reset and then put the poll off, on a master that this one has not heard of.
	site.Exec("WITH reset AS (UPDATE partitions SET entry_id = 'elsewhere') UPDATE polls SET opens_at = 4000000000000")
	before := site.Generation("poll")
	batch.Pass()

	assertRefused(t, alice(), "VOTING_NOT_OPEN")
	assert.NotEqual(t, before, site.Generation("poll"))
	assert.Equal(t, "[3,0,0]", archivedCounts(site), "nothing that the old generation decided may be committed")
}

// aloneWithABatch returns a server that has archived three ballots, and a ballot of alice's that is about to reach Redis.
func aloneWithABatch(t *testing.T, site *kit.Site) (kit.Tapped, testPoll, *kit.ScriptCall, func() *kit.Reply) {
	t.Helper()
	server := site.StartTapped(kit.NewTap(t, "poll"))
	poll := createPoll(server.Server)
	for _, voter := range []string{"a", "b", "c"} {
		server.As(voter).Must(pollVote, poll.ballot(0))
	}
	caught := server.Catch(kit.BatchScript)
	alice := server.As("alice").Begin(pollVote, poll.ballot(1))
	return server, poll, caught(), alice
}

func TestAServersOwnEntryIsCommittedOnlyIfItFollowsTheCheckpoint(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	_, poll, batch, alice := aloneWithABatch(t, site)
	// Redis has gone another way, on which there is one ballot fewer.
	state, head := site.Key("poll", "state"), site.Key("poll", "head:"+poll.id)
	require.NoError(t, site.Redis().HSet(t.Context(), state, "id", "elsewhere").Err())
	require.NoError(t, site.Redis().HSet(t.Context(), head, "counts", `{"option_votes":[2,0,0],"ballots":2,"voters":2}`).Err())
	batch.Pass()

	assert.Equal(t, []int{3, 1, 0}, alice().Ints("pollVote.poll.options.#.votes"))
	assertVerified(t, site)
}

func TestABallotThatRedisLosesJustAfterItsVerdictCountsOnce(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server, poll, batch, alice := aloneWithABatch(t, site)
	batch.Send()
	kit.Eventually(t, "the ballot is archived", func() bool { return site.Count("votes") == 4 })
	site.FlushRedis()
	batch.Answer()

	require.Equal(t, kit.OK, alice().Outcome())
	assert.Equal(t, []int{3, 1, 0}, poll.counts(server.Anonymous()))
	assertRefused(t, server.As("alice").Retry(pollVote, poll.ballot(1)), "ALREADY_VOTED")
	assert.Equal(t, "[3,1,0]", archivedCounts(site))
}

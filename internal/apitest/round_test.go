package apitest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/testkit"
)

func archivedCounts(site *testkit.Site) (counts string) {
	site.Scan(&counts, "SELECT option_votes FROM polls")
	return counts
}

func TestSQLsCountsFollowEveryServerAndEveryChange(t *testing.T) {
	testkit.Each(t, func(t *testing.T, site *testkit.Site) {
		servers := twoServers(site)
		poll := createPoll(servers[0])
		servers[0].As("alice").Must(pollVote, poll.ballot(0))
		servers[1].As("bob").Must(pollVote, poll.ballot(1))
		servers[0].As("carol").Must(pollVote, poll.ballot(0))
		assert.Equal(t, "[2,1,0]", archivedCounts(site))

		servers[0].Admin().Must(voidVotes, poll.filter(vars{"voterIds": []string{"alice"}}))
		servers[0].As("dave").Must(pollVote, poll.ballot(2))
		assert.Equal(t, "[1,1,1]", archivedCounts(site))
	})
}

func TestARoundThatFailedIsCountedOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Real(t)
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

func TestAnEventForWhatSQLHasClosedIsNeverAcknowledged(t *testing.T) {
	testkit.Each(t, func(t *testing.T, site *testkit.Site) {
		e := createEverything(t, site.Start())
		alice := e.server.As("alice")
		site.Exec("UPDATE articles SET voting_ends_at = 0")
		site.Exec("UPDATE coupons SET paused = true")

		assertRefused(t, insist(t, alice, articleVote, vars{"id": e.article}), "VOTING_CLOSED")
		assertRefused(t, insist(t, alice, couponClaim, vars{"id": e.coupon}), "PAUSED")
		require.Zero(t, site.Count("votes WHERE voter_id = 'alice'")+site.Count("claims"))
	})
}

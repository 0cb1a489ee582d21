package ledger_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// archiverAndOther is two servers and a poll. The clock is stopped, so the first keeps its lease until a test moves it.
func archiverAndOther(t *testing.T, site *kit.Site) (archiver, other kit.Tapped, poll testPoll) {
	tap := kit.NewTap(t, "poll")
	tap.SetClock(time.Now())
	archiver = site.StartTapped(tap)
	other = site.StartTapped(tap.OnSameClock())
	poll = createPoll(archiver.Server)
	other.As("first").Must(pollVote, poll.ballot(2))
	return archiver, other, poll
}

func TestAStalledArchiverLosesItsLeaseAndWritesNothingWhenItWakes(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	archiver, other, poll := archiverAndOther(t, site)
	defer assertNoReset(t, site, "poll")()
	entries := archiver.CatchEntries()
	check := archiver.Catch(kit.CheckScript)()
	alice := other.As("alice").Begin(pollVote, poll.ballot(0))
	stalled := entries()
	other.AdvanceClock(time.Second)
	require.Equal(t, kit.OK, alice().Outcome())

	stalled.Pass()
	check.Pass()
	archiver.As("bob").Must(pollVote, poll.ballot(1))
	assert.Equal(t, "[1,1,1]", archivedCounts(site))
	assertVerified(t, site)
}

func TestAnArchiverThatStopsGivesItsLeaseUp(t *testing.T) {
	t.Parallel()
	archiver, other, poll := archiverAndOther(t, kit.Real(t))
	archiver.Stop()
	other.As("alice").Must(pollVote, poll.ballot(0))
}

func TestABallotWhoseCommitIsNeverAnnouncedIsConfirmedBySQL(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	archiver, other, poll := archiverAndOther(t, site)
	announce := archiver.Catch(kit.TrimScript)
	alice := other.As("alice").Begin(pollVote, poll.ballot(0))
	announce().Lose()

	assert.Equal(t, kit.OK, alice().Outcome())
	assert.Equal(t, "[1,0,1]", archivedCounts(site))
}

func TestAnAnnouncementThatOvertakesTheVerdictIsRemembered(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	archiver, other, poll := archiverAndOther(t, site)
	// With its checks stopped, only the archiver's messages can confirm this server's ballots.
	other.Catch(kit.CheckScript)()
	batch, announce := other.Catch(kit.BatchScript), archiver.Catch(kit.TrimScript)
	alice := other.As("alice").Begin(pollVote, poll.ballot(0))
	decided := batch()
	decided.Send()
	announce().Pass()
	// Messages arrive in order, so this one's shows that the ballot's has come.
	other.Admin().Must(pollUpdate, vars{"id": poll.id, "input": vars{"listed": false}})
	decided.Answer()

	assert.Equal(t, kit.OK, alice().Outcome())
}

func TestAHealthyServersCheckTakesNoLock(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.StartTapped(kit.NewTap(t, "poll"))
	require.NoError(t, site.SQL().Write(t.Context(), func(tx *gorm.DB) error {
		err := tx.Exec("SELECT 1 FROM partitions FOR UPDATE").Error
		for range 2 {
			server.Catch(kit.CheckScript)().Pass()
		}
		return err
	}))
}

func TestAJournalThatIsAheadOfTheCheckpointIsBelievedOnlyIfSQLHasItsEntry(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	archiver, other, poll := archiverAndOther(t, site)
	old, stale := site.Generation("poll"), secondMaster(t, site)
	check := other.Catch(kit.CheckScript)()
	// The other master has gone its own way, past the checkpoint that this check has read.
	require.NoError(t, stale.HSet(t.Context(), site.Key("poll", "state"), "position", 3, "id", "elsewhere").Err())
	check.SendTo(stale)
	check.Answer()

	kit.Eventually(t, "the partition is reset", func() bool { return site.Generation("poll") != old })
	archiver.As("alice").Must(pollVote, poll.ballot(0))
}

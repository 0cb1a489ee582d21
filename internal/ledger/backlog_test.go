package ledger_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// pileUp has Redis decide a caught batch of one ballot again and again, each time as a full batch of new voters
// from a server that then dies. It returns how many ballots that makes.
func pileUp(t *testing.T, site *kit.Site, call *kit.ScriptCall, batches int) int {
	const argsAt, commandsAt = 5, 6
	command := strings.Trim(string(call.Args()[commandsAt].([]byte)), "[]")
	for number := range batches {
		commands := make([]string, journal.MaxBatchCommands)
		for i := range commands {
			commands[i] = strings.Replace(command, `"voter":"u`, fmt.Sprintf(`"voter":"u%d-%d-`, number, i), 1)
		}
		args, err := json.Marshal(vars{"sender": "dead", "batch": number + 1, "loaded": []vars{}})
		require.NoError(t, err)
		full := slices.Clone(call.Args())
		full[argsAt], full[commandsAt] = args, "["+strings.Join(commands, ",")+"]"
		require.Contains(t, fmt.Sprint(site.Redis().Do(t.Context(), full...).Val()), `"refusal":""`)
	}
	return batches * journal.MaxBatchCommands
}

func TestARoundIsBoundedAndCallersBeyondItWaitOn(t *testing.T) {
	site := kit.Real(t)
	server := site.StartTapped(kit.NewTap(t, "poll"))
	poll := createPoll(server.Server)
	entries, batch := server.CatchEntries(), server.Catch(kit.BatchScript)
	alice := server.As("alice").Begin(pollVote, poll.ballot(0))
	call := batch()
	ballots := pileUp(t, site, call, 10) + 1
	call.Pass()
	entries().Pass()

	assert.Equal(t, kit.OK, alice().Outcome())
	assert.Equal(t, ballots, site.Count("votes"))
	assert.Zero(t, site.Count("(SELECT 1 FROM votes GROUP BY xmin::text HAVING count(*) > 2000) AS rounds"))
}

func TestAHoldWaitsForItsOwnEntryBehindABacklog(t *testing.T) {
	site := kit.Real(t)
	server := site.StartTapped(kit.NewTap(t, "poll"))
	poll := createPoll(server.Server)
	hold, batch, entries := server.Catch(kit.HoldScript), server.Catch(kit.BatchScript), server.CatchEntries()
	closed := server.Admin().Begin(`mutation($id: ID!) { pollClose(id: $id) { poll { ballotCount }`+refused, vars{"id": poll.id})
	held := hold()
	alice := server.As("alice").Begin(pollVote, poll.ballot(0))
	call := batch()
	ballots := pileUp(t, site, call, 10) + 1
	call.Pass()
	held.Pass()
	entries().Pass()

	assert.Equal(t, ballots, closed().Int("pollClose.poll.ballotCount"))
	assert.Equal(t, kit.OK, alice().Outcome())
}

func TestAServerStartsOnAFullJournalAndDrainsIt(t *testing.T) {
	site := kit.Real(t)
	first := site.StartTapped(kit.NewTap(t, "poll"))
	poll := createPoll(first.Server)
	batch := first.Catch(kit.BatchScript)
	reply := first.As("alice").Begin(pollVote, poll.ballot(0))
	call := batch()
	call.Lose()
	reply()
	first.Stop()
	ballots := pileUp(t, site, call, 40)

	server := site.Start()
	assert.Equal(t, kit.OK, server.As("alice").Retry(pollVote, poll.ballot(1)).Outcome())
	assert.Equal(t, []int{ballots, 1, 0}, poll.counts(server.Anonymous()))
	assert.Equal(t, ballots+1, site.Count("votes"))
}

func TestAJournalThatSQLIsNotDrainingTakesNoMoreStock(t *testing.T) {
	for bound, reach := range map[string]func(*testing.T, *kit.Site, *kit.Tap){
		"age": func(_ *testing.T, _ *kit.Site, tap *kit.Tap) { tap.AdvanceClock(5001 * time.Millisecond) },
		"commands": func(t *testing.T, site *kit.Site, _ *kit.Tap) {
			require.NoError(t, site.Redis().HIncrBy(t.Context(), site.Key("coupon", "state"), "commands", 20000).Err())
		},
	} {
		t.Run(bound, func(t *testing.T) {
			t.Parallel()
			site, tap := kit.Real(t), kit.NewTap(t, "coupon")
			tap.SetClock(time.Now())
			server := site.StartTapped(tap)
			id := createCoupon(server.Server, inAnHour())
			coupon := vars{"id": id}
			entries := tap.CatchEntries()
			first := server.As("alice").Begin(couponClaim, coupon)
			// The archiver now stalls, as it does while SQL is slow.
			round := entries()

			reach(t, site, tap)
			batch := tap.Catch(kit.BatchScript)
			second := server.As("bob").Begin(couponClaim, coupon)
			batch().Pass()
			// The API would read SQL if the server had just opened a connection to Redis.
			assert.JSONEq(t, `{"claimed": 1}`, site.Redis().HGet(t.Context(), site.Key("coupon", "head:"+id), "counts").Val())
			round.Pass()

			assert.Equal(t, kit.OK, first().Outcome())
			assert.Equal(t, kit.OK, second().Outcome(), "it is sent again once the journal has drained")
		})
	}
}

func TestVotesGoOnWhileOtherWorkHasEveryConnection(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.StartTapped(kit.NewTap(t, "poll"))
	poll := createPoll(server.Server)
	server.As("alice").Must(pollVote, poll.ballot(0))
	chill(t, site, server)

	const postgresConnections = 6
	var others sync.WaitGroup
	ctx, finish := context.WithTimeout(t.Context(), kit.Timeout)
	defer others.Wait()
	defer finish()
	sleep := func(db *gorm.DB) error { return db.Exec("SELECT pg_sleep(60)").Error }
	for range postgresConnections {
		others.Go(func() { _ = server.Stores.SQL.Read(ctx, sleep) })
		others.Go(func() { _ = server.Stores.SQL.Write(ctx, sleep) })
	}
	kit.Eventually(t, "the shared connections are taken", func() bool {
		return site.Count("pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'") >= postgresConnections
	})
	assertRefused(t, server.As("alice").Do(pollVote, poll.ballot(0)), "ALREADY_VOTED")
	server.As("bob").Must(pollVote, poll.ballot(0))
}

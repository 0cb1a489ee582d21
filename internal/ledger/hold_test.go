package ledger_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAHoldThatWasOvertakenInstallsNothing(t *testing.T) {
	t.Parallel()
	m := atLastMoment(t, kit.Real(t))
	release := m.a.Catch(kit.ReleaseScript)
	edited := m.a.Admin().Begin(pollUpdate, vars{"id": m.poll.id, "input": vars{"question": "Older?"}})
	older := release()
	release = m.b.Catch(kit.ReleaseScript)
	closed := m.b.Admin().Begin(pollClose, vars{"id": m.poll.id})
	newer := release()
	older.Pass()
	newer.Pass()

	assert.Equal(t, kit.OK, edited().Outcome())
	assert.Equal(t, kit.OK, closed().Outcome())
	assert.Equal(t, "CLOSED", m.poll.read(m.a.Anonymous()).Text("poll.status"))
	assertRefused(t, m.a.As("alice").Do(pollVote, m.poll.ballot(0)), "VOTING_CLOSED")
}

func TestAHeldPollTakesNoBallotOnItsOldTerms(t *testing.T) {
	t.Parallel()
	m := atLastMoment(t, kit.Real(t))
	release := m.a.Catch(kit.ReleaseScript)
	closed := m.a.Admin().Begin(pollClose, vars{"id": m.poll.id})
	committed := release()
	batch := m.b.Catch(kit.BatchScript)
	voted := m.b.As("alice").Begin(pollVote, m.poll.ballot(0))
	assert.Contains(t, fmt.Sprint(batch().Pass()), `"held"`)
	committed.Pass()
	assertRefused(t, voted(), "VOTING_CLOSED")
	assert.Equal(t, kit.OK, closed().Outcome())
}

func TestALoadStopsAtAHeadOrALiveHold(t *testing.T) {
	for _, found := range []string{"head", "hold"} {
		t.Run(found, func(t *testing.T) {
			t.Parallel()
			site := kit.Real(t)
			m := atLastMoment(t, site)
			chill(t, site, m.a, m.b)
			batch := m.a.Catch(kit.BatchScript)
			alice := m.a.As("alice").Begin(pollVote, m.poll.ballot(0))
			sawCold := batch()
			sawCold.Send()

			release := m.b.Catch(kit.ReleaseScript)
			bob := m.b.As("bob").Begin(pollVote, m.poll.ballot(0))
			loaded := release()
			if found == "head" {
				loaded.Send()
			}
			hold := m.a.Catch(kit.HoldScript)
			sawCold.Answer()
			assert.NotContains(t, hold().Pass(), "position", "it took a hold")
			loaded.Pass()

			assert.Equal(t, kit.OK, alice().Outcome())
			assert.Equal(t, kit.OK, bob().Outcome())
		})
	}
}

func TestAHoldTakenOnAnotherMasterChangesNothing(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.StartTapped(kit.NewTap(t, "poll"))
	poll := createPoll(server.Server)
	hold := server.Catch(kit.HoldScript)
	closed := server.Admin().Begin(pollClose, vars{"id": poll.id})
	call := hold()
	call.SendTo(secondMaster(t, site))
	// This master now has an entry at the hold's position too.
	strand(t, server, "alice", poll.ballot(0))
	call.Answer()

	assert.Equal(t, kit.OK, closed().Outcome())
	// The read comes first, since SQL would refuse the ballot even if Redis still had the poll as open.
	assert.Equal(t, "CLOSED", poll.read(server.Anonymous()).Text("poll.status"))
	assertRefused(t, server.As("bob").Do(pollVote, poll.ballot(0)), "VOTING_CLOSED")
}

func TestARefusedChangeCommitsTheBallotThatRefusedIt(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.StartTapped(kit.NewTap(t, "poll"))
		poll := createPoll(server.Server)
		hold := server.Catch(kit.HoldScript)
		edited := server.Admin().Begin(pollUpdate, vars{"id": poll.id, "input": vars{"question": "Other?"}})
		held := hold()
		strand(t, server, "alice", poll.ballot(0))
		release := server.Catch(kit.ReleaseScript)
		held.Pass()
		refusing := release()
		site.FlushRedis()
		refusing.Pass()

		assertRefused(t, edited(), "LOCKED")
		assert.Equal(t, 1, site.Count("votes"))
		assert.Equal(t, "Which?", poll.read(server.Anonymous()).Text("poll.question"))
	})
}

func TestAChangeWhoseCommitFailsNeverReachesRedis(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	poll := createPoll(server)
	site.Exec(`CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'`)
	site.Exec(`CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON audit_entries INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fail()`)

	assertRefused(t, server.Admin().Do(pollUpdate, vars{"id": poll.id, "input": vars{"question": "Other?"}}), kit.Unavailable)
	// The reply to a ballot shows the head, where a query might be answered from SQL.
	voted := server.As("alice").Must(pollVote, poll.ballot(0))
	assert.Equal(t, "Which?", voted.Text("pollVote.poll.question"))
}

func TestAPollThatReopensRemembersItsVoters(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := createPoll(server)
		server.As("alice").Must(pollVote, poll.ballot(0))
		server.Admin().Must(pollClose, vars{"id": poll.id})
		server.Admin().Must(pollOpen, vars{"id": poll.id})
		assertRefused(t, server.As("alice").Do(pollVote, poll.ballot(1)), "ALREADY_VOTED")
	})
}

// stallHolder stops a change once SQL has its hold's entry, and before it has heard so.
func stallHolder(t *testing.T, site *kit.Site, server kit.Tapped, partition, mutation string, arguments vars) (*kit.ScriptCall, func() *kit.Reply) {
	caught := server.Catch(kit.HoldScript)
	reply := server.Admin().Begin(mutation, arguments)
	hold := caught()
	hold.Send()
	kit.Eventually(t, "the hold is archived", func() bool { return site.Redis().XLen(t.Context(), site.Key(partition, "journal")).Val() == 0 })
	return hold, reply
}

func TestAHolderThatWakesAfterATakeoverBeginsAgain(t *testing.T) {
	t.Parallel()
	site, tap := kit.Real(t), kit.NewTap(t, "poll")
	tap.SetClock(time.Now())
	a, b := site.StartTapped(tap), site.StartTapped(tap.OnSameClock())
	poll := createPoll(a.Server)
	hold, closed := stallHolder(t, site, a, "poll", pollClose, vars{"id": poll.id})
	tap.AdvanceClock(2 * time.Second)
	b.As("alice").Must(pollVote, poll.ballot(0))
	hold.Answer()

	assert.Equal(t, kit.OK, closed().Outcome())
	assert.Equal(t, "CLOSED", poll.read(b.Anonymous()).Text("poll.status"), "Redis has kept the head that the takeover installed")
	assertVerified(t, site)
}

func TestAHolderThatWakesAfterAResetBeginsAgain(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.StartTapped(kit.NewTap(t, "article"))
	article := vars{"id": postArticle(server.As("alice"))}
	hold, removed := stallHolder(t, site, server, "article", `mutation($id: ID!) { articleRemove(id: $id) {`+refused, article)
	site.ForceReset("article")
	site.AwaitRankings()
	hold.Answer()

	assert.Equal(t, kit.OK, removed().Outcome())
	assert.Zero(t, site.Redis().ZCard(t.Context(), site.Key("article", "ranking:TOP")).Val(), "the new generation never heard of the removal")
}

// stallApply stops an apply while its transaction is open.
func stallApply(site *kit.Site, server *kit.Server, coupon string) (kit.Gate, func() *kit.Reply) {
	code := server.Admin().Must(`query($id: ID!) { coupon(id: $id) { code } }`, vars{"id": coupon}).Text("coupon.code")
	gate := site.CloseGate("claims", "NEW.by_apply")
	reply := server.Admin().Begin(`mutation($code: String!) { couponApply(code: $code, userId: "ann", orderId: "1", subtotal: {amount: "50", currency: "USD"}) {`+refused, vars{"code": code})
	gate.Await()
	return gate, reply
}

func TestAStalledHolderStopsOnlyItsOwnEntity(t *testing.T) {
	t.Parallel()
	site, tap := kit.Real(t), kit.NewTap(t, "coupon")
	tap.SetClock(time.Now())
	server := site.StartTapped(tap)
	held, other := createCoupon(server.Server, inAnHour()), vars{"id": createCoupon(server.Server, inAnHour())}
	gate, applied := stallApply(site, server.Server, held)

	server.As("bob").Must(couponClaim, other)
	assert.Equal(t, 100, server.Anonymous().Must(couponQuery, vars{"id": held}).Int("coupon.leftCount"))
	gate.Open()
	assert.Equal(t, kit.OK, applied().Outcome(), "its transaction was ended, so the claim must have waited for it")
}

func TestAResetWaitsForAHolderThatIsWriting(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	a, _ := site.Start(), site.Start()
	gate, applied := stallApply(site, a, createCoupon(a, inAnHour()))
	old := site.Generation("coupon")
	site.FlushRedis()
	kit.Eventually(t, "the other server resets, or waits to", func() bool {
		return site.Generation("coupon") != old || site.Count("pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'") > 1
	})

	assert.Equal(t, old, site.Generation("coupon"))
	gate.Open()
	assert.Equal(t, kit.OK, applied().Outcome())
}

func TestAHoldThatWasOvertakenIsNotOvertakenAgain(t *testing.T) {
	t.Parallel()
	site, tap := kit.Real(t), kit.NewTap(t, "poll")
	tap.SetClock(time.Now())
	slow, quick := site.StartTapped(tap), site.StartTapped(tap.OnSameClock())
	poll := createPoll(slow.Server)
	first, closed := stallHolder(t, site, slow, "poll", pollClose, vars{"id": poll.id})
	quick.Admin().Must(pollUpdate, vars{"id": poll.id, "input": vars{"question": "Second?"}})
	caught := slow.Catch(kit.HoldScript)
	first.Answer()
	retry := caught()
	retry.Send()

	caught = quick.Catch(kit.HoldScript)
	edited := quick.Admin().Begin(pollUpdate, vars{"id": poll.id, "input": vars{"question": "Third?"}})
	assert.Contains(t, caught().Pass(), "wait")
	retry.Answer()
	assert.Equal(t, kit.OK, closed().Outcome())
	assert.Equal(t, "CLOSED", edited().Text("pollUpdate.poll.status"))
}

package ledger_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// reloaded is two servers and an article whose participants are not complete. Bob has voted on it, and Redis lacks him.
type reloaded struct {
	a, b    kit.Tapped
	article vars
}

func reloadArticle(t *testing.T, site *kit.Site) reloaded {
	tap := kit.NewTap(t, "article")
	// With the clock stopped, no hold is taken over before the test says so.
	tap.SetClock(time.Now())
	r := reloaded{a: site.StartTapped(tap), b: site.StartTapped(tap.OnSameClock())}
	r.article = vars{"id": postArticle(r.a.As("alice"))}
	r.a.As("bob").Must(articleVote, r.article)
	site.ForceReset("article")
	r.a.As("carol").Must(articleVote, r.article)
	r.b.As("dave").Must(articleVote, r.article)
	return r
}

// stallLoaded sends a command through server a, and stops it once it carries its participant as SQL had it.
func (r reloaded) stallLoaded(t *testing.T, user, mutation string) (*kit.ScriptCall, func() *kit.Reply) {
	batch := r.a.Catch(kit.BatchScript)
	reply := r.a.As(user).Begin(mutation, r.article)
	declined := batch()
	batch = r.a.Catch(kit.BatchScript)
	require.Contains(t, fmt.Sprint(declined.Pass()), `"lacks"`)
	return batch(), reply
}

func (r reloaded) voidBob() func() *kit.Reply {
	return r.b.Admin().Begin(voidVotes, vars{"filter": vars{"articleId": r.article["id"], "voterIds": "bob"}})
}

// abandonVoid commits a void of Bob's vote whose release never reaches Redis, and waits until that hold is taken over.
func (r reloaded) abandonVoid(t *testing.T, site *kit.Site) {
	release := r.b.Catch(kit.ReleaseScript)
	voided := r.voidBob()
	release().Lose()
	require.Equal(t, 1, voided().Int("votesVoid.count"))
	r.b.AdvanceClock(2 * time.Second)
	kit.Eventually(t, "the hold is taken over", func() bool { return inRedis(t, site, "article", fmt.Sprint("head:", r.article["id"])) })
}

// assertNoReset makes sure that the answers came from Lua, and not from SQL's constraints and a reset.
func assertNoReset(t *testing.T, site *kit.Site, partition string) func() {
	generation := site.Generation(partition)
	return func() { assert.Equal(t, generation, site.Generation(partition), "Lua accepted what SQL forbids") }
}

func TestALoadedParticipantNeverReplacesOneThatRedisHas(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	r := reloadArticle(t, site)
	defer assertNoReset(t, site, "article")()
	late, reply := r.stallLoaded(t, "erin", articleVote)
	r.b.As("erin").Must(articleVote, r.article)
	late.Pass()
	assertRefused(t, reply(), "ALREADY_VOTED")
}

func TestAnUnvoteLeavesAParticipantThatALateCopyCannotReplace(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	r := reloadArticle(t, site)
	defer assertNoReset(t, site, "article")()
	late, reply := r.stallLoaded(t, "bob", articleUnvote)
	r.b.As("bob").Must(articleUnvote, r.article)
	late.Pass()
	assertRefused(t, reply(), "NOT_VOTED")
	r.a.As("bob").Must(articleVote, r.article)
}

func TestAHoldWritesAnAlteredParticipantThatRedisLacks(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	r := reloadArticle(t, site)
	defer assertNoReset(t, site, "article")()
	late, reply := r.stallLoaded(t, "bob", articleUnvote)
	require.Equal(t, 1, r.voidBob()().Int("votesVoid.count"))
	late.Pass()
	assertRefused(t, reply(), "NOT_VOTED")
}

func TestTheTakeoverOfAVoidDropsTheParticipants(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	r := reloadArticle(t, site)
	defer assertNoReset(t, site, "article")()
	assertRefused(t, r.a.As("bob").Do(articleVote, r.article), "ALREADY_VOTED")
	r.abandonVoid(t, site)
	assertRefused(t, r.a.As("bob").Do(articleUnvote, r.article), "NOT_VOTED")
	assertRefused(t, r.a.As("bob").Do(articleVote, r.article), "ALREADY_VOTED")
	assertVerified(t, site)
}

func TestAParticipantThatWasReadBeforeADropIsIgnored(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	r := reloadArticle(t, site)
	defer assertNoReset(t, site, "article")()
	late, reply := r.stallLoaded(t, "bob", articleUnvote)
	r.abandonVoid(t, site)
	late.Pass()
	assertRefused(t, reply(), "NOT_VOTED")
}

func TestAParticipantIsReadAgainAfterEachDecline(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	r := reloadArticle(t, site)
	defer assertNoReset(t, site, "article")()
	late, reply := r.stallLoaded(t, "erin", articleVote)
	r.b.As("erin").Must(articleVote, r.article)
	r.abandonVoid(t, site)
	// The new decline brings the new token. What was read for the old one says that Erin has not voted.
	late.Pass()
	assertRefused(t, reply(), "ALREADY_VOTED")
}

func TestAHoldThatAltersNoParticipantKeepsTheParticipantsAndTheirToken(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	r := reloadArticle(t, site)
	late, reply := r.stallLoaded(t, "erin", articleVote)
	r.b.Admin().Must(`mutation($id: ID!) { articleUpdate(id: $id, input: {title: "Edited"}) {`+refused, r.article)
	assert.Contains(t, fmt.Sprint(late.Pass()), `"refusal":""`, "every edit would cost the voters another query")
	assert.Equal(t, kit.OK, reply().Outcome())
}

func TestOnlyAnEntityWithNoRecordsBeginsWithCompleteParticipants(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.StartTapped(kit.NewTap(t, "poll"))
		unused, voided := createPoll(server.Server), createPoll(server.Server)
		server.As("alice").Must(pollVote, voided.ballot(0))
		server.Admin().Must(voidVotes, vars{"filter": vars{"pollId": voided.id}})
		chill(t, site, server)
		defer assertNoReset(t, site, "poll")()

		server.As("alice").Must(pollVote, unused.ballot(0))
		assertRefused(t, server.As("alice").Do(pollVote, voided.ballot(0)), "ALREADY_VOTED")
		assert.Equal(t, "1", site.Redis().HGet(t.Context(), site.Key("poll", "members:"+unused.id), "complete").Val())
	})
}

func TestAGuestsBallotServesOneUserAfterAFlush(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		const claimAsGuest = `mutation($id: ID!, $guest: String) { couponClaim(id: $id, guestToken: $guest) {` + refused
		server := site.Start()
		poll, guest := createPoll(server), server.Guest()
		server.Admin().Must(pollUpdate, vars{"id": poll.id, "input": vars{"allowGuests": true}})
		guest.Must(pollVote, poll.ballot(0))
		claim := vars{"guest": guest.Token, "id": server.Admin().Must(`mutation($poll: ID, $endsAt: Time!) { couponCreate(input: {name: "Thanks",
			currency: "USD", amountOff: "1", totalCount: 9, endsAt: $endsAt, requiresPollId: $poll}) { coupon { id }`+refused,
			vars{"poll": poll.id, "endsAt": inAnHour()}).Text("couponCreate.coupon.id")}
		server.As("alice").Must(claimAsGuest, claim)
		site.ForceReset("coupon")
		defer assertNoReset(t, site, "coupon")()

		assertRefused(t, server.As("bob").Do(claimAsGuest, claim), "NOT_ELIGIBLE")
		assertVerified(t, site)
	})
}

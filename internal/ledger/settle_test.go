package ledger_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// closing is one entity of some kind, with what a user does to it and how the API shows that it has closed.
type closing struct {
	command, refusal string
	vars             vars
	// reads are queries, each with the JSON of its field `it` once the entity is closed.
	reads map[string]string
}

var closings = map[string]func(*kit.Server, time.Time) closing{
	"poll": func(server *kit.Server, deadline time.Time) closing {
		return closing{pollVote, "VOTING_CLOSED", createPoll(server, vars{"closesAt": deadline}).ballot(0), map[string]string{
			`query($id: ID!) { it: poll(id: $id) { status } }`:   `{"status":"CLOSED"}`,
			`{ it: polls { nodes { status } } }`:                 `{"nodes":[{"status":"CLOSED"}]}`,
			`{ it: polls(status: CLOSED) { nodes { status } } }`: `{"nodes":[{"status":"CLOSED"}]}`,
		}}
	},
	"article": func(server *kit.Server, _ time.Time) closing {
		return closing{articleVote, "VOTING_CLOSED", vars{"id": postArticle(server.As("poster"))}, map[string]string{
			`query($id: ID!) { it: article(id: $id) { votingOpen } }`:     `{"votingOpen":false}`,
			`{ it: articles { nodes { votingOpen } } }`:                   `{"nodes":[{"votingOpen":false}]}`,
			`{ it: articles(poster: "poster") { nodes { votingOpen } } }`: `{"nodes":[{"votingOpen":false}]}`,
		}}
	},
	"coupon": func(server *kit.Server, deadline time.Time) closing {
		coupon := vars{"id": createCoupon(server, deadline)}
		claim := server.Admin().Must(couponClaim, coupon).Text("couponClaim.claim.id")
		return closing{couponClaim, "EXPIRED", coupon, map[string]string{
			`query($id: ID!) { it: coupon(id: $id) { status } }`: `{"status":"EXPIRED"}`,
			`{ it: coupons { nodes { status } } }`:               `{"nodes":[{"status":"EXPIRED"}]}`,
			`{ it: claims { nodes { status } } }`:                `{"nodes":[{"status":"EXPIRED"}]}`,
			`mutation { it: couponRedeem(claimId: "` + claim + `", orderId: "1", subtotal: {amount: "50", currency: "USD"}) {` + refused: `{"userErrors":[{"code":"EXPIRED"}]}`,
		}}
	},
}

// nearDeadline returns an entity whose deadline is an hour after the stopped clock, and a server that does not sweep.
func nearDeadline(t *testing.T, site *kit.Site, kind string) (kit.Tapped, closing, *kit.ScriptCall) {
	site.Settings.VotingWindow = time.Hour
	tap, start := kit.NewTap(t, kind), time.Now().Truncate(time.Second)
	tap.SetClock(start)
	sweep := tap.Catch(kit.SweepScript)
	server := site.StartTapped(tap)
	return server, closings[kind](server.Server, start.Add(time.Hour)), sweep()
}

func (c closing) assertClosed(t *testing.T, server kit.Tapped) {
	t.Helper()
	assertRefused(t, server.As("latecomer").Do(c.command, c.vars), c.refusal)
	for query, shown := range c.reads {
		assert.JSONEq(t, shown, server.Admin().Do(query, c.vars).Get("it").Raw, query)
	}
}

func TestWhatWasShownAsClosedStaysClosedOnASlowerClock(t *testing.T) {
	const waysToLook = 4
	for kind := range closings {
		// The last way is to send a command.
		for way := range waysToLook + 1 {
			t.Run(fmt.Sprint(kind, way), func(t *testing.T) {
				t.Parallel()
				site := kit.Embedded(t)
				if way%2 == 1 {
					site = kit.Real(t)
				}
				server, c, _ := nearDeadline(t, site, kind)
				server.AdvanceClock(time.Hour)
				if queries := slices.Sorted(maps.Keys(c.reads)); way < len(queries) {
					assert.JSONEq(t, c.reads[queries[way]], server.Admin().Do(queries[way], c.vars).Get("it").Raw)
				} else {
					assertRefused(t, server.As("bob").Do(c.command, c.vars), c.refusal)
				}
				server.AdvanceClock(-time.Minute)
				c.assertClosed(t, server)
				site.FlushRedis()
				c.assertClosed(t, server)
			})
		}
	}
}

func TestTheSweepSettlesWhatNobodyLooksAt(t *testing.T) {
	for kind := range closings {
		t.Run(kind, func(t *testing.T) {
			kit.Each(t, func(t *testing.T, site *kit.Site) {
				server, c, sweep := nearDeadline(t, site, kind)
				site.ForceReset(kind)
				server.AdvanceClock(time.Hour)
				sweep.Pass()
				kit.Eventually(t, "the close is on record", func() bool { return site.Count(kind+"s WHERE settled") == 1 })
				server.AdvanceClock(-time.Minute)
				c.assertClosed(t, server)
			})
		})
	}
}

func TestAClosedResultHasTheBallotsThatCameInTime(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	m := atLastMoment(t, site)
	entries, hold := m.a.CatchEntries(), m.b.Catch(kit.HoldScript)
	strand(t, m.a, "alice", m.poll.ballot(0))
	late := entries()
	m.a.SetClock(m.deadline)
	shown := m.b.Anonymous().Begin(pollQuery, vars{"id": m.poll.id})
	hold().Pass()
	late.Pass()
	assert.Equal(t, "CLOSED", shown().Text("poll.status"))
	site.FlushRedis()

	assert.Equal(t, []int{1, 0, 0}, m.poll.counts(m.b.Anonymous()))
	assertRefused(t, m.b.As("alice").Do(pollVote, m.poll.ballot(0)), "ALREADY_VOTED")
}

func TestAPollThatClosesWhileRedisIsDownStaysClosed(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	m := atLastMoment(t, site)
	m.b.Stop()
	require.NoError(t, site.RedisServer.Save())
	site.RedisServer.Kill()
	kit.Eventually(t, "the poll is shown as closed", func() bool { return m.poll.read(m.a.Anonymous()).Text("poll.status") == "CLOSED" })

	// Redis comes back with the poll's head, and a clock that is still before the deadline.
	require.NoError(t, site.RedisServer.Start())
	kit.Eventually(t, "the server is ready", func() bool { return m.a.Ready() == nil })
	assert.Equal(t, "CLOSED", m.poll.read(m.a.Anonymous()).Text("poll.status"))
	assertRefused(t, m.a.As("alice").Retry(pollVote, m.poll.ballot(0)), "VOTING_CLOSED")
}

func TestOnlyALaterDeadlineOpensASettledPoll(t *testing.T) {
	t.Parallel()
	m := atLastMoment(t, kit.Real(t))
	m.a.SetClock(m.deadline)
	assertRefused(t, m.a.As("alice").Do(pollVote, m.poll.ballot(0)), "VOTING_CLOSED")
	m.a.AdvanceClock(-time.Millisecond)
	status := func(input vars) string {
		return m.a.Admin().Must(pollUpdate, vars{"id": m.poll.id, "input": input}).Text("pollUpdate.poll.status")
	}
	assert.Equal(t, "CLOSED", status(vars{"listed": false, "closesAt": m.deadline}))
	assert.Equal(t, "OPEN", status(vars{"closesAt": m.deadline.Add(time.Second), "reopen": true}))
	m.a.As("alice").Must(pollVote, m.poll.ballot(0))
}

func TestAClosedPollKeepsItsHeadWhileCommandsCome(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server, c, sweep := nearDeadline(t, site, "poll")
		head := fmt.Sprint("head:", c.vars["id"])
		sweepAfter := func(idle time.Duration) {
			next := server.Catch(kit.SweepScript)
			server.AdvanceClock(idle)
			sweep.Pass()
			sweep = next()
		}
		server.As("alice").Must(c.command, c.vars)
		server.AdvanceClock(time.Hour)
		for range 2 {
			assertRefused(t, server.As("bob").Do(c.command, c.vars), c.refusal)
			sweepAfter(2 * time.Second)
			assert.True(t, inRedis(t, site, "poll", head))
		}
		sweepAfter(2 * time.Second)
		assert.False(t, inRedis(t, site, "poll", head) || inRedis(t, site, "poll", fmt.Sprint("members:", c.vars["id"])))

		server.Admin().Must(pollOpen, c.vars)
		assertRefused(t, server.As("alice").Do(c.command, c.vars), "ALREADY_VOTED")
	})
}

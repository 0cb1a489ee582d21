package limits

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	floodCommands = 400
	// floodTrips bounds a flood's round trips to SQL, with those of the sweeps that run meanwhile.
	// A server that asks SQL about each command needs at least floodCommands.
	floodTrips = floodCommands / 2
	// The numbers of a flooded site's two entities. Any higher number is missing.
	closedEntity, openEntity = 1, 2
)

// flooded is a server with an entity that has closed with floodCommands participants, and one that is open.
type flooded struct {
	*kit.Endpoint
	t    *testing.T
	site *kit.Site
	kind api.EntityKind
	// toSQL is nil on the embedded stores, where only the answers are checked.
	toSQL *kit.Relay
}

func seedFlooded(site *kit.Site, kind api.EntityKind) {
	kind.Seed(site, closedEntity, closedEntity, time.Now().Add(-time.Hour))
	kind.Seed(site, openEntity, openEntity, time.Now().Add(time.Hour))
	kind.SeedParticipants(site, closedEntity, floodCommands)
}

func startFlooded(t *testing.T, site *kit.Site, kind api.EntityKind) flooded {
	f := flooded{t: t, site: site, kind: kind}
	if site.Real {
		server, toSQL := spawnAcrossNetwork(t, site)
		f.Endpoint, f.toSQL = server.Endpoint, toSQL
	} else {
		f.Endpoint = site.Start().Endpoint
	}
	return f
}

// flood asserts that every call has one outcome, and that they share their round trips to SQL.
func (f flooded) flood(what, outcome string, call func(number int) *kit.Reply) {
	f.t.Helper()
	fromOne := func(i int) *kit.Reply { return call(i + 1) }
	if f.toSQL == nil {
		const commands = 30
		assert.Equal(f.t, map[string]int{outcome: commands}, api.AtOnce(commands, fromOne), what)
		return
	}
	var outcomes func() map[string]int
	before := f.toSQL.RoundTrips()
	f.toSQL.StallDuring(func() { outcomes = api.PileUp(f.t, f.Endpoint, floodCommands, fromOne) })
	assert.Equal(f.t, map[string]int{outcome: floodCommands}, outcomes(), what)
	trips := f.toSQL.RoundTrips() - before
	f.t.Logf("%s: %d round trips to SQL for %d commands", what, trips, floodCommands)
	assert.Less(f.t, trips, floodTrips, what)
}

func (f flooded) floodTheClosedEntity() {
	f.t.Helper()
	kind := f.kind
	f.flood("newcomers", kind.Closed, func(number int) *kit.Reply {
		return f.As(fmt.Sprint("newcomer", number)).Try(kind.Command, kind.On(closedEntity))
	})
	if kind.Record != "" {
		f.flood("repeats with a key", kit.OK, func(number int) *kit.Reply {
			reply := f.As(api.SeededParticipant(number)).Try(kind.Command, kind.On(closedEntity), vars{"key": "first"})
			if reply.Outcome() == kit.OK {
				assert.Equal(f.t, fmt.Sprint(-number), reply.Text(kind.Record), "a repeat gets its own first record")
			}
			return reply
		})
	}
	f.flood("participants", kind.Spent, func(number int) *kit.Reply {
		return f.As(api.SeededParticipant(number)).Try(kind.Command, kind.On(closedEntity))
	})
}

// assertUnharmed checks that the floods stored nothing, and that the open entity takes a participant's command.
func (f flooded) assertUnharmed() {
	f.t.Helper()
	f.As(api.SeededParticipant(1)).Must(f.kind.Command, f.kind.On(openEntity))
	assert.Equal(f.t, floodCommands+1, len(f.kind.Stored(f.site)))
	api.AssertVerified(f.t, f.site)
}

// onBothStores is kit.Each with nothing in parallel, since other tests' load would draw a flood out over more sweeps.
func onBothStores(t *testing.T, test func(t *testing.T, newSite func(testing.TB) *kit.Site)) {
	t.Run("embedded", func(t *testing.T) { test(t, kit.Embedded) })
	t.Run("real", func(t *testing.T) { test(t, kit.Real) })
}

func TestAFloodOnAClosedEntityOrOnMissingOnesStaysBatched(t *testing.T) {
	onBothStores(t, func(t *testing.T, newSite func(testing.TB) *kit.Site) {
		eachKind(t, newSite, func(t *testing.T, site *kit.Site, kind api.EntityKind) {
			seedFlooded(site, kind)
			f := startFlooded(t, site, kind)
			f.floodTheClosedEntity()
			f.flood("missing ids", "NOT_FOUND", func(number int) *kit.Reply {
				return f.As(fmt.Sprint("newcomer", number)).Try(kind.Command, kind.On(openEntity+number))
			})
			f.assertUnharmed()
		})
	})
}

func TestAFloodOnCouponsThatRequireABallotStaysBatched(t *testing.T) {
	onBothStores(t, func(t *testing.T, newSite func(testing.TB) *kit.Site) {
		const poll = 1
		site := newSite(t)
		seedFlooded(site, api.CouponKind)
		api.PollKind.Seed(site, poll, poll, time.Now().Add(time.Hour))
		api.PollKind.SeedParticipants(site, poll, floodCommands)
		site.Exec("UPDATE coupons SET requires_poll_id = ?", api.PollKind.ID(poll))

		f := startFlooded(t, site, api.CouponKind)
		f.floodTheClosedEntity()
		f.flood("users with no ballot", "NOT_ELIGIBLE", func(number int) *kit.Reply {
			return f.As(fmt.Sprint("newcomer", number)).Try(api.CouponKind.Command, api.CouponKind.On(openEntity))
		})
		f.assertUnharmed()
	})
}

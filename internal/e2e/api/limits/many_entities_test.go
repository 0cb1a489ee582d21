package limits

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// spread is a crowd in which each user sends one command, to an entity that the test picks.
type spread struct {
	kind api.EntityKind
	// records has one for each user so far, as entityKind.stored writes it.
	records []string
}

// users adds a user for each of the entities with these numbers, and returns the call that sends the i-th one's command.
func (s *spread) users(numbers []int) func(server *kit.Endpoint, i int) *kit.Reply {
	first := len(s.records)
	for i, number := range numbers {
		s.records = append(s.records, fmt.Sprint(s.kind.ID(number), " user", first+i))
	}
	return func(server *kit.Endpoint, i int) *kit.Reply {
		return server.As(fmt.Sprint("user", first+i)).Try(s.kind.Command, s.kind.On(numbers[i]))
	}
}

// send requires that a new user's command on each of these entities is accepted at the first try.
func (s *spread) send(t *testing.T, server *kit.Endpoint, connections int, numbers []int) {
	t.Helper()
	call := s.users(numbers)
	require.Equal(t, map[string]int{kit.OK: len(numbers)},
		api.OverConnections(connections, len(numbers), func(i int) *kit.Reply { return call(server, i) }))
}

func (s *spread) assertAllCounted(t *testing.T, site *kit.Site) {
	t.Helper()
	api.AssertSameRecords(t, s.records, s.kind.Stored(site))
	api.AssertVerifiedAfterReset(t, site)
}

// shuffledNumbers returns the numbers from 1 to last, in an order that is the same in every run.
func shuffledNumbers(last int) []int {
	numbers := rand.New(rand.NewPCG(1, uint64(last))).Perm(last)
	for i := range numbers {
		numbers[i]++
	}
	return numbers
}

func TestCommandsOverThousandsOfEntitiesAllCountAcrossANetwork(t *testing.T) {
	const entities, connections, backlog = 2000, 500, 1000
	eachKind(t, kit.Real, func(t *testing.T, site *kit.Site, kind api.EntityKind) {
		kind.Seed(site, 1, entities, time.Now().Add(time.Hour))
		server, toSQL := spawnAcrossNetwork(t, site)
		crowd := spread{kind: kind}
		crowd.send(t, server.Endpoint, connections, shuffledNumbers(entities/2))
		// Half of these are warm by now, so each batch has both cold and warm entities.
		crowd.send(t, server.Endpoint, connections, shuffledNumbers(entities))

		// The server dies with a journal that SQL has not drained, in which each command is for another entity.
		call := crowd.users(shuffledNumbers(backlog))
		toSQL.StallDuring(func() {
			outcomes := api.PileUp(t, server.Endpoint, backlog, func(i int) *kit.Reply { return call(server.Endpoint, i) })
			server.Kill()
			assert.Zero(t, outcomes()[kit.OK], "no command is acknowledged before SQL has it")
		})
		restarted, _ := spawnAcrossNetwork(t, site)
		repeats := api.OverConnections(connections, backlog, func(i int) *kit.Reply { return call(restarted.Endpoint, i) })
		assert.Equal(t, backlog, repeats[kit.OK]+repeats[kind.Spent], repeats)
		crowd.assertAllCounted(t, site)
	})
}

// The embedded stores have no network, and are too slow under the race detector for thousands of entities.
func TestCommandsOverManyEntitiesAllCountOnTheEmbeddedStores(t *testing.T) {
	const entities, connections = 100, 50
	eachKind(t, kit.Embedded, func(t *testing.T, site *kit.Site, kind api.EntityKind) {
		kind.Seed(site, 1, entities, time.Now().Add(time.Hour))
		server, crowd := site.Start(), spread{kind: kind}
		crowd.send(t, server.Endpoint, connections, shuffledNumbers(entities/2))
		crowd.send(t, server.Endpoint, connections, shuffledNumbers(entities))
		server.Stop()
		crowd.send(t, site.Start().Endpoint, connections, shuffledNumbers(entities/2))
		crowd.assertAllCounted(t, site)
	})
}

func TestAfterAFlushACrowdOverThousandsOfEntitiesIsNeverUnavailable(t *testing.T) {
	const entities, connections, commands = 2000, 500, 1000
	eachKind(t, kit.Real, func(t *testing.T, site *kit.Site, kind api.EntityKind) {
		kind.Seed(site, 1, entities, time.Now().Add(time.Hour))
		server, _ := spawnAcrossNetwork(t, site)
		crowd := spread{kind: kind}
		dice, numbers := rand.New(rand.NewPCG(1, 2)), make([]int, commands)
		for i := range numbers {
			numbers[i] = 1 + dice.IntN(entities)
		}
		// Some of the entities then have a participant whom the flush takes away.
		crowd.send(t, server.Endpoint, connections, numbers[:50])

		site.FlushRedis()
		crowd.send(t, server.Endpoint, connections, numbers)
		crowd.assertAllCounted(t, site)
	})
}

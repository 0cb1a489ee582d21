//go:build unix && !race

package failure

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/store"
)

func measuredTrial(t *testing.T) *trial {
	if !*measure {
		t.Skip("needs -measure")
	}
	return quietTrial(t)
}

func TestAMillionVotersReload(t *testing.T) {
	const voters, flushes = 1_000_000, 3
	r := measuredTrial(t)
	require.NoError(t, r.site.SQL().Write(store.WithoutTimeout(t.Context()), func(db *gorm.DB) error {
		if err := db.Exec(`INSERT INTO votes (target_id, id, voter_id, guest, slot, option_ids, idempotency_key, cast_at, status)
			SELECT ?, i * 10, 'user' || i, false, 1, ?, '0', 0, 'COUNTED' FROM generate_series(1000, ?::int + 999) i`, r.ids[poll], r.options[0], voters).Error; err != nil {
			return err
		}
		return db.Exec("UPDATE polls SET ballot_count = ?, voter_count = ?, option_votes = ?", voters, voters, fmt.Sprintf("[%d,0]", voters)).Error
	}))
	// A slow machine should get its figure too.
	r.recoveryTimeout = 5 * time.Minute
	for range flushes {
		r.redisDo(r.master, "FLUSHALL")
		t.Logf("votes flow again after %.1f s", r.awaitVotes("a flush").Seconds())
	}
	// Each earlier voter has spent key 0 on the first option, and has one ballot left.
	for _, user := range []int{1000, 1000 + voters/2, 998 + voters} {
		send := func(key int) *call {
			return r.send(r.servers[key], request{entity: poll, action: ballot, user: user, key: key})
		}
		assert.Equal(t, strconv.Itoa(user*10), send(0).value)
		assert.Equal(t, kit.OK, send(1).outcome)
		assert.Equal(t, "ALREADY_VOTED", send(2).outcome)
	}
}

func TestMemoryInALongOutage(t *testing.T) {
	const callers, looks, lookEvery = 1000, 6, 10 * time.Second
	r := measuredTrial(t)
	server := r.servers[0].process.Load()
	for _, s := range r.servers {
		defer s.postgres.loseReplies()()
	}
	ctx, stop := context.WithCancel(t.Context())
	var crowd sync.WaitGroup
	defer crowd.Wait()
	defer stop()
	var sent atomic.Int64
	for range callers {
		crowd.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(thinkTime) {
				reply := server.As(fmt.Sprint("user", sent.Add(1))).Try(`mutation($id: ID!) { articleVote(id: $id) { userErrors { code } } }`, kit.Vars{"id": r.ids[article]})
				assert.Equal(t, unavailable, reply.Outcome())
			}
		})
	}
	for look := range looks {
		time.Sleep(lookEvery)
		kilobytes, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(server.Process.Pid)).Output()
		require.NoError(t, err)
		_, inRedis, _ := strings.Cut(r.redisDo(r.master, "INFO", "memory").Val().(string), "used_memory_human:")
		t.Logf("after %s and %d votes: the server has %s kB, Redis %s", time.Duration(look+1)*lookEvery, sent.Load(), strings.TrimSpace(string(kilobytes)), strings.Fields(inRedis)[0])
	}
}

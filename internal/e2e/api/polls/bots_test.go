package polls

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// keepActing has some fans act, each time as a new user, until the result is called or act returns false.
func keepActing(t *testing.T, act func(number int) bool) (stop func()) {
	const fansAtOnce = 4
	ctx, cancel := context.WithCancel(t.Context())
	var fans sync.WaitGroup
	var next atomic.Int64
	for range fansAtOnce {
		fans.Go(func() {
			for ctx.Err() == nil && act(int(next.Add(1))) {
				continue
			}
		})
	}
	stop = func() { cancel(); fans.Wait() }
	t.Cleanup(stop)
	return stop
}

func TestTheShowFindsTheBotsVoidsThemAndProvesTheResult(t *testing.T) {
	t.Parallel()
	const bots = firstHoldVoids + 200
	site := api.BehindProxy(kit.Real(t))
	servers := site.TwoServers()
	poll, producer := api.CreatePoll(servers[0]), servers[0].Admin()
	scoreboard := servers[1].Anonymous().Watch(api.PollWatch, vars{"id": poll.ID})
	var honest atomic.Int64
	stop := keepActing(t, func(i int) bool {
		outcome := servers[i%2].As(fmt.Sprint("fan", i)).From(fmt.Sprintf("10.%d.%d.1", i/256%256, i%256)).Do(api.PollVote, poll.Ballot(0)).Outcome()
		if outcome == kit.OK {
			honest.Add(1)
		}
		return assert.Contains(t, []string{kit.OK, "VOTING_CLOSED"}, outcome)
	})
	require.Equal(t, map[string]int{kit.OK: bots}, api.AtOnce(bots, func(i int) *kit.Reply {
		return servers[i%2].As(fmt.Sprint("bot", i)).From(fmt.Sprint("203.0.113.", i%256)).Do(api.PollVote, poll.Ballot(1))
	}))

	top := producer.Must(sourcesQuery, poll.Filter())
	require.Equal(t, bots, top.Int("voteSources.0.votes"))
	assert.Equal(t, bots, api.VotesChanged(servers[0], api.VoidVotes, api.Merged(poll.Filter(vars{"network": top.Text("voteSources.0.network")}), vars{"atMost": bots})))
	soFar := int(honest.Load())
	scoreboard.Until(func(value *kit.Reply) bool {
		return value.Int("livePoll.options.1.votes") == 0 && value.Int("livePoll.options.0.votes") > soFar
	})

	producer.Must(api.PollClose, vars{"id": poll.ID})
	final := servers[1].Admin().Must(api.PollFinalize, vars{"id": poll.ID}).Ints("pollFinalize.poll.options.#.votes")
	api.AssertRefused(t, producer.Do(api.RestoreVotes, poll.Filter()), "LOCKED")
	stop()
	assert.Equal(t, []int{int(honest.Load()), 0, 0}, final)
	scoreboard.UntilIs("livePoll.options.#.votes", fmt.Sprintf("[%d,0,0]", final[0]))
	statuses := map[string]int{}
	for _, status := range api.Exported(t, site, "votes", "--poll", poll.ID)["status"] {
		statuses[status]++
	}
	assert.Equal(t, map[string]int{"COUNTED": final[0], "VOIDED": bots}, statuses)
	assert.Equal(t, []string{"pollFinalize", "pollClose", "votesVoid", "pollCreate"}, producer.Must(api.AuditQuery).Texts("auditLog.nodes.#.action"))
	api.AssertVerified(t, site)
}

func TestVerifyRaisesNoFalseAlarmUnderLoadHoldsAndResets(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		kit.Binary(t)
		s := api.Populate(site)
		api.Shop{Server: s.Server}.Update(s.Coupon, vars{"totalCount": 1000000})
		keepActing(t, func(i int) bool {
			user := s.As(fmt.Sprint("fan", i/3))
			user.Do(api.PollVote, s.Poll.Keyed(fmt.Sprint(i), i%3))
			user.Do([]string{api.ArticleVote, api.ArticleUnvote}[i%3%2], vars{"id": s.Article})
			user.Do(api.CouponClaim, vars{"id": s.Coupon})
			if i%10 == 0 {
				s.Admin().Do([]string{api.VoidVotes, api.RestoreVotes}[i/10%2], []vars{s.Poll.Filter(), {"filter": vars{"articleId": s.Article}}}[i/20%2])
			}
			return true
		})
		for range 3 {
			api.AssertVerified(t, site)
		}
		if site.Real {
			site.FlushRedis()
			result := site.Run("verify")
			assert.Equal(t, "No differences.\n", result.Stdout, result.Stderr)
		}
	})
}

func TestVerifyAllowsForAJournalThatSQLHasYetToGet(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.Populate(site)
	kit.Binary(t)
	site.AwaitRankings()
	// The lock is taken on a reader, which has no idle timeout.
	require.NoError(t, site.SQL().Read(t.Context(), func(db *gorm.DB) error {
		tx := db.WithContext(t.Context()).Begin()
		defer tx.Rollback()
		require.NoError(t, tx.Exec("SELECT 1 FROM partitions FOR UPDATE").Error)
		replies := []func() *kit.Reply{
			s.As("bob").Begin(api.PollVote, s.Poll.Keyed("x", 2)), s.As("bob").Begin(api.ArticleUnvote, vars{"id": s.Article}), s.As("dave").Begin(api.CouponClaim, vars{"id": s.Coupon}),
		}
		for _, partition := range []string{"poll", "article", "coupon"} {
			journal := site.Key(partition, "journal")
			kit.Eventually(t, "Lua has decided", func() bool { return site.Redis().XLen(t.Context(), journal).Val() > 0 })
		}
		api.AssertVerified(t, site)
		tx.Rollback()
		for _, reply := range replies {
			reply()
		}
		return nil
	}))
}

package ledger_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const voteOnItem = `mutation($id: ID!) { articleVote(id: $id) { article { votes } ` + refused

// idling returns an article that never closes, and a function that moves the clock and then lets one sweep pass.
func idling(t *testing.T, site *kit.Site) (server kit.Tapped, id string, sweepAfter func(time.Duration)) {
	tap := kit.NewTap(t, "article")
	tap.SetClock(time.Now())
	first := tap.Catch(kit.SweepScript)
	server = site.StartTapped(tap)
	board := server.Admin().Must(`mutation { boardCreate(input: {title: "Blog"}) { board { id } } }`).Text("boardCreate.board.id")
	id = server.Admin().Must(`mutation($board: ID!) { articlesPut(board: $board, items: [{key: "a", title: "A"}]) { articles { id } } }`,
		vars{"board": board}).Text("articlesPut.articles.0.id")
	sweep := first()
	return server, id, func(idle time.Duration) {
		next := server.Catch(kit.SweepScript)
		server.AdvanceClock(idle)
		sweep.Pass()
		sweep = next()
	}
}

func TestAnIdleArticleLeavesRedisAndRemembersItsVoters(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server, id, sweepAfter := idling(t, site)
		for _, voter := range []string{"ann", "bob"} {
			server.As(voter).Must(voteOnItem, vars{"id": id})
			sweepAfter(20 * time.Second)
			assert.True(t, inRedis(t, site, "article", "head:"+id))
		}
		sweepAfter(20 * time.Second)
		assert.False(t, inRedis(t, site, "article", "head:"+id) || inRedis(t, site, "article", "members:"+id) || inRedis(t, site, "article", "heads"))

		assertRefused(t, server.As("ann").Do(voteOnItem, vars{"id": id}), "ALREADY_VOTED")
		assert.Equal(t, 3, server.As("cy").Must(voteOnItem, vars{"id": id}).Int("articleVote.article.votes"))
	})
}

func TestAnIdleArticleStaysWhileSQLLacksItsVote(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server, id, sweepAfter := idling(t, site)
	gate := site.CloseGate("votes", "true")
	voted := server.As("ann").Begin(voteOnItem, vars{"id": id})
	gate.Await()
	sweepAfter(time.Minute)

	assert.True(t, inRedis(t, site, "article", "head:"+id))
	gate.Open()
	assert.Equal(t, kit.OK, voted().Outcome())
}

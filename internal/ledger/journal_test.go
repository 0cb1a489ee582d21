package ledger_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestABatchThatReachesRedisTwiceIsDecidedOnce(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.StartTapped(kit.NewTap(t, "article"))
		bob, article := server.As("bob"), vars{"id": postArticle(server.As("alice"))}

		batch := server.Catch(kit.BatchScript)
		reply := bob.Begin(articleVote, article)
		call := batch()
		call.Send()
		call.Pass()
		assertRefused(t, reply(), kit.Unavailable)

		bob.Must(articleUnvote, article)
		require.NoError(t, site.Redis().Do(t.Context(), call.Args()...).Err())
		assert.Equal(t, 1, bob.Must(articleQuery, article).Int("article.votes"), "a late copy brought the vote back")
	})
}

func TestABallotWhoseReplyIsLostIsArchivedAndCanBeRepeated(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.StartTapped(kit.NewTap(t, "poll"))
		poll := createPoll(server.Server, vars{"ballotsPerVoter": 3})
		strand(t, server, "alice", poll.keyed("first", 0))
		kit.Eventually(t, "the ballot is archived", func() bool { return site.Count("votes") == 1 })
		assert.Equal(t, 1, server.As("alice").Must(pollVote, poll.keyed("first", 0)).Int("pollVote.poll.ballotCount"))
	})
}

func TestABatchForAnotherGenerationIsNotDecided(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.StartTapped(kit.NewTap(t, "poll"))
		poll := createPoll(server.Server)
		// With the sweep stopped, the old generation's keys stay.
		server.Catch(kit.SweepScript)()

		batch := server.Catch(kit.BatchScript)
		reply := server.As("alice").Begin(pollVote, poll.ballot(0))
		call := batch()
		site.ForceReset("poll")
		assert.Nil(t, call.Pass())
		assert.Equal(t, 1, reply().Int("pollVote.poll.ballotCount"), "it is sent again, to the new generation")
	})
}

func TestAnotherEntryAtTheSamePositionConfirmsNothing(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	a, b := site.StartTapped(kit.NewTap(t, "poll")), site.Start()
	poll := createPoll(b)
	batch := a.Catch(kit.BatchScript)
	reply := a.As("alice").Begin(pollVote, poll.ballot(0))
	call := batch()
	call.SendTo(secondMaster(t, site))
	b.As("bob").Must(pollVote, poll.ballot(1))
	call.Answer()

	// That entry can never be committed now, so the ballot is sent again.
	assert.Equal(t, []int{1, 1, 0}, reply().Ints("pollVote.poll.options.#.votes"))
	assert.Equal(t, 2, site.Count("votes"))
}

func TestAnEntryThatAnotherMasterMayYetCommitIsNotSentAgain(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.StartTapped(kit.NewTap(t, "poll"))
	poll := createPoll(server.Server)
	batch := server.Catch(kit.BatchScript)
	reply := server.As("alice").Begin(pollVote, poll.ballot(0))
	call := batch()
	call.SendTo(secondMaster(t, site))
	call.Answer()

	assertRefused(t, reply(), kit.Unavailable)
	assert.Equal(t, []int{0, 0, 0}, poll.counts(server.Anonymous()))
}

func TestABallotThatAFlushTookFromTheJournalIsSentAgain(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.StartTapped(kit.NewTap(t, "poll"))
		poll := createPoll(server.Server)
		entries := server.CatchEntries()
		reply := server.As("alice").Begin(pollVote, poll.ballot(0))
		read := entries()
		site.FlushRedis()
		read.Lose()

		assert.Equal(t, kit.OK, reply().Outcome())
		assert.Equal(t, 1, site.Count("votes"))
	})
}

func TestAnEntryThatAnotherServerArchivedIsConfirmed(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	a, b := site.StartTapped(kit.NewTap(t, "poll")), site.Start()
	poll := createPoll(b)
	batch := a.Catch(kit.BatchScript)
	reply := a.As("alice").Begin(pollVote, poll.ballot(0))
	call := batch()
	call.Send()
	b.As("bob").Must(pollVote, poll.ballot(1))
	site.FlushRedis()
	call.Answer()
	assert.Equal(t, kit.OK, reply().Outcome())
}

func TestIdsKeepEveryDigit(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		// The next article gets the highest id that main has room for. Other boards' ids always have 19 digits.
		const position, lastArticle = 123456789012345, 1<<39 - 2
		first := site.Start()
		postArticle(first.As("alice"))
		first.Stop()
		site.Exec("UPDATE partitions SET position = ?, entry_id = 'elsewhere'", position)
		site.Exec("UPDATE articles SET id = ?", lastArticle)

		server := site.Start()
		poll := createPoll(server)
		for i, user := range []string{"alice", "bob"} {
			id := server.As(user).Must(pollVote, poll.ballot(0)).Text("pollVote.ballot.id")
			assert.Equal(t, fmt.Sprint(position+2+i, "0002"), id)
			assert.Equal(t, id, poll.read(server.As(user)).Text("poll.viewerBallot.id"))
		}
		id := postArticle(server.As("alice"))
		assert.Equal(t, fmt.Sprint(lastArticle+1), id)
		server.As("bob").Must(articleVote, vars{"id": id})
		site.AwaitRankings()
		page := server.Anonymous().Must(rankingQuery, vars{"order": "TOP"})
		assert.Equal(t, []string{id}, page.Texts("articles.nodes.#.id"))
		assert.Equal(t, fmt.Sprint(lastArticle), server.Anonymous().Must(rankingQuery, vars{"order": "TOP", "after": page.Text("articles.pageInfo.endCursor")}).Text("articles.nodes.0.id"))
	})
}

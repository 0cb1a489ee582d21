package polls

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	voidForItsID = `mutation($filter: VoteFilter!) { votesVoid(filter: $filter, atMost: 1000, reason: "a ring") { count voidId ` + api.RefusalFields + ` } }`
	votersVotes  = `query($filter: VoteFilter!, $first: Int! = 100, $after: String) { votes(filter: $filter, first: $first, after: $after) {
		totalCount nodes { targetId targetType targetName voterId ip status voidReason voidId } pageInfo { endCursor } } }`
)

// ring is two cheats who have voted on two articles, in an open poll and in a final one, beside an honest voter.
type ring struct {
	*kit.Server
	cheats, articles []string
	open, final      api.Poll
}

func formRing(site *kit.Site) ring {
	server := api.BehindProxy(site).Start()
	r := ring{Server: server, cheats: []string{"bot1", "bot2"}, open: api.CreatePoll(server), final: api.CreatePoll(server)}
	r.articles = []string{api.PostArticle(server.As("alice")), api.PostArticle(server.As("alice"))}
	for _, name := range []string{"bot1", "bot2", "honest"} {
		voter := server.As(name).From("203.0.113.7")
		voter.Must(api.PollVote, r.open.Ballot(0))
		voter.Must(api.ArticleVote, vars{"id": r.articles[0]})
		voter.Must(api.PollVote, r.final.Ballot(0))
	}
	server.As("bot2").Must(api.ArticleVote, vars{"id": r.articles[1]})
	server.Admin().Must(api.PollClose, vars{"id": r.final.ID})
	server.Admin().Must(api.PollFinalize, vars{"id": r.final.ID})
	return r
}

// counts returns the votes of the two articles, and the voters of the two polls.
func (r ring) counts() (counts []int) {
	for _, id := range r.articles {
		counts = append(counts, r.Admin().Must(api.ArticleQuery, vars{"id": id}).Int("article.votes"))
	}
	return append(counts, r.open.Totals(r.Admin())[1], r.final.Totals(r.Admin())[1])
}

func TestAVoidByVoterReachesEveryTargetButFinalPolls(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		r := formRing(site)
		admin, cheats := r.Admin(), api.ByVoters(r.cheats)
		preview := admin.Must(votersVotes, cheats, vars{"first": 2})
		assert.Equal(t, 7, preview.Int("votes.totalCount"))
		assert.JSONEq(t, `[["POLL","Which?"],["ARTICLE","A title"]]`, preview.Get("votes.nodes.#.[targetType,targetName]").Raw)
		assert.Len(t, admin.Must(votersVotes, cheats, vars{"after": preview.Text("votes.pageInfo.endCursor")}).Texts("votes.nodes"), 5)
		assert.JSONEq(t, `{"votes":6,"voters":2}`, admin.Must(`query($filter: VoteFilter!) { voteSources(filter: $filter) { votes voters } }`, cheats).Get("voteSources.0").Raw)

		api.AssertRefused(t, admin.Do(api.VoidVotes, cheats, vars{"atMost": 4}), "CONFLICT", "atMost")
		api.AssertRefused(t, admin.Do(api.VoidVotes, vars{"filter": vars{"status": "COUNTED"}}), "INVALID", "filter")
		assert.Zero(t, api.VotesChanged(r.Server, api.VoidVotes, api.ByVoters([]string{})))
		assert.Equal(t, []int{4, 2, 3, 3}, r.counts())

		admin.Must(api.ArticleRemove, vars{"id": r.articles[1]})
		assert.Equal(t, 5, admin.Must(api.VoidVotes, cheats, vars{"atMost": 5}).Int("votesVoid.count"))
		admin.Must(api.RestoreArticle, vars{"id": r.articles[1]})
		assert.Equal(t, []int{2, 1, 1, 3}, r.counts(), "a vote on a removed article does not come back with it")
		api.AssertRefused(t, r.As("bot1").Do(api.ArticleVote, vars{"id": r.articles[0]}), "ALREADY_VOTED")
		api.AssertRefused(t, r.As("bot1").Do(api.ArticleUnvote, vars{"id": r.articles[0]}), "NOT_VOTED")
		api.AssertVerified(t, site)

		logged := admin.Must(api.AuditQuery).Get(`auditLog.nodes.#(action=="votesVoid")#.[targetId,detail.@fromstr.filter.voterIds,detail.@fromstr.count]`)
		assert.JSONEq(t, fmt.Sprintf(`[[%q,["bot1","bot2"],2],["2",["bot2"],1],["1",["bot1","bot2"],2]]`, r.open.ID), logged.Raw)
		assert.Equal(t, 5, api.VotesChanged(r.Server, api.RestoreVotes, cheats))
		assert.Equal(t, []int{4, 2, 3, 3}, r.counts())
		api.AssertVerified(t, site)
	})
}

func TestOneVoidByVoterIsListedAndUndoneAsAWhole(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		r := formRing(site)
		admin := r.Admin()
		admin.Must(api.VoidVotes, api.ByVoters([]string{"bot1"}, vars{"articleId": r.articles[0]}))
		voidID := admin.Must(voidForItsID, api.ByVoters([]string{"bot1", "bot2", "idle"})).Text("votesVoid.voidId")
		admin.Must(api.RestoreVotes, vars{"filter": vars{"articleId": r.articles[1]}})
		const summary = "voids.nodes.#.[id,count,voidedCount,filter.voterIds]"
		assert.JSONEq(t, fmt.Sprintf(`[[%q,4,3,["bot1","bot2"]]]`, voidID), admin.Must(api.VoidsOfAll).Get(summary).Raw)
		assert.JSONEq(t, fmt.Sprintf(`[[%q,2,1,["bot2"]]]`, voidID), r.As("mod", identity.Moderator).Must(api.VoidsOfAll).Get(summary).Raw)

		ballotsVoid := admin.Must(votersVotes, r.open.VotesOf("bot1")).Text("votes.nodes.0.voidId")
		assert.Equal(t, 3, api.VotesChanged(r.Server, api.RestoreVotes, api.ByVoters(r.cheats, vars{"voidId": ballotsVoid})))
		assert.Equal(t, []int{3, 2, 3, 3}, r.counts(), "the earlier void stands")
	})
}

func TestAModeratorHandlesVotesOnArticlesAndSeesNoAddress(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		r := formRing(site)
		moderator, cheats, first := r.As("mod", identity.Moderator), api.ByVoters(r.cheats), vars{"articleId": r.articles[0]}
		r.Admin().Must(api.VoidVotes, api.ByVoters([]string{"bot1"}, first, vars{"network": "203.0.113.7"}), vars{"reason": "From 203.0.113.7"})
		votes, voids := moderator.Must(votersVotes, cheats), moderator.Must(api.VoidsOfAll, vars{"target": r.articles[0]})
		assert.Equal(t, []string{"ARTICLE", "ARTICLE", "ARTICLE"}, votes.Texts("votes.nodes.#.targetType"))
		assert.Equal(t, 3, votes.Int("votes.totalCount"))
		assert.NotContains(t, votes.Body+voids.Body, "203.0.113")
		assert.JSONEq(t, `[true,"From hidden","hidden"]`, voids.Get("voids.nodes.0.[byAdmin,reason,filter.network]").Raw)
		for _, operation := range []string{votersVotes, api.VoidVotes, api.RestoreVotes} {
			api.AssertRefused(t, moderator.Do(operation, r.open.Filter()), "FORBIDDEN")
			api.AssertRefused(t, moderator.Do(operation, api.ByVoters(r.cheats, vars{"network": "203.0.113.0/24"})), "FORBIDDEN")
		}

		assert.Equal(t, 2, moderator.Must(api.VoidVotes, cheats, vars{"atMost": 2}).Int("votesVoid.count"))
		assert.Equal(t, []int{2, 1, 3, 3}, r.counts())
		assert.Equal(t, "mod", r.Admin().Must(api.AuditQuery).Text("auditLog.nodes.0.actorId"))
		assert.Equal(t, 2, r.As("colleague", identity.Moderator).Must(api.RestoreVotes, cheats).Int("votesRestore.count"))
		api.AssertRefused(t, moderator.Do(api.RestoreVotes, cheats), "FORBIDDEN")
		assert.Equal(t, []int{3, 2, 3, 3}, r.counts(), "the admin's void stands")
		assert.Equal(t, 1, api.VotesChanged(r.Server, api.RestoreVotes, cheats))
		assert.Zero(t, moderator.Must(api.RestoreVotes, cheats).Int("votesRestore.count"))
	})
}

func TestAVoidByPseudonymTakesSeveralHolds(t *testing.T) {
	const articles = 250
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		cheat := server.As("cheat@example.com")
		pseudonym := cheat.Must(api.ArticlePost, api.ArticleInput()).Text("articlePost.article.poster")
		assert.Equal(t, map[string]int{kit.OK: articles}, api.AtOnce(articles, func(int) *kit.Reply {
			return cheat.Do(api.ArticleVote, vars{"id": api.PostArticle(server.Admin())})
		}))
		voided := server.As("mod", identity.Moderator).Must(voidForItsID, api.ByVoters([]string{pseudonym}))
		assert.Equal(t, articles+1, voided.Int("votesVoid.count"))
		assert.Equal(t, articles+1, site.Count("audit_entries WHERE action = 'votesVoid'"))
		api.AssertVerified(t, site)
		assert.Equal(t, articles+1, api.VotesChanged(server, api.RestoreVotes, api.ByVoters([]string{pseudonym}, vars{"voidId": voided.Text("votesVoid.voidId")})))
	})
}

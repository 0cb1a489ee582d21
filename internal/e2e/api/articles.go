package api

import (
	"crypto/rand"
	"strings"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	articleFields = `id title link poster groups postedAt votingEndsAt votingOpen votes score hotScore`
	ArticlePost   = `mutation($input: ArticlePostInput!) { articlePost(input: $input) { article { ` + articleFields + ` } ` + RefusalFields + ` } }`
	ArticleVote   = `mutation($id: ID!) { articleVote(id: $id) { article { votes score viewerHasVoted } ` + RefusalFields + ` } }`
	ArticleUnvote = `mutation($id: ID!) { articleUnvote(id: $id) { article { votes viewerHasVoted } ` + RefusalFields + ` } }`
	ArticleUpdate = `mutation($id: ID!, $input: ArticleUpdateInput!) { articleUpdate(id: $id, input: $input) { article { ` + articleFields + ` } ` + RefusalFields + ` } }`
	ArticleRemove = `mutation($id: ID!) { articleRemove(id: $id) { removedId ` + RefusalFields + ` } }`
	ArticleQuery  = `query($id: ID!) { article(id: $id) { ` + articleFields + ` viewerHasVoted } }`
	RankingQuery  = `query($order: ArticleOrder! = HOT, $group: String, $poster: ID, $since: Time, $first: Int! = 25, $after: String, $offset: Int) {
		articles(order: $order, group: $group, poster: $poster, postedSince: $since, first: $first, after: $after, offset: $offset) {
			totalCount nodes { id votes hotScore } edges { node { viewerHasVoted } } pageInfo { hasNextPage hasPreviousPage endCursor } } }`
)

// ArticleInput has a link that no other article has.
func ArticleInput(overrides ...vars) vars {
	return vars{"input": Merged(vars{"title": "A title", "link": "https://example.com/" + rand.Text()}, overrides...)}
}

func PostArticle(poster *kit.Client, overrides ...vars) string {
	return poster.Must(ArticlePost, ArticleInput(overrides...)).Text("articlePost.article.id")
}

const (
	ModeratedFields  = `article { id title votes votingOpen locked removedAt removalReason removedBy } ` + RefusalFields
	RemoveWithReason = `mutation($id: ID!, $reason: String) { articleRemove(id: $id, reason: $reason) { removedId ` + RefusalFields + ` } }`
	RestoreArticle   = `mutation($id: ID!) { articleRestore(id: $id) { ` + ModeratedFields + ` } }`
	RemovedArticles  = `query($group: String, $poster: ID) { articles(removed: true, order: NEW, group: $group, poster: $poster) {
		totalCount nodes { id votes votingOpen removedAt removalReason removedBy } } }`
	ArticleLog = `query($id: ID!) { auditLog(targetId: $id) { nodes { actorId action detail } } }`
)

func RankedIDs(client *kit.Client, arguments vars) string {
	return strings.Join(client.Must(RankingQuery, arguments).Texts("articles.nodes.#.id"), " ")
}

package limits

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestNoMutationRunsAfterOneThatFailed(t *testing.T) {
	site := kit.Embedded(t)
	server := site.Start()
	api.PostArticle(server.Admin())
	api.PostArticle(server.Admin())
	failed := server.As("bob").Do(`mutation { a: articleVote(id: 1) { __typename } b: pollClose(id: "x") { __typename } c: articleVote(id: 2) { __typename } }`)
	api.AssertRefused(t, failed, "FORBIDDEN")
	assert.Equal(t, []int{2, 1}, server.Anonymous().Must(api.RankingQuery).Ints("articles.nodes.#.votes"))
}

func TestPollsAndCouponsCannotBeNestedWithoutEnd(t *testing.T) {
	anyone := kit.Embedded(t).Start().Anonymous()
	anyone.Must(`{ poll(id: "x") { unlocks { requiresPoll { unlocks { id } } } } }`)
	api.AssertRefused(t, anyone.Do(`{ poll(id: "x") { unlocks { requiresPoll { unlocks { requiresPoll { unlocks { id } } } } } } }`), "LIMIT_EXCEEDED")
}

// Package conference tests a show's questions, its end and its copies, and the site's look.
package conference

import (
	"testing"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

type vars = kit.Vars

func TestMain(m *testing.M) { kit.Main(m) }

const (
	stageFields = `id code ended current { id } question { title } openPolls { id } board { id }`
	showReply   = `{ show { ` + stageFields + ` } ` + api.RefusalFields + ` } }`
	present     = `mutation($id: ID!, $pollId: ID, $articleId: ID) { showPresent(id: $id, pollId: $pollId, articleId: $articleId) ` + showReply
	end         = `mutation($id: ID!) { showEnd(id: $id) ` + showReply
	copyShow    = `mutation($id: ID!, $takeCode: Boolean! = false, $key: String!) { showCopy(id: $id, takeCode: $takeCode, idempotencyKey: $key) ` + showReply
	watchStage  = `subscription($code: String!) { liveShow(code: $code) { ` + stageFields + ` } }`
	setStatus   = `mutation($id: ID!, $status: ArticleStatus!) { articleSetStatus(id: $id, status: $status) { ` + api.RefusalFields + ` } }`
)

// talk is a show whose audience may ask questions.
type talk struct {
	api.Show
	board string
}

func newBoard(server *kit.Server) string {
	return server.Admin().Must(`mutation { boardCreate(input: {title: "Questions", whoPosts: ANYONE, whoVotes: ANYONE, anonymous: true, reviewFirst: true}) {
		board { id } } }`).Text("boardCreate.board.id")
}

func newTalk(server *kit.Server, polls ...api.Poll) talk {
	board := newBoard(server)
	created := server.Admin().Must(api.ShowCreate, api.ShowInput(vars{"pollIds": api.PollIDs(polls...), "boardId": board}))
	return talk{api.Show{ID: created.Text("showCreate.show.id"), Code: created.Text("showCreate.show.code"), Producer: server.Admin()}, board}
}

func (t talk) tryToAsk(asker *kit.Client, title string) *kit.Reply {
	return asker.Do(`mutation($board: ID!, $title: String!) { articlePost(input: {board: $board, title: $title}, idempotencyKey: $title) {
		article { id } `+api.RefusalFields+` } }`, vars{"board": t.board, "title": title})
}

func (t talk) ask(asker *kit.Client, title string) string {
	return t.tryToAsk(asker, title).Text("articlePost.article.id")
}

func (t talk) approved(asker *kit.Client, title string) string {
	id := t.ask(asker, title)
	t.Producer.Must(setStatus, vars{"id": id, "status": "OPEN"})
	return id
}

func (t talk) with(more ...vars) vars { return api.Merged(vars{"id": t.ID}, more...) }

package articles

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	boardRules  = `board { id title whoPosts whoVotes reviewFirst anonymous requireLink votingWindowSeconds } ` + api.RefusalFields
	createBoard = `mutation($input: BoardCreateInput!, $key: String) { boardCreate(input: $input, idempotencyKey: $key) { ` + boardRules + ` } }`
	updateBoard = `mutation($id: ID!, $input: BoardUpdateInput!) { boardUpdate(id: $id, input: $input) { ` + boardRules + ` } }`
	removeBoard = `mutation($id: ID!) { boardRemove(id: $id) { removedId ` + api.RefusalFields + ` } }`
	postOnBoard = `mutation($input: ArticlePostInput!, $key: String) { articlePost(input: $input, idempotencyKey: $key) {
		article { id link body status votes votingEndsAt } ` + api.RefusalFields + ` } }`
	setStatusOf = `mutation($id: ID!, $status: ArticleStatus!) { articleSetStatus(id: $id, status: $status) { article { status } ` + api.RefusalFields + ` } }`
	putItems    = `mutation($board: ID!, $items: [ItemInput!]!) { articlesPut(board: $board, items: $items) {
		articles { id key title link body groups votes status } ` + api.RefusalFields + ` } }`
	boardList = `query($board: ID!, $order: ArticleOrder! = TOP, $status: ArticleStatus, $poster: ID, $group: String, $keys: [String!]) {
		articles(board: $board, order: $order, status: $status, poster: $poster, group: $group, keys: $keys) { totalCount nodes { title } } }`
)

type testBoard string

func newBoard(server *kit.Server, rules ...vars) testBoard {
	return testBoard(server.Admin().Must(createBoard, vars{"input": api.Merged(vars{"title": "Ideas"}, rules...)}).Text("boardCreate.board.id"))
}

// text returns the variables of a post with no link, whose key is its title.
func (b testBoard) text(title string, more ...vars) vars {
	return vars{"input": api.Merged(vars{"board": b, "title": title}, more...), "key": title}
}

func (b testBoard) post(poster *kit.Client, title string, more ...vars) vars {
	return vars{"id": poster.Must(postOnBoard, b.text(title, more...)).Text("articlePost.article.id")}
}

// titles returns a list's total and its titles.
func (b testBoard) titles(reader *kit.Client, filter ...vars) string {
	list := reader.Must(boardList, api.Merged(vars{"board": b}, filter...))
	return strings.TrimSpace(fmt.Sprint(list.Int("articles.totalCount"), " ", strings.Join(list.Texts("articles.nodes.#.title"), " ")))
}

func TestABoardHasItsOwnRankingsGroupsAndLinks(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		board, ann, reader := newBoard(server), server.As("ann"), server.Anonymous()
		shared := vars{"link": "https://example.com/a", "groups": []string{"go"}}
		assert.Equal(t, "1", api.PostArticle(ann, shared, vars{"title": "m"}))
		first := board.post(ann, "a", shared)
		board.post(ann, "b")
		board.post(ann, "c")
		assert.Equal(t, "2", api.PostArticle(ann, vars{"title": "n"}), "ids on main have no gaps")
		assert.Len(t, first["id"], 19)

		assert.Equal(t, "3 c b a", board.titles(reader), "a tie goes to the newer")
		server.As("bob").Must(api.ArticleVote, first)
		assert.Equal(t, "3 a c b", board.titles(reader))
		assert.Equal(t, "1 a", board.titles(reader, vars{"group": "Go"}))
		assert.Equal(t, "2 n m", testBoard("main").titles(reader))
		assert.Equal(t, "2 n m", testBoard("main").titles(reader, vars{"poster": "ann"}))
		assert.Equal(t, "1 m", testBoard("main").titles(reader, vars{"group": "go"}))
		assert.Equal(t, []int{1}, reader.Must(`query($board: ID!) { groups(board: $board) { articleCount } }`, vars{"board": board}).Ints("groups.#.articleCount"))

		again := server.As("bob").Do(postOnBoard, board.text("d", shared))
		api.AssertRefused(t, again, "DUPLICATE_LINK")
		assert.Equal(t, first["id"], again.Text("articlePost.article.id"))
		api.AssertVerifiedAfterReset(t, site)
	})
}

func TestATextPostNeedsAKeyAndIsMadeOnce(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		board, ann := newBoard(server), server.As("ann")
		post := board.text("Ask", vars{"body": " <b>1</b>\r\n2 "})
		api.AssertRefused(t, ann.Do(postOnBoard, vars{"input": post["input"]}), "INVALID", "idempotencyKey")
		api.AssertRefused(t, ann.Do(postOnBoard, testBoard("main").text("Ask")), "INVALID", "input", "link")
		api.AssertRefused(t, ann.Do(postOnBoard, board.text("Long", vars{"body": strings.Repeat("字", 10001)})), "INVALID", "input", "body")
		api.AssertRefused(t, ann.Do(postOnBoard, testBoard("nowhere").text("Ask")), "NOT_FOUND", "input", "board")

		posted := ann.Must(postOnBoard, post).Get("articlePost.article")
		assert.JSONEq(t, `["","<b>1</b>\n2","OPEN",1,"9999-12-31T23:59:59Z"]`, posted.Get("[link,body,status,votes,votingEndsAt]").Raw)
		// More repeats than a user has posts in an hour.
		for range 31 {
			assert.Equal(t, posted.Raw, ann.Must(postOnBoard, post).Get("articlePost.article").Raw)
		}
		api.AssertRefused(t, ann.Do(postOnBoard, board.text("Ask", vars{"body": "Other"})), "CONFLICT", "idempotencyKey")
		server.As("bob").Must(postOnBoard, post)
		assert.Equal(t, "2 Ask Ask", board.titles(ann))
	})
}

func TestABoardSaysWhoPostsAndVotes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		callers := []*kit.Client{server.Guest(), server.As("ann"), server.As("mod", "moderator")}
		for audience, want := range map[string][]string{
			"ANYONE": {kit.OK, kit.OK, kit.OK}, "USERS": {"SIGN_IN_REQUIRED", kit.OK, kit.OK}, "MODERATORS": {"FORBIDDEN", "FORBIDDEN", kit.OK},
		} {
			posting, voting := newBoard(server, vars{"whoPosts": audience}), newBoard(server, vars{"whoVotes": audience})
			article := voting.post(server.Admin(), audience)
			for i, caller := range callers {
				assert.Equal(t, want[i], caller.Do(postOnBoard, posting.text(audience)).Outcome(), "%s, caller %d posts", audience, i)
				assert.Equal(t, want[i], caller.Do(api.ArticleVote, article).Outcome(), "%s, caller %d votes", audience, i)
			}
		}
	})
}

func TestAGuestVotesOnceAndOwnsTheirPost(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		board, poster, voter := newBoard(server, vars{"whoPosts": "ANYONE", "whoVotes": "ANYONE"}), server.Guest(), server.Guest()
		article := board.post(poster, "a")
		api.AssertRefused(t, poster.Do(api.ArticleVote, article), "OWN_ARTICLE")
		voter.Must(api.ArticleVote, article)
		site.FlushRedis()
		api.AssertRefused(t, voter.Retry(api.ArticleVote, article), "ALREADY_VOTED")
		assert.JSONEq(t, `[2,true]`, voter.Must(api.ArticleQuery, article).Get("article.[votes,viewerHasVoted]").Raw)
		assert.Equal(t, 1, voter.Must(`query($board: ID!) { articles(board: $board, votedByViewer: true) { totalCount } }`, vars{"board": board}).Int("articles.totalCount"))
		assert.Equal(t, 1, voter.Must(api.ArticleUnvote, article).Int("articleUnvote.article.votes"))

		assert.Equal(t, "FORBIDDEN", voter.Do(api.ArticleRemove, article).Outcome())
		poster.Must(api.ArticleRemove, article)
		api.AssertVerifiedAfterReset(t, site)
	})
}

func TestAnArticleWaitsForReviewAndStopsWhenDone(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		ann, bob, moderator := server.As("ann"), server.As("bob"), server.As("mod", "moderator")
		server.Admin().Must(updateBoard, vars{"id": "main", "input": vars{"reviewFirst": true, "requireLink": false}})
		for _, board := range []testBoard{"main", newBoard(server, vars{"reviewFirst": true})} {
			name, pending, link := string(board), vars{"status": "PENDING"}, vars{"link": "https://example.com/a", "groups": []string{"go"}}
			article := board.post(ann, name, link)
			watcher := server.Anonymous().Watch(`subscription($board: ID!) { liveRanking(board: $board) { status } }`, vars{"board": board})
			set := func(status string) { moderator.Must(setStatusOf, api.Merged(article, vars{"status": status})) }
			assertHidden := func() {
				watcher.UntilIs("liveRanking", "[]")
				assert.True(t, bob.Must(api.ArticleQuery, article).IsNull("article"))
				api.AssertRefused(t, bob.Do(api.ArticleUnvote, article), "NOT_FOUND")
				api.AssertRefused(t, moderator.Do(api.ArticleVote, article), "VOTING_NOT_OPEN")
				assert.Equal(t, []string{"0", "0", "0", "0", "0", "1 " + name, "1 " + name}, []string{
					board.titles(ann), board.titles(bob, vars{"group": "go"}), board.titles(bob, vars{"poster": "ann"}),
					board.titles(bob, pending), board.titles(server.Anonymous(), pending), board.titles(ann, pending), board.titles(moderator, pending),
				})
				duplicate := bob.Do(postOnBoard, board.text("again", link))
				api.AssertRefused(t, duplicate, "DUPLICATE_LINK")
				assert.True(t, duplicate.IsNull("articlePost.article"))
				assert.NotContains(t, duplicate.Message(), article["id"])
			}
			assertHidden()
			assert.Equal(t, "FORBIDDEN", ann.Do(setStatusOf, api.Merged(article, vars{"status": "OPEN"})).Outcome())

			set("OPEN")
			watcher.UntilIs("liveRanking", `[{"status":"OPEN"}]`)
			bob.Must(api.ArticleVote, article)
			ann.Must(api.ArticleUpdate, api.Merged(article, vars{"input": vars{"title": name}}))
			assert.Equal(t, "1 "+name, board.titles(bob, vars{"group": "go", "status": "OPEN"}), "an edit that changes nothing needs no review")
			ann.Must(api.ArticleUpdate, api.Merged(article, vars{"input": vars{"body": "CHEAP PILLS"}}))
			assertHidden()

			set("DONE")
			api.AssertRefused(t, server.As("cy").Do(api.ArticleVote, article), "VOTING_CLOSED")
			assert.JSONEq(t, `[2,false]`, bob.Must(api.ArticleQuery, article).Get("article.[votes,votingOpen]").Raw)
			assert.Equal(t, []string{"1 " + name, "1 " + name, "0"}, []string{board.titles(bob), board.titles(bob, vars{"status": "DONE"}), board.titles(bob, vars{"status": "OPEN"})})
			set("PENDING")
			api.AssertVerified(t, site)
		}
	})
}

func TestAnAnonymousPosterStaysSo(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		board, ann, bob := newBoard(server), server.As("ann"), server.As("bob")
		posters := func(reader *kit.Client) string {
			return reader.Must(`query($board: ID!) { articles(board: $board, order: TOP) { nodes { poster posterId } } }`, vars{"board": board}).Get("articles.nodes.#.[poster,posterId]").Raw
		}
		board.post(ann, "named")
		server.Admin().Must(updateBoard, vars{"id": board, "input": vars{"anonymous": true}})
		board.post(ann, "hidden")
		assert.JSONEq(t, `[["anonymous",null],["anonymous",null]]`, posters(bob))
		assert.Equal(t, "0", board.titles(bob, vars{"poster": "ann"}))

		server.Admin().Must(updateBoard, vars{"id": board, "input": vars{"anonymous": false}})
		assert.JSONEq(t, `[["anonymous",null],["ann","ann"]]`, posters(bob))
		assert.Equal(t, "1 named", board.titles(bob, vars{"poster": "ann"}))
		for _, reader := range []*kit.Client{ann, server.As("mod", "moderator")} {
			assert.JSONEq(t, `[["ann","ann"],["ann","ann"]]`, posters(reader))
			assert.Equal(t, "2 hidden named", board.titles(reader, vars{"poster": "ann"}))
		}

		open, guest := newBoard(server, vars{"anonymous": true, "whoPosts": "ANYONE"}), server.Guest()
		open.post(guest, "own")
		assert.Equal(t, []string{"1 own", "0"}, []string{open.titles(guest, vars{"poster": guest.ID}), open.titles(server.Guest(), vars{"poster": guest.ID})})
		api.AssertVerified(t, site)
	})
}

func TestItemsAreAddedOrUpdatedByTheirKeys(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		board, moderator := newBoard(server, vars{"reviewFirst": true, "requireLink": true}), server.As("mod", "moderator")
		put := func(items ...vars) *kit.Reply {
			return moderator.Do(putItems, vars{"board": board, "items": append([]vars{}, items...)})
		}
		same := "https://example.com/same"
		first := put(vars{"key": "post-1", "title": "a", "link": same, "body": "Body"}, vars{"key": "Post-1", "title": "b", "link": same})
		article := vars{"id": first.Text("articlesPut.articles.0.id")}
		assert.JSONEq(t, `[["post-1",0,"OPEN"],["Post-1",0,"OPEN"]]`, first.Get("articlesPut.articles.#.[key,votes,status]").Raw)
		assert.Equal(t, 1, moderator.Must(api.ArticleVote, article).Int("articleVote.article.votes"), "whoever put it may vote too")

		second := put(vars{"key": "new", "title": "c"}, vars{"key": "post-1", "title": "z", "body": nil, "groups": []string{"go"}})
		assert.Equal(t, article["id"], second.Text("articlesPut.articles.1.id"))
		assert.JSONEq(t, `["z","`+same+`",null,1]`, second.Get("articlesPut.articles.1.[title,link,body,votes]").Raw)
		assert.Equal(t, "2 z c", board.titles(moderator, vars{"keys": []string{"new", "post-1", "missing"}}))
		assert.Equal(t, "1 z", board.titles(moderator, vars{"group": "go"}))

		api.AssertRefused(t, put(vars{"key": "d", "title": "d"}, vars{"key": "e", "title": " "}), "INVALID", "items", "1", "title")
		api.AssertRefused(t, put(vars{"key": "d", "title": "d"}, vars{"key": "d", "title": "e"}), "INVALID", "items", "1", "key")
		assert.Equal(t, "FORBIDDEN", server.As("ann").Do(putItems, vars{"board": board, "items": []vars{}}).Outcome())
		assert.Equal(t, "[]", put().Get("articlesPut.articles").Raw)
		assert.Equal(t, "3 z c b", board.titles(moderator))

		many, keys := make([]vars, 1001), make([]string, 101)
		for i := range many {
			many[i] = vars{"key": fmt.Sprint(i), "title": "t"}
		}
		api.AssertRefused(t, put(many...), "INVALID", "items")
		count := 1000
		if !site.Real {
			// Under the race detector SQLite needs half of the write's deadline for a thousand, and a slow machine all of it.
			count = 200
		}
		assert.Len(t, put(many[:count]...).Texts("articlesPut.articles.#.id"), count)
		assert.Equal(t, "LIMIT_EXCEEDED", moderator.Do(boardList, vars{"board": board, "keys": keys}).Outcome())
		api.AssertVerified(t, site)
	})
}

func TestAWindowReachesOnlyLaterPosts(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		ann := server.As("ann")
		window := func(id string) time.Duration {
			article := ann.Must(api.ArticleQuery, vars{"id": id})
			return article.Get("article.votingEndsAt").Time().Sub(article.Get("article.postedAt").Time())
		}
		before := api.PostArticle(ann)
		assert.Equal(t, 7*86400, server.Admin().Must(updateBoard, vars{"id": "main", "input": vars{"title": "News"}}).Int("boardUpdate.board.votingWindowSeconds"))
		server.Admin().Must(updateBoard, vars{"id": "main", "input": vars{"votingWindowSeconds": 60}})
		assert.Equal(t, []time.Duration{7 * 24 * time.Hour, time.Minute}, []time.Duration{window(before), window(api.PostArticle(ann))})
		server.Admin().Must(updateBoard, vars{"id": "main", "input": vars{"votingWindowSeconds": nil}})
		assert.Equal(t, "9999-12-31T23:59:59Z", ann.Must(api.ArticlePost, api.ArticleInput()).Text("articlePost.article.votingEndsAt"))
	})
}

func TestEveryServerLearnsOfABoardAndOfItsRemoval(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	a, b := site.Start(), site.Start()
	create := vars{"input": vars{"title": "Ideas"}, "key": "k"}
	board := testBoard(a.Admin().Must(createBoard, create).Text("boardCreate.board.id"))
	article := board.post(b.As("ann"), "a")
	require.Equal(t, string(board), b.Admin().Must(createBoard, create).Text("boardCreate.board.id"))

	a.Admin().Must(updateBoard, vars{"id": board, "input": vars{"reviewFirst": true}})
	assert.Equal(t, "PENDING", b.As("ann").Must(postOnBoard, board.text("b")).Text("articlePost.article.status"), "a post goes by SQL")
	a.Admin().Must(updateBoard, vars{"id": board, "input": vars{"whoPosts": "MODERATORS"}})
	assert.Equal(t, "FORBIDDEN", b.As("ann").Do(postOnBoard, board.text("c")).Outcome())
	a.Admin().Must(updateBoard, vars{"id": "main", "input": vars{"requireLink": false}})
	edited := testBoard("main").post(b.As("ann"), "d")
	a.Admin().Must(updateBoard, vars{"id": "main", "input": vars{"reviewFirst": true}})
	b.As("ann").Must(api.ArticleUpdate, edited, vars{"input": vars{"title": "CHEAP PILLS"}})
	assert.True(t, b.Anonymous().Must(api.ArticleQuery, edited).IsNull("article"), "so does an edit")

	api.AssertRefused(t, a.Admin().Do(removeBoard, vars{"id": "main"}), "INVALID", "id")
	a.Admin().Must(removeBoard, vars{"id": board})
	kit.Eventually(t, "the other server has heard", func() bool { return board.titles(b.Admin()) == "0" })
	assert.True(t, b.Admin().Must(api.ArticleQuery, article).IsNull("article"))
	api.AssertRefused(t, b.As("bob").Do(api.ArticleVote, article), "NOT_FOUND")
	api.AssertRefused(t, b.Admin().Do(createBoard, create), "NOT_FOUND", "idempotencyKey")
	assert.Equal(t, []string{"main"}, b.Admin().Must(`{ boards { nodes { id } } }`).Texts("boards.nodes.#.id"))
	assert.Equal(t, 3, site.Count("articles"))
}

package articles

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// boardWith is newBoard for a command line or a URL.
func boardWith(server *kit.Server, rules ...vars) string { return string(newBoard(server, rules...)) }

func changeRules(server *kit.Server, board string, rules vars) {
	server.Admin().Must(updateBoard, vars{"id": board, "input": rules})
}

// postText returns the article's id.
func postText(poster *kit.Client, board, title string, more ...vars) string {
	return testBoard(board).post(poster, title, more...)["id"].(string)
}

func newestOn(reader *kit.Client, board, fields string) *kit.Reply {
	return reader.Must(`query($board: ID!) { it: articles(board: $board, order: NEW) { nodes { `+fields+` } } }`, vars{"board": board})
}

const ideas = "title,link,poster,posted_at,votes,text,key,status,anonymous\n" +
	"Weekly thread,,bot,2020-01-01 10:00,,,,,\n" +
	"Weekly thread,,bot,2020-01-08 10:00,,,,done,\n" +
	"Dark mode,,ann,2020-01-09 10:00,7,\"=please\r\n- now\",,,TRUE\n" +
	"A link,https://example.com/a,bob,2020-01-10 10:00,,,,,\n" +
	"My post,https://example.com/a,owner,2020-01-11 10:00,0,,post-12,,\n" +
	"Unread,,cy,2020-01-12 10:00,,,,Pending,\n"

func TestABoardIsImportedOnceAndItsExportImportsWhole(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		board, admin := boardWith(server, vars{"reviewFirst": true}), server.Admin()
		onMain := api.PostArticle(server.As("bob"), vars{"link": "https://example.com/a"})
		imports := func(summary, text string, flags ...string) {
			t.Helper()
			result := importText(t, site, text, flags...)
			assert.Zero(t, result.Status, result)
			assert.Contains(t, result.Stdout, summary)
		}
		imports("Would add 6, already there 6", ideas+ideas[len("title,link,poster,posted_at,votes,text,key,status,anonymous\n"):], "--board", board, "--zone", "UTC", "--dry-run")
		imports("Added 6, already there 0", ideas, "--board", " "+board, "--zone", "UTC")

		listed := newestOn(server.Anonymous(), board, "id title poster votes body key status votingOpen")
		assert.JSONEq(t, `[["My post","owner",0,null,"post-12","OPEN",true], ["A link","bob",1,null,null,"OPEN",true],
			["Dark mode","anonymous",7,"=please\n- now",null,"OPEN",true], ["Weekly thread","bot",1,null,null,"DONE",false],
			["Weekly thread","bot",1,null,null,"OPEN",true]]`, listed.Get("it.nodes.#.[title,poster,votes,body,key,status,votingOpen]").Raw)
		item, darkMode := vars{"id": listed.Text("it.nodes.0.id")}, vars{"id": listed.Text("it.nodes.2.id")}
		assert.Equal(t, 1, server.As("owner").Must(api.ArticleVote, item).Int("articleVote.article.votes"))
		api.AssertRefused(t, server.As("ann").Do(api.ArticleVote, darkMode), "OWN_ARTICLE")
		server.As("bob").Must(api.ArticleVote, darkMode)
		votes := vars{"filter": vars{"articleId": darkMode["id"]}}
		first := admin.Must(api.VotesQuery, votes, vars{"first": 1})
		assert.Equal(t, []string{"ann", "-" + listed.Text("it.nodes.2.id")}, first.Texts("votes.nodes.0.[voterId,id]"))
		assert.Equal(t, []string{"bob"}, admin.Must(api.VotesQuery, votes, vars{"after": first.Text("votes.pageInfo.endCursor")}).Texts("votes.nodes.#.voterId"))
		assert.Equal(t, 2, api.VotesChanged(server, api.VoidVotes, votes))
		assert.Equal(t, 2, api.VotesChanged(server, api.RestoreVotes, votes))
		postText(admin, board, "Posted here", vars{"body": "One\r\nTwo"})

		exported := site.Run("export", "articles", "--board", board).Stdout
		assert.Equal(t, exported, api.Download(t, server, admin, "articles?board="+board).Body)
		imports("Added 0, already there 7", exported, "--board", board)
		other := boardWith(server)
		imports("Added 7", exported, "--board", other)
		was, is := api.Columns(t, exported), api.Exported(t, site, "articles", "--board", other)
		assert.NotEqual(t, was["id"], is["id"])
		was["id"] = is["id"]
		assert.Equal(t, was, is)

		admin.Must(api.ArticleUpdate, darkMode, vars{"input": vars{"title": "Edited", "body": "Edited"}})
		admin.Must(api.ArticleRemove, item)
		imports("Added 0, already there 6", ideas, "--board", board, "--zone", "Asia/Shanghai")
		assert.Equal(t, []string{onMain}, api.Exported(t, site, "articles")["id"])
		assert.Equal(t, "2", api.PostArticle(server.As("bob")), "main's ids have no gap")
		api.AssertVerified(t, site)
	})
}

func TestAnImportGoesByItsBoardsRules(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	server := site.Start()
	board := boardWith(server, vars{"requireLink": true, "anonymous": true, "votingWindowSeconds": 3600})
	file := "title,link,poster,posted_at,status,anonymous\n" +
		"Closed,example.com/1,ann," + api.FromNow(-2*time.Hour) + ",,false\nOpen,example.com/2,ann," + api.FromNow(-time.Minute) + ",,\n" +
		"No link,,ann,2020-01-01T00:00:00Z,,\nA draft,example.com/3,ann,2020-01-01T00:00:00Z,draft,\nPerhaps,example.com/4,ann,2020-01-01T00:00:00Z,,maybe\n"
	assert.Equal(t, "line 4: link must not be blank\n"+
		"line 5: status must be PENDING, OPEN or DONE, not \"draft\"; --column status= leaves the column out\n"+
		"line 6: anonymous must be true or false, not \"maybe\"\nAdded 2, already there 0, refused 3.\n", importText(t, site, file, "--board", board).Stdout)
	changeRules(server, board, vars{"anonymous": false})
	assert.Equal(t, `[{"poster":"anonymous","votingOpen":true},{"poster":"anonymous","votingOpen":false}]`, newestOn(server.Anonymous(), board, "poster votingOpen").Get("it.nodes").Raw)

	api.AssertStoppedWith(t, importText(t, site, file, "--board", "nosuchboard"), "nothing was imported", `no board "nosuchboard"`)
	api.AssertStoppedWith(t, importText(t, site, file, "--board", " "), "--board is empty")
	api.AssertStoppedWith(t, importText(t, site, "title,permalink,poster,posted_at\nA,example.com,ann,2020-01-01T00:00:00Z\n", "--board", board), `"permalink" looks like it`)
	api.AssertStoppedWith(t, site.Run("export", "articles", "--board", "nosuchboard"), "no board")
	unnamed := importText(t, site, file)
	assert.Contains(t, unnamed.Stderr, `not imported: ["status" "anonymous"]`)
	assert.Contains(t, unnamed.Stdout, "Added 4, already there 0, refused 1")
}

func TestABoardHasFeeds(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	board := boardWith(server)
	id := postText(server.As("ann"), board, "An idea", vars{"body": "<script>alert(1)</script> &"})
	var feed atomFeed
	require.NoError(t, xml.Unmarshal([]byte(server.Fetch("/feeds/new.atom?board="+board).Body), &feed))
	require.Len(t, feed.Entries, 1)
	page := server.Base + "/b/" + board
	assert.Equal(t, []atomLink{{"self", server.Base + "/feeds/new.atom?board=" + board}, {"alternate", page + "?order=new"}}, feed.Links)
	assert.Equal(t, []atomLink{{"alternate", page + "?article=" + id}, {"related", page + "?article=" + id}}, feed.Entries[0].Links)
	assert.Equal(t, atomText{"text", "<script>alert(1)</script> &"}, feed.Entries[0].Content)
	assert.Equal(t, "ann", feed.Entries[0].Author)

	server.Admin().Must(removeBoard, vars{"id": board})
	for _, missing := range []string{board, "a%00b"} {
		assert.Equal(t, http.StatusNotFound, server.Fetch("/feeds/top.atom?board="+missing).Status)
	}
}

func TestAGuestsVotesOnABoardAreVoidedAndTheGuestBanned(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		board, guest, moderator := boardWith(server, vars{"whoVotes": "ANYONE", "whoPosts": "ANYONE"}), server.Guest(), server.As("mod", identity.Moderator)
		first, second := postText(server.As("ann"), board, "First"), postText(server.As("ann"), board, "Second")
		guest.Must(api.ArticleVote, vars{"id": first})
		postText(guest, board, "Spam")
		byGuest := api.ByVoters([]string{guest.ID})
		assert.Equal(t, `[{"guest":true,"targetName":"First"},{"guest":true,"targetName":"Spam"}]`,
			moderator.Must(`query($filter: VoteFilter!) { votes(filter: $filter) { nodes { guest targetName } } }`, byGuest).Get("votes.nodes").Raw)

		moderator.Must(api.UserBan, api.UserID(guest.ID))
		api.AssertRefused(t, guest.Do(api.ArticleVote, vars{"id": second}), "BANNED")
		api.AssertRefused(t, guest.Do(api.ArticlePost, api.ArticleInput(vars{"board": board})), "BANNED")
		assert.Equal(t, 2, moderator.Must(api.VoidVotes, byGuest).Int("votesVoid.count"))
		assert.Equal(t, []int{0, 1, 1}, newestOn(guest, board, "votes").Ints("it.nodes.#.votes"))
		assert.Equal(t, []string{"COUNTED", "VOIDED"}, api.Exported(t, site, "votes", "--article", first)["status"])
		api.AssertVerified(t, site)

		site.Exec("UPDATE boards SET id_range = id_range + 1 WHERE id = ?", board)
		assert.Contains(t, site.Run("verify").Stdout, fmt.Sprintf("article %s: its board %q is missing, or has other ids", first, board))
	})
}

package articles

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/transport"
)

// Every hidden text has one of these marks.
const pendingMark, otherBoardMark, anonymousMark = "pendingmark", "otherboardmark", "anonymousmark"

// hiddenThings has PENDING articles, a board whose id strangers lack, and posters who are anonymous in each way.
type hiddenThings struct {
	*kit.Server
	// boards and articles are the ids that strangers have. Main's ids can be counted, so pending has one of those.
	boards, articles, pending []string
	// secrets is all that no stranger may be sent.
	secrets []string
}

func hideThings(server *kit.Server) hiddenThings {
	marked := func(mark string) vars {
		return vars{"body": mark, "link": "https://example.com/" + mark, "groups": []string{mark, "common"}}
	}
	named := func(id string) *kit.Client {
		return server.AsCaller(identity.Caller{ID: id, Name: new(id + " by name")})
	}
	reviewed, always, later, earlier := boardWith(server), boardWith(server, vars{"anonymous": true}), boardWith(server), boardWith(server, vars{"anonymous": true})
	h := hiddenThings{Server: server, boards: []string{"main", reviewed, always, later, earlier}}
	for _, board := range h.boards[:2] {
		h.articles = append(h.articles, postText(server.As("ann"), board, "Public on "+board, marked("public")))
		changeRules(server, board, vars{"reviewFirst": true})
		h.pending = append(h.pending, postText(named(pendingMark), board, pendingMark+" on "+board, marked(pendingMark)))
	}
	for _, board := range h.boards[2:] {
		h.articles = append(h.articles, postText(named(anonymousMark), board, "Unsigned on "+board))
	}
	changeRules(server, later, vars{"anonymous": true})
	changeRules(server, earlier, vars{"anonymous": false})

	// One show has a question on stage that has gone back to review, and one an anonymous question.
	setStatus := func(status string) { server.Admin().Must(setStatusOf, vars{"id": h.pending[1], "status": status}) }
	setStatus("OPEN")
	for code, staged := range map[string][2]string{"REVIEWED": {reviewed, h.pending[1]}, "UNSIGNED": {always, h.articles[2]}} {
		show := server.Admin().Must(api.ShowCreate, api.ShowInput(vars{"code": code, "boardId": staged[0]})).Text("showCreate.show.id")
		server.Admin().Must(`mutation($id: ID!, $article: ID!) { showPresent(id: $id, articleId: $article) { `+api.RefusalFields+` } }`, vars{"id": show, "article": staged[1]})
	}
	setStatus("PENDING")

	other := boardWith(server, vars{"title": otherBoardMark, "whoVotes": "ANYONE"})
	there := postText(named(otherBoardMark), other, otherBoardMark, marked(otherBoardMark))
	server.Admin().Must(`mutation($board: ID!, $key: String!) { articlesPut(board: $board, items: [{key: $key, title: $key}]) { articles { id } } }`,
		vars{"board": other, "key": otherBoardMark})
	// A user's own votes and posts there must not lead to it either.
	server.As("stranger").Must(api.ArticleVote, vars{"id": there})
	postText(server.As("ann"), other, otherBoardMark+" by ann")
	h.secrets = []string{pendingMark, otherBoardMark, anonymousMark, other, there, h.pending[1]}
	return h
}

// The operations come from the schema, so a new field or argument is tried too. No reply may have a secret. A guess at one must
// get the same reply as a wrong guess, or a count or a refusal would confirm it.
func TestNothingShowsAStrangerWhatIsHidden(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Settings.JWTNameClaim = "name"
		h, schema := hideThings(site.Start(kit.WithLimits(transport.Limits{UserBurst: 1e6, AddressBurst: 1e6}))), api.Schema(t)
		site.AwaitRankings()
		strangers := []*kit.Client{h.Anonymous(), h.Guest(), h.As("stranger"), h.As("shop", identity.Checkout), h.As("overlay", identity.Display),
			// A guest is not the user with the same id.
			api.NamedGuest(h.Endpoint, anonymousMark)}
		var toModerator string
		for _, operation := range h.operations(t, schema) {
			for _, stranger := range strangers {
				h.assertHides(t, stranger.ID+": "+operation, func(text string) string { return replyTo(t, stranger, text) }, operation)
			}
			if !strings.Contains(operation, "GUESS") {
				toModerator += replyTo(t, h.As("mod", identity.Moderator), operation)
			}
		}
		for _, secret := range h.secrets {
			assert.Contains(t, toModerator, secret, "the operations reach what is hidden")
		}

		for _, path := range h.paths() {
			h.assertHides(t, path, func(path string) string { return h.Fetch(path).Body }, path)
		}
		for _, mutation := range []string{api.ArticleVote, api.ArticleUnvote, api.ArticleRemove, api.ArticleUpdate} {
			for _, id := range h.pending {
				send := func(id string) string {
					return strangers[2].Do(mutation, vars{"id": id, "input": vars{"title": "New"}}).Body
				}
				assert.Equal(t, send("999"), send(id), mutation)
			}
		}
		duplicate := strangers[2].Do(api.ArticlePost, api.ArticleInput(vars{"link": "https://example.com/" + pendingMark}))
		api.AssertRefused(t, duplicate, "DUPLICATE_LINK")
		assert.True(t, duplicate.IsNull("articlePost.article"), duplicate)
		strangers[2].Must(api.ArticlePost, api.ArticleInput(vars{"link": "https://example.com/" + otherBoardMark}))
	})
}

// assertHides sends a request once or, if it has GUESS or GUESSED_ID, with each right guess and a wrong one.
func (h hiddenThings) assertHides(t *testing.T, what string, send func(string) string, request string) {
	placeholder, right, wrong := "GUESS", h.secrets[:3], "wrongguess"
	if strings.Contains(request, "GUESSED_ID") {
		placeholder, right, wrong = "GUESSED_ID", h.pending, "999"
	}
	usual := send(strings.ReplaceAll(request, placeholder, wrong))
	for _, secret := range h.secrets {
		assert.NotContains(t, usual, secret, what)
	}
	if !strings.Contains(request, placeholder) {
		return
	}
	for _, guess := range right {
		reply := send(strings.ReplaceAll(request, placeholder, guess))
		if strings.HasPrefix(request, "/feeds/") {
			// A feed's title, id and links repeat its query.
			assert.NotContains(t, reply, "<entry>", "%s, guessing %s", what, guess)
		} else {
			assert.Equal(t, usual, reply, "%s, guessing %s", what, guess)
		}
	}
}

func replyTo(t *testing.T, caller *kit.Client, operation string) string {
	var reply *kit.Reply
	if strings.HasPrefix(operation, "subscription") {
		watcher := caller.Watch(operation)
		defer watcher.Close()
		reply = watcher.Next()
	} else {
		reply = caller.Do(operation)
	}
	require.Contains(t, []string{kit.OK, "UNAUTHENTICATED", "FORBIDDEN", "BAD_USER_INPUT"}, reply.Outcome(), "%s\n%s", operation, reply)
	return reply.Body
}

// operations calls every root field in each of its settings, with each value of one more argument at a time.
func (h hiddenThings) operations(t *testing.T, schema *ast.Schema) (operations []string) {
	for word, root := range map[string]*ast.Definition{"query": schema.Query, "subscription": schema.Subscription} {
		for _, field := range root.Fields {
			if strings.HasPrefix(field.Name, "__") || !canTellOfArticles(schema, field.Type.Name(), map[string]bool{}) {
				continue
			}
			// A setting has the required arguments, a board that strangers know, and a status.
			settings, extras := []string{""}, []string{""}
			for _, argument := range field.Arguments {
				values := h.valuesOf(schema, argument)
				required := argument.Type.NonNull && argument.DefaultValue == nil
				if required || argument.Name == "board" || argument.Type.Name() == "ArticleStatus" {
					require.NotEmpty(t, values, "give %s(%s:) a value", field.Name, argument.Name)
					settings = combined(settings, " "+argument.Name+": ", values)
				} else {
					extras = append(extras, combined([]string{""}, " "+argument.Name+": ", values)...)
				}
			}
			for _, arguments := range combined(settings, "", extras) {
				call := strings.TrimSuffix(field.Name+"("+arguments+")", "()")
				operations = append(operations, fmt.Sprintf("%s { %s { %s } }", word, call, api.EveryField(schema, field.Type.Name(), 3)))
			}
		}
	}
	return operations
}

// combined joins each beginning to each end.
func combined(beginnings []string, between string, ends []string) (all []string) {
	for _, beginning := range beginnings {
		for _, end := range ends {
			all = append(all, beginning+between+end)
		}
	}
	return all
}

// canTellOfArticles reports whether a type is, or leads to, one that has an article's text, id or poster.
func canTellOfArticles(schema *ast.Schema, typeName string, seen map[string]bool) bool {
	if slices.Contains([]string{"Article", "Board", "Group", "Vote", "Void", "AuditEntry"}, typeName) {
		return true
	}
	seen[typeName] = true
	return slices.ContainsFunc(schema.Types[typeName].Fields, func(field *ast.FieldDefinition) bool {
		return !seen[field.Type.Name()] && canTellOfArticles(schema, field.Type.Name(), seen)
	})
}

func (h hiddenThings) valuesOf(schema *ast.Schema, argument *ast.ArgumentDefinition) (values []string) {
	switch argument.Type.Name() {
	case "Boolean":
		return []string{"true"}
	case "ArticleStatus":
		return []string{"null", "PENDING"}
	}
	for _, value := range schema.Types[argument.Type.Name()].EnumValues {
		values = append(values, value.Name)
	}
	known := `"` + strings.Join(slices.Concat(h.articles, h.boards), `"|"`) + `"`
	byName := map[string]string{
		"board": `"` + strings.Join(h.boards, `"|"`) + `"`, "id": `"GUESSED_ID"|` + known, "targetId": `"GUESSED_ID"`, "ids": `["GUESSED_ID"]|[` + strings.ReplaceAll(known, "|", ",") + `]`,
		"group": `"GUESS"|"common"`, "poster": `"GUESS"|"ann"|"anonymous"`, "search": `"GUESS"|"public"`, "keys": `["GUESS"]`, "code": `"GUESS"|"REVIEWED"|"UNSIGNED"`,
		"postedSince": `"2020-01-01T00:00:00Z"`, "offset": "1", "filter": `{articleId: "GUESSED_ID"}|{voterIds: ["GUESS"]}|{voterIds: ["stranger"]}`,
	}[argument.Name]
	return append(values, strings.FieldsFunc(byName, func(r rune) bool { return r == '|' })...)
}

func (h hiddenThings) paths() []string {
	paths := []string{"/", "/admin", "/?article=GUESSED_ID", "/export/articles", "/export/votes?article=GUESSED_ID"}
	for _, board := range h.boards {
		paths = append(paths, "/b/"+board, "/b/"+board+"?article=GUESSED_ID", "/export/articles?board="+board)
		for _, order := range []string{"hot", "top", "new"} {
			for _, narrowed := range []string{"", "&group=common", "&poster=ann", "&group=GUESS", "&poster=GUESS"} {
				paths = append(paths, "/feeds/"+order+".atom?board="+board+narrowed)
			}
		}
	}
	return paths
}

package conference

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAQuestionIsOnStageOnlyWhileThePublicMaySeeIt(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		show, moderator := newTalk(server), server.As("mod", "moderator")
		screen := server.Anonymous().Watch(watchStage, vars{"code": show.Code})
		screen.UntilIs("liveShow.board.id", strconv.Quote(show.board))
		question := show.ask(server.Guest(), "Why?")
		onStage := show.with(vars{"articleId": question})
		api.AssertRefused(t, moderator.Do(present, onStage), "INVALID", "articleId")

		moderator.Must(setStatus, vars{"id": question, "status": "OPEN"})
		moderator.Must(present, onStage)
		screen.UntilIs("liveShow.question", `{"title":"Why?"}`)
		moderator.Must(setStatus, vars{"id": question, "status": "PENDING"})
		screen.UntilIs("liveShow.question", "null")
		assert.True(t, show.Read(server.Admin(), stageFields).IsNull("show.question"), "a scoreboard may be signed in")
		moderator.Must(setStatus, vars{"id": question, "status": "DONE"})
		screen.UntilIs("liveShow.question", `{"title":"Why?"}`)
		moderator.Must(api.ArticleRemove, vars{"id": question})
		screen.UntilIs("liveShow.question", "null")
		api.AssertRefused(t, moderator.Do(present, onStage), "NOT_FOUND", "articleId")

		foreign := newTalk(server).approved(server.Guest(), "Elsewhere?")
		api.AssertRefused(t, moderator.Do(present, show.with(vars{"articleId": foreign})), "INVALID", "articleId")
		moderator.Must(present, show.with(vars{"articleId": show.approved(server.Guest(), "How?")}))
		show.Update(vars{"title": "Renamed", "boardId": show.board})
		api.AssertRefused(t, show.Update(vars{"boardId": "nowhere"}), "NOT_FOUND", "input", "boardId")
		assert.Equal(t, "How?", show.Read(server.Anonymous(), stageFields).Text("show.question.title"))
		api.AssertVerified(t, site)

		site.Exec("UPDATE shows SET question_id = ? WHERE id = ?", foreign, show.ID)
		api.AssertDifferences(t, site, "show "+show.ID+": question: "+foreign+" is on stage, but not on the show's board")
		show.Update(vars{"boardId": nil})
		assert.Equal(t, "[null,null]", show.Read(server.Anonymous(), stageFields).Get("show.[board,question]").Raw)
	})
}

func TestAModeratorMovesOnlyQuestions(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.CreatePoll(server)
		show, moderator := newTalk(server, poll), server.As("mod", "moderator")
		question := vars{"articleId": show.approved(server.Guest(), "Why?")}
		api.AssertRefused(t, server.Admin().Do(present, show.with(question, vars{"pollId": poll.ID})), "INVALID", "articleId")
		assert.Equal(t, "FORBIDDEN", moderator.Do(present, show.with(vars{"pollId": poll.ID})).Outcome())

		show.Present(poll)
		assert.Equal(t, "FORBIDDEN", moderator.Do(present, show.with(question)).Outcome())
		assert.Equal(t, "FORBIDDEN", moderator.Do(present, show.with()).Outcome())
		server.Admin().Must(api.PollClose, vars{"id": poll.ID})
		assert.Equal(t, "FORBIDDEN", moderator.Do(present, show.with()).Outcome(), "a result is the producer's to clear")

		assert.Equal(t, `[null,{"title":"Why?"}]`, moderator.Must(present, show.with(question)).Get("showPresent.show.[current,question]").Raw)
		assert.True(t, moderator.Must(present, show.with()).IsNull("showPresent.show.question"))
		moderator.Must(present, show.with(question))
		assert.True(t, server.Admin().Must(present, show.with(vars{"pollId": poll.ID})).IsNull("showPresent.show.question"))
		log := server.Admin().Must(`query($id: ID) { auditLog(targetId: $id) { nodes { actorId } } }`, show.with())
		assert.Equal(t, []string{"admin", "mod", "mod", "mod", "admin", "admin"}, log.Texts("auditLog.nodes.#.actorId"))
	})
}

func TestAModeratorCanBanAnAnonymousAsker(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		show, moderator, heckler := newTalk(server), server.As("mod", "moderator"), server.Guest()
		question := vars{"id": show.approved(heckler, "Rude?")}
		const asker = `query($id: ID!) { article(id: $id) { posterId } }`
		assert.True(t, server.Guest().Must(asker, question).IsNull("article.posterId"))

		moderator.Must(`mutation($user: ID!) { userBan(userId: $user, reason: "rude") { `+api.RefusalFields+` } }`,
			api.UserID(moderator.Must(asker, question).Text("article.posterId")))
		assert.Equal(t, "BANNED", show.tryToAsk(heckler, "Ruder?").Outcome())
		assert.Equal(t, kit.OK, show.tryToAsk(server.Guest(), "Polite?").Outcome())
	})
}

func TestPresentedPollsStayReachableUntilTheyCloseOrTheShowEnds(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		first, second, unseen := api.CreatePoll(server), api.CreatePoll(server), api.CreatePoll(server)
		draft, later := api.CreatePoll(server, vars{"draft": true}), api.CreatePoll(server, vars{"opensAt": "2090-01-01T00:00:00Z"})
		show := newTalk(server, first, second, unseen, draft, later)
		for _, poll := range []api.Poll{draft, later, second, first} {
			show.Present(poll)
		}
		open := func() []string { return show.Read(server.Anonymous(), stageFields).Texts("show.openPolls.#.id") }
		assert.Equal(t, api.PollIDs(first, second), open(), "one that was never presented stays unknown")
		show.Update(vars{"pollIds": api.PollIDs(first, unseen, draft, later)})
		show.Update(vars{"pollIds": api.PollIDs(first, second, unseen, draft, later)})
		assert.Equal(t, api.PollIDs(first), open())

		show.Present(second)
		phone := server.Anonymous().Watch(watchStage, vars{"code": show.Code})
		phone.UntilIs("liveShow.openPolls.#", "2")
		server.Admin().Must(api.PollClose, vars{"id": first.ID})
		phone.UntilIs("liveShow.openPolls.#", "1")

		for range 2 {
			assert.Equal(t, "[true,null,[]]", server.Admin().Must(end, show.with()).Get("showEnd.show.[ended,current,openPolls]").Raw)
		}
		phone.UntilIs("liveShow.ended", "true")
		assert.Equal(t, []string{"CLOSED", "CLOSED", "CLOSED", "DRAFT", "SCHEDULED"}, show.Read(server.Admin(), "polls { status }").Texts("show.polls.#.status"))
		assert.Equal(t, "true", server.Admin().Must(present, show.with()).Text("showPresent.show.ended"), "clearing presents nothing")
		show.Present(first)
		phone.UntilIs("liveShow.ended", "false")
		api.AssertRefused(t, server.Admin().Do(end, vars{"id": "x"}), "NOT_FOUND", "id")
	})
}

func TestEndingAShowClosesAndLogsEachOfManyPolls(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		secret := api.CreatePoll(server, vars{"secret": true, "weighted": false, "voterIds": []string{"ann"}})
		polls := []api.Poll{secret}
		for range 22 {
			polls = append(polls, api.CreatePoll(server))
		}
		show := newTalk(server, polls...)
		server.Admin().Must(end, show.with())

		assert.Equal(t, slices.Repeat([]string{"CLOSED"}, 23), show.Read(server.Admin(), "polls { status }").Texts("show.polls.#.status"))
		assert.NotEmpty(t, show.Read(server.Admin(), "polls { ballotsDigest }").Text("show.polls.0.ballotsDigest"), "the secret poll is sealed")
		api.AssertRefused(t, server.As("ann").Do(api.PollVote, polls[22].Ballot(0)), "VOTING_CLOSED")
		assert.ElementsMatch(t, api.PollIDs(polls...),
			server.Admin().Must(`{ auditLog(first: 100) { nodes { action targetId } } }`).Texts(`auditLog.nodes.#(action=="pollClose")#.targetId`))
	})
}

func TestAShowsRecordsTakeInItsPollsAndQuestions(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		first, second := api.CreatePoll(server, api.Labelled("Tea", "Coffee")), api.CreatePoll(server, api.Labelled("Up", "Down"), vars{"allowChange": true})
		other, show := api.CreatePoll(server), newTalk(server, first, second)
		ann, bob := server.As("ann"), server.As("bob")
		ann.Must(api.PollVote, first.Ballot(0))
		ann.Must(api.PollVote, second.Ballot(1))
		server.As("outsider").Must(api.PollVote, other.Ballot(0))
		question := show.approved(bob, "Why?")
		ann.Must(api.ArticleVote, vars{"id": question})
		waiting := show.ask(server.As("cy"), "When?")
		newTalk(server).ask(server.As("outsider"), "Where?")

		assert.Equal(t, 3, show.Read(server.Admin(), "participantCount").Int("show.participantCount"))
		assert.Equal(t, "0", api.CreateShow(server).Read(server.Admin(), "participantCount").Text("show.participantCount"))
		votes := api.Exported(t, site, "votes", "--show", " "+show.Code)
		assert.ElementsMatch(t, []string{first.ID, second.ID, question, question, waiting}, votes["target_id"])
		assert.Subset(t, votes["option_labels"], []string{"Tea", "Down"})
		assert.Contains(t, votes, "replaces")
		assert.Equal(t, votes, api.Columns(t, api.Download(t, server, server.Admin(), "votes?show="+show.ID).Body))
	})
}

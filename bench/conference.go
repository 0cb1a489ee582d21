package main

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/ovation/ovation/bench/load"
)

// An Audience goes by the first ballotCount that it is sent. Here that is the newest question's title, which begins with its number.
const (
	watchQuestions = `subscription($board: ID!, $order: ArticleOrder!, $first: Int!) { liveRanking(board: $board, order: $order, first: $first) { id ballotCount: title votes status postedAt } }`
	watchStage     = `subscription($code: String!) { liveShow(code: $code) { id code title ended board { id anonymous } question { id title }
		current { id question status voterCount voterListId voidRevision unlocks { id status } ` + optionFields + ` } } }`
	watchOpenPolls = `subscription($code: String!) { liveShow(code: $code) { openPolls { id question } } }`
	askQuestion    = `mutation($board: ID!, $title: String!) { articlePost(input: {board: $board, title: $title}, idempotencyKey: "one") { article { id } userErrors { message } } }`
)

// conference has guests' phones watch a show and its questions, vote on the newest of those, and answer some polls meanwhile.
func conference(s *site) {
	const pollCount, votedOn, questionsASecond, longest = 3, 20, 8, 60 * time.Second
	phones, _ := s.signInGuests(scaled(5000))
	askers, _ := s.signInGuests(scaled(200))
	board, moderator := s.createBoard(object{"whoPosts": "ANYONE", "anonymous": true, "reviewFirst": true}), sign("moderator", "moderator")
	polls, usual, meanwhile := make([]poll, pollCount), make([]float64, pollCount), make([]float64, pollCount)
	for i := range polls {
		polls[i], usual[i] = s.createPoll(object{"allowGuests": true}), s.castAll(s.createPoll(object{"allowGuests": true}), phones)
	}
	talk := s.createShow(polls...)
	s.admin(`mutation($id: ID!, $board: ID) { showUpdate(id: $id, input: {boardId: $board}) { userErrors { message } } }`, object{"id": talk.id, "board": board})
	questions := append(s.postArticles(votedOn, object{"board": board, "title": "0. An early question"}), make([]string, len(askers))...)
	audience := s.subscribe(phones, operation(watchStage, object{"code": talk.code}), operation(watchOpenPolls, object{"code": talk.code}),
		operation(watchQuestions, object{"board": board, "order": "NEW", "first": 25}))
	check(audience.Await(0))

	var approved atomic.Int64
	voters := &crowd{site: s, token: inTurn(phones),
		records: []string{"votes JOIN articles ON target_id = CAST(articles.id AS TEXT) WHERE voter_id <> poster AND board_id = '" + board + "'"},
		body: func(number int) []byte {
			return voteBody(questions[int(approved.Load())+(number+number/len(phones))%votedOn])
		}}
	began, stopVoters := time.Now(), inBackground(func(ctx context.Context) {
		// A phone may pick a question that it has voted on.
		check(voters.try(ctx, steady(scaled(2000), 2*longest)).Expect(load.OK, "ALREADY_VOTED"))
	})
	awaitPolls := inBackground(func(context.Context) {
		for i, p := range polls {
			time.Sleep(scaled(5 * time.Second))
			s.admin(presentPoll, object{"show": talk.id, "id": p.id})
			meanwhile[i] = s.castAll(p, phones)
		}
	})
	var approvals []load.Sighting
	for i, pace := 0, time.Tick(time.Second/questionsASecond); i < len(askers) && time.Since(began) < longest; i++ {
		<-pace
		title := fmt.Sprint(i+1, ". How would you go about this in a team that is spread over three time zones?")
		questions[votedOn+i] = s.as(askers[i], askQuestion, object{"board": board, "title": title}).Get("articlePost.article.id").String()
		approvals = append(approvals, load.Sighting{Count: int64(i + 1), At: time.Now()})
		s.as(moderator, `mutation($id: ID!) { articleSetStatus(id: $id, status: OPEN) { userErrors { message } } }`, object{"id": questions[votedOn+i]})
		approved.Add(1)
	}
	awaitPolls()
	stopVoters()
	seconds := time.Since(began).Seconds()
	check(audience.Await(len(approvals)))
	audience.Close()
	voters.checkRecords()
	s.report("Questions asked and approved within 60 s (target 200)", float64(len(approvals)))
	s.report("Votes counted a second (target 2,000, less the repeats)", float64(voters.accepted)/seconds)
	s.reportTime("From sending an approval to the phones, median", load.Percentile(audience.Lags(approvals), 0.5))
	s.reportTime("The same at p99 (target 1,000)", load.Percentile(audience.Lags(approvals), 0.99))
	// Votes never stop, so each execution has a value of its own.
	executions := float64(audience.DifferentValues()) / float64(s.Servers)
	s.report("Executions a second on a server, by the phones' different values", executions/seconds)
	s.report("The same for each value that one phone gets (target 1, which is shared)", executions*float64(len(phones))/float64(audience.Deliveries()))
	s.report("Ballots a second with no phone watching", median(usual))
	s.report("Ballots meanwhile, as a share of that (target 0.5)", median(meanwhile)/median(usual))
}

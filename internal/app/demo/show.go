package demo

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/identity"
)

const couponLife = 7 * 24 * time.Hour

var (
	producer = sender{user: "producer", address: "192.0.2.1", roles: []identity.Role{identity.Admin}}

	articles = []struct{ title, link, group string }{
		{"The Go memory model", "https://go.dev/ref/mem", "go"},
		{"Subscriptions in GraphQL", "https://graphql.org/learn/subscriptions/", "graphql"},
		{"Redis sorted sets", "https://redis.io/docs/latest/develop/data-types/sorted-sets/", "redis"},
		{"Write-ahead logging in SQLite", "https://www.sqlite.org/wal.html", "sql"},
		{"Transaction isolation in PostgreSQL", "https://www.postgresql.org/docs/current/transaction-iso.html", "sql"},
		{"RFC 6455: The WebSocket Protocol", "https://www.rfc-editor.org/rfc/rfc6455", "web"},
	}
)

// questions are the show's polls, in running order. All but the first wait as drafts.
var questions = []variables{
	{"question": "Who should play the encore?", "options": labelled("The string quartet", "The brass band", "The gospel choir"), "listed": true},
	{
		"question": "Which was the song of the night?", "draft": true, "resultsVisibility": "AFTER_CLOSE",
		"options": append(labelled("Harbour Lights", "The Long Way Home", "Paper Moons"), variables{"label": "Abstain", "canWin": false}),
	},
	{"question": "Where should we meet next year?", "options": labelled("Lisbon", "Kyoto", "Nairobi", "Montreal"), "draft": true, "allowChange": true},
	{"question": "How was the evening?", "kind": "RATING", "options": labelled("1", "2", "3", "4", "5"), "draft": true},
}

// asked are the audience's questions.
var asked = []string{
	"How do you choose the programme?", "Will there be a recording?", "How long did you rehearse?", "Can amateurs audition for the choir?",
}

func labelled(labels ...string) (options []variables) {
	for _, label := range labels {
		options = append(options, variables{"label": label})
	}
	return options
}

// Show is what Stage has created.
type Show struct {
	Code string

	client                        Client
	id, couponID                  string
	pollIDs, articleIDs, askedIDs []string
}

// Stage creates a show with its audience's questions, the coupon that a ballot in its first poll unlocks, and some articles.
func Stage(ctx context.Context, client Client) (*Show, error) {
	show := &Show{client: client}
	for _, question := range questions {
		input := maps.Clone(question)
		input["allowGuests"] = true
		poll, err := show.create(ctx, "poll", `mutation($input: PollCreateInput!) {
			pollCreate(input: $input) { poll { id } userErrors { message } } }`, input)
		if err != nil {
			return nil, err
		}
		show.pollIDs = append(show.pollIDs, poll.Get("id").String())
	}
	boardID, err := show.takeQuestions(ctx)
	if err != nil {
		return nil, err
	}
	created, err := show.create(ctx, "show", `mutation($input: ShowCreateInput!) {
		showCreate(input: $input) { show { id code } userErrors { message } } }`,
		variables{"title": "The summer gala", "code": "GALA", "pollIds": show.pollIDs, "boardId": boardID})
	if err != nil {
		return nil, err
	}
	show.id, show.Code = created.Get("id").String(), created.Get("code").String()

	coupon, err := show.create(ctx, "coupon", `mutation($input: CouponCreateInput!) {
		couponCreate(input: $input) { coupon { id } userErrors { message } } }`, variables{
		"name": "Tickets for the next show", "code": "ENCORE", "currency": "USD", "amountOff": "10", "minSubtotal": "50",
		"totalCount": 1000, "endsAt": time.Now().Add(couponLife), "requiresPollId": show.pollIDs[0], "listed": true,
	})
	if err != nil {
		return nil, err
	}
	show.couponID = coupon.Get("id").String()

	for i, each := range articles {
		article, err := show.create(ctx, "article", `mutation($input: ArticlePostInput!) {
			articlePost(input: $input) { article { id } userErrors { message } } }`, variables{
			"title": each.title, "link": each.link, "groups": []string{each.group},
			"postedAt": time.Now().Add(-time.Duration(i+1) * 25 * time.Minute),
		})
		if err != nil {
			return nil, err
		}
		show.articleIDs = append(show.articleIDs, article.Get("id").String())
	}
	return show, nil
}

func (s *Show) takeQuestions(ctx context.Context) (boardID string, err error) {
	board, err := s.create(ctx, "board", `mutation($input: BoardCreateInput!) { boardCreate(input: $input) { board { id } userErrors { message } } }`,
		variables{"title": "The summer gala", "whoPosts": "ANYONE", "whoVotes": "ANYONE", "anonymous": true})
	for i := 0; err == nil && i < len(asked); i++ {
		var posted gjson.Result
		posted, err = s.client.call(ctx, sender{user: fmt.Sprint("asker-", i), address: producer.address}, `mutation($board: ID!, $title: String!) {
			articlePost(input: {board: $board, title: $title}, idempotencyKey: $title) { article { id } } }`, variables{"board": board.Get("id").String(), "title": asked[i]})
		s.askedIDs = append(s.askedIDs, posted.Get("article.id").String())
	}
	return board.Get("id").String(), err
}

func (s *Show) create(ctx context.Context, kind, document string, input variables) (gjson.Result, error) {
	payload, err := s.client.call(ctx, producer, document, variables{"input": input})
	if err != nil {
		return payload, fmt.Errorf("cannot create the %s: %w", kind, err)
	}
	if refusal := payload.Get("userErrors.0.message"); refusal.Exists() {
		return payload, fmt.Errorf("cannot create the %s: %s", kind, refusal)
	}
	return payload.Get(kind), nil
}

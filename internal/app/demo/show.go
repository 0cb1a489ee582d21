package demo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/identity"
)

const (
	couponLife = 7 * 24 * time.Hour

	createPoll   = `mutation($input: PollCreateInput!) { pollCreate(input: $input) { poll { id } userErrors { message } } }`
	createBoard  = `mutation($input: BoardCreateInput!) { boardCreate(input: $input) { board { id } userErrors { message } } }`
	createShow   = `mutation($input: ShowCreateInput!) { showCreate(input: $input) { show { id } userErrors { message } } }`
	createCoupon = `mutation($input: CouponCreateInput!) { couponCreate(input: $input) { coupon { id } userErrors { message } } }`
	postArticle  = `mutation($input: ArticlePostInput!) { articlePost(input: $input) { article { id } userErrors { message } } }`
	askQuestion  = `mutation($input: ArticlePostInput!) { articlePost(input: $input, idempotencyKey: "asked") { article { id } userErrors { message } } }`
)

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
	// cues are what the producer has yet to do, and current is the current poll as it was last seen.
	cues    []cue
	current gjson.Result
}

// Stage creates a show with its audience's questions, the coupon that a ballot in its first poll unlocks, and some articles.
func Stage(ctx context.Context, client Client) (*Show, error) {
	show, crew := &Show{Code: "GALA", client: client}, &crew{client: client}
	for _, question := range questions {
		input := maps.Clone(question)
		input["allowGuests"] = true
		show.pollIDs = append(show.pollIDs, crew.create(ctx, producer, createPoll, input))
	}
	boardID := crew.create(ctx, producer, createBoard, variables{"title": "The summer gala", "whoPosts": "ANYONE", "whoVotes": "ANYONE", "anonymous": true})
	for i, title := range asked {
		asker := sender{user: fmt.Sprint("asker-", i), address: producer.address}
		show.askedIDs = append(show.askedIDs, crew.create(ctx, asker, askQuestion, variables{"board": boardID, "title": title}))
	}
	show.id = crew.create(ctx, producer, createShow, variables{"title": "The summer gala", "code": show.Code, "pollIds": show.pollIDs, "boardId": boardID})
	show.couponID = crew.create(ctx, producer, createCoupon, variables{
		"name": "Tickets for the next show", "code": "ENCORE", "currency": "USD", "amountOff": "10", "minSubtotal": "50",
		"totalCount": 1000, "endsAt": time.Now().Add(couponLife), "requiresPollId": show.pollIDs[0], "listed": true,
	})
	for i, each := range articles {
		show.articleIDs = append(show.articleIDs, crew.create(ctx, producer, postArticle, variables{
			"title": each.title, "link": each.link, "groups": []string{each.group},
			"postedAt": time.Now().Add(-time.Duration(i+1) * 25 * time.Minute),
		}))
	}
	show.planCues()
	return show, crew.err
}

// crew keeps its first error, and does nothing more after that.
type crew struct {
	client Client
	err    error
}

// create returns the id of what it has made.
func (c *crew) create(ctx context.Context, from sender, document string, input variables) string {
	if c.err != nil {
		return ""
	}
	payload, err := c.client.call(ctx, from, document, variables{"input": input})
	if refusal := payload.Get("userErrors.0.message"); refusal.Exists() {
		err = errors.New(refusal.String())
	}
	if err != nil {
		c.err = fmt.Errorf("cannot stage the show: %w", err)
	}
	return payload.Get("*.id").String()
}

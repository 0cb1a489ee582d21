package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// Scenarios make their data through the API, so they work on any build of Ovation. The peers have no API for that, and get rows.

const (
	pollOptions = 10
	// ampleStock is more than any scenario claims.
	ampleStock = 100_000_000

	closePoll   = `mutation($id: ID!) { pollClose(id: $id) { poll { options { votes } } userErrors { code } } }`
	presentPoll = `mutation($show: ID!, $id: ID) { showPresent(id: $show, pollId: $id) { userErrors { code } } }`
)

// object is a JSON object, such as an operation's variables.
type object = map[string]any

func operation(query string, variables object) []byte {
	return must(json.Marshal(object{"query": query, "variables": variables}))
}

func fetch(method, url string, header http.Header, sent []byte) (status int, body []byte) {
	request := must(http.NewRequest(method, url, bytes.NewReader(sent)))
	maps.Copy(request.Header, header)
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	return response.StatusCode, must(io.ReadAll(response.Body))
}

func get(url string) (status int, body []byte) { return fetch(http.MethodGet, url, nil, nil) }

// as runs an operation with a token and returns its data. An error or a refusal fails the run.
func (s *site) as(token, query string, variables object) gjson.Result {
	header := http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}}
	_, body := fetch(http.MethodPost, "http://"+s.addrs[0]+"/graphql", header, operation(query, variables))
	reply := gjson.ParseBytes(body)
	if !reply.Get("data").IsObject() || reply.Get("errors").Exists() || reply.Get("data.*.userErrors.0").Exists() {
		failf("%s got %s", query, reply)
	}
	return reply.Get("data")
}

func (s *site) admin(query string, variables object) gjson.Result {
	return s.as(adminToken, query, variables)
}

// timed is admin, and reports how long the operation took.
func (s *site) timed(name, query string, variables object) gjson.Result {
	began := time.Now()
	data := s.admin(query, variables)
	s.reportTime(name, time.Since(began))
	return data
}

type poll struct {
	id      string
	options []string
}

// ballotRows gives expectRows the poll's ballots.
func (p poll) ballotRows() string { return "votes WHERE target_id = '" + p.id + "'" }

// createPoll makes an open poll. terms are fields of PollCreateInput, which a peer ignores.
func (s *site) createPoll(terms object) (created poll) {
	if !s.isOvation() {
		created.id = rand.Text()
		for range pollOptions {
			created.options = append(created.options, rand.Text())
		}
		must(s.db.Exec("INSERT INTO options (id, poll_id, votes) SELECT unnest($1::text[]), $2, 0", created.options, created.id))
		return created
	}
	input := object{"question": "Who wins?", "options": labelled(pollOptions, "Act %d")}
	maps.Copy(input, terms)
	data := s.admin(`mutation($input: PollCreateInput!) { pollCreate(input: $input) { poll { id options { id } } userErrors { message } } }`, object{"input": input})
	created.id = data.Get("pollCreate.poll.id").String()
	for _, id := range data.Get("pollCreate.poll.options.#.id").Array() {
		created.options = append(created.options, id.String())
	}
	return created
}

func labelled(options int, format string) (all []object) {
	for i := range options {
		all = append(all, object{"label": fmt.Sprintf(format, i+1)})
	}
	return all
}

type show struct{ id, code string }

// createShow makes a show that presents the first of its polls.
func (s *site) createShow(polls ...poll) show {
	var ids []string
	for _, p := range polls {
		ids = append(ids, p.id)
	}
	data := s.admin(`mutation($ids: [ID!]) { showCreate(input: {title: "A show", pollIds: $ids}) { show { id code } userErrors { code } } }`, object{"ids": ids})
	created := show{data.Get("showCreate.show.id").String(), data.Get("showCreate.show.code").String()}
	s.admin(presentPoll, object{"show": created.id, "id": ids[0]})
	return created
}

// createBoard makes a board that never closes, on which guests vote. rules are more fields of BoardCreateInput.
func (s *site) createBoard(rules object) string {
	input := object{"title": "A board", "whoVotes": "ANYONE"}
	maps.Copy(input, rules)
	return s.admin(`mutation($input: BoardCreateInput!) { boardCreate(input: $input) { board { id } userErrors { message } } }`,
		object{"input": input}).Get("boardCreate.board.id").String()
}

// postArticle returns the new article's id. On Ovation it has its poster's vote. terms are more fields of ArticlePostInput.
func (s *site) postArticle(terms object) string {
	s.articlesPosted++
	number := s.articlesPosted
	title, link := fmt.Sprint("An article with a title of the usual length, number ", number), fmt.Sprint("https://example.com/articles/", number)
	if !s.isOvation() {
		now := time.Now().UTC().Truncate(time.Millisecond)
		must(s.db.Exec("INSERT INTO articles VALUES ($1, $2, $3, 'admin', $4, 1, $5)", number, title, link, now, now.Unix()))
		return strconv.Itoa(number)
	}
	input := object{"title": title, "link": link}
	maps.Copy(input, terms)
	return s.admin(`mutation($input: ArticlePostInput!) { articlePost(input: $input) { article { id } userErrors { message } } }`,
		object{"input": input}).Get("articlePost.article.id").String()
}

type coupon struct{ id, code string }

// rowsIn gives expectRows the coupon's claims or redemptions.
func (c coupon) rowsIn(table string) string { return table + " WHERE coupon_id = '" + c.id + "'" }

// createCoupon makes a coupon for 10 dollars off. terms are fields of CouponCreateInput, of which a peer knows only totalCount.
func (s *site) createCoupon(terms object) coupon {
	code, endsAt := rand.Text(), time.Now().Add(24*time.Hour).Truncate(time.Second)
	input := object{"name": "10 off", "code": code, "currency": "USD", "amountOff": "10", "totalCount": ampleStock, "endsAt": endsAt}
	maps.Copy(input, terms)
	if !s.isOvation() {
		must(s.db.Exec("INSERT INTO coupons (id, code, ends_at, left_count, amount_off_cents) VALUES ($1, $1, $2, $3, 1000)", code, endsAt, input["totalCount"]))
		return coupon{code, code}
	}
	data := s.admin(`mutation($input: CouponCreateInput!) { couponCreate(input: $input) { coupon { id } userErrors { message } } }`, object{"input": input})
	return coupon{data.Get("couponCreate.coupon.id").String(), code}
}

package main

import (
	"bufio"
	"crypto/rand"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"
)

//go:embed everything.txt
var calls string

// everything times each call of everything.txt once on small entities, and once on large ones. It fails if the schema has a
// query, mutation or subscription that is not among them.
func everything(s *site) {
	hook := httptest.NewServer(&receiver{})
	defer hook.Close()
	s.env = webhookSettings(hook.URL)
	s.restart()
	for _, root := range []string{"Query", "Mutation", "Subscription"} {
		for _, field := range s.admin(`query($root: String!) { __type(name: $root) { fields { name } } }`, object{"root": root}).Get("*.fields.#.name").Array() {
			if !strings.Contains(calls, "{ "+field.Str+"(") && !strings.Contains(calls, "{ "+field.Str+" ") {
				failf("everything.txt does not call %s", field)
			}
		}
	}
	for _, size := range []int{scaled(1000), scaled(100_000)} {
		names, lists := s.seedEverything(size)
		for line := range strings.Lines(calls) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				call, keep, _ := strings.Cut(line, " => ")
				began, filled := time.Now(), strings.NewReplacer(names...).Replace(call)
				if call[0] == '/' || strings.HasPrefix(call, "subscription") {
					s.download(filled)
				} else {
					var variables object
					if _, rest, found := strings.Cut(call, "($"); found {
						name, _, _ := strings.Cut(rest, ":")
						variables = object{name: lists[name]}
					}
					data := s.admin(filled, variables)
					if name, path, keeps := strings.Cut(keep, " "); keeps {
						names = append(names, name, data.Get("*."+path).String())
					}
				}
				s.reportTime(fmt.Sprintf("%d: `%.70s`", size, call), time.Since(began))
			}
		}
	}
}

// seedEverything gives a poll and an article so many votes each, and a board, a coupon and a roll a tenth as many items, orders and members.
// It returns pairs of a name and its value, and the variables.
func (s *site) seedEverything(size int) (names []string, lists object) {
	p, c, article, board := s.createPoll(nil), s.createCoupon(nil), s.postArticle(nil), s.createBoard(nil)
	s.ballotsIn(p, bareReply).send(exactly(size))
	s.votesOn([]string{article}).send(exactly(size))
	appliesOf(s, c).send(exactly(size / 10))
	var items, members []object
	for number := range size / 10 {
		members = append(members, object{"userId": rand.Text(), "name": fmt.Sprint("Member ", number)})
		if items = append(items, object{"key": fmt.Sprint(number), "title": fmt.Sprint("Item ", number), "groups": []string{"news"}}); len(items) == min(size/10, 1000) {
			s.admin(`mutation($board: ID!, $items: [ItemInput!]!) { articlesPut(board: $board, items: $items) { userErrors { message } } }`, object{"board": board, "items": items})
			lists, items = object{"items": items}, nil
		}
	}
	lists["members"], lists["holders"] = members, members
	polls := []poll{p}
	for range min(size/100, 49) {
		polls = append(polls, s.createPoll(nil))
	}
	shown := s.createShow(polls...)
	s.analyze("votes, articles, claims, coupon_redemptions")
	return []string{
		"<poll>", p.id, "<option>", p.options[0], "<coupon>", c.id, "<code>", c.code, "<article>", article, "<board>", board, "<show>", shown.id,
		"<showCode>", shown.code, "<member>", members[0]["userId"].(string),
		"<new>", rand.Text(), "<size>", fmt.Sprint(size / 10), "<money>", `{amount: "50", currency: "USD"}`, "<errors>", "userErrors { message }",
	}, lists
}

// download reads a file to its end, or a subscription's event stream up to its first value.
func (s *site) download(call string) {
	request := must(http.NewRequest(http.MethodGet, "http://"+s.addrs[0]+"/graphql", nil))
	request.Header = http.Header{"Authorization": {"Bearer " + adminToken}}
	if call[0] == '/' {
		request.URL = must(request.URL.Parse(call))
	} else {
		request.Header.Set("Accept", "text/event-stream")
		request.URL.RawQuery = url.Values{"query": {call}}.Encode()
	}
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	body := bufio.NewReader(response.Body)
	if response.StatusCode != http.StatusOK {
		failf("%s got %s", call, must(io.ReadAll(body)))
	}
	for call[0] != '/' {
		if line := must(body.ReadString('\n')); strings.Contains(line, `"errors"`) {
			failf("%s got %s", call, line)
		} else if strings.HasPrefix(line, "data:") {
			return
		}
	}
	must(io.Copy(io.Discard, body))
}

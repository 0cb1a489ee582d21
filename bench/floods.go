package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql/introspection"

	"github.com/ovation/ovation/bench/load"
)

// flood is the most costly use that one root field, argument or transport allows.
type flood struct {
	name string
	load.Flood
	mustSucceed bool
}

const (
	optionFields  = "options { id label votes percent }"
	articleFields = "id title link poster posterName groups postedAt votingEndsAt votingOpen votes score hotScore"
)

func (n *neighbourhood) floods() []flood {
	return slices.Concat(n.readers(), n.fetchers(), n.refused(), n.writers(), n.subscribers())
}

func (n *neighbourhood) readers() []flood {
	wide := func(aliases int) string {
		return fmt.Sprintf(`{ poll(id: %q) { %s } }`, n.wide.id, aliased(aliases, optionFields))
	}
	counts := "query($t: Time) { articles(postedSince: $t) { " + aliased(20, "totalCount") + "} }"
	return []flood{
		sending("Counts of articles since a new time, under 20 aliases", 64, load.InTurn, func(number int) []byte {
			return load.Post("", operation(counts, object{"t": time.Now().Add(time.Duration(number)*time.Second - historySpan)}))
		}),
		repeating("200 options under 37 aliases", 100, "", wide(37)),
		sending("200 options under 37 aliases, never reading a reply", 200, load.NeverReads, always(post(checkoutToken, wide(37)))),
		repeating("200 options under 9 aliases, which is still light", 256, "", wide(9)),
		repeating("Pages of 100 articles with every field", 256, "",
			`{ articles(group: "group1", first: 100) { nodes { `+articleFields+" } edges { cursor node { "+articleFields+" } } } }"),
		varying("Deep offsets in a group", 64, "", func(number int) string {
			return fmt.Sprintf(`{ articles(order: TOP, group: "group1", offset: %d) { nodes { id } } }`, 4000+number%900)
		}),
		repeating("100 open polls with their coupons", 100, "", "{ polls(status: OPEN, first: 100) { totalCount nodes { "+optionFields+" unlocks { id } } } }"),
		repeating("49 articles by id", 256, "", "{ "+aliased(49, "article(id: #) { id }")+"}"),
		repeating("Introspection", 100, "", introspection.Query),
		repeating("An observer's sources, timeline and count of 200,000 ballots", 64, observerToken, fmt.Sprintf(`{ voteSources(filter: {pollId: %[1]q}) { votes }
			votes(filter: {pollId: %[1]q, network: "192.0.2.0/24"}) { totalCount } poll(id: %[1]q) { timeline { votes } } }`, n.large.id)),
		repeating("An admin's searches, which have no rate", 64, adminToken, `{ polls(search: "none has this") { nodes { id } } }`),
	}
}

func (n *neighbourhood) fetchers() []flood {
	fetching := func(name string, connections int, path string, header ...string) flood {
		return sending(name, connections, load.InTurn, always(load.Get(path, header...)))
	}
	return []flood{
		fetching("QR codes", 256, "/polls/"+strings.Repeat("a", 350)+"/qr.svg?origin=https://example.com"),
		fetching("Readiness probes", 256, "/readyz"),
		fetching("The feed of the voters' poll", 256, "/polls/"+n.live.id+"/results.json"),
		fetching("The feed of a show's 200 options, as CSV", 256, "/shows/"+n.show.code+"/results.csv"),
		fetching("An admin's downloads of 200,000 ballots, as CSV", 8, "/export/votes?format=csv&poll="+n.large.id, "Authorization: Bearer "+adminToken),
		fetching("An admin's downloads of 200,000 ballots, as a workbook", 8, "/export/votes?format=xlsx&poll="+n.large.id, "Authorization: Bearer "+adminToken),
	}
}

func (n *neighbourhood) refused() []flood {
	fromUsers := func(name string, count int, body []byte) flood {
		token := inTurn(users(count))
		return sending(name, 256, load.InTurn, func(number int) []byte { return load.Post(token(number), body) })
	}
	ballot := n.ballotsIn(n.large, "ballot { id } poll { viewerBallot { optionIds } viewerBallotsLeft }").body(0)
	longCursor := `{"query":"query($x: String) { ` + aliased(50, "articles(after: $x) { nodes { id } }") + `}","variables":{"x":"` + strings.Repeat("<", 1_000_000) + `"}}`
	return []flood{
		repeating("The smallest query", 256, "", "{ __typename }"),
		sending("The smallest query, on a new connection each time", 64, load.HangsUp, always(post("", "{ __typename }"))),
		varying("A new document each time, slow to validate", 256, "", func(number int) string {
			return fmt.Sprintf("query q%d { %s }", number, strings.Repeat("articles { nodes { id votes } } ", 50))
		}),
		sending("A megabyte of variables", 100, load.InTurn,
			always(load.Post("", []byte(`{"query":"{ __typename }","variables":{"v":[`+strings.Repeat("{},", 340_000)+`{}]}}`)))),
		repeating("A bad token", 256, "not.a.token", "{ __typename }"),
		fromUsers("One voter's ballot, again and again", 1, ballot),
		fromUsers("Ballots of 2,000 users, again and again", 2000, ballot),
		fromUsers("Refused ballots of 2,000 users, each with a large reply", 2000,
			operation(fmt.Sprintf(`mutation { pollVote(id: %q, optionIds: []) { poll { options { %s } } } }`, n.wide.id, aliased(23, "label")), nil)),
		sending("A cursor of a megabyte, in 50 lists", 100, load.InTurn, always(load.Post("", []byte(longCursor)))),
		repeating("19 wrong show codes in a query, the most that is not costly", 256, "", "{ "+aliased(19, `show(code: "W#") { id }`)+"}"),
		repeating("Guests' sign-ins", 256, "", "mutation { guestSignIn { token } }"),
	}
}

func (n *neighbourhood) writers() []flood {
	const redeem = `mutation($claim: ID!, $order: String!, $user: ID) {
		couponRedeem(claimId: $claim, orderId: $order, userId: $user, subtotal: {amount: "50", currency: "USD"}) { redemption { id } userErrors { code } } }`
	redeeming := sending("A shop redeems claims of one coupon", 200, load.InTurn, func(number int) []byte {
		number %= len(n.claims)
		return load.Post(checkoutToken, operation(redeem, object{"claim": n.claims[number], "order": fmt.Sprint("order", number), "user": claimant(number)}))
	})
	redeeming.mustSucceed = true
	return []flood{
		redeeming,
		varying("An admin edits the voters' poll", 100, adminToken, func(number int) string {
			return fmt.Sprintf(`mutation { pollUpdate(id: %q, input: {listed: %t}) { userErrors { code } } }`, n.live.id, number%2 == 0)
		}),
		varying("An admin posts articles", 100, adminToken, func(number int) string {
			return fmt.Sprintf(`mutation { articlePost(input: {title: "A title", link: "https://example.com/%d"}) { userErrors { code } } }`, number)
		}),
		varying("An admin voids and restores 200,000 ballots", 1, adminToken, func(number int) string {
			return fmt.Sprintf(`mutation { %s(filter: {pollId: %q}, atMost: %d, reason: "A test") { count } }`,
				[]string{"votesRestore", "votesVoid"}[number%2], n.large.id, 2*len(n.claims))
		}),
	}
}

func (n *neighbourhood) subscribers() []flood {
	// onSockets has each socket send so many operations, or with 0 send them without end.
	onSockets := func(name string, sockets, each int, query func(number int) string) flood {
		f := sending(name, sockets, load.OnSocket, func(number int) []byte {
			return fmt.Appendf(nil, `{"id":"%d","type":"subscribe","payload":%s}`, number, operation(query(number), nil))
		})
		f.Messages = each
		return f
	}
	watching := func(p poll, fields string) string {
		return fmt.Sprintf(`subscription { livePoll(id: %q) { %s } }`, p.id, fields)
	}
	personal := onSockets("10,000 live documents that each run for one user", 100, 100, func(number int) string {
		return watching(n.live, fmt.Sprintf("n%d: ballotCount viewerBallotsLeft", number%1000))
	})
	personal.Token = inTurn(newcomers(personal.Connections))
	return []flood{
		onSockets("Queries on 100 websockets, without a wait", 100, 0, always("{ articles { nodes { "+articleFields+" } } }")),
		sending("Pings on 100 websockets", 100, load.OnSocket, always([]byte(`{"type":"ping"}`))),
		onSockets("10,000 subscriptions to the voters' poll", 100, 100, always(watching(n.live, "ballotCount"))),
		sending("2,000 event streams of the voters' poll", 2000, load.Listens,
			always(load.Post("", operation(watching(n.live, "ballotCount"), nil), "Accept: text/event-stream"))),
		onSockets("1,000 different live documents of the voters' poll", 10, 100, func(number int) string {
			return watching(n.live, fmt.Sprintf("n%d: ballotCount %s", number, aliased(9, optionFields)))
		}),
		onSockets("1,000 different live documents of 200 options under 37 aliases", 10, 100, func(number int) string {
			return watching(n.wide, fmt.Sprintf("n%d: id %s", number, aliased(37, optionFields)))
		}),
		onSockets("1,000 live documents of wrong show codes", 10, 100, func(number int) string {
			return fmt.Sprintf(`subscription { liveShow(code: "W%d") { id } }`, number)
		}),
		personal,
	}
}

// aliased repeats a selection under aliases. A # in it becomes the number of each, from 1.
func aliased(times int, selection string) (all string) {
	for i := 1; i <= times; i++ {
		all += fmt.Sprintf("a%d: %s ", i, strings.ReplaceAll(selection, "#", fmt.Sprint(i)))
	}
	return all
}

func post(token, query string) []byte { return load.Post(token, operation(query, nil)) }

func sending(name string, connections int, manner load.Manner, request func(number int) []byte) flood {
	return flood{name: name, Flood: load.Flood{Connections: scaled(connections), Manner: manner, Next: request}}
}

func repeating(name string, connections int, token, query string) flood {
	return sending(name, connections, load.InTurn, always(post(token, query)))
}

func varying(name string, connections int, token string, query func(number int) string) flood {
	return sending(name, connections, load.InTurn, func(number int) []byte { return post(token, query(number)) })
}

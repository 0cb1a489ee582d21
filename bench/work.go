package main

import (
	"strings"

	"github.com/google/uuid"
)

const (
	// bareReply has only the ballot's id, and realReply has what a ballot page needs.
	bareReply = `ballot { id }`
	realReply = `ballot { id } poll { ballotCount viewerBallotsLeft options { id votes percent } }`

	claimCoupon = `mutation($id: ID!) { couponClaim(id: $id) { claim { id } userErrors { code } } }`
	applyCode   = `mutation($code: String!, $user: ID!, $order: String!, $subtotal: MoneyInput!) { ` +
		`couponApply(code: $code, userId: $user, orderId: $order, subtotal: $subtotal) { redemption { id discount { amount } } userErrors { code } } }`

	pageArticles = 25
)

// work makes some entities, and returns a crowd that acts on them. A scenario can measure it, and --busy can run it beside one.
type work func(*site) *crowd

func ballots(s *site) *crowd     { return s.ballotsIn(s.createPoll(nil), realReply) }
func bareBallots(s *site) *crowd { return s.ballotsIn(s.createPoll(nil), bareReply) }
func votes(s *site) *crowd       { return s.votesOn(s.postArticles(pageArticles, nil)) }
func votesOnOne(s *site) *crowd  { return s.votesOn(s.postArticles(1, nil)) }
func claims(s *site) *crowd      { return claimsOf(s, s.createCoupon(nil)) }
func applies(s *site) *crowd     { return appliesOf(s, s.createCoupon(nil)) }

// ballotsIn spreads ballots evenly over the options, which is the plain peer's best case.
func (s *site) ballotsIn(p poll, reply string) *crowd {
	var bodies [][]byte
	for _, option := range p.options {
		bodies = append(bodies, operation(
			`mutation($id: ID!, $optionIds: [ID!]!) { pollVote(id: $id, optionIds: $optionIds) { `+reply+` userErrors { code } } }`,
			object{"id": p.id, "optionIds": []string{option}}))
	}
	return &crowd{site: s, body: inTurn(bodies), records: []string{p.ballotRows()}}
}

// keyedBallotsIn is ballotsIn with a random key of 36 characters in each.
func (s *site) keyedBallotsIn(p poll, reply string) *crowd {
	query := `mutation($id: ID!, $optionIds: [ID!]!, $key: String) { pollVote(id: $id, optionIds: $optionIds, idempotencyKey: $key) { ` + reply + ` userErrors { code } } }`
	return &crowd{site: s, records: []string{p.ballotRows()}, body: func(number int) []byte {
		return operation(query, object{"id": p.id, "optionIds": []string{p.options[number%pollOptions]}, "key": uuid.NewString()})
	}}
}

func (s *site) postArticles(count int, terms object) (ids []string) {
	for range count {
		ids = append(ids, s.postArticle(terms))
	}
	return ids
}

func voteBody(article string) []byte {
	return operation(`mutation($id: ID!) { articleVote(id: $id) { article { id viewerHasVoted } userErrors { code } } }`, object{"id": article})
}

func (s *site) votesOn(articles []string) *crowd {
	var bodies [][]byte
	for _, id := range articles {
		bodies = append(bodies, voteBody(id))
	}
	besidesThePosters := "votes WHERE voter_id <> 'admin' AND target_id IN ('" + strings.Join(articles, "', '") + "')"
	return &crowd{site: s, body: inTurn(bodies), records: []string{besidesThePosters}}
}

// frontPages has signed-in readers, each of whom has voted on a few of the articles near the top.
func frontPages(s *site) *crowd {
	const articles, votesPerReader = 1000, 3
	readers := users(scaled(10_000))
	voters := s.votesOn(s.postArticles(scaled(articles), nil)[:2*pageArticles])
	voters.token = func(number int) string { return readers[number/votesPerReader] }
	voters.send(exactly(votesPerReader * len(readers)))
	s.analyze("articles, votes")
	return &crowd{site: s, token: inTurn(readers),
		body: always(operation(`{ articles(first: 25) { nodes { id title link poster postedAt votes viewerHasVoted } } }`, nil))}
}

func claimsOf(s *site, c coupon) *crowd {
	return &crowd{site: s, body: always(operation(claimCoupon, object{"id": c.id})), records: []string{c.rowsIn("claims")}}
}

// appliesOf has a shop apply a coupon's code, each time for a new customer.
func appliesOf(s *site, c coupon) *crowd {
	records := []string{c.rowsIn("claims"), c.rowsIn("coupon_redemptions")}
	if !s.isOvation() {
		records = []string{c.rowsIn("redemptions")}
	}
	return &crowd{site: s, token: always(checkoutToken), records: records,
		body: func(int) []byte { return applyBody(c, uuid.NewString(), uuid.NewString()) }}
}

func applyBody(c coupon, customer, order string) []byte {
	return operation(applyCode, object{"code": c.code, "user": customer, "order": order, "subtotal": object{"amount": "50.00", "currency": "USD"}})
}

package api

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	userErase = `mutation($user: ID!) { userErase(userId: $user) { userId ` + refusalFields + ` } }`

	// The id has characters that JSON and LIKE treat specially. leaverMark is the part that survives any escaping.
	leaverMark = "quentin"
	leaverID   = leaverMark + `_"<&>%@example.com`
	leaverName = "Zebulon Farthing"
	leaverIPv4 = "203.0.113.77"
	leaverIPv6 = "2001:db8::77"

	// everyFigure is all counts, results and sums of money.
	everyFigure = `{
		articles(first: 100) { totalCount nodes { id votes hotScore } }
		removed: articles(removed: true) { nodes { id votes } }
		polls { nodes { id ballotCount voterCount voidedCount eligibleCount options { votes } } }
		coupons { nodes { id leftCount usedCount claims { nodes { id status } } } }
		redemptions { nodes { id subtotal { amount } discount { amount } refundedAt adjustments { change { amount } } } }
		redemptionTotals(from: "2020-01-01T00:00:00Z", until: "2040-01-01T00:00:00Z") { redeemed refunded discount { amount } } }`
)

var standIns = regexp.MustCompile(`erased-[a-z2-7]{20}`)

// tracesOfLeaver returns the lines of a dump that have the leaver's id, name or addresses.
func tracesOfLeaver(dump []string) []string {
	sought := []string{leaverMark, "Zebulon", "Farthing", leaverIPv4, leaverIPv6}
	for _, address := range []string{leaverIPv4, leaverIPv6} {
		sought = append(sought, fmt.Sprintf("%x", netip.MustParseAddr(address).As16()))
	}
	return slices.DeleteFunc(dump, func(line string) bool {
		return !slices.ContainsFunc(sought, func(trace string) bool { return strings.Contains(line, trace) })
	})
}

// life is a user who has used every feature, in every role.
type life struct {
	*kit.Server
	pseudonym, own, voted, coupon string
	changeable, listed, long      testPoll
	// listing is the keyed create of the listed poll.
	listing vars
}

func liveALife(server *kit.Server) life {
	l := life{Server: server}
	l.postAndVote()
	l.castBallots()
	l.goShopping()
	l.serveAsStaff()
	return l
}

func (l *life) leaver(roles ...identity.Role) *kit.Client {
	return l.AsCaller(identity.Caller{ID: leaverID, Name: new(leaverName), Roles: roles}).From(leaverIPv4)
}

func (l *life) postAndVote() {
	leaver, moderator := l.leaver(), l.As("mod", identity.Moderator)
	posted := leaver.Must(articlePost, articleInput(vars{"groups": []string{"go"}}))
	l.own, l.pseudonym = posted.Text("articlePost.article.id"), posted.Text("articlePost.article.poster")
	l.voted = postArticle(l.As("alice"))
	withdrawn, refused := postArticle(l.As("alice")), postArticle(l.As("alice"))
	leaver.From(leaverIPv6).Must(articleVote, vars{"id": l.voted})
	leaver.Must(articleVote, vars{"id": withdrawn})
	leaver.Must(articleUnvote, vars{"id": withdrawn})
	leaver.Do(articleUnvote, vars{"id": refused})
	l.As("bob").Must(articleVote, vars{"id": l.voted})
	imported := postArticle(l.Admin(), vars{"poster": leaverID, "posterName": "Zebulon", "votes": 9})
	moderator.Must(removeWithReason, vars{"id": imported, "reason": "Zebulon again"})
	moderator.Must(voidVotes, byVoters([]string{leaverID, "bob"}, vars{"articleId": l.voted}), vars{"reason": leaverName + " and friend"})
	moderator.Must(userBan, userID(leaverID), vars{"reason": "Sorry, " + leaverName})
	moderator.Must(userUnban, userID(leaverID))
}

func (l *life) castBallots() {
	leaver := l.leaver()
	l.changeable = createPoll(l.Server, vars{"ballotsPerVoter": 2, "allowChange": true, "allowGuests": true})
	first := leaver.Must(pollVote, l.changeable.keyed("ballot:"+leaverID+":1", 0)).Text("pollVote.ballot.id")
	leaver.Must(pollVote, l.changeable.keyed("x"+leaverID+"2", 1))
	leaver.Must(`mutation($id: ID!, $options: [ID!]!, $key: String, $old: ID) { pollVote(id: $id, optionIds: $options, idempotencyKey: $key, replaces: $old) { `+
		refusalFields+` } }`, l.changeable.keyed(leaverID, 2), vars{"old": first})
	l.AsCaller(identity.Caller{ID: leaverID, Guest: true}).Must(pollVote, l.changeable.keyed("as a guest", 0))

	l.listing = merged(pollInput(vars{"voterIds": []string{"bob", leaverID}}), vars{"key": "board"})
	created := l.Admin().Must(pollCreate, l.listing)
	l.listed = testPoll{id: created.Text("pollCreate.poll.id"), options: created.Texts("pollCreate.poll.options.#.id")}
	l.long = createPoll(l.Server, vars{"voterIds": append(manyVoters(1000), leaverID)})
	createPoll(l.Server, vars{"voterIds": []string{"bob"}})
	leaver.Must(pollVote, l.listed.ballot(0))
	leaver.Must(pollVote, l.long.ballot(0))
	l.Admin().Must(voidVotes, l.long.votesOf(leaverID), vars{"reason": "All from " + leaverIPv4})
	l.Admin().Must(pollClose, vars{"id": l.long.id})
	l.Admin().Must(pollFinalize, vars{"id": l.long.id})
}

// goShopping has the admin act as the checkout, so that each order is in the log too.
func (l *life) goShopping() {
	leaver, admin, till := l.leaver(), l.Admin(), shop{l.Server}
	l.coupon = till.create(vars{"code": "TENOFF", "claimsPerUser": 5})
	claim := leaver.Must(couponClaim, vars{"id": l.coupon, "key": leaverID + "/1"}).Text("couponClaim.claim.id")
	order := func(n int) vars {
		return vars{"claim": claim, "user": leaverID, "order": fmt.Sprint("order", leaverID, n), "subtotal": usd("50")}
	}
	admin.Must(couponRedeem, order(1))
	admin.Must(couponRefund, order(1))
	admin.Must(couponRefund, order(2))
	admin.Must(couponRedeem, order(3))
	admin.Must(`mutation($claim: ID!, $order: String!) { redemptionAdjust(claimId: $claim, orderId: $order, idempotencyKey: $order,
		subtotal: {amount: "5", currency: "USD"}) { `+refusalFields+` } }`, order(3))
	admin.Must(applyFiftyDollars, order(4), vars{"code": "TENOFF"})
	for _, n := range []int{4, 5} {
		admin.Must(`mutation($user: ID!, $order: String!) { orderRefund(userId: $user, orderId: $order) { `+refusalFields+` } }`, order(n))
	}
	guest := l.AsCaller(identity.Caller{ID: leaverID, Guest: true})
	l.As("friend").Must(couponClaim, vars{"id": till.create(vars{"requiresPollId": l.changeable.id}), "guest": guest.Token})
}

func (l *life) serveAsStaff() {
	admin, key := l.leaver(identity.Admin), vars{"key": "made-by-" + leaverID}
	admin.Must(pollCreate, pollInput(), key)
	admin.Must(showCreate, showInput(), key)
	singleUse := admin.Must(couponCreate, couponInput(vars{"singleUseCodes": true}), key).Text("couponCreate.coupon.id")
	code := admin.Must(`mutation($id: ID!, $key: String!) { couponCodesCreate(id: $id, count: 2, idempotencyKey: $key) { codes `+refusalFields+` } }`,
		vars{"id": singleUse}, key).Text("couponCodesCreate.codes.0")
	shop{l.Server}.checkout().Must(applyFiftyDollars, vars{"code": code, "user": leaverID, "order": "plain"})
	l.leaver(identity.Moderator).Must(userBan, userID("spammer"))
}

package users

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (

	// The id has characters that JSON and LIKE treat specially. leaverMark is the part that survives any escaping.
	leaverMark = "quentin"
	leaverID   = leaverMark + `_"<&>%@example.com`
	leaverName = "Zebulon Farthing"
	leaverIPv4 = "203.0.113.77"
	leaverIPv6 = "2001:db8::77"
)

var erasedIDs = regexp.MustCompile(`erased-[a-z2-7]{20}`)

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

// activeUser is a user who has used every feature, in every role.
type activeUser struct {
	*kit.Server
	pseudonym, own, voted, coupon string
	changeable, listed, long      api.Poll
	// listing is the keyed create of the listed poll.
	listing vars
}

func useEveryFeature(server *kit.Server) activeUser {
	l := activeUser{Server: server}
	l.postAndVote()
	l.useABoard()
	l.castBallots()
	l.goShopping()
	l.serveAsStaff()
	return l
}

func (l *activeUser) leaver(roles ...identity.Role) *kit.Client {
	return l.AsCaller(identity.Caller{ID: leaverID, Name: new(leaverName), Roles: roles}).From(leaverIPv4)
}

func (l *activeUser) postAndVote() {
	leaver, moderator := l.leaver(), l.As("mod", identity.Moderator)
	posted := leaver.Must(api.ArticlePost, api.ArticleInput(vars{"groups": []string{"go"}}))
	l.own, l.pseudonym = posted.Text("articlePost.article.id"), posted.Text("articlePost.article.poster")
	l.voted = api.PostArticle(l.As("alice"))
	withdrawn, refused := api.PostArticle(l.As("alice")), api.PostArticle(l.As("alice"))
	leaver.From(leaverIPv6).Must(api.ArticleVote, vars{"id": l.voted})
	leaver.Must(api.ArticleVote, vars{"id": withdrawn})
	leaver.Must(api.ArticleUnvote, vars{"id": withdrawn})
	leaver.Do(api.ArticleUnvote, vars{"id": refused})
	l.As("bob").Must(api.ArticleVote, vars{"id": l.voted})
	imported := api.PostArticle(l.Admin(), vars{"poster": leaverID, "posterName": "Zebulon", "votes": 9})
	moderator.Must(api.RemoveWithReason, vars{"id": imported, "reason": "Zebulon again"})
	moderator.Must(api.VoidVotes, api.ByVoters([]string{leaverID, "bob"}, vars{"articleId": l.voted}), vars{"reason": leaverName + " and friend"})
	moderator.Must(api.UserBan, api.UserID(leaverID), vars{"reason": "Sorry, " + leaverName})
	moderator.Must(api.UserUnban, api.UserID(leaverID))
}

// useABoard has the leaver make a board, put an item there, and post and vote on it as a user and as a guest.
func (l *activeUser) useABoard() {
	const post = `mutation($input: ArticlePostInput!, $key: String) { articlePost(input: $input, idempotencyKey: $key) { article { id } ` + api.RefusalFields + ` } }`
	admin, guest, key := l.leaver(identity.Admin), l.AsCaller(identity.Caller{ID: leaverID, Guest: true}).From(leaverIPv4), vars{"key": "by-" + leaverID}
	board := admin.Must(`mutation($key: String) { boardCreate(input: {title: "Ideas", whoPosts: ANYONE, whoVotes: ANYONE, anonymous: true, reviewFirst: true},
		idempotencyKey: $key) { board { id } } }`, key).Text("boardCreate.board.id")
	item := admin.Must(`mutation($board: ID!) { articlesPut(board: $board, items: [{key: "k", title: "An item"}]) { articles { id } } }`,
		vars{"board": board}).Text("articlesPut.articles.0.id")
	guest.Must(api.ArticleVote, vars{"id": item})
	for _, poster := range []*kit.Client{l.leaver(), guest} {
		id := poster.Must(post, vars{"input": vars{"board": board, "title": "An idea"}}, key).Text("articlePost.article.id")
		// The log keeps a body that the article no longer has.
		for _, body := range []string{"Signed, " + leaverName, "Unsigned"} {
			l.As("mod", identity.Moderator).Must(api.ArticleUpdate, vars{"id": id, "input": vars{"body": body}})
		}
	}
}

func (l *activeUser) castBallots() {
	leaver := l.leaver()
	l.changeable = api.CreatePoll(l.Server, vars{"ballotsPerVoter": 2, "allowChange": true, "allowGuests": true})
	first := leaver.Must(api.PollVote, l.changeable.Keyed("ballot:"+leaverID+":1", 0)).Text("pollVote.ballot.id")
	leaver.Must(api.PollVote, l.changeable.Keyed("x"+leaverID+"2", 1))
	leaver.Must(`mutation($id: ID!, $options: [ID!]!, $key: String, $old: ID) { pollVote(id: $id, optionIds: $options, idempotencyKey: $key, replaces: $old) { `+
		api.RefusalFields+` } }`, l.changeable.Keyed(leaverID, 2), vars{"old": first})
	l.AsCaller(identity.Caller{ID: leaverID, Guest: true}).Must(api.PollVote, l.changeable.Keyed("as a guest", 0))

	l.listing = api.Merged(api.PollInput(vars{"voterIds": []string{"bob", leaverID}}), vars{"key": "board"})
	created := l.Admin().Must(api.PollCreate, l.listing)
	l.listed = api.CreatedPoll(created)
	l.long = api.CreatePoll(l.Server, vars{"voterIds": append(api.ManyVoters(1000), leaverID)})
	api.CreatePoll(l.Server, vars{"voterIds": []string{"bob"}})
	leaver.Must(api.PollVote, l.listed.Ballot(0))
	leaver.Must(api.PollVote, l.long.Ballot(0))
	l.Admin().Must(api.VoidVotes, l.long.VotesOf(leaverID), vars{"reason": "All from " + leaverIPv4})
	l.Admin().Must(api.PollClose, vars{"id": l.long.ID})
	l.Admin().Must(api.PollFinalize, vars{"id": l.long.ID})
}

// goShopping has the admin act as the checkout, so that each order is in the log too.
func (l *activeUser) goShopping() {
	leaver, admin, shop := l.leaver(), l.Admin(), api.Shop{Server: l.Server}
	l.coupon = shop.Create(vars{"code": "TENOFF", "claimsPerUser": 5})
	claim := leaver.Must(api.CouponClaim, vars{"id": l.coupon, "key": leaverID + "/1"}).Text("couponClaim.claim.id")
	order := func(n int) vars {
		return vars{"claim": claim, "user": leaverID, "order": fmt.Sprint("order", leaverID, n), "subtotal": api.USD("50")}
	}
	admin.Must(api.CouponRedeem, order(1))
	admin.Must(api.CouponRefund, order(1))
	admin.Must(api.CouponRefund, order(2))
	admin.Must(api.CouponRedeem, order(3))
	admin.Must(`mutation($claim: ID!, $order: String!) { redemptionAdjust(claimId: $claim, orderId: $order, idempotencyKey: $order,
		subtotal: {amount: "5", currency: "USD"}) { `+api.RefusalFields+` } }`, order(3))
	admin.Must(applyFiftyDollars, order(4), vars{"code": "TENOFF"})
	for _, n := range []int{4, 5} {
		admin.Must(`mutation($user: ID!, $order: String!) { orderRefund(userId: $user, orderId: $order) { `+api.RefusalFields+` } }`, order(n))
	}
	guest := l.AsCaller(identity.Caller{ID: leaverID, Guest: true})
	l.As("friend").Must(api.CouponClaim, vars{"id": shop.Create(vars{"requiresPollId": l.changeable.ID}), "guest": guest.Token})
}

func (l *activeUser) serveAsStaff() {
	admin, key := l.leaver(identity.Admin), vars{"key": "made-by-" + leaverID}
	admin.Must(api.PollCreate, api.PollInput(), key)
	admin.Must(api.ShowCreate, api.ShowInput(), key)
	singleUse := admin.Must(api.CouponCreate, api.CouponInput(vars{"singleUseCodes": true}), key).Text("couponCreate.coupon.id")
	code := admin.Must(`mutation($id: ID!, $key: String!) { couponCodesCreate(id: $id, count: 2, idempotencyKey: $key) { codes `+api.RefusalFields+` } }`,
		vars{"id": singleUse}, key).Text("couponCodesCreate.codes.0")
	api.Shop{Server: l.Server}.Checkout().Must(applyFiftyDollars, vars{"code": code, "user": leaverID, "order": "plain"})
	l.leaver(identity.Moderator).Must(api.UserBan, api.UserID("spammer"))
}

package api

import (
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	UserBan   = `mutation($user: ID!, $reason: String! = "spam", $until: Time) { userBan(userId: $user, reason: $reason, until: $until) { userId ` + RefusalFields + ` } }`
	UserUnban = `mutation($user: ID!) { userUnban(userId: $user) { userId ` + RefusalFields + ` } }`
	BansQuery = `query($user: ID, $first: Int! = 25, $after: String) { bans(userId: $user, first: $first, after: $after) {
		totalCount nodes { userId reason bannedAt until byAdmin } pageInfo { endCursor } } }`
)

func UserID(id string) vars { return vars{"user": id} }

// VoteOutcome tries a vote that changes nothing whether or not the user is banned.
func VoteOutcome(user *kit.Client) string { return user.Do(ArticleVote, vars{"id": "999"}).Outcome() }

const ViewersBan = `{ viewer { roles bannedUntil } }`

const (
	UserErase = `mutation($user: ID!) { userErase(userId: $user) { userId ` + RefusalFields + ` } }`
	// EveryFigure is all counts, results and sums of money.
	EveryFigure = `{
		articles(first: 100) { totalCount nodes { id votes hotScore } }
		removed: articles(removed: true) { nodes { id votes } }
		polls { nodes { id ballotCount voterCount voidedCount eligibleCount options { votes } } }
		coupons { nodes { id leftCount usedCount claims { nodes { id status } } } }
		redemptions { nodes { id subtotal { amount } discount { amount } refundedAt adjustments { change { amount } } } }
		redemptionTotals(from: "2020-01-01T00:00:00Z", until: "2040-01-01T00:00:00Z") { redeemed refunded discount { amount } } }`
)

func NamedGuest(server *kit.Endpoint, id string) *kit.Client {
	return server.AsCaller(identity.Caller{ID: id, Guest: true})
}

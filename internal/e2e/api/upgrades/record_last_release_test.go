package upgrades

import (
	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// lastReleaseQueries ask for what 2be6858 stores beyond storedQueries.
var lastReleaseQueries = map[string]string{
	"bans": `{ bans { nodes { userId reason bannedAt until byAdmin } } }`,
	"moderation": `{ present: articles { nodes { id poster posterId locked } } groups { name articleCount }
		removed: articles(removed: true) { nodes { id posterId votes removedAt removalReason removedBy } } }`,
	"lists": `{ polls { nodes { id createdAt allowChange eligibleCount voterListId voterIds voidedCount options { canWin } winners { id } } } }`,
	"shows": `{ shows { nodes { id code title createdAt current { id } polls { id } } } }`,
	"codes": `{ coupons { nodes { name paused claimTtlSeconds singleUseCodes termsLocked claims { nodes { id releasesAt } }
		codes { nodes { code createdAt claim { id } } } } } }`,
	"adjustments": `{ redemptions { nodes { id adjustments { at subtotal { amount } discount { amount } change { amount } } } }
		redemptionTotals(from: "2020-01-01T00:00:00Z", until: "2200-01-01T00:00:00Z") { coupon { id } redeemed refunded discount { amount } } }`,
	"voids": `{ byVoter: voids { nodes { id at actorId reason byAdmin count voidedCount filter { voterIds } } }
		onArticle: voids(targetId: "1") { nodes { id reason byAdmin count voidedCount } }
		votes(filter: {voterIds: ["ring", "voided", "bob"]}) { nodes { id targetId status voidReason voidId replaces } } }`,
	"targets": `{ auditLog(first: 100) { nodes { id actorName targetType targetName } } }`,
}

const (
	storedLeaver = "eve@example.com"
	changeBallot = `mutation($id: ID!, $options: [ID!]!, $key: String, $old: ID) {
		pollVote(id: $id, optionIds: $options, idempotencyKey: $key, replaces: $old) { ballot { id } ` + api.RefusalFields + ` } }`
)

// These creates set the fields that 2be6858 added, since it stored a digest of them that a repeat must match.
var (
	listedPollCreate = api.Merged(api.PollInput(vars{
		"question": "listed", "options": []vars{{"label": "A"}, {"label": "B"}, {"label": "Abstain", "canWin": false}},
		"allowChange": true, "voterIds": []string{"bob", "ring", "late<&>", "banned by a moderator", "banned by an admin"},
	}), vars{"key": "listed"})
	leaversPollCreate = api.Merged(api.PollInput(vars{"question": "with a leaver", "voterIds": []string{"bob", storedLeaver}}), vars{"key": "with a leaver"})
	draftPollCreate   = api.Merged(api.PollInput(vars{"question": "draft", "draft": true}), vars{"key": "draft"})
	singleUseCreate   = api.Merged(api.CouponInput(vars{"name": "single-use", "endsAt": api.FarFuture, "singleUseCodes": true}), vars{"key": "single-use"})
	shopCouponCreate  = api.Merged(api.CouponInput(api.PercentOff("10"), vars{
		"name": "shop", "code": "SHOP", "endsAt": api.FarFuture, "claimsPerUser": 3, "claimTtlSeconds": 86400,
	}), vars{"key": "shop"})
)

func keyedShowCreate(polls ...api.Poll) vars {
	return api.Merged(api.ShowInput(vars{"code": "GALA", "pollIds": api.PollIDs(polls...)}), vars{"key": "gala"})
}

func recordLastRelease(release *kit.Endpoint) {
	recordModeration(release)
	recordShow(release)
	recordCheckout(release)
	admin, moderator := release.Admin(), release.As("mod", identity.Moderator)
	moderator.Must(api.VoidVotes, api.ByVoters([]string{"voided"}, vars{"articleId": "1"}))
	admin.Must(api.VoidVotes, api.ByVoters([]string{"ring"}), vars{"reason": "A ring"})

	admin.Must(api.UserBan, api.UserID("banned by an admin"), vars{"reason": "From 203.0.113.7", "until": api.FarFuture})
	for _, user := range []string{"banned by a moderator", "pardoned by an admin", "pardoned by a moderator"} {
		moderator.Must(api.UserBan, api.UserID(user))
	}
	admin.Must(api.UserUnban, api.UserID("pardoned by an admin"))
	moderator.Must(api.UserUnban, api.UserID("pardoned by a moderator"))
	admin.Must(api.UserErase, api.UserID(storedLeaver))
}

func recordModeration(release *kit.Endpoint) {
	open := vars{"id": api.PostArticle(release.As(api.AnnsAddress), vars{"groups": []string{"go"}})}
	for _, user := range []string{"bob", "voided", "ring", storedLeaver} {
		release.As(user).Must(api.ArticleVote, open)
	}
	moderator := release.As("mod", identity.Moderator)
	moderator.Must(api.ArticleUpdate, open, vars{"input": vars{"title": "Locked"}})
	moderator.Must(api.RemoveWithReason, vars{"id": api.PostArticle(release.As("alice")), "reason": "Spam"})
	api.PostArticle(release.As(storedLeaver))
}

func recordShow(release *kit.Endpoint) {
	admin, bob := release.Admin(), release.As("bob")
	listed, leavers, draft := recordedPoll(release, listedPollCreate), recordedPoll(release, leaversPollCreate), recordedPoll(release, draftPollCreate)
	first := bob.Must(api.PollVote, listed.Keyed("first", 0)).Text("pollVote.ballot.id")
	bob.Must(changeBallot, listed.Keyed("second", 1), vars{"old": first})
	release.As("ring").Must(api.PollVote, listed.Ballot(0))
	release.As(storedLeaver).Must(api.PollVote, leavers.Keyed(storedLeaver+"/1", 0))
	show := admin.Must(api.ShowCreate, keyedShowCreate(listed, draft)).Text("showCreate.show.id")
	admin.Must(api.ShowPresent, vars{"id": show, "pollId": listed.ID})
	admin.Must(api.PollRemove, vars{"id": recordedPoll(release, api.PollInput()).ID})
}

func recordCheckout(release *kit.Endpoint) {
	checkout := release.As("till", identity.Checkout)
	apply := func(code, user, order string) vars {
		return vars{"order": order, "claim": checkout.Must(api.CouponApply, api.Applying(code, user, order, api.USD("100"))).Text("it.redemption.claim.id")}
	}
	codes := release.Admin().Must(api.CodesCreate, vars{"id": recordedCoupon(release, singleUseCreate), "count": 2, "key": "first"}).Texts("it.codes")
	apply(codes[0], "bob", "with a code")

	recordedCoupon(release, shopCouponCreate)
	adjusted := apply("SHOP", "bob", "adjusted")
	checkout.Must(api.RedemptionAdjust, adjusted, vars{"subtotal": api.USD("80"), "key": "1"})
	checkout.Must(api.RedemptionAdjust, adjusted, vars{"subtotal": api.USD("40"), "key": "2"})
	apply("SHOP", "bob", "refunded")
	for _, order := range []string{"refunded", "barred"} {
		checkout.Must(api.OrderRefund, vars{"user": "bob", "order": order})
	}
	apply("SHOP", storedLeaver, storedLeaver+"-1")
}

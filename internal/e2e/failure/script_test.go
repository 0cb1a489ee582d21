//go:build unix && !race

package failure

import (
	"fmt"
	"slices"
)

// step is one write in a script. In its texts, $actor is the admin who sends it and no other step, $own is a name that only this run of the script has,
// and any other $name is a field of that name in an earlier answer.
type step struct {
	field, selection string
	// by is who sends it, if that is not $actor.
	by sender
	// row is a table and a condition that exactly one row must meet at the end of the trial, wherever the script has stopped.
	row string
}

type sender int

const (
	byActor sender = iota
	byNobody
	// byToken is whoever the script last signed in.
	byToken
)

// lastWas is true in SQL if, of two mutations that undo each other, the first was the last to take effect on a target.
// That is not always the last to be acknowledged, since a call with an unknown outcome may take effect late.
func lastWas(done, undone, target string) string {
	return fmt.Sprintf(`(SELECT action = '%[1]s' FROM audit_entries WHERE target_id = %[3]s AND action IN ('%[1]s', '%[2]s')
		AND detail::json->>'count' IS DISTINCT FROM '0' ORDER BY id DESC LIMIT 1)`, done, undone, target)
}

var (
	lockIsRight    = "articles WHERE id = $article AND title = 'Edited' AND (locked_by IS NOT NULL) = " + lastWas("articleUpdate", "articleUnlock", "$article")
	removalIsRight = "articles WHERE id = $article AND (removed_at IS NOT NULL) = " + lastWas("articleRemove", "articleRestore", "$article")
	voidIsRight    = "votes WHERE target_id = $poll AND (status = 'VOIDED') = " + lastWas("votesVoid", "votesRestore", "$poll")
	stageIsRight   = "shows WHERE id = $show AND ended = (current_poll_id IS NULL) AND ended = " + lastWas("showEnd", "showPresent", "$show")
	banIsRight     = "bans WHERE user_id = $own AND (ends_at IS NULL) = " + lastWas("userBan", "userUnban", "$own")
)

// createPoll dates the opening back, so that the poll is open by any server's clock.
func createPoll(rule string) step {
	return step{field: `pollCreate(input: {question: "Which?", options: [{label: "A"}, {label: "B"}], opensAt: "2020-01-01T00:00:00Z", ` + rule + `}, idempotencyKey: "1")`,
		selection: "poll { poll: id options { option: id } }", row: "polls WHERE created_by = $actor"}
}

var (
	createBoard = step{field: `boardCreate(input: {title: "Ideas"}, idempotencyKey: "1")`, selection: "board { board: id }", row: "boards WHERE created_by = $actor"}
	postArticle = step{field: `articlePost(input: {board: $board, title: "An idea"}, idempotencyKey: "1")`, selection: "article { article: id }", row: "articles WHERE poster = $actor"}
	// castBallot also shows that a sign-in's token works.
	castBallot = step{field: `pollVote(id: $poll, optionIds: [$option], idempotencyKey: "1")`, by: byToken, row: "votes WHERE target_id = $poll"}
	voteByPass = []step{
		createPoll("allowGuests: false"),
		{field: `passesCreate(holders: [{userId: $own}], idempotencyKey: "1")`, selection: "passes { code }", row: "pass_batches WHERE created_by = $actor"},
		{field: "passSignIn(code: $code)", selection: "token", by: byNobody},
		castBallot,
	}
)

// scripts have the mutations that the other clients never send. No step can be refused because an earlier one has taken effect again, late.
var scripts = [][]step{
	{
		createBoard, postArticle,
		{field: `articleUpdate(id: $article, input: {title: "Edited"})`, row: lockIsRight},
		{field: "articleUnlock(id: $article)", row: lockIsRight},
		{field: "articleSetStatus(id: $article, status: DONE)", row: "articles WHERE id = $article AND status = 'DONE'"},
		{field: "articleRemove(id: $article)", row: removalIsRight},
		{field: "articleRestore(id: $article)", row: removalIsRight},
	}, {
		createBoard,
		{field: `articlesPut(board: $board, items: [{key: "1", title: "An item"}])`, row: "articles WHERE board_id = $board"},
		{field: `boardUpdate(id: $board, input: {title: "Edited"})`, row: "boards WHERE id = $board AND title = 'Edited'"},
		{field: "boardRemove(id: $board)", row: "boards WHERE id = $board AND removed_at IS NOT NULL"},
	}, {
		createPoll("allowGuests: true"),
		{field: "guestSignIn", selection: "token", by: byNobody},
		castBallot,
		{field: `votesVoid(filter: {pollId: $poll}, atMost: 1, reason: "a bot")`, row: voidIsRight},
		{field: `votesRestore(filter: {pollId: $poll}, atMost: 1, reason: "no bot")`, row: voidIsRight},
		{field: "pollClose(id: $poll)", row: "polls WHERE id = $poll AND settled"},
		{field: "pollFinalize(id: $poll)", row: "polls WHERE id = $poll AND finalized_at IS NOT NULL"},
	}, {
		{field: `rollCreate(input: {name: "Few", members: [{userId: $own}]}, idempotencyKey: "1")`, selection: "roll { roll: id }", row: "rolls WHERE created_by = $actor"},
		createPoll("rollId: $roll"),
		{field: "pollRemove(id: $poll)", row: "polls WHERE id = $poll AND removed_at IS NOT NULL"},
		{field: "rollRemove(id: $roll)", row: "rolls WHERE id = $roll AND removed_at IS NOT NULL"},
	}, {
		createPoll("allowGuests: false"),
		{field: `showCreate(input: {title: "A show", pollIds: [$poll]}, idempotencyKey: "1")`, selection: "show { show: id }", row: "shows WHERE created_by = $actor"},
		{field: `showUpdate(id: $show, input: {title: "Edited"})`, row: "shows WHERE id = $show AND title = 'Edited'"},
		{field: "showPresent(id: $show, pollId: $poll)", row: stageIsRight},
		{field: "showEnd(id: $show)", row: stageIsRight + " AND (SELECT settled FROM polls WHERE id = $poll)"},
		{field: `showCopy(id: $show, idempotencyKey: "1")`, row: "shows JOIN polls USING (created_by) WHERE created_by = $actor"},
		{field: "showRemove(id: $show)", row: "shows WHERE id = $show AND removed_at IS NOT NULL"},
	},
	slices.Concat(voteByPass, []step{
		{field: `userBan(userId: $own, reason: "a bot")`, row: banIsRight},
		{field: "userUnban(userId: $own)", row: banIsRight},
		{field: "tokensRevoke(userId: $own)", row: "revocations WHERE user_id = $own AND user_id NOT IN (SELECT user_id FROM passes)"},
	}), {
		{field: `couponCreate(input: {name: "One off", currency: "USD", amountOff: "1", endsAt: "2200-01-01T00:00:00Z", totalCount: 1, singleUseCodes: true},
			idempotencyKey: "1")`, selection: "coupon { coupon: id }", row: "coupons WHERE created_by = $actor"},
		{field: `couponCodesCreate(id: $coupon, count: 1, idempotencyKey: "1")`, row: "coupon_codes WHERE coupon_id = $coupon"},
		{field: "siteUpdate(input: {name: $own})", row: "site WHERE name = (SELECT detail::json->>'name' FROM audit_entries WHERE action = 'siteUpdate' ORDER BY id DESC LIMIT 1)"},
		{field: "webhookTest", selection: "failure"},
		{field: "webhookRetry"},
	},
}

var erasure = slices.Concat(voteByPass, []step{
	{field: "userErase(userId: $own)", row: "votes WHERE target_id = $poll AND voter_id LIKE 'erased-%' AND NOT EXISTS (SELECT FROM passes WHERE user_id = $own)"},
})

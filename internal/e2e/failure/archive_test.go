//go:build unix && !race

package failure

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/kit"
)

type (
	voteRow struct {
		ID, VoterID, IdempotencyKey, OptionIDs, Status, CastBy string
		Weight                                                 int
		Address                                                []byte
	}
	claimRow      struct{ ID, UserID, IdempotencyKey string }
	redemptionRow struct {
		ID, OrderID string
		Refunded    bool
	}
	auditRow struct{ ActorID, Detail string }
)

// archive is what SQL has at the end of a trial.
type archive struct {
	votes, ballots []voteRow
	claims         []claimRow
	// redemptions include the refunds that came first, with no id.
	redemptions []redemptionRow
	audit       []auditRow
	terms       struct {
		Closed, Paused bool
		Total          int
	}
	options []string
	offer   offerArchive
	motion  motionArchive
}

func (r *trial) readArchive() *archive {
	const votes = "SELECT id, voter_id, idempotency_key, option_ids, status, address FROM votes WHERE target_id = ?"
	a := &archive{options: r.options, offer: r.readOffer(), motion: r.readMotion()}
	r.site.Scan(&a.votes, votes, r.ids[article])
	r.site.Scan(&a.ballots, votes, r.ids[poll])
	r.site.Scan(&a.claims, "SELECT id, user_id, idempotency_key FROM claims WHERE coupon_id = ?", r.ids[coupon])
	r.site.Scan(&a.redemptions, `SELECT id, order_id, refunded_at IS NOT NULL AS refunded FROM coupon_redemptions WHERE coupon_id = ?
		UNION ALL SELECT 0, order_id, true FROM coupon_early_refunds`, r.ids[coupon])
	r.site.Scan(&a.audit, "SELECT actor_id, detail FROM audit_entries")
	r.site.Scan(&a.terms, "SELECT closes_at IS NOT NULL AS closed, paused, total_count AS total FROM polls, coupons WHERE polls.id = ? AND coupons.id = ?",
		r.ids[poll], r.ids[coupon])
	return a
}

func where[R any](rows []R, wanted func(R) bool) []R {
	return slices.DeleteFunc(slices.Clone(rows), func(row R) bool { return !wanted(row) })
}

func counted(row voteRow) bool { return row.Status == "COUNTED" }

func (a *archive) used() int {
	return len(where(a.redemptions, func(row redemptionRow) bool { return !row.Refunded }))
}

// truth is what liveFields must show. It counts rows, and trusts no counter.
func (a *archive) truth() map[entity]string {
	ballots, voters, chosen := where(a.ballots, counted), map[string]bool{}, map[string]int{}
	for _, row := range ballots {
		voters[row.VoterID] = true
		chosen[row.OptionIDs]++
	}
	return map[entity]string{
		article: fmt.Sprintf(`[{"votes":%d}]`, len(where(a.votes, counted))),
		poll: fmt.Sprintf(`{"status":%q,"ballotCount":%d,"voterCount":%d,"options":[{"votes":%d},{"votes":%d}]}`,
			map[bool]string{false: "OPEN", true: "CLOSED"}[a.terms.Closed], len(ballots), len(voters), chosen[a.options[0]], chosen[a.options[1]]),
		coupon: fmt.Sprintf(`{"totalCount":%d,"leftCount":%d,"usedCount":%d}`, a.terms.Total, a.terms.Total-len(a.claims), a.used()),
		offer:  fmt.Sprintf(`{"leftCount":%d,"usedCount":%d}`, offerStock-a.offer.count, a.offer.used),
		motion: a.motion.truth,
	}
}

func (c *call) made(row voteRow) bool {
	address, _ := netip.AddrFromSlice(row.Address)
	return address.Unmap() == c.address()
}

// traces returns what SQL has under a call's own number: for each row, the value that its answer would have had.
func (a *archive) traces(c *call) (values []string) {
	for _, row := range where(slices.Concat(a.votes, a.ballots, a.motion.ballots), c.made) {
		values = append(values, row.ID)
	}
	for _, row := range a.audit {
		if row.ActorID == c.actorID() {
			values = append(values, gjson.Get(row.Detail, "count").String())
		}
	}
	return values
}

// records returns the ids of the rows that a request made, whichever of its calls took effect.
func (a *archive) records(c *call) (ids []string) {
	if c.entity == offer {
		return a.offer.records(c)
	}
	key := strconv.Itoa(c.key)
	switch c.action {
	case ballot, change:
		for _, row := range where(a.ballots, func(row voteRow) bool { return row.VoterID == c.userID() && row.IdempotencyKey == key }) {
			ids = append(ids, row.ID)
		}
	case claim:
		for _, row := range where(a.claims, func(row claimRow) bool { return row.UserID == c.userID() && row.IdempotencyKey == key }) {
			ids = append(ids, row.ID)
		}
	case redeem, refund:
		for _, row := range where(a.redemptions, func(row redemptionRow) bool {
			return row.OrderID == c.orderID() && (row.Refunded || c.action == redeem)
		}) {
			ids = append(ids, row.ID)
		}
	default:
		return a.traces(c)
	}
	return ids
}

func (a *archive) withdrawals(q request) int {
	return len(where(a.votes, func(row voteRow) bool { return row.VoterID == q.userID() && row.Status == "WITHDRAWN" }))
}

// checkRecords finds each acknowledged mutation in SQL once, and no refused one.
func (r *trial) checkRecords(a *archive) {
	var lost, doubled []string
	unvotes := map[int]int{}
	for _, c := range r.history {
		records := a.records(c)
		switch r.report.count(c); {
		case len(records) > 1 || len(a.traces(c)) > 1:
			doubled = append(doubled, c.String())
		case c.unknown():
		case c.outcome != kit.OK:
			assert.Empty(r.t, a.traces(c), "refused, yet in SQL: %s", c)
		case c.action == unvote:
			if unvotes[c.user]++; unvotes[c.user] > a.withdrawals(c.request) {
				lost = append(lost, c.String())
			}
		case len(records) == 0 || (c.value != "" && c.value != records[0]):
			lost = append(lost, c.String())
		}
	}
	r.report.lost += len(lost)
	r.report.doubled += len(doubled)
	assert.Zero(r.t, len(lost), "acknowledged, and not in SQL: %q", lost)
	assert.Zero(r.t, len(doubled), "in SQL twice: %q", doubled)
	assert.LessOrEqual(r.t, len(a.claims), a.terms.Total, "oversold")
}

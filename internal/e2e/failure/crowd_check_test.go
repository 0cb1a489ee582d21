//go:build unix && !race

package failure

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// record is a row of votes or of claims. A claim has no address.
type record struct {
	ID, At                                       int64
	TargetID, VoterID, IdempotencyKey, OptionIDs string
	Guest                                        bool
	Address                                      []byte
}

func (row record) isNew() bool { return row.ID < firstSeededID }

// evidence is all that is known of one target at the end of a trial.
type evidence struct {
	*target
	records   []record
	calls     []*crowdCall
	sightings []sighting
}

// findings are the violations that the checks have found. Those in wrong are neither lost nor doubled, but break another rule.
type findings struct{ lost, doubled, wrong []string }

func note(list *[]string, format string, args ...any) {
	*list = append(*list, fmt.Sprintf(format, args...))
}

// checkCrowd compares what the crowd was told with SQL, one target at a time.
func (r *trial) checkCrowd() {
	var records []record
	r.site.Scan(&records, `SELECT id, cast_at AS at, target_id, voter_id, idempotency_key, option_ids, guest, address FROM votes WHERE status = 'COUNTED'
		UNION ALL SELECT id, claimed_at, coupon_id, user_id, idempotency_key, '', false, NULL FROM claims`)
	recordsOf := groupBy(records, func(row record) string { return row.TargetID })
	callsOf := groupBy(r.crowd.calls, func(c *crowdCall) *target { return c.on })
	sightingsOf := groupBy(r.crowd.sightings, func(s sighting) *target { return s.on })
	var found findings
	for _, t := range r.crowd.targets {
		e := evidence{t, recordsOf[t.id], callsOf[t], sightingsOf[t]}
		e.checkAnswers(&found)
		e.checkRecords(&found)
		e.checkClose(&found)
	}
	r.report.lost += len(found.lost)
	r.report.doubled += len(found.doubled)
	r.report.countCrowd(r.crowd)
	for what, list := range map[string][]string{"lost": found.lost, "doubled": found.doubled, "wrong": found.wrong} {
		const maxShown = 10
		assert.Zero(r.t, len(list), "%s in the crowd, for example: %q", what, list[:min(len(list), maxShown)])
	}
}

func (q command) made(row record) bool {
	return row.VoterID == q.voterID() && row.Guest == q.byGuest() && row.IdempotencyKey == q.key
}

// checkAnswers finds each acknowledged command in SQL, and there too the reason for each refusal.
func (e evidence) checkAnswers(found *findings) {
	acknowledged := map[command]bool{}
	for _, q := range e.earlier {
		acknowledged[q] = true
		if !slices.ContainsFunc(e.records, q.made) {
			note(&found.lost, "seeded, and not in SQL: %s", q)
		}
	}
	for _, c := range e.calls {
		switch c.outcome {
		case kit.OK:
			made := where(e.records, c.made)
			if len(made) == 0 || (c.recordID != "" && c.recordID != fmt.Sprint(made[0].ID)) {
				note(&found.lost, "acknowledged, and not in SQL: %s", c)
			}
			// Only a key earns the first answer again.
			if acknowledged[c.command] && c.key == "" {
				note(&found.doubled, "accepted again: %s", c)
			}
			acknowledged[c.command] = true
		case "ALREADY_VOTED", "ALREADY_CLAIMED":
			if len(where(e.records, func(row record) bool { return row.VoterID == c.voterID() })) < e.limit {
				note(&found.lost, "refused for a record that is not in SQL: %s", c)
			}
		case "SOLD_OUT":
			if len(e.records) < e.stock {
				note(&found.lost, "refused for claims that are not in SQL: %s", c)
			}
		default:
			if !unsettled(c.outcome) && (!c.refusedAsClosed() || c.answered.Before(e.closes)) {
				note(&found.wrong, "refused for no reason: %s", c)
			}
		}
	}
}

func (c *crowdCall) refusedAsClosed() bool {
	return c.outcome == "VOTING_CLOSED" || c.outcome == "EXPIRED"
}

// checkRecords finds a cause for each record, and none past a voter's limit or a coupon's stock.
func (e evidence) checkRecords(found *findings) {
	for voter, own := range groupBy(e.records, func(row record) string { return row.VoterID }) {
		if len(own) > e.limit || len(groupBy(own, func(row record) string { return row.IdempotencyKey })) < len(own) {
			note(&found.doubled, "in SQL too often: %s on %s: %+v", voter, e.target, own)
		}
	}
	if e.kind == coupon && len(e.records) > e.stock {
		note(&found.doubled, "oversold: %s has %d claims for a stock of %d", e.target, len(e.records), e.stock)
	}
	for _, row := range where(e.records, record.isNew) {
		if len(e.causes(row)) == 0 {
			note(&found.doubled, "in SQL, though refused or never sent: %+v", row)
		}
	}
}

// causes returns the calls that may have made a record. A vote or a ballot names its call by its address.
func (e evidence) causes(row record) []*crowdCall {
	address, _ := netip.AddrFromSlice(row.Address)
	return where(e.calls, func(c *crowdCall) bool {
		return (c.outcome == kit.OK || unknown(c.outcome)) && (e.kind == coupon || address.Unmap() == addressOf(c.number)) &&
			c.made(row) && (e.kind != poll || row.OptionIDs == c.option())
	})
}

// checkClose finds that a result shown as closed was the final one, and that nothing was accepted after it.
func (e evidence) checkClose(found *findings) {
	told := farFuture
	for _, seen := range e.sightings {
		told = earliest(told, seen.at)
		if seen.at.Before(e.closes) || seen.records != len(e.records) {
			note(&found.wrong, "%s closes at %s with %d records, and was shown at %s as closed with %d",
				e.target, e.closes.Format(clockTime), len(e.records), seen.at.Format(clockTime), seen.records)
		}
	}
	for _, c := range where(e.calls, (*crowdCall).refusedAsClosed) {
		told = earliest(told, c.answered)
	}
	for _, row := range where(e.records, record.isNew) {
		causes := e.causes(row)
		sentLate := len(causes) > 0 && !slices.ContainsFunc(causes, func(c *crowdCall) bool { return c.sent.Before(told) })
		if sentLate || row.At >= e.closes.UnixMilli() {
			note(&found.wrong, "accepted after the close at %s: %+v by %s", e.closes.Format(clockTime), row, causes)
		}
	}
}

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }

func groupBy[K comparable, T any](list []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range list {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}

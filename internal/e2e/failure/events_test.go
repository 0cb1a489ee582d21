//go:build unix && !race

package failure

import (
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// told is what a reader or a receiver learns of an event.
type told struct{ ID, Type, ClaimID, RedemptionID, Change string }

func toldBy(node gjson.Result) told {
	return told{node.Get("id").Str, node.Get("type").Str, node.Get("claim.id").Str, node.Get("redemption.id").Str, node.Get("change.amount").Str}
}

// followers are the two ways to hear of events: a reader with a cursor, and the webhook's receiver.
type followers struct {
	cursor *string
	seen   []told
	// received has each told that the receiver has taken as a key.
	received     sync.Map
	receiverDown atomic.Bool
	// testsReceived counts what it has taken from webhookTest.
	testsReceived atomic.Int64
}

// startReceiver must come before the servers start.
func (r *trial) startReceiver() {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil || r.receiverDown.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		if gjson.GetBytes(body, "type").Str == "TEST" {
			r.testsReceived.Add(1)
		}
		r.received.Store(toldBy(gjson.GetBytes(body, "data")), true)
	}))
	r.t.Cleanup(receiver.Close)
	r.site.Settings.WebhookURL, r.site.Settings.WebhookSecret = receiver.URL, "whsec_"+base64.StdEncoding.EncodeToString(make([]byte, 32))
}

// follow reads events from each server in turn, and has the receiver down for one second in three.
func (r *trial) follow(ctx context.Context) {
	defer r.receiverDown.Store(false)
	for turn := 0; ctx.Err() == nil; turn++ {
		r.receiverDown.Store(time.Since(r.began)/time.Second%3 == 0)
		if s := r.servers[turn%serverCount]; s.freezes.Load()%2 == 0 {
			r.readEvents(s)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// readEvents reads one page, if the server can answer.
func (r *trial) readEvents(s *server) {
	process := s.process.Load()
	if process == nil {
		return
	}
	reply := process.Admin().Try(`query($after: String) { events(after: $after) {
		nodes { id type claim { id } redemption { id } change { amount } } pageInfo { endCursor } } }`, kit.Vars{"after": r.cursor})
	if unsettled(reply.Outcome()) || !assert.Equal(r.t, kit.OK, reply.Outcome(), "reading events: %s", reply) {
		return
	}
	for _, node := range reply.Get("events.nodes").Array() {
		r.seen = append(r.seen, toldBy(node))
	}
	r.cursor = new(reply.Text("events.pageInfo.endCursor"))
}

// unequalEvents lists the events that the records call for and SQL lacks, and the other way round. A poll's last event must be its stage,
// and none may repeat the one before it. It is one statement because the clock goes on closing polls.
const unequalEvents = `WITH made AS (SELECT * FROM claims WHERE id <= ?), due (type, subject, cents) AS (
		SELECT 'CLAIM_CREATED', id::text, 0 FROM made
		UNION ALL SELECT 'CLAIM_RELEASED', id::text, 0 FROM claims WHERE released_at IS NOT NULL
		UNION ALL SELECT 'REDEMPTION_CREATED', id::text, COALESCE(first_discount_minor, discount_minor) FROM coupon_redemptions
		UNION ALL SELECT 'REDEMPTION_ADJUSTED', redemption_id::text, change_minor FROM coupon_adjustments
		UNION ALL SELECT 'REDEMPTION_REFUNDED', id::text, -discount_minor FROM coupon_redemptions WHERE refunded_at IS NOT NULL
		UNION ALL SELECT 'ARTICLE_POSTED', id::text, 0 FROM articles WHERE poster <> 'seeder'
		UNION ALL SELECT CASE WHEN finalized_at IS NOT NULL THEN 'POLL_FINALIZED' WHEN settled THEN 'POLL_CLOSED' ELSE 'POLL_OPENED' END, id, 0 FROM polls WHERE NOT draft
	), stages AS (
		SELECT type, poll_id, LEAD(type) OVER (PARTITION BY poll_id ORDER BY id) AS following FROM events WHERE type LIKE 'POLL%'
	), logged AS (
		SELECT type, COALESCE(redemption_id::text, claim_id::text, article_id), COALESCE(change_minor, 0) FROM events WHERE type ~ '^(CLAIM|REDEMPTION|ARTICLE_POSTED)'
		UNION ALL SELECT type, poll_id, 0 FROM stages WHERE following IS NULL OR following = type OR (type, following) = ('POLL_OPENED', 'POLL_FINALIZED')
	)
	SELECT 'missing ' || missing::text FROM (TABLE due EXCEPT ALL TABLE logged) AS missing
	UNION ALL SELECT 'extra ' || extra::text FROM (TABLE logged EXCEPT ALL TABLE due) AS extra`

func (r *trial) checkEvents() {
	var unequal []string
	r.site.Scan(&unequal, unequalEvents, firstSeededID)
	assert.Empty(r.t, unequal, "the events differ from the records")

	var all []told
	r.site.Scan(&all, `SELECT 'evt_' || id || '_' || to_hex(at) AS id, type, COALESCE(claim_id::text, '') AS claim_id, COALESCE(redemption_id::text, '') AS redemption_id,
		COALESCE(round(change_minor / 100.0, 2)::text, '') AS change FROM events ORDER BY events.id`)
	require.NotEmpty(r.t, all)
	kit.Eventually(r.t, "the reader has come to the last event", func() bool {
		r.readEvents(r.servers[0])
		return slices.ContainsFunc(r.seen, func(read told) bool { return read.ID == all[len(all)-1].ID })
	})
	assert.Equal(r.t, all, r.seen[:min(len(all), len(r.seen))], "the reader has each event once, and in order")

	defer func() {
		for _, lacking := range all[:min(len(all), 10)] {
			var got []told
			for each := range r.received.Range {
				if each := each.(told); each.ID == lacking.ID {
					got = append(got, each)
				}
			}
			r.t.Logf("the receiver lacks %+v, of %d in all; with that id it has %+v", lacking, len(all), got)
		}
	}()
	kit.Eventually(r.t, "the receiver has every event", func() bool {
		// This spares the wait for a killed server's leases, and for the next try after a failure. The lock is the one that servers take first.
		r.site.Exec("UPDATE webhook_deliveries SET due_at = 0 WHERE due_at > 0 AND EXISTS (SELECT FROM webhook FOR UPDATE)")
		all = slices.DeleteFunc(all, func(each told) bool {
			_, has := r.received.Load(each)
			return has
		})
		return len(all) == 0
	})
}

package main

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/bench/load"
)

// receiver is a webhook's. It answers after its delay, and counts each coupon's different claims.
type receiver struct {
	delay  atomic.Int64
	mu     sync.Mutex
	claims map[string]map[string]bool
}

func (r *receiver) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body) // A killed server's request is cut short, and is sent again.
	select {
	case <-request.Context().Done():
		return
	case <-time.After(time.Duration(r.delay.Load())):
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if claims := r.claims[gjson.GetBytes(body, "data.coupon.id").Str]; claims != nil && gjson.GetBytes(body, "type").Str == "CLAIM_CREATED" {
		claims[gjson.GetBytes(body, "data.claim.id").Str] = true
	}
}

// timeClaims returns how long it is from sending the first of so many claims until the receiver has taken them all.
func (r *receiver) timeClaims(s *site, count int) time.Duration {
	c, taken := s.createCoupon(nil), map[string]bool{}
	r.mu.Lock()
	r.claims = map[string]map[string]bool{c.id: taken}
	r.mu.Unlock()
	var began time.Time
	claimsOf(s, c).send(load.Plan{Connections: min(count, flags.Connections), Requests: count, Before: func() { began = time.Now() }})
	// Each half may take a minute, so that a miss of the target still gets its figure.
	for _, wanted := range []int{count / 2, count} {
		await("the receiver has the claims", func() bool {
			r.mu.Lock()
			defer r.mu.Unlock()
			return len(taken) >= wanted
		})
	}
	return time.Since(began)
}

func webhookSettings(url string) []string {
	return []string{"OVATION_WEBHOOK_URL=" + url, "OVATION_WEBHOOK_SECRET=whsec_" + base64.StdEncoding.EncodeToString(make([]byte, 32))}
}

// events measures what a webhook costs, and how soon it delivers.
func events(s *site) {
	hook := &receiver{}
	listener := httptest.NewServer(hook)
	defer listener.Close()
	rate := func(of work) float64 {
		c := of(s)
		c.warmUp(flags.Connections)
		return c.send(flatOut(flags.Connections, scaled(flags.Duration))).PerSecond()
	}
	usualBallots, usualApplies, usualClaims := rate(ballots), rate(applies), rate(claims)
	s.env = webhookSettings(listener.URL)
	s.restart()
	s.report("Ballots, as a share of their rate with no webhook (target 1)", rate(ballots)/usualBallots)
	s.report("Applies, the same (target 0.85)", rate(applies)/usualApplies)
	s.report("Claims, the same (target 0.85)", rate(claims)/usualClaims)
	// Events go in order, so this claim arrives once the backlog has gone.
	hook.timeClaims(s, 1)
	hook.delay.Store(int64(50 * time.Millisecond))
	s.report("10,000 claims to a receiver that takes 50 ms, s (target 60)", hook.timeClaims(s, scaled(10_000)).Seconds())
	s.stopOtherWork()
	hook.delay.Store(0)
	for i := range scaled(20) {
		// The pause lets the servers go idle, and varies so as to meet each moment of their cycle.
		time.Sleep(time.Duration(300+13*i) * time.Millisecond)
		s.reportTime("From a claim to the receiver when idle, the slowest of 20 (target 1,000)", hook.timeClaims(s, 1))
	}

	// Each of these starts on new servers, so that their memory compares.
	s.restart()
	usual, usualMB, p := rate(votes), s.peakMB(), s.createPoll(nil)
	s.report("Votes a second with no backlog", usual)
	s.report("No backlog: peak memory, MB", usualMB)
	s.stop()
	must(s.db.Exec(`WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < $1)
		INSERT INTO events (type, at, poll_id) SELECT 'POLL_OPENED', CAST($2 AS BIGINT), CAST($3 AS TEXT) FROM counted`, scaled(1_000_000), time.Now().UnixMilli(), p.id))
	s.analyze("events")
	for i, name := range []string{"A million behind, catching up", "A million behind, and the receiver hangs"} {
		hook.delay.Store(int64(i) * int64(time.Hour))
		s.restart()
		s.report(name+": share of the votes' rate (target 1)", rate(votes)/usual)
		time.Sleep(scaled(8 * time.Second))
		s.report(name+": peak memory, times as much (target 1)", s.peakMB()/usualMB)
	}
	// The receiver cannot close while requests hang in it.
	s.stop()
}

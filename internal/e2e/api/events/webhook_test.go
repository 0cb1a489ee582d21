package events

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	secret       = "whsec_YSBzZWNyZXQgZm9yIHRlc3RzIG9mIHRoZSB3ZWJob29r"
	statusFields = `webhook { waitingCount failedCount givenUpCount lastFailure }`
)

// receiver checks each signature, and keeps the bodies that it has taken.
type receiver struct {
	t     *testing.T
	mu    sync.Mutex
	taken []gjson.Result
}

// startReceiver gives the site's next servers a webhook. refuse may answer a request itself, and reports whether it has.
func startReceiver(t *testing.T, site *kit.Site, refuse func(http.ResponseWriter, *http.Request, gjson.Result) bool) *receiver {
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	got := &receiver{t: t}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		body := gjson.ParseBytes(text)
		assert.NoError(t, verifier.Verify(text, r.Header))
		assert.Equal(t, "/hook", r.URL.Path, "a redirect is not followed")
		if body.Get("type").Str != "TEST" {
			assert.Equal(t, body.Get("data.id").Str, r.Header.Get("webhook-id"))
		}
		if refuse == nil || !refuse(w, r, body) {
			got.mu.Lock()
			defer got.mu.Unlock()
			got.taken = append(got.taken, body)
		}
	}))
	t.Cleanup(listener.Close)
	site.Settings.WebhookURL, site.Settings.WebhookSecret = listener.URL+"/hook?key=private", secret
	return got
}

// await returns a value of each body, once so many have been taken.
func (r *receiver) await(count int, path string) (values []string) {
	kit.Eventually(r.t, fmt.Sprint(count, " bodies have been taken"), func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		values = nil
		for _, body := range r.taken {
			values = append(values, body.Get(path).String())
		}
		return len(values) >= count
	})
	slices.Sort(values)
	return values
}

func awaitStatus(t *testing.T, server *kit.Server, want string) {
	t.Helper()
	kit.Eventually(t, "the status is "+want, func() bool { return server.Admin().Must(`{ `+statusFields+` }`).Get("webhook.@values").Raw == want })
}

func TestABodyHasOnlyWhatThePublicOrAShopMayRead(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		earlier := site.Start()
		hidden := api.CreatePoll(earlier, vars{"resultsVisibility": "HIDDEN"})
		earlier.As("ann").Must(api.PollVote, hidden.Ballot(0))
		api.PostArticle(earlier.As("ann"), vars{"title": "From before the webhook"})
		assert.True(t, earlier.Admin().Must(`{ `+statusFields+` }`).IsNull("webhook"))
		api.AssertRefused(t, earlier.Admin().Do(`mutation { webhookTest { `+api.RefusalFields+` } }`), "NOT_FOUND")
		earlier.Stop()

		got := startReceiver(t, site, nil)
		site.Settings.WebhookEvents = []string{" poll_closed ARTICLE_POSTED", "REDEMPTION_CREATED"}
		shop := api.Shop{Server: site.Start()}
		board := shop.Admin().Must(`mutation { boardCreate(input: {title: "Ideas", anonymous: true}) { board { id } } }`).Text("boardCreate.board.id")
		api.PostArticle(shop.As("shy"), vars{"board": board, "title": "Why?"})
		shop.Admin().Must(api.PollClose, vars{"id": hidden.ID})
		_, codes := shop.CreateWithCodes(1)
		shop.Spend(codes[0], "bob", "order-1", api.USD(50))

		assert.Equal(t, []string{
			`["ARTICLE_POSTED","Why?","anonymous"]`, `["POLL_CLOSED",1,[null,null,null],null]`, `["REDEMPTION_CREATED","bob","order-1","10.00"]`,
		}, got.await(3, "[type,data.article.title,data.article.poster,data.poll.ballotCount,data.poll.options.#.votes,data.poll.winners,"+
			"data.claim.userId,data.redemption.orderId,data.change.amount]"))
		awaitStatus(t, shop.Server, "[0,0,0,null]")
		assert.Equal(t, got.await(3, "data.at"), got.await(3, "timestamp"))
		all := got.await(3, "@this")
		assert.Len(t, all, 3)
		assert.NotContains(t, strings.Join(all, ""), codes[0])
	})
}

func TestAFailureHoldsUpNoOtherEventAndIsSentAgain(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		var mended atomic.Bool
		got := startReceiver(t, site, func(w http.ResponseWriter, r *http.Request, body gjson.Result) bool {
			refused := !mended.Load() && body.Get("data.article.title").Str != "good"
			if refused {
				http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
			}
			return refused
		})
		site.Settings.MetricsAddr = "127.0.0.1:0"
		server := site.Start()
		test := func() string {
			return server.Admin().Must(`mutation { webhookTest { failure } }`).Get("webhookTest.failure").Raw
		}
		assert.Equal(t, `"HTTP 307"`, test())
		api.PostArticle(server.As("ann"), vars{"title": "bad"})
		api.PostArticle(server.As("ann"), vars{"title": "good"})
		assert.Equal(t, []string{"good"}, got.await(1, "data.article.title"))
		awaitStatus(t, server, `[1,1,0,"HTTP 307"]`)
		alone := server.Admin().Must(`{ failed: webhook { failedCount } waiting: webhook { ... on Webhook { since: waitingSince } } }`)
		assert.Equal(t, "1", alone.Get("failed.failedCount").Raw)
		assert.NotEmpty(t, alone.Text("waiting.since"))
		assert.Equal(t, "1", server.Admin().Must(`mutation { webhookTest { webhook { waitingCount } } }`).Get("webhookTest.webhook.waitingCount").Raw)

		site.Exec("UPDATE webhook_deliveries SET give_up_at = 0")
		awaitStatus(t, server, `[0,1,1,"HTTP 307"]`)
		assert.Equal(t, 1, site.Count("webhook_deliveries WHERE failures > 1"), "it was tried again by itself")
		metrics, err := http.Get(server.MetricsURL)
		require.NoError(t, err)
		defer metrics.Body.Close()
		text, _ := io.ReadAll(metrics.Body)
		assert.Contains(t, string(text), "\novation_webhook_given_up 1\n")

		mended.Store(true)
		server.Admin().Must(`mutation { webhookRetry { ` + api.RefusalFields + ` } }`)
		assert.Equal(t, []string{"bad", "good"}, got.await(2, "data.article.title"))
		awaitStatus(t, server, `[0,0,0,"HTTP 307"]`)
		assert.Equal(t, "null", test())
	})
}

func TestAnEventWhoseTryAStopCutsOffIsSentByTheNextServer(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		var tries atomic.Int32
		got := startReceiver(t, site, func(_ http.ResponseWriter, r *http.Request, _ gjson.Result) bool {
			hangs := tries.Add(1) == 1
			if hangs {
				<-r.Context().Done()
			}
			return hangs
		})
		server := site.Start()
		api.PostArticle(server.As("ann"), vars{"title": "a"})
		kit.Eventually(t, "the first try hangs", func() bool { return tries.Load() == 1 })
		api.PostArticle(server.As("ann"), vars{"title": "b"})
		assert.Equal(t, []string{"b"}, got.await(1, "data.article.title"))
		// A stop before the server has read the reply to b would cut off that try too.
		awaitStatus(t, server, "[1,0,0,null]")
		server.Stop()
		server = site.Start()
		assert.Equal(t, []string{"a", "b"}, got.await(2, "data.article.title"))
		awaitStatus(t, server, "[0,0,0,null]")
	})
}

func TestTwoServersSendEachEventOnceBetweenThem(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	got := startReceiver(t, site, nil)
	servers := site.TwoServers()
	gate := site.CloseGate("webhook_deliveries", "true")
	api.CreatePoll(servers[0])
	gate.Await()
	kit.Eventually(t, "both servers are about to take the event", func() bool { return api.WaitingForLocks(site) > 1 })
	gate.Open()

	const claims = 150
	coupon := api.Shop{Server: servers[0]}.Create(vars{"totalCount": claims})
	var replies []func() *kit.Reply
	for i := range claims {
		replies = append(replies, servers[i%2].As(fmt.Sprint("user", i)).Begin(api.CouponClaim, vars{"id": coupon}))
	}
	for _, reply := range replies {
		require.Equal(t, kit.OK, reply().Outcome())
	}
	got.await(claims+2, "type")
	awaitStatus(t, servers[0], "[0,0,0,null]")
	assert.Equal(t, append(slices.Repeat([]string{"CLAIM_CREATED"}, claims), "COUPON_SOLD_OUT", "POLL_OPENED"), got.await(0, "type"))
	assert.Len(t, slices.Compact(got.await(0, "data.id")), claims+2)
}

func TestACopiedDatabaseGoesOnWithItsCursorsAndItsFailures(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	startReceiver(t, from, func(w http.ResponseWriter, _ *http.Request, body gjson.Result) bool {
		if body.Get("type").Str == "ARTICLE_POSTED" {
			w.WriteHeader(http.StatusBadGateway)
		}
		return true
	})
	server := from.Start()
	api.CreatePoll(server)
	api.PostArticle(server.As("ann"))
	log := &reader{Client: server.Admin()}
	assert.Equal(t, "POLL_OPENED ARTICLE_POSTED", log.news())
	awaitStatus(t, server, `[1,1,0,"HTTP 502"]`)
	server.Stop()
	require.Zero(t, from.Run("copy", "--to", to.Settings.DatabaseURL).Status)

	got := startReceiver(t, to, nil)
	server = to.Start()
	log.Client = server.Admin()
	api.Shop{Server: server}.Create(vars{"code": "TEN"})
	api.Shop{Server: server}.Spend("TEN", "ann", "order-1", api.USD(50))
	assert.Equal(t, "CLAIM_CREATED REDEMPTION_CREATED", log.news())
	log.Must(`mutation { webhookRetry { ` + api.RefusalFields + ` } }`)
	assert.Equal(t, []string{"ARTICLE_POSTED", "CLAIM_CREATED", "REDEMPTION_CREATED"}, got.await(3, "type"))
}

func TestAServerDoesNotTakeAnEventThatItIsSending(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		var tries atomic.Int32
		got := startReceiver(t, site, func(_ http.ResponseWriter, r *http.Request, body gjson.Result) bool {
			hangs := body.Get("data.article.title").Str == "slow"
			if hangs {
				tries.Add(1)
				<-r.Context().Done()
			}
			return hangs
		})
		server := site.Start()
		api.PostArticle(server.As("ann"), vars{"title": "slow"})
		kit.Eventually(t, "the try hangs", func() bool { return tries.Load() == 1 })
		site.Exec("UPDATE webhook_deliveries SET due_at = 0")
		for i := range 2 {
			api.PostArticle(server.As("ann"))
			got.await(i+1, "type")
		}
		assert.EqualValues(t, 1, tries.Load())
	})
}

func TestANewWebhookGetsTheEventsOfItsServersStart(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	earlier := site.Start()
	api.CreatePoll(earlier, vars{"opensAt": "2090-01-01T00:00:00Z"})
	earlier.Stop()
	site.FlushRedis()
	site.Exec("UPDATE polls SET opens_at = 0")
	got := startReceiver(t, site, nil)

	// Boards start after polls, so this keeps the start waiting while the poll is announced.
	unlock := api.HoldLock(t, site, "LOCK TABLE boards")
	started := make(chan error)
	go func() { _, err := site.TryStart(); started <- err }()
	kit.Eventually(t, "the poll has opened", func() bool { return site.Count("events") > 0 })
	unlock()
	require.NoError(t, <-started)
	assert.Equal(t, []string{"POLL_OPENED"}, got.await(1, "type"))
}

func TestAFailureDoesNotShowTheAddress(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	startReceiver(t, site, func(http.ResponseWriter, *http.Request, gjson.Result) bool { panic(http.ErrAbortHandler) })
	assert.Equal(t, "EOF", site.Start().Admin().Must(`mutation { webhookTest { failure } }`).Text("webhookTest.failure"))
}

func TestAFailureDoesNotQuoteAMalformedReply(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	startReceiver(t, site, func(w http.ResponseWriter, r *http.Request, _ gjson.Result) bool {
		conn, _, err := http.NewResponseController(w).Hijack()
		if assert.NoError(t, err) {
			defer conn.Close()
			fmt.Fprintf(conn, "POST %s HTTP/1.1\r\n\r\n", r.URL)
		}
		return true
	})
	assert.Equal(t, "no valid HTTP reply", site.Start().Admin().Must(`mutation { webhookTest { failure } }`).Text("webhookTest.failure"))
}

func TestABadWebhookSettingIsNamed(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	startReceiver(t, site, nil)
	address := site.Settings.WebhookURL
	for _, bad := range []struct{ named, address, secret, types string }{
		{"URL", "", secret, ""},
		{"URL", strings.TrimPrefix(address, "http://"), secret, ""},
		{"SECRET", address, "", ""},
		{"SECRET", address, "whsec_c2hvcnQ=", ""},
		{"SECRET", address, strings.Repeat("A", 88), ""},
		{"EVENTS", address, secret, "CLAIMED"},
	} {
		site.Settings.WebhookURL, site.Settings.WebhookSecret, site.Settings.WebhookEvents = bad.address, bad.secret, []string{bad.types}
		_, err := site.TryStart()
		assert.ErrorContains(t, err, "OVATION_WEBHOOK_"+bad.named)
	}
}

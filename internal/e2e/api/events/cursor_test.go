package events

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAReaderGetsEachEventOnceInPagesOfAnySize(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		log := &reader{Client: server.As("auditor", "observer")}
		assert.Empty(t, log.news())
		require.NotEmpty(t, *log.cursor)
		for _, title := range []string{"a", "b", "c"} {
			api.PostArticle(server.As("ann"), vars{"title": title})
			api.CreatePoll(server)
		}
		next := func(first int) string {
			return log.page(vars{"first": first, "types": []string{"ARTICLE_POSTED"}}).Get("events.[nodes.#.article.title,pageInfo.hasNextPage]").Raw
		}
		assert.Equal(t, []string{`[[],true]`, `[["a","b"],true]`, `[["c"],false]`, `[[],false]`}, []string{next(0), next(2), next(1), next(1)})
		assert.Empty(t, log.news(), "the last page has led past the other types")

		for _, cursor := range []string{"", "5", "evt_1_0", "evt_99_" + strings.Split(*log.cursor, "_")[2], *log.cursor + "z", "evt_-1_0"} {
			assert.Equal(t, "BAD_USER_INPUT", log.Do(listEvents, vars{"after": cursor}).Code(), cursor)
		}
		assert.Equal(t, "LIMIT_EXCEEDED", log.Do(listEvents, vars{"first": 101}).Code())
	})
}

func TestAFullPageWithAllThatAWebhookSendsIsWithinTheCostLimit(t *testing.T) {
	t.Parallel()
	query, err := os.ReadFile("../../../../graph/webhook.graphql")
	require.NoError(t, err)
	server := kit.Embedded(t).Start()
	for range 100 {
		api.CreatePoll(server)
	}
	assert.Len(t, server.Admin().Must(string(query)).Texts("events.nodes.#.poll.options.0.label"), 100)
}

func TestALaterEventCannotCommitBeforeAnEarlierOne(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	server := site.Start()
	log := &reader{Client: server.Admin()}
	gate := site.CloseGate("events", "NEW.type = 'POLL_OPENED'")
	created := server.Admin().Begin(api.PollCreate, api.PollInput())
	gate.Await()
	posted := server.As("ann").Begin(api.ArticlePost, api.ArticleInput())
	kit.Eventually(t, "the post has committed or waits", func() bool { return api.WaitingForLocks(site) > 1 || site.Count("articles") > 0 })
	assert.Empty(t, log.news())

	gate.Open()
	require.Equal(t, []string{kit.OK, kit.OK}, []string{created().Outcome(), posted().Outcome()})
	assert.Equal(t, "POLL_OPENED ARTICLE_POSTED", log.news())
}

func TestACursorFromBeforeADroppedEventIsRefused(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		log := &reader{Client: server.Admin()}
		var cursors []string
		for range 4 {
			log.news()
			cursors = append(cursors, *log.cursor)
			api.CreatePoll(server)
		}
		server.Stop()
		site.Exec("UPDATE events SET at = at - ? WHERE id <= 2", 31*86400*1000)
		admin := site.Start().Admin()
		kit.Eventually(t, "the old events are dropped", func() bool { return site.Count("events") == 2 })

		for _, cursor := range cursors[:2] {
			refused := admin.Do(listEvents, vars{"after": cursor})
			assert.Equal(t, "BAD_USER_INPUT", refused.Code())
			assert.Contains(t, refused.Message(), "have been dropped")
			api.AssertStoppedWith(t, site.Run("export", "events", "--after", cursor), "have been dropped")
		}
		assert.Equal(t, 2, admin.Must(listEvents, vars{"after": cursors[2]}).Int("events.nodes.#"), "only the cursor's own event is gone")
		assert.Equal(t, 2, admin.Must(listEvents).Int("events.nodes.#"))
	})
}

func TestTheExportEndsWithTheNextCursor(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		export := func(args ...string) (lines []string, cursor string) {
			result := site.Run(append([]string{"export", "events"}, args...)...)
			require.Equal(t, kit.Result{Stdout: result.Stdout}, result)
			lines = strings.Split(strings.TrimSpace(result.Stdout), "\n")
			return lines[:len(lines)-1], gjson.Get(lines[len(lines)-1], "cursor").String()
		}
		_, start := export()
		coupon := shop.Create(vars{"code": "TEN"})
		claim := shop.Spend("TEN", "ann", "order-1", api.USD(50))
		shop.Cancel("ann", "order-1")

		lines, cursor := export("--after", start+"\n")
		require.Len(t, lines, 4)
		listed := shop.Admin().Must(`{ events { nodes { id at redemption { id } } pageInfo { endCursor } } }`)
		assert.Equal(t, listed.Text("events.pageInfo.endCursor"), cursor)
		assert.JSONEq(t, `{"id": `+listed.Get("events.nodes.2.id").Raw+`, "type": "REDEMPTION_REFUNDED", "at": `+listed.Get("events.nodes.2.at").Raw+`,
			"article_id": null, "poll_id": null, "coupon_id": "`+coupon+`", "claim_id": "`+claim.ID+`", "redemption_id": `+listed.Get("events.nodes.2.redemption.id").Raw+`,
			"user_id": "ann", "order_id": "order-1", "change": "-10.00", "currency": "USD"}`, lines[2])

		lines, again := export("--after", cursor)
		assert.Empty(t, lines)
		assert.Equal(t, cursor, again)
		assert.Equal(t, `{"cursor":"`+cursor+`"}`+"\n", api.Download(t, shop.Server, shop.Admin(), "events?after="+cursor).Body)
		assert.Equal(t, 400, api.Download(t, shop.Server, shop.Admin(), "events?after=x").Status)
		api.AssertStoppedWith(t, site.Run("export", "events", "--format", "csv"), "must be jsonl")
	})
}

package events

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const setStatus = `mutation($id: ID!, $status: ArticleStatus!) { articleSetStatus(id: $id, status: $status) { ` + api.RefusalFields + ` } }`

func TestEachChangeOfAnArticleMakesOneEvent(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, ann, log := server.Admin(), server.As("ann"), &reader{Client: server.Admin()}
		link := vars{"link": "https://example.com/a"}
		article := vars{"id": api.PostArticle(ann, link)}
		api.AssertRefused(t, ann.Do(api.ArticlePost, api.ArticleInput(link)), "DUPLICATE_LINK")
		api.PostArticle(admin, vars{"postedAt": "2020-01-01T00:00:00Z"})
		server.As("bob").Must(api.ArticleVote, article)
		assert.Equal(t, "ARTICLE_POSTED", log.news())

		for _, change := range []struct {
			mutation  string
			arguments vars
			want      string
		}{
			{api.ArticleUpdate, vars{"input": vars{"title": "New"}}, "ARTICLE_CHANGED"},
			{api.VoidVotes, api.ByVoters([]string{"bob"}), "VOTES_CHANGED"},
			{api.RestoreVotes, api.ByVoters([]string{"bob"}), "VOTES_CHANGED"},
			{setStatus, vars{"status": "PENDING"}, "ARTICLE_CHANGED"},
			{setStatus, vars{"status": "OPEN"}, "ARTICLE_CHANGED"},
			{api.ArticleRemove, nil, "ARTICLE_CHANGED"},
			{`mutation($id: ID!) { articleRestore(id: $id) { ` + api.RefusalFields + ` } }`, nil, "ARTICLE_CHANGED"},
		} {
			admin.Must(change.mutation, article, change.arguments)
			admin.Do(change.mutation, article, change.arguments)
			page := log.page(nil)
			assert.Equal(t, []string{change.want}, page.Texts("events.nodes.#.type"), change.mutation)
			assert.Equal(t, article["id"], page.Text("events.nodes.0.articleId"))
		}

		file := filepath.Join(t.TempDir(), "articles.csv")
		require.NoError(t, os.WriteFile(file, []byte("title,link,poster,posted_at\nOld,https://example.com/old,ann,2020-01-01T00:00:00Z\n"), 0o600))
		server.Stop()
		require.Zero(t, site.Run("import", "articles", file).Status)
		log.Client = site.Start().Admin()
		assert.Equal(t, 3, site.Count("articles"))
		assert.Empty(t, log.news(), "an import makes none")
	})
}

func TestAnArticleInReviewHasNoEventsUntilItIsOpened(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, ann, log := server.Admin(), server.As("ann"), &reader{Client: server.Admin()}
		board := admin.Must(`mutation { boardCreate(input: {title: "Ideas", reviewFirst: true}) { board { id } } }`).Text("boardCreate.board.id")
		article := vars{"id": api.PostArticle(ann, vars{"board": board})}
		ann.Must(api.ArticleUpdate, article, vars{"input": vars{"title": "Better"}})
		assert.Empty(t, log.news())
		admin.Must(setStatus, article, vars{"status": "OPEN"})
		ann.Must(api.ArticleUpdate, article, vars{"input": vars{"title": "Best"}})
		admin.Must(setStatus, article, vars{"status": "OPEN"})
		assert.Equal(t, "ARTICLE_POSTED ARTICLE_CHANGED ARTICLE_CHANGED", log.news())

		const put = `mutation($board: ID!, $items: [ItemInput!]!) { articlesPut(board: $board, items: $items) { ` + api.RefusalFields + ` } }`
		admin.Must(put, vars{"board": board, "items": []vars{{"key": "a", "title": "A"}, {"key": "b", "title": "B"}}})
		admin.Must(put, vars{"board": board, "items": []vars{{"key": "a", "title": "A"}, {"key": "b", "title": "Bee"}}})
		page := log.page(nil)
		assert.Equal(t, []string{"ARTICLE_POSTED", "ARTICLE_POSTED", "ARTICLE_CHANGED"}, page.Texts("events.nodes.#.type"))
		assert.Equal(t, []string{"A", "Bee", "Bee"}, page.Texts("events.nodes.#.article.title"), "records are as they stand now")
	})
}

func TestEachStageOfAPollMakesOneEvent(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, log := server.Admin(), &reader{Client: server.Admin()}
		poll := api.CreatePoll(server, vars{"draft": true})
		twice := func(mutation string, poll api.Poll) string {
			admin.Must(mutation, vars{"id": poll.ID}, poll.VotesOf("ann"))
			admin.Do(mutation, vars{"id": poll.ID}, poll.VotesOf("ann"))
			return log.news()
		}
		assert.Empty(t, log.news())
		assert.Equal(t, "POLL_OPENED", twice(api.PollOpen, poll))
		server.As("ann").Must(api.PollVote, poll.Ballot(0))
		assert.Equal(t, "VOTES_CHANGED", twice(api.VoidVotes, poll))
		assert.Equal(t, "POLL_CLOSED", twice(api.PollClose, poll))
		assert.Equal(t, "POLL_OPENED", twice(api.PollOpen, poll))
		assert.Equal(t, "POLL_CLOSED", twice(api.PollClose, poll))
		assert.Equal(t, "POLL_FINALIZED", twice(api.PollFinalize, poll))

		assert.Equal(t, "POLL_OPENED POLL_CLOSED POLL_FINALIZED", twice(api.PollClose, api.CreatePoll(server, vars{"secret": true, "voterIds": []string{"ann"}})))
		assert.Equal(t, "POLL_CLOSED", twice(api.PollClose, api.CreatePoll(server, vars{"opensAt": "2090-01-01T00:00:00Z"})))
		assert.Empty(t, twice(api.PollRemove, api.CreatePoll(server, vars{"draft": true})))
		removed := api.CreatePoll(server)
		log.news()
		admin.Must(api.PollRemove, vars{"id": removed.ID})
		assert.Equal(t, `[["POLL_CLOSED","`+removed.ID+`",null]]`, log.page(nil).Get("events.nodes.#.[type,pollId,poll]").Raw)
	})
}

func TestTheClockOpensAndClosesAPollThatNobodyReads(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		tap, now := kit.NewTap(t, "poll"), time.Now()
		tap.SetClock(now)
		server := site.Start(kit.WithHook(tap))
		log := &reader{Client: server.Admin()}
		api.CreatePoll(server, vars{"opensAt": api.FromNow(time.Hour), "closesAt": api.FromNow(3 * time.Hour)})
		assert.Empty(t, log.news())
		tap.AdvanceClock(2 * time.Hour)
		assert.Equal(t, "POLL_OPENED", log.awaitNews(t))
		tap.AdvanceClock(2 * time.Hour)
		assert.Equal(t, "POLL_CLOSED", log.awaitNews(t))
	})
}

func TestACouponsEventsAddUpToItsBooks(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.StartClockedShop(t, site)
		log := &reader{Client: shop.Checkout()}
		coupon := shop.Create(api.PercentOff(10), vars{"code": "TEN", "totalCount": 2, "claimTtlSeconds": 60})
		ann := shop.Claim(coupon, "ann")
		api.AssertRefused(t, shop.As("ann").Do(api.CouponClaim, vars{"id": coupon}), "ALREADY_CLAIMED")
		assert.Equal(t, "CLAIM_CREATED", log.news())

		for range 2 {
			shop.Redeem(ann, "first", api.USD(100))
			shop.Adjust(ann, "first", api.USD("70.05"), "return")
			shop.Apply("TEN", "bob", "second", api.USD(50))
		}
		shop.Cancel("bob", "second")
		shop.Cancel("bob", "second")
		shop.Cancel("cy", "never")
		page := log.page(nil)
		assert.JSONEq(t, `[["REDEMPTION_CREATED","first","10.00"],["REDEMPTION_ADJUSTED","first","-2.99"],["CLAIM_CREATED"],["COUPON_SOLD_OUT"],
			["REDEMPTION_CREATED","second","5.00"],["REDEMPTION_REFUNDED","second","-5.00"],["CLAIM_RELEASED"]]`,
			page.Get("events.nodes.#.[type,redemption.orderId,change.amount]").Raw)
		assert.Equal(t, []string{ann.ID, coupon}, page.Texts("events.nodes.0.[claim.id,coupon.id]"))
		assert.Equal(t, "7.01", shop.Checkout().Must(api.TotalsQuery, vars{"from": shop.At(0), "until": shop.At(time.Hour)}).Text("it.0.discount.amount"))

		shop.Claim(coupon, "cy")
		assert.Equal(t, "CLAIM_CREATED COUPON_SOLD_OUT", log.news())
		shop.AdvanceClock(2 * time.Minute)
		assert.Equal(t, "CLAIM_RELEASED", log.awaitNews(t))
		shop.Update(coupon, vars{"totalCount": 1})
		shop.Update(coupon, vars{"totalCount": 1})
		api.CreatePoll(shop.Server)
		assert.Equal(t, "COUPON_SOLD_OUT", log.news(), "a checkout hears of no poll")

		api.AssertVerified(t, site)
		site.Exec("DELETE FROM events WHERE type = 'REDEMPTION_ADJUSTED'")
		api.AssertDifferences(t, site, "redemption 1: its events add up to 1000, which is not its discount")
	})
}

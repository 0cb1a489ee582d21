package polls

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	family  = "👨\u200d👩\u200d👧"
	england = "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"
	wales   = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
)

func TestTextThatShowsNothingIsRefusedInEveryField(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		admin := shop.Admin()
		article, poll, coupon := api.PostArticle(admin), api.CreatePoll(shop.Server), shop.Create()
		claim := shop.Claim(coupon, "alice")
		for _, blank := range []string{"\u200e", "\u2800", "\u3164", "\u200d", "\ufe0f", "\u00ad", "\x07", "\u2060 \u202e\n\U000e0041"} {
			assertBlank := func(reply *kit.Reply, field ...string) {
				t.Helper()
				api.AssertRefused(t, reply, "INVALID", field...)
				assert.Contains(t, reply.Message(), "must not be blank", "%q", blank)
			}
			assertBlank(admin.Do(api.ArticlePost, api.ArticleInput(vars{"title": blank})), "input", "title")
			assertBlank(admin.Do(api.ArticlePost, api.ArticleInput(vars{"groups": []string{blank}})), "input", "groups", "0")
			assertBlank(admin.Do(api.ArticleUpdate, vars{"id": article, "input": vars{"title": blank}}), "input", "title")
			assertBlank(admin.Do(api.PollCreate, api.PollInput(vars{"question": blank})), "input", "question")
			assertBlank(admin.Do(api.PollCreate, api.PollInput(api.Labelled("A", blank))), "input", "options", "1", "label")
			assertBlank(admin.Do(api.PollUpdate, vars{"id": poll.ID, "input": vars{"question": blank}}), "input", "question")
			assertBlank(admin.Do(api.PollUpdate, vars{"id": poll.ID, "input": api.Labelled("A", blank)}), "input", "options", "1", "label")
			assertBlank(admin.Do(api.CouponCreate, api.CouponInput(vars{"name": blank})), "input", "name")
			assertBlank(shop.Update(coupon, vars{"name": blank}), "input", "name")
			assertBlank(shop.Redeem(claim, blank, api.USD("20")), "orderId")
			assertBlank(admin.Do(`mutation($id: ID!, $reason: String!) { votesVoid(filter: {pollId: $id}, atMost: 1, reason: $reason) { `+api.RefusalFields+` } }`,
				vars{"id": poll.ID, "reason": blank}), "reason")
		}
	})
}

func TestInvisibleCharactersBesideVisibleOnesStay(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		admin := site.Start().Admin()
		texts := []string{family, wales, "❤\ufe0f", "می\u200cخواهم", "അവന്\u200d", "\u200fשלום!\u200f", "⠁\u2800⠃", "\u06dd"}
		assert.Equal(t, texts, admin.Must(api.PollCreate, api.PollInput(api.Labelled(texts...))).Texts("pollCreate.poll.options.#.label"))
		assert.Equal(t, family, admin.Must(api.ArticlePost, api.ArticleInput(vars{"title": " " + family})).Text("articlePost.article.title"))
	})
}

func TestOptionsThatLookTheSameAreRefused(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, poll := server.Admin(), api.CreatePoll(server)
		for _, pair := range [][2]string{
			{"Tea", "Tea"}, {"Tea", " Tea\n"}, {"Tea", "Tea\u200e"}, {"Tea", "T\u200dea"}, {"Tea", "Tea\u2800"}, {"Tea", "Ｔｅａ"},
			{"Green tea", "Green \u00a0tea"}, {"Café", "Cafe\u0301"}, {"❤", "❤\ufe0f"}, {"茶", "茶\u200d"}, {"ガム", "ｶﾞﾑ"},
		} {
			options := api.Labelled(pair[0], "Coffee", pair[1])
			api.AssertRefused(t, admin.Do(api.PollCreate, api.PollInput(options)), "INVALID", "input", "options", "2", "label")
			api.AssertRefused(t, admin.Do(api.PollUpdate, vars{"id": poll.ID, "input": options}), "INVALID", "input", "options", "2", "label")
		}
		pictured := admin.Do(api.PollCreate, api.PollInput(vars{"options": []vars{
			{"label": "Tea", "imageUrl": "https://example.com/1.png"}, {"label": "Tea", "imageUrl": "https://example.com/2.png"},
		}}))
		assert.Equal(t, `input.options.1.label is "Tea", the same as an earlier option`, pictured.Message())
		assert.Equal(t, []string{"A", "B", "C"}, poll.Read(admin).Texts("poll.options.#.label"))

		admin.Must(api.PollCreate, api.PollInput(api.Labelled(
			"userId", "userID", "resume", "résumé", "10²", "102", "a part", "apart", "C", "C++", "👍", "👍🏽",
			family, "👨👩👧", england, wales, "می\u200cخواهم", "میخواهم", "葛", "葛\U000e0100", "⠁\u2800⠃", "⠁⠃",
		)))
	})
}

package operations

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAnExportKeepsUsersTextAsText(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.CreatePoll(server, vars{"maxChoices": 2, "options": []vars{{"label": "-A"}, {"label": "B, \"b\""}}})
		assert.Equal(t, []string{}, api.Exported(t, site, "votes", "--poll", poll.ID)["id"])
		voters := []string{"=1+1", "+1", "@SUM(A1)", "a;=1+1", "＝1", "ann-lee@example.com"}
		for _, voter := range voters {
			server.As(voter).Must(api.PollVote, poll.Ballot(0, 1))
		}
		server.Admin().Must(api.VoidVotes, poll.Filter(vars{"voterIds": []string{"=1+1"}}), vars{"reason": "=bots"})

		columns := api.Exported(t, site, "votes", "--poll", " "+strings.ToUpper(poll.ID)+"\r\n")
		assert.Equal(t, []string{"'=1+1", "'+1", "'@SUM(A1)", "a;'=1+1", "'＝1", "ann-lee@example.com"}, columns["voter_id"])
		assert.Equal(t, []string{"VOIDED", "'=bots", "'-A|B, \"b\"", "127.0.0.1", "COUNTED"},
			[]string{columns["status"][0], columns["void_reason"][0], columns["option_labels"][0], columns["ip"][0], columns["status"][1]})
		lines := site.Run("export", "votes", "--poll", poll.ID, "--format", "JSONL").Stdout
		assert.Equal(t, `["`+strings.Join(voters, `","`)+`"]`, gjson.Get(lines, "..#.voter_id").Raw)
		assert.Equal(t, `[false,["-A","B, \"b\""],null]`, gjson.Get(lines, "..1.[guest,option_labels,void_reason]").Raw)
	})
}

func TestExportsOfArticlesAndCoupons(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		s := api.Populate(site)
		other := api.Shop{Server: s.Server}.Create()
		claim := api.Shop{Server: s.Server}.Claim(other, "dave")
		api.Shop{Server: s.Server}.Redeem(claim, "o2", api.USD("6"))
		api.Shop{Server: s.Server}.Refund(claim, "o2")
		s.As("bob").Must(api.ArticleUnvote, vars{"id": s.Article})
		s.Admin().Must(api.ArticleRemove, vars{"id": s.Article})

		assert.Equal(t, []string{"COUNTED", "WITHDRAWN"}, api.Exported(t, site, "votes", "--article", s.Article)["status"])
		assert.Equal(t, []string{"o1", "", ""}, api.Exported(t, site, "claims")["order_id"])
		assert.Equal(t, []string{"dave"}, api.Exported(t, site, "claims", "--coupon", other)["user_id"])
		redemptions := api.Exported(t, site, "redemptions")
		assert.Equal(t, []string{"40.00", "0.00"}, redemptions["total"])
		assert.Empty(t, redemptions["refunded_at"][0])
		assert.NotEmpty(t, redemptions["refunded_at"][1])

		api.AssertStoppedWith(t, site.Run("export", "votes"), "--poll or --article")
		api.AssertStoppedWith(t, site.Run("export", "votes", "--poll", "nope"), `no poll "nope"`)
		api.AssertStoppedWith(t, site.Run("export", "votes", "--article", "x"), `no article "x"`)
		api.AssertStoppedWith(t, site.Run("export", "claims", "--coupon", "x"), `no coupon "x"`)
		api.AssertStoppedWith(t, site.Run("export", "claims", "--format", "xml"), "csv, jsonl or xlsx")
	})
}

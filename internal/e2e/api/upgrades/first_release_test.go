package upgrades

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

// What the release stored, and so what these tests expect, is set out in record_test.go.

func TestWhatTheReleaseStoredOpensWhole(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		startUpgraded(site, loadStored(t, site, firstRelease)).assertWhole(t, site)
	})
}

func TestWhatTheReleaseStoredEmbeddedCanBeCopiedAfterTheUpgrade(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	to.Unmigrated()
	release := loadStored(t, from, firstRelease)
	startUpgraded(from, release).Stop()
	copied := from.Run("copy", "--to", to.Settings.DatabaseURL)
	require.Zero(t, copied.Status, copied.Stderr)
	startUpgraded(to, release).assertWhole(t, to)
}

func (u upgraded) assertWhole(t *testing.T, site *kit.Site) {
	api.AssertVerified(t, site)
	u.assertReadsAsTheRelease(t, site)
	u.assertCreatesRepeat(t)
	u.assertArticleRules(t)
	u.assertBallotRules(t)
	u.assertClosedPollRules(t)
	u.assertClaimRules(t)
	u.assertRedemptionRules(t)
	u.assertExpiredCouponRules(t)
	u.assertNewRecordsComeAfterTheOld(t)
	api.AssertVerified(t, site)
}

func (u upgraded) assertCreatesRepeat(t *testing.T) {
	admin, single := u.Admin(), u.poll("single").ID
	assert.Equal(t, single, admin.Must(api.PollCreate, plainPollCreate()).Text("pollCreate.poll.id"))
	assert.Equal(t, u.poll("several").ID, admin.Must(api.PollCreate, keyedPollCreate).Text("pollCreate.poll.id"))
	assert.Equal(t, u.coupon("gated"), admin.Must(api.CouponCreate, gatedCouponCreate(single)).Text("couponCreate.coupon.id"))
	assert.Equal(t, u.coupon("several"), admin.Must(api.CouponCreate, keyedCouponCreate).Text("couponCreate.coupon.id"))
	api.AssertRefused(t, admin.Do(api.PollCreate, api.PollInput(), vars{"key": "several"}), "CONFLICT")
	api.AssertRefused(t, admin.Do(api.CouponCreate, api.CouponInput(), vars{"key": "several"}), "CONFLICT")
	api.AssertRefused(t, admin.Do(api.CouponCreate, api.CouponInput(vars{"code": "several-1"})), "CODE_TAKEN")
	api.AssertRefused(t, admin.Do(api.ArticlePost, api.ArticleInput(vars{"link": "https://EXAMPLE.com/open#top"})), "DUPLICATE_LINK")
}

func (u upgraded) assertArticleRules(t *testing.T) {
	open := vars{"id": storedArticles.open}
	api.AssertRefused(t, u.As("alice").Do(api.ArticleVote, open), "OWN_ARTICLE")
	api.AssertRefused(t, u.As("alice").Do(api.ArticleUnvote, open), "OWN_ARTICLE")
	for _, user := range []string{"bob", "voided", "returned"} {
		api.AssertRefused(t, u.As(user).Do(api.ArticleVote, open), "ALREADY_VOTED")
	}
	api.AssertRefused(t, u.As("voided").Do(api.ArticleUnvote, open), "NOT_VOTED")
	api.AssertRefused(t, u.As("withdrawn").Do(api.ArticleUnvote, open), "NOT_VOTED")
	assert.Equal(t, 4, u.As("withdrawn").Must(api.ArticleVote, open).Int("articleVote.article.votes"))
	assert.Equal(t, 3, u.As("returned").Must(api.ArticleUnvote, open).Int("articleUnvote.article.votes"))
	assert.Equal(t, 1, api.VotesChanged(u.Server, api.RestoreVotes, vars{"filter": vars{"articleId": storedArticles.open}}))
	assert.Equal(t, 4, u.Anonymous().Must(api.ArticleQuery, open).Int("article.votes"))
	assert.Equal(t, 3, u.As("voided").Must(api.ArticleUnvote, open).Int("articleUnvote.article.votes"))

	expired, removed := vars{"id": storedArticles.expired}, vars{"id": storedArticles.removed}
	api.AssertRefused(t, u.As("newcomer").Do(api.ArticleVote, expired), "VOTING_CLOSED")
	api.AssertRefused(t, u.As("bob").Do(api.ArticleVote, expired), "ALREADY_VOTED")
	api.AssertRefused(t, u.As("bob").Do(api.ArticleUnvote, expired), "VOTING_CLOSED")
	assert.True(t, u.Anonymous().Must(api.ArticleQuery, removed).IsNull("article"))
	api.AssertRefused(t, u.As("newcomer").Do(api.ArticleVote, removed), "NOT_FOUND")
	api.AssertRefused(t, u.As("bob").Do(api.ArticleVote, removed), "ALREADY_VOTED")
	api.AssertRefused(t, u.As("alice").Do(api.ArticleVote, removed), "OWN_ARTICLE")
}

func (u upgraded) assertNewRecordsComeAfterTheOld(t *testing.T) {
	admin := u.Admin()
	api.AssertRefused(t, admin.Do(api.ArticlePost, api.ArticleInput(vars{"link": "https://example.com/removed"})), "DUPLICATE_LINK")
	assert.Equal(t, "4", api.PostArticle(admin), "a removed article keeps its id")
	poll, coupon := api.CreatePoll(u.Server), u.Create()
	assert.Equal(t, poll.ID, admin.Must(storedQueries["polls"]).Text("polls.nodes.0.id"))
	assert.Equal(t, coupon, admin.Must(storedQueries["coupons"]).Text("coupons.nodes.0.id"))
	assert.Equal(t, coupon, admin.Must(storedQueries["audit"]).Text("auditLog.nodes.0.targetId"))

	assertAbove := func(id, export string) {
		t.Helper()
		number, err := strconv.ParseInt(id, 10, 64)
		require.NoError(t, err)
		old := gjson.GetBytes(u.release[export], "id").Array()
		assert.Greater(t, number, old[len(old)-1].Int(), export)
	}
	assertAbove(u.As("last").Must(api.PollVote, poll.Ballot(0)).Text("pollVote.ballot.id"), "export votes --poll "+u.poll("finalized").ID)
	claim := u.Claim(coupon, "last")
	assertAbove(claim.ID, "export claims")
	assertAbove(u.Redeem(claim, "last", api.USD("50")).Text("couponRedeem.redemption.id"), "export redemptions")
	// Votes are listed by id, so the one that was cast after the upgrade must come last.
	assert.Equal(t, []string{"alice", "bob", "withdrawn", "voided", "returned", "returned", "withdrawn"},
		admin.Must(api.VotesQuery, vars{"filter": vars{"articleId": storedArticles.open}}).Texts("votes.nodes.#.voterId"))
}

package users

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// Each letter is one kind of caller: anonymous, guest, user, observer, checkout, moderator, admin, display.
// y lets it through, U is UNAUTHENTICATED and F is FORBIDDEN.
const (
	everyone     = "yyyyyyyy"
	signedIn     = "UFyyyyyF"
	voters       = "UyyFyyyF"
	participants = "UFyFyyyF"
	staffAndShop = "UFFyyFyF"
	staffOnly    = "UFFyFFyF"
	overseers    = "UFFyFyyF"
	moderators   = "UFFFFyyF"
	shopAndAdmin = "UFFFyFyF"
	adminOnly    = "UFFFFFyF"
	anyVoter     = `filter: {voterIds: ["nobody"]}`
	anyArticle   = `filter: {articleId: 1, voterIds: []}`
	anyFilter    = `filter: {pollId: "POLL"}`
	anySubtotal  = `subtotal: {amount: "5", currency: "USD"}`
	anyLimit     = `, atMost: 0, reason: "r")`
)

var correctors = map[string]string{`(` + anyFilter + anyLimit: adminOnly, `(` + anyArticle + anyLimit: moderators, `(` + anyVoter + anyLimit: moderators}

// permissions has the arguments to call each field with, and who may.
var permissions = map[string]map[string]string{
	"Query.viewer":           {``: everyone},
	"Query.captcha":          {``: everyone},
	"Query.voids":            {`(targetId: "POLL")`: staffOnly, `(targetId: 1)`: overseers, ``: overseers},
	"Query.signInUrl":        {``: everyone},
	"Query.article":          {`(id: 1)`: everyone},
	"Query.articles":         {``: everyone, `(removed: true)`: overseers, `(removed: true, poster: "owner")`: overseers, `(votedByViewer: true)`: signedIn},
	"Query.groups":           {``: everyone},
	"Query.board":            {`(id: "main")`: everyone},
	"Query.boards":           {``: overseers},
	"Query.bans":             {``: overseers},
	"Query.usersLike":        {`(userId: "owner")`: overseers},
	"Query.passes":           {``: staffOnly},
	"Query.poll":             {`(id: "POLL")`: everyone},
	"Query.polls":            {``: everyone, `(search: "x")`: staffOnly},
	"Query.roll":             {`(id: "x")`: staffOnly},
	"Query.rolls":            {``: staffOnly},
	"Query.show":             {`(code: "SHOW")`: everyone},
	"Query.showById":         {`(id: "x")`: staffOnly},
	"Query.shows":            {``: staffOnly},
	"Query.site":             {``: everyone},
	"Query.events":           {``: staffAndShop, `(types: [CLAIM_CREATED, ARTICLE_POSTED])`: staffOnly},
	"Query.webhook":          {``: staffOnly},
	"Query.coupon":           {`(id: "COUPON")`: everyone},
	"Query.couponByCode":     {`(code: "x")`: signedIn},
	"Query.singleUseCode":    {`(code: "x")`: signedIn},
	"Query.coupons":          {``: everyone, `(search: "x")`: staffOnly},
	"Query.claims":           {``: signedIn, `(userId: "owner")`: staffAndShop},
	"Query.couponQuotes":     {`(` + anySubtotal + `)`: signedIn, `(userId: "owner", ` + anySubtotal + `)`: staffAndShop},
	"Query.couponCheck":      {`(code: "x", ` + anySubtotal + `)`: signedIn, `(code: "x", userId: "owner", ` + anySubtotal + `)`: shopAndAdmin},
	"Query.redemptions":      {``: staffAndShop},
	"Query.redemptionTotals": {`(from: "2020-01-01T00:00:00Z", until: "2021-01-01T00:00:00Z")`: staffAndShop},
	"Query.votes": {
		`(` + anyFilter + `)`: staffOnly, `(filter: {articleId: 1, network: "192.0.2.1"})`: staffOnly,
		`(` + anyArticle + `)`: overseers, `(` + anyVoter + `)`: overseers,
	},
	"Query.voteSources": {`(` + anyFilter + `)`: staffOnly, `(` + anyArticle + `)`: staffOnly},
	"Query.auditLog":    {``: staffOnly},

	"Mutation.guestSignIn": {``: everyone},
	"Mutation.articlePost": {
		`(input: {title: "t", link: "https://example.com"})`:                                   participants,
		`(input: {title: "t", link: "https://example.com", postedAt: "2020-01-01T00:00:00Z"})`: adminOnly,
		`(input: {title: "t", link: "https://example.com", poster: "owner"})`:                  adminOnly,
		`(input: {title: "t", link: "https://example.com", posterName: "Ann"})`:                adminOnly,
		`(input: {title: "t", link: "https://example.com", votes: 2})`:                         adminOnly,
	},
	"Mutation.articleVote":      {`(id: 1)`: participants},
	"Mutation.articleUnvote":    {`(id: 1)`: participants},
	"Mutation.articleUpdate":    {`(id: 1, input: {})`: moderators, `(id: 99, input: {})`: voters},
	"Mutation.articleRemove":    {`(id: 2)`: moderators},
	"Mutation.articleUnlock":    {`(id: 99)`: moderators},
	"Mutation.articleRestore":   {`(id: 99)`: moderators},
	"Mutation.articleSetStatus": {`(id: 99, status: DONE)`: moderators},
	"Mutation.articlesPut":      {`(board: "main", items: [])`: moderators},
	"Mutation.boardCreate":      {`(input: {title: "t"})`: adminOnly},
	"Mutation.boardUpdate":      {`(id: "x", input: {})`: adminOnly},
	"Mutation.boardRemove":      {`(id: "x")`: adminOnly},
	"Mutation.userBan":          {`(userId: "", reason: "r")`: moderators},
	"Mutation.userUnban":        {`(userId: "")`: moderators},
	"Mutation.userErase":        {`(userId: "")`: adminOnly},
	"Mutation.tokensRevoke":     {`(userId: "")`: adminOnly},
	"Mutation.passesCreate":     {`(holders: [], idempotencyKey: "k")`: adminOnly},
	"Mutation.passSignIn":       {`(code: "x")`: everyone},
	"Mutation.pollCreate":       {`(input: {question: "q", options: []})`: adminOnly},
	"Mutation.pollUpdate":       {`(id: "POLL", input: {})`: adminOnly},
	"Mutation.pollOpen":         {`(id: "POLL")`: adminOnly},
	"Mutation.pollClose":        {`(id: "POLL")`: adminOnly},
	"Mutation.pollFinalize":     {`(id: "POLL")`: adminOnly},
	"Mutation.pollRemove":       {`(id: "none")`: adminOnly},
	"Mutation.pollVote":         {`(id: "POLL", optionIds: [])`: voters},
	"Mutation.rollCreate":       {`(input: {name: "n", members: []})`: adminOnly},
	"Mutation.rollUpdate":       {`(id: "x", input: {})`: adminOnly},
	"Mutation.rollRemove":       {`(id: "x")`: adminOnly},
	"Mutation.showCreate":       {`(input: {title: "t"})`: adminOnly},
	"Mutation.showUpdate":       {`(id: "x", input: {})`: adminOnly},
	"Mutation.showPresent":      {`(id: "x", pollId: "POLL")`: adminOnly, `(id: "x", articleId: 1)`: moderators, `(id: "x")`: moderators},
	"Mutation.showEnd":          {`(id: "x")`: adminOnly},
	"Mutation.showCopy":         {`(id: "x", idempotencyKey: "k")`: adminOnly},
	"Mutation.webhookTest":      {``: adminOnly},
	"Mutation.webhookRetry":     {``: adminOnly},
	"Mutation.siteUpdate":       {`(input: {})`: adminOnly},
	"Mutation.showRemove":       {`(id: "x")`: adminOnly},
	"Mutation.couponCreate":     {`(input: {name: "n", currency: "USD", endsAt: "2040-01-01T00:00:00Z", totalCount: 1})`: adminOnly},
	"Mutation.couponUpdate":     {`(id: "COUPON", input: {})`: adminOnly},
	"Mutation.couponClaim":      {`(id: "COUPON")`: participants},
	"Mutation.couponRedeem": {
		`(claimId: 1, orderId: "o", ` + anySubtotal + `)`:                  participants,
		`(claimId: 1, orderId: "o", userId: "owner", ` + anySubtotal + `)`: shopAndAdmin,
	},
	"Mutation.couponRefund":      {`(claimId: 1, orderId: "o")`: shopAndAdmin},
	"Mutation.couponApply":       {`(code: "x", userId: "owner", orderId: "o", ` + anySubtotal + `)`: shopAndAdmin},
	"Mutation.orderRefund":       {`(userId: "owner", orderId: "o")`: shopAndAdmin},
	"Mutation.redemptionAdjust":  {`(claimId: 1, orderId: "o", idempotencyKey: "k", ` + anySubtotal + `)`: shopAndAdmin},
	"Mutation.couponCodesCreate": {`(id: "COUPON", count: 1, idempotencyKey: "k")`: adminOnly},
	"Mutation.votesVoid":         correctors,
	"Mutation.votesRestore":      correctors,

	"Subscription.liveArticles": {`(ids: [1])`: everyone},
	"Subscription.liveRanking":  {``: everyone},
	"Subscription.livePoll":     {`(id: "POLL")`: everyone},
	"Subscription.liveShow":     {`(code: "SHOW")`: everyone},
	"Subscription.liveCoupon":   {`(id: "COUPON")`: everyone},
	"Subscription.liveClaims":   {``: signedIn},
	"Subscription.liveCoupons":  {``: everyone},

	"Poll.timeline":         {``: staffOnly},
	"Poll.nonVoters":        {``: staffOnly},
	"Poll.voterIds":         {``: staffOnly},
	"Poll.voidedCount":      {``: staffOnly},
	"Show.polls":            {``: staffOnly},
	"Show.participantCount": {``: staffOnly},
	"Coupon.claims":         {``: staffOnly},
	"Coupon.codes":          {``: staffOnly},
}

// waysIn has, for each type in the table, the operations that reach a field of it at %.
var waysIn = map[string][]string{
	"Query":        {`{ % }`},
	"Mutation":     {`mutation { % }`},
	"Subscription": {`subscription { % }`},
	"Poll":         {`{ poll(id: "POLL") { % } }`, `subscription { livePoll(id: "POLL") { % } }`},
	"Show":         {`{ show(code: "SHOW") { % } }`, `subscription { liveShow(code: "SHOW") { % } }`},
	"Coupon":       {`{ coupon(id: "COUPON") { % } }`, `subscription { liveCoupon(id: "COUPON") { % } }`},
}

func TestThePermissionTableHasEveryRootAndStaffField(t *testing.T) {
	schema := api.Schema(t)
	var guarded []string
	for _, object := range schema.Types {
		for _, field := range object.Fields {
			root := object == schema.Query || object == schema.Mutation || object == schema.Subscription
			if (root || strings.Contains(field.Description, "Staff")) && !strings.HasPrefix(field.Name, "__") {
				guarded = append(guarded, object.Name+"."+field.Name)
			}
		}
	}
	assert.ElementsMatch(t, guarded, slices.Collect(maps.Keys(permissions)))
}

func TestWhoMayUseEachField(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		api.PostArticle(server.As("owner"))
		api.PostArticle(server.As("owner"))
		ids := strings.NewReplacer("POLL", api.CreatePoll(server).ID, "SHOW", api.CreateShow(server).Code, "COUPON", api.Shop{Server: server}.Create())
		callers := []*kit.Client{
			server.Anonymous(), server.Guest(), server.As("user"),
			server.As("auditor", identity.Observer), server.As("till", identity.Checkout), server.As("mod", identity.Moderator),
			server.Admin(), server.As("overlay", identity.Display),
		}
		for name, calls := range permissions {
			object, field, _ := strings.Cut(name, ".")
			for arguments, want := range calls {
				for _, way := range waysIn[object] {
					selection := field + arguments + " { __typename }"
					if slices.Contains([]string{"signInUrl", "usersLike", "voterIds", "voidedCount", "participantCount"}, field) {
						selection = field + arguments
					}
					operation := ids.Replace(strings.Replace(way, "%", selection, 1))
					assert.Equal(t, want, admissions(callers, operation), operation)
				}
			}
		}
	})
}

func admissions(callers []*kit.Client, operation string) (letters string) {
	for _, caller := range callers {
		var reply *kit.Reply
		if strings.HasPrefix(operation, "subscription") {
			reply = caller.Watch(operation).Next()
		} else {
			reply = caller.Do(operation)
		}
		letter, known := map[string]string{kit.OK: "y", "UNAUTHENTICATED": "U", "FORBIDDEN": "F"}[reply.Outcome()]
		if !known {
			letter = reply.Body
		}
		letters += letter
	}
	return letters
}

func TestAUserMayPostThirtyArticlesAnHour(t *testing.T) {
	server := kit.Embedded(t).Start()
	api.AssertRefused(t, server.As("alice").Do(api.ArticlePost, api.ArticleInput(vars{"title": ""})), "INVALID")
	post := func(poster *kit.Client) map[string]int {
		return api.AtOnce(32, func(int) *kit.Reply { return poster.Do(api.ArticlePost, api.ArticleInput()) })
	}
	assert.Equal(t, map[string]int{kit.OK: 30, "RATE_LIMITED": 2}, post(server.As("alice")))
	assert.Equal(t, map[string]int{kit.OK: 32}, post(server.Admin()))
}

package users

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestEachProvidersMarkMakesAGuestWhicheverKeySignedIt(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	keys := trustKeyServer(t, site)
	server := site.Start()
	nhost := func(anonymous string) vars {
		return vars{"https://hasura.io/jwt/claims": vars{"x-hasura-user-is-anonymous": anonymous}}
	}
	for _, pair := range []struct{ anonymous, signedUp vars }{
		{vars{"is_anonymous": true}, vars{"is_anonymous": false}},
		{vars{"isAnonymous": true}, vars{"isAnonymous": false}},
		{vars{"firebase": vars{"sign_in_provider": "anonymous"}}, vars{"firebase": vars{"sign_in_provider": "custom"}}},
		{vars{"amr": []string{"unauthenticated"}}, vars{"amr": []string{"authenticated", "accounts.google.com"}}},
		{nhost("true"), nhost("false")},
	} {
		for guest, claims := range map[string]vars{"true": pair.anonymous, "false": pair.signedUp} {
			for _, token := range []string{keys.sign(claims), signHS256(t, kit.Secret, claims)} {
				assert.Equal(t, guest, server.WithToken(token).Must(whoAmI).Get("viewer.guest").Raw, claims)
			}
		}
	}
}

func TestAnAnonymousUserIsAGuestAndStaysOneVoterAfterSigningUp(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		keys := followRecipe(t, site, "Supabase")
		server := site.Start()
		anonymous, signedUp := server.WithToken(keys.sign(supabaseAnonymous)), server.WithToken(keys.sign(supabaseUser))
		forUsers, forAll := api.CreatePoll(server), api.CreatePoll(server, vars{"allowGuests": true, "resultsVisibility": "AFTER_VOTE"})

		api.AssertRefused(t, anonymous.Do(api.PollVote, forUsers.Ballot(0)), "SIGN_IN_REQUIRED")
		assert.Zero(t, forUsers.Read(anonymous).Int("poll.viewerBallotsLeft"))
		api.AssertRefused(t, anonymous.Do(api.ArticlePost, api.ArticleInput()), "FORBIDDEN")
		api.AssertRefused(t, anonymous.Do(api.ArticleVote, vars{"id": api.PostArticle(server.Admin())}), "FORBIDDEN")
		api.AssertRefused(t, anonymous.Do(api.CouponClaim, vars{"id": api.Shop{Server: server}.Create()}), "FORBIDDEN")
		signedUp.Must(api.PollVote, forUsers.Ballot(0))

		ballot := anonymous.Must(api.PollVote, forAll.Keyed("first", 1)).Text("pollVote.ballot.id")
		for range 2 {
			for _, voter := range []*kit.Client{anonymous, signedUp} {
				api.AssertRefused(t, voter.Retry(api.PollVote, forAll.Ballot(0)), "ALREADY_VOTED")
				assert.Equal(t, ballot, voter.Retry(api.PollVote, forAll.Keyed("first", 1)).Text("pollVote.ballot.id"))
				assert.Equal(t, ballot, forAll.Read(voter).Text("poll.viewerBallot.id"))
				assert.Equal(t, []int{0, 1, 0}, voter.Watch(api.PollWatch, vars{"id": forAll.ID}).Next().Ints("livePoll.options.#.votes"))
			}
			site.FlushRedis()
		}
		assert.Equal(t, kit.OK, server.WithToken(keys.sign(claimsWith(supabaseAnonymous, vars{"sub": "bob"}))).Retry(api.PollVote, forAll.Ballot(0)).Outcome())
	})
}

func TestAnAnonymousBallotUnlocksACouponOnlyForItsOwnVoter(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		keys := followRecipe(t, site, "Firebase")
		shop := api.Shop{Server: site.Start()}
		anonymous, signedUp := shop.WithToken(keys.sign(firebaseAnonymous)), shop.WithToken(keys.sign(firebaseUser))
		poll := api.CreatePoll(shop.Server, vars{"allowGuests": true})
		id := shop.Create(vars{"requiresPollId": poll.ID})
		offer := vars{"id": id, "guest": anonymous.Token}

		api.AssertRefused(t, signedUp.Do(api.CouponClaim, offer), "NOT_ELIGIBLE")
		anonymous.Must(api.PollVote, poll.Ballot(0))
		lent := shop.As("bob").Do(api.CouponClaim, offer)
		api.AssertRefused(t, lent, "INVALID", "guestToken")
		assert.Contains(t, lent.Message(), "another anonymous user's")

		signedUp.Must(api.CouponClaim, offer)
		api.AssertRefused(t, signedUp.Do(api.CouponClaim, vars{"id": id}), "ALREADY_CLAIMED")
		api.AssertRefused(t, shop.As("bob").Do(api.CouponClaim, offer), "INVALID", "guestToken")
		assert.Equal(t, []int{100, 99, 0}, shop.Counts(id))
	})
}

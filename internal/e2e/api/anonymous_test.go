package api

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
		forUsers, forAll := createPoll(server), createPoll(server, vars{"allowGuests": true, "resultsVisibility": "AFTER_VOTE"})

		assertRefused(t, anonymous.Do(pollVote, forUsers.ballot(0)), "SIGN_IN_REQUIRED")
		assert.Zero(t, forUsers.read(anonymous).Int("poll.viewerBallotsLeft"))
		assertRefused(t, anonymous.Do(articlePost, articleInput()), "FORBIDDEN")
		assertRefused(t, anonymous.Do(articleVote, vars{"id": postArticle(server.Admin())}), "FORBIDDEN")
		assertRefused(t, anonymous.Do(couponClaim, vars{"id": shop{server}.create()}), "FORBIDDEN")
		signedUp.Must(pollVote, forUsers.ballot(0))

		ballot := anonymous.Must(pollVote, forAll.keyed("first", 1)).Text("pollVote.ballot.id")
		for range 2 {
			for _, voter := range []*kit.Client{anonymous, signedUp} {
				assertRefused(t, voter.Insist(pollVote, forAll.ballot(0)), "ALREADY_VOTED")
				assert.Equal(t, ballot, voter.Insist(pollVote, forAll.keyed("first", 1)).Text("pollVote.ballot.id"))
				assert.Equal(t, ballot, forAll.read(voter).Text("poll.viewerBallot.id"))
				assert.Equal(t, []int{0, 1, 0}, voter.Watch(pollWatch, vars{"id": forAll.id}).Next().Ints("livePoll.options.#.votes"))
			}
			site.FlushRedis()
		}
		assert.Equal(t, kit.OK, server.WithToken(keys.sign(claimsWith(supabaseAnonymous, vars{"sub": "bob"}))).Insist(pollVote, forAll.ballot(0)).Outcome())
	})
}

func TestAnAnonymousBallotUnlocksACouponOnlyForItsOwnVoter(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		keys := followRecipe(t, site, "Firebase")
		shop := shop{site.Start()}
		anonymous, signedUp := shop.WithToken(keys.sign(firebaseAnonymous)), shop.WithToken(keys.sign(firebaseUser))
		poll := createPoll(shop.Server, vars{"allowGuests": true})
		id := shop.create(vars{"requiresPollId": poll.id})
		offer := vars{"id": id, "guest": anonymous.Token}

		assertRefused(t, signedUp.Do(couponClaim, offer), "NOT_ELIGIBLE")
		anonymous.Must(pollVote, poll.ballot(0))
		lent := shop.As("bob").Do(couponClaim, offer)
		assertRefused(t, lent, "INVALID", "guestToken")
		assert.Contains(t, lent.Message(), "another anonymous user's")

		signedUp.Must(couponClaim, offer)
		assertRefused(t, signedUp.Do(couponClaim, vars{"id": id}), "ALREADY_CLAIMED")
		assertRefused(t, shop.As("bob").Do(couponClaim, offer), "INVALID", "guestToken")
		assert.Equal(t, []int{100, 99, 0}, shop.books(id))
	})
}

func TestABallotThatTheReleaseTookFromAnAnonymousUserStaysSpent(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Unmigrated()
		keys := followRecipe(t, site, "Supabase")
		release := site.LaunchCommit(kit.FirstRelease).AwaitReady()
		poll := openYesNoPoll(release.Admin())
		assert.Equal(t, kit.OK, poll.vote(release.WithToken(keys.sign(supabaseAnonymous))))
		release.Kill()

		server := site.Start()
		for _, claims := range []vars{supabaseAnonymous, supabaseUser} {
			assert.Equal(t, "ALREADY_VOTED", poll.vote(server.WithToken(keys.sign(claims))))
		}
		assert.Equal(t, 1, poll.ballots(server.Admin()))
	})
}

package users

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

func usersLike(reader *kit.Client, id string) []string {
	return reader.Must(`query($user: ID!) { usersLike(userId: $user) }`, api.UserID(id)).Texts("usersLike")
}

func TestUsersLikeFindsOtherLetterCasesAndPrefixes(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		admin, moderator, poll := shop.Admin(), shop.As("mod", identity.Moderator), api.CreatePoll(shop.Server)
		pseudonym := shop.As("ann@example.com").Must(api.ArticlePost, api.ArticleInput()).Text("articlePost.article.poster")
		for _, voter := range []string{"ANN@example.com", "joann@example.com", "Émile", "èmile", `a_%\`, `ab%\`} {
			shop.As(voter).Must(api.PollVote, poll.Ballot(0))
		}
		shop.Create(vars{"code": "TENOFF"})
		shop.Spend("TENOFF", "guest:ann@example.com", "1", api.USD("50"))
		api.CreatePoll(shop.Server, vars{"voterIds": []string{"auth0|Ann@Example.com"}})

		assert.Equal(t, []string{"ANN@example.com", "ann@example.com", "auth0|Ann@Example.com", "guest:ann@example.com"}, usersLike(admin, " Ann@example.com\n"))
		assert.Equal(t, []string{"guest:ann@example.com", "ANN@example.com", "ann@example.com", "auth0|Ann@Example.com"}, usersLike(admin, "guest:ann@example.com"))
		assert.Equal(t, []string{"ann@example.com"}, usersLike(moderator, "ANN@example.com"), "a moderator learns of no ballot, order or list")
		assert.Equal(t, []string{"ann@example.com"}, usersLike(moderator, pseudonym))
		assert.Equal(t, []string{"Émile"}, usersLike(admin, "éMILE"))
		assert.Equal(t, []string{`a_%\`}, usersLike(admin, `A_%\`))
		assert.Empty(t, usersLike(admin, "1043"))

		var many []string
		for i := range 30 {
			many = append(many, fmt.Sprint(i, ":zoe"))
		}
		api.CreatePoll(shop.Server, vars{"voterIds": append(many, "zoe")})
		found := usersLike(admin, "zoe")
		assert.Equal(t, []any{25, "zoe"}, []any{len(found), found[0]})
	})
}

package articles

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

func TestAnAddressOrANumberIsShownAsAPseudonym(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		pseudonyms := map[string]bool{}
		for _, user := range []string{api.AnnsAddress, "Ann@example.com", "+14155550123", "13800138000"} {
			first, second := api.PostArticle(servers[0].As(user)), api.PostArticle(servers[1].As(user))
			pseudonyms[api.AssertPrivatePoster(t, servers[1], user, second, first)] = true
			api.AssertRefused(t, servers[0].As(user).Do(api.ArticleVote, vars{"id": first}), "OWN_ARTICLE")
			servers[0].As(user).Must(api.ArticleRemove, vars{"id": first})
		}
		assert.Len(t, pseudonyms, 4)

		for _, user := range []string{"alice", "42", "108234567890123456789"} {
			id := api.PostArticle(servers[0].As(user))
			assert.Equal(t, []string{user, user}, servers[1].Anonymous().Must(api.PosterQuery, vars{"id": id}).Texts("article.[poster,posterId]"))
			assert.Equal(t, id, api.RankedIDs(servers[1].Anonymous(), vars{"poster": user}))
		}
		api.AssertVerified(t, site)
	})
}

func TestAPseudonymOutlastsARestartAndANewSecret(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		first := api.PostArticle(server.As(api.AnnsAddress))
		pseudonym := api.PosterOf(server.Anonymous(), first)
		site.FlushRedis()
		server.Stop()

		site.Settings.JWTSecret = "another secret, also of 32 bytes or more"
		server = site.Start()
		assert.Equal(t, pseudonym, api.AssertPrivatePoster(t, server, api.AnnsAddress, api.PostArticle(server.As(api.AnnsAddress)), first))

		elsewhere := kit.Embedded(t).Start()
		assert.NotEqual(t, pseudonym, api.PosterOf(elsewhere.Anonymous(), api.PostArticle(elsewhere.As(api.AnnsAddress))), "nobody can compute it from the address")
	})
}

func TestNobodyPassesForAnotherByTakingTheirPseudonym(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		anns := api.PostArticle(server.As(api.AnnsAddress))
		pseudonym := api.PosterOf(server.Anonymous(), anns)
		namesake := server.As(pseudonym)
		assert.NotEqual(t, pseudonym, api.PosterOf(namesake, api.PostArticle(namesake)))
		assert.Equal(t, anns, api.RankedIDs(namesake, vars{"poster": pseudonym}))
		assert.True(t, namesake.Must(api.PosterQuery, vars{"id": anns}).IsNull("article.posterId"))
		api.AssertRefused(t, namesake.Do(api.ArticleRemove, vars{"id": anns}), "FORBIDDEN")
	})
}

func TestNoReplyToAStrangerHasAPostersAddress(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Settings.JWTNameClaim = "name"
		server := site.Start()
		const fields = `poster posterId posterName`
		const watch = `subscription { liveRanking(order: NEW) { ` + fields + ` } }`
		ann, bob := server.AsCaller(identity.Caller{ID: api.AnnsAddress, Name: new(api.AnnsAddress)}), server.As("bob")
		owner, staff, stranger := ann.Watch(watch), server.Admin().Watch(watch), bob.Watch(watch)
		for _, watcher := range []*kit.Watcher{owner, staff, stranger} {
			watcher.UntilIs("liveRanking", `[]`)
		}
		article := vars{"id": api.PostArticle(ann, vars{"link": "https://example.com/a"})}
		owner.UntilIs("liveRanking.#.posterId", `["`+api.AnnsAddress+`"]`)
		staff.UntilIs("liveRanking.#.posterId", `["`+api.AnnsAddress+`"]`)

		for _, reply := range []*kit.Reply{
			stranger.Until(func(reply *kit.Reply) bool { return reply.Int("liveRanking.#") == 1 }),
			bob.Must(`{ articles { edges { cursor node { ` + fields + ` } } } }`),
			bob.Must(`mutation($id: ID!) { articleVote(id: $id) { article { `+fields+` } } }`, article),
			bob.Do(api.ArticlePost, api.ArticleInput(vars{"link": "https://example.com/a"})),
		} {
			assert.Contains(t, reply.Body, `"poster":"poster-`)
			assert.NotContains(t, reply.Body, api.AnnsAddress)
		}
		for name, shown := range map[string]any{"Ann Lee": "Ann Lee", "@ann": "@ann", api.AnnsAddress: nil, "+1 415 555 0123": nil} {
			id := api.PostArticle(server.AsCaller(identity.Caller{ID: "42", Name: &name}))
			assert.Equal(t, shown, bob.Must(api.PosterQuery, vars{"id": id}).Get("article.posterName").Value())
		}
	})
}

package conference

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const updateSite = `mutation($input: SiteInput!) { siteUpdate(input: $input) { site { name } ` + api.RefusalFields + ` } }`

func look(server *kit.Server) string {
	return server.Anonymous().Must(`{ site { name logoUrl accent } }`).Get("site.[name,logoUrl,accent]").Raw
}

func TestTheSiteKeepsItsNameLogoAndColour(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		update := func(input vars) *kit.Reply { return server.Admin().Do(updateSite, vars{"input": input}) }
		assert.Equal(t, `["Ovation",null,null]`, look(server))
		update(vars{"name": " GoConf ", "logoUrl": "www.example.com/logo.png"})
		update(vars{"accent": "0A7D4F", "name": nil})
		const set = `["GoConf","https://www.example.com/logo.png","#0a7d4f"]`
		assert.Equal(t, set, look(server))

		api.AssertRefused(t, update(vars{"name": " "}), "INVALID", "input", "name")
		api.AssertRefused(t, update(vars{"name": "New", "logoUrl": "javascript:alert(1)"}), "INVALID", "input", "logoUrl")
		api.AssertRefused(t, update(vars{"accent": "red;}"}), "INVALID", "input", "accent")
		server.Stop()
		server = site.Start()
		assert.Equal(t, set, look(server))
		update(vars{"logoUrl": " ", "accent": nil})
		assert.Equal(t, `["GoConf",null,null]`, look(server))
		assert.Equal(t, []string{"siteUpdate", "siteUpdate", "siteUpdate"}, server.Admin().Must(`{ auditLog { nodes { action } } }`).Texts("auditLog.nodes.#.action"))
	})
}

func TestEveryServerLearnsOfTheSitesName(t *testing.T) {
	t.Parallel()
	servers := kit.Real(t).TwoServers()
	servers[0].Admin().Must(updateSite, vars{"input": vars{"name": "GoConf"}})
	kit.Eventually(t, "the other server has the name", func() bool { return look(servers[1]) == `["GoConf",null,null]` })
}

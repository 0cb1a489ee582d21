package users

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const watchPosters = `subscription { liveRanking { posterId } }`

func TestAnOpenSocketLosesItsRolesWithItsUser(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	socket := server.As("leaving-admin", identity.Admin).Watch(watchPosters)
	socket.Next()
	assert.Equal(t, kit.OK, socket.Again(api.UserBan, api.UserID("cheat")).Outcome())

	server.Admin().Must(api.UserErase, api.UserID("leaving-admin"))
	api.AssertRefused(t, socket.Again(api.UserUnban, api.UserID("cheat")), "FORBIDDEN")
	api.AssertRefused(t, socket.Again(`{ auditLog { totalCount } }`), "FORBIDDEN")
	api.PostArticle(server.As("ann@example.com"))
	api.AssertRefused(t, socket.Next(), "FORBIDDEN")
}

func TestAnOpenSocketFollowsAModeratorsBanAndItsEnd(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	socket := server.As("mod", identity.Moderator).Watch(watchPosters)
	socket.Next()

	server.Admin().Must(api.UserBan, api.UserID("mod"))
	api.AssertRefused(t, socket.Again(api.BansQuery), "FORBIDDEN")
	assert.Empty(t, socket.Again(`{ viewer { roles } }`).Texts("viewer.roles"))
	api.PostArticle(server.As("ann@example.com"))
	assert.JSONEq(t, `[{"posterId":null}]`, socket.Next().Get("liveRanking").Raw)

	openedWhileBanned := server.As("mod", identity.Moderator).Watch(`subscription { liveRanking { id } }`)
	openedWhileBanned.Next()
	server.Admin().Must(api.UserUnban, api.UserID("mod"))
	assert.Equal(t, []string{"MODERATOR"}, openedWhileBanned.Again(`{ viewer { roles } }`).Texts("viewer.roles"))
}

package users

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const tokensRevoke = `mutation($user: ID!) { tokensRevoke(userId: $user) { userId ` + api.RefusalFields + ` } }`

func assertRevoked(t *testing.T, client *kit.Client) {
	t.Helper()
	reply := client.Do(whoAmI)
	assert.Equal(t, []string{"UNAUTHENTICATED", "the token has been revoked"}, []string{reply.Outcome(), reply.Message()})
}

func TestARevocationStopsEveryEarlierTokenAndNoLaterOne(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		asked, other := servers[0], servers[1]
		poll, bob := api.CreatePoll(asked), other.As("bob")
		issuedAt := func(iat any) *kit.Client { return other.WithToken(signHS256(t, kit.Secret, jwt.MapClaims{"iat": iat})) }
		display := other.As("alice", identity.Display)
		earlier := []*kit.Client{
			display, other.As("alice", identity.Admin), other.As("alice", identity.Checkout), api.NamedGuest(other.Endpoint, "alice"),
			issuedAt(nil), issuedAt("now"), issuedAt(time.Now().UnixMilli()), issuedAt(float64(time.Now().UnixMilli()) / 1000),
		}
		for _, client := range earlier {
			client.Must(whoAmI)
		}

		lastBefore := asked.As("alice")
		assert.Equal(t, "alice", asked.Admin().Must(tokensRevoke, api.UserID(" alice\n")).Text("tokensRevoke.userId"))
		firstAfter := asked.As("alice", identity.Observer)
		firstAfter.Must(api.AuditQuery)
		assertRevoked(t, lastBefore)
		kit.Eventually(t, "the other server knows", func() bool { return display.Do(whoAmI).Outcome() != kit.OK })
		site.FlushRedis()
		for _, client := range earlier {
			assertRevoked(t, client)
		}
		assert.Equal(t, http.StatusUnauthorized, other.Fetch("/polls/"+poll.ID+"/results.json?token="+display.Token).Status)
		assert.Equal(t, http.StatusUnauthorized, api.Download(t, other, earlier[1], "claims").Status)
		bob.Must(whoAmI)

		assert.JSONEq(t, `[{"action":"tokensRevoke","actorId":"admin","targetType":"USER"}]`,
			firstAfter.Must(`{ auditLog(targetId: "alice") { nodes { action actorId targetType } } }`).Get("auditLog.nodes").Raw)
		asked.Admin().Must(tokensRevoke, api.UserID("alice"))
		assertRevoked(t, firstAfter)
	})
}

func TestATokenFromTheFutureIsRefused(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	issuedIn := func(ahead time.Duration) *kit.Client {
		return server.WithToken(signHS256(t, kit.Secret, jwt.MapClaims{"iat": time.Now().Add(ahead).Unix()}))
	}
	issuedIn(30 * time.Second).Must(whoAmI)
	reply := issuedIn(8 * time.Hour).Do(whoAmI)
	assert.Equal(t, "UNAUTHENTICATED", reply.Outcome())
	assert.Contains(t, reply.Message(), `"iat" in the future`)
}

func TestARevokedOrBannedGuestsTokenUnlocksNoCoupon(t *testing.T) {
	t.Parallel()
	shop := api.Shop{Server: kit.Embedded(t).Start()}
	for _, stop := range []string{tokensRevoke, api.UserBan} {
		poll, guest := api.CreatePoll(shop.Server, vars{"allowGuests": true}), shop.Guest()
		guest.Must(api.PollVote, poll.Ballot(0))
		shop.Admin().Must(stop, api.UserID(guest.ID))
		api.AssertRefused(t, shop.As("thief").Do(api.CouponClaim, vars{"id": shop.Create(vars{"requiresPollId": poll.ID}), "guest": guest.Token}), "INVALID", "guestToken")
	}
}

func TestARevocationStopsWhatARequestHasYetToDo(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	leaked := server.As("leaked", identity.Admin)
	reply := leaked.Do(`mutation($poll: ID!) { tokensRevoke(userId: "leaked") { userId } pollClose(id: $poll) { poll { id } } }`,
		vars{"poll": api.CreatePoll(server).ID})
	assert.Equal(t, []string{"UNAUTHENTICATED", "the token has been revoked"}, []string{reply.Outcome(), reply.Message()})
	assert.Equal(t, "tokensRevoke", server.Admin().Must(`{ auditLog(first: 1) { nodes { action } } }`).Text("auditLog.nodes.0.action"))
}

func TestARevocationEndsOpenConnections(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		servers := site.TwoServers()
		server := servers[1]
		poll, path := api.LongDownload(site, server)
		leaked := server.As("leaked", identity.Observer)
		socket, bystander := leaked.Watch(api.PollWatch, vars{"id": poll.ID}), server.As("bob").Watch(api.PollWatch, vars{"id": poll.ID})
		socket.Next()
		bystander.Next()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.Base+"/graphql?query="+url.QueryEscape(watchPosters), nil)
		require.NoError(t, err)
		request.Header = http.Header{"Accept": {"text/event-stream"}, "Authorization": {"Bearer " + leaked.Token}}
		stream, err := server.HTTP.Do(request)
		require.NoError(t, err)
		defer stream.Body.Close()
		file := api.BeginDownload(t, server, leaked, path)

		servers[0].Admin().Must(tokensRevoke, api.UserID("leaked"))
		assert.Equal(t, 4403, socket.CloseCode())
		events, err := io.ReadAll(stream.Body)
		assert.NoError(t, err)
		assert.Contains(t, string(events), "liveRanking")
		_, err = io.Copy(io.Discard, file.Body)
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF, "the download is cut off")
		assert.Equal(t, "bob", bystander.Again(whoAmI).Text("viewer.id"))
	})
}

func TestRevocationsOutlastTheServerAndACopyAndGoWithTheirUser(t *testing.T) {
	t.Parallel()
	from, to := kit.Embedded(t), kit.Real(t)
	server := from.Start()
	leaked := server.As(leaverID, identity.Admin)
	leaked.Must(tokensRevoke, api.UserID(leaverID))
	server.Stop()
	require.Zero(t, from.Run("copy", "--to", to.Settings.DatabaseURL).Status)
	for _, site := range []*kit.Site{from, to} {
		server := site.Start()
		assertRevoked(t, server.WithToken(leaked.Token))
		server.WithToken(strings.TrimSpace(site.Run("token", "--user", leaverID).Stdout)).Must(whoAmI)
		server.Admin().Must(api.UserErase, api.UserID(leaverID))
		api.AssertRefused(t, server.Admin().Do(tokensRevoke, api.UserID(leaverID)), "BANNED", "userId")
		assertForgotten(t, site)
	}
}

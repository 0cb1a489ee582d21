package limits

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const (
	closeByID = `mutation($id: ID!) { pollClose(id: $id) { userErrors { code } } }`
	voidAll   = `mutation($id: ID!) { votesVoid(filter: {pollId: $id}, atMost: 1000, reason: "Bots") { count userErrors { code } } }`
	castByID  = `mutation($id: ID!, $options: [ID!]!) { pollVote(id: $id, optionIds: $options) { userErrors { code } } }`
)

// fillLanes takes every place in some lanes, as a flood of their work would.
func fillLanes(t *testing.T, server *kit.Server, lanes ...share.Lane) (empty func()) {
	var floods []*share.Work
	for _, lane := range lanes {
		flood, err := server.Scheduler.Begin(t.Context(), lane, 1<<30)
		require.NoError(t, err)
		floods = append(floods, flood)
	}
	empty = sync.OnceFunc(func() {
		for _, flood := range floods {
			flood.Done()
		}
	})
	t.Cleanup(empty)
	return empty
}

func TestEachKindOfWorkWaitsInItsOwnLaneAndInNoOther(t *testing.T) {
	t.Parallel()
	s := api.Shop{Server: kit.Embedded(t).Start()}
	poll, admin, ann := api.CreatePoll(s.Server), s.Admin(), s.As("ann")
	s.Create(vars{"code": "TENOFF"})
	show := admin.Must(`mutation { showCreate(input: {title: "Tonight"}) { show { id } } }`).Text("showCreate.show.id")
	// A comment makes a document new and long, and a variable that nothing uses makes its request large.
	long, large := "# "+strings.Repeat("long ", 100)+"\n", vars{"padding": strings.Repeat("x", 20_000)}
	id := vars{"id": poll.ID}
	asking := func(client *kit.Client, query string, values ...vars) func() *kit.Reply {
		return func() *kit.Reply { return client.Try(query, values...) }
	}
	rows := []struct {
		name  string
		lanes []share.Lane
		call  func() *kit.Reply
	}{
		{"a ballot", []share.Lane{share.Votes}, asking(ann, castByID, poll.Ballot(0))},
		{"a sign-in", []share.Lane{share.SignIns}, asking(s.Anonymous(), `mutation { guestSignIn { token } }`)},
		{"a page's read", []share.Lane{share.Light}, asking(ann, `query($id: ID!) { found: poll(id: $id) { options { id label imageUrl votes percent } unlocks { id } } }`, id)},
		{"one list many times", []share.Lane{share.Costly}, asking(ann, `query($id: ID!) { poll(id: $id) { `+api.UnderAliases(7, "options { id label votes }")+`} }`, id)},
		{"a scan", []share.Lane{share.Costly}, asking(ann, `{ articles { totalCount } }`)},
		{"the public's new, large request", []share.Lane{share.Uploads, share.Parsing, share.Light}, asking(ann, long+`{ __typename }`, large)},
		{"the console's read", []share.Lane{share.Staff}, asking(admin, `{ polls { nodes { id } } }`)},
		{"a report", []share.Lane{share.Reports}, asking(admin, `{ auditLog { totalCount } }`)},
		{"an observer's large request", []share.Lane{share.StaffUploads, share.Staff}, asking(s.As("olga", identity.Observer), `{ __typename }`, large)},
		{"a moderator's change", []share.Lane{share.Staff}, asking(s.As("max", identity.Moderator), `mutation { userBan(userId: "ann", reason: "Spam") { userErrors { code } } }`)},
		{"a check", []share.Lane{share.Shop}, func() *kit.Reply { return s.Check("TENOFF", "bob", api.USD("50")) }},
		{"an apply", []share.Lane{share.Shop}, func() *kit.Reply { return s.Apply("TENOFF", "bob", "first", api.USD("50")) }},
		{"a present", []share.Lane{share.Changes}, asking(admin, `mutation($id: ID!) { showPresent(id: $id, pollId: null) { userErrors { code } } }`, vars{"id": show})},
		{"a new, large close", []share.Lane{share.Changes}, asking(admin, long+closeByID, id, large)},
		{"a new, large void", []share.Lane{share.Voids}, asking(admin, long+voidAll, id, large)},
		{"an erasure", []share.Lane{share.Erasures}, asking(admin, api.UserErase, vars{"user": "bob"})},
	}
	for _, row := range rows {
		var others []share.Lane
		for lane := share.Light; lane <= share.Erasures; lane++ {
			if !slices.Contains(row.lanes, lane) {
				others = append(others, lane)
			}
		}
		emptyOthers, emptyOwn := fillLanes(t, s.Server, others...), fillLanes(t, s.Server, row.lanes[0])
		replied := make(chan *kit.Reply, 1)
		go func() {
			reply := row.call()
			// A ballot waits only a second, which a slow machine may need to empty its lane.
			if reply.Outcome() == "RATE_LIMITED" {
				reply = row.call()
			}
			replied <- reply
		}()
		kit.Eventually(t, row.name+" waits", func() bool { return s.Scheduler.Waiting() > 0 })
		emptyOwn()
		assert.Equal(t, kit.OK, (<-replied).Outcome(), row.name)
		emptyOthers()
	}
}

func TestABallotThatFindsNoRoomIsRefusedAndHasNoEffect(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	poll, ann := api.CreatePoll(server), server.As("ann")
	empty := fillLanes(t, server, share.Votes)
	refused := ann.Do(castByID, poll.Ballot(0))
	assert.Equal(t, "RATE_LIMITED", refused.Outcome())
	assert.Contains(t, refused.Message(), "too many votes")
	assert.Equal(t, "1", refused.Header.Get("Retry-After"))
	empty()
	assert.Equal(t, kit.OK, ann.Do(castByID, poll.Ballot(0)).Outcome(), "it would be ALREADY_VOTED if the first had counted")
}

func TestManyErasuresHoldUpNeitherAnApplyNorTheProducer(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	s := api.Shop{Server: site.Start()}
	const erasures, inProgress = 300, 8
	poll, other := api.CreatePoll(s.Server), api.CreatePoll(s.Server)
	s.Create(vars{"code": "TENOFF"})
	s.As("bot").Must(castByID, other.Ballot(0))
	require.Equal(t, map[string]int{kit.OK: erasures}, api.AtOnce(erasures, func(i int) *kit.Reply {
		return s.As(fmt.Sprint("user", i)).Try(castByID, poll.Ballot(0))
	}))

	// An erasure begins with a ban, so none can end while this is held.
	api.HoldLock(t, site, "LOCK TABLE bans IN EXCLUSIVE MODE")
	ctx, hangUp := context.WithCancel(t.Context())
	var erasing sync.WaitGroup
	defer erasing.Wait()
	defer hangUp()
	for i := range erasures {
		body := fmt.Sprintf(`{"query": "mutation { userErase(userId: \"user%d\") { userId } }"}`, i)
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.Base+"/graphql", strings.NewReader(body))
		require.NoError(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + s.Admin().Token}}
		erasing.Go(func() {
			if response, err := s.HTTP.Do(request); err == nil {
				_ = response.Body.Close()
			}
		})
	}
	kit.Eventually(t, "the erasures queue", func() bool { return s.Scheduler.Waiting() == erasures-inProgress && api.WaitingForLocks(site) > 0 })

	assert.Equal(t, kit.OK, s.Apply("TENOFF", "ann", "first", api.USD("50")).Outcome())
	assert.Equal(t, 1, s.Admin().Must(voidAll, vars{"id": other.ID}).Int("votesVoid.count"))
	s.Admin().Must(closeByID, vars{"id": other.ID})
	assert.Equal(t, erasures-inProgress, s.Scheduler.Waiting(), "they were answered before any erasure had ended or timed out")
}

func TestOneAddressSignsInAsManyGuestsAsItsSettingAllows(t *testing.T) {
	t.Parallel()
	for allowed, want := range map[int]map[string]int{0: {kit.OK: 2500}, 3: {kit.OK: 3, "RATE_LIMITED": 2497}} {
		site := kit.Embedded(t)
		if allowed > 0 {
			site.Settings.GuestsPerAddress = allowed
		}
		hall, outcomes := site.Start().Anonymous(), map[string]int{}
		for range 2500 {
			outcomes[hall.Do(`mutation { guestSignIn { token } }`).Outcome()]++
		}
		assert.Equal(t, want, outcomes)
	}
}

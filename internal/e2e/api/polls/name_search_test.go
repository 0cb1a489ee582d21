package polls

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	pollSearch = `query($search: String, $status: PollStatus, $first: Int! = 25, $after: String) {
		polls(search: $search, status: $status, first: $first, after: $after) { totalCount nodes { question } pageInfo { endCursor hasNextPage } } }`
	couponSearch = `query($search: String) { coupons(search: $search) { nodes { name } } }`
)

func TestASearchFindsPartOfAQuestionInAnyLetterCase(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin := server.Admin()
		for _, question := range []string{"Größte ÄRA?", "Лучший номер", "最佳节目", "100% sure_", "İzmir or Iğdır"} {
			api.CreatePoll(server, vars{"question": question})
		}
		for typed, want := range map[string][]string{
			"GRÖSSTE ära": {"Größte ÄRA?"}, " ЛУЧШИЙ  НОМ": {"Лучший номер"}, "节目": {"最佳节目"}, "izmir OR ığd": {"İzmir or Iğdır"},
			"１００％": {"100% sure_"}, "%": {"100% sure_"}, "_": {"100% sure_"}, `\`: nil, "nothing": nil,
		} {
			assert.Equal(t, want, admin.Must(pollSearch, vars{"search": typed}).Texts("polls.nodes.#.question"), typed)
		}
		assert.Equal(t, 5, admin.Must(pollSearch, vars{"search": " "}).Int("polls.totalCount"))
		api.AssertRefused(t, admin.Do(pollSearch, vars{"search": strings.Repeat("a", 501)}), "BAD_USER_INPUT")
	})
}

func TestASearchPagesAndFollowsEdits(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin, act := server.Admin(), vars{"search": "act"}
		first := api.CreatePoll(server, vars{"question": "Act 1"})
		renamed := api.CreatePoll(server, vars{"question": "Interval"})
		api.CreatePoll(server, vars{"question": "Act 3"})
		api.CreatePoll(server, vars{"question": "Encore"})
		admin.Must(api.PollUpdate, vars{"id": renamed.ID, "input": vars{"question": "Act 2"}})
		admin.Must(api.PollClose, vars{"id": first.ID})

		page := admin.Must(pollSearch, act, vars{"first": 2})
		assert.Equal(t, `[3,["Act 3","Act 2"],true]`, page.Get("polls.[totalCount,nodes.#.question,pageInfo.hasNextPage]").Raw)
		assert.Equal(t, []string{"Act 1"}, admin.Must(pollSearch, act, vars{"after": page.Text("polls.pageInfo.endCursor")}).Texts("polls.nodes.#.question"))
		assert.Equal(t, []string{"Act 1"}, admin.Must(pollSearch, act, vars{"status": "CLOSED"}).Texts("polls.nodes.#.question"))

		api.Shop{Server: server}.Create(vars{"name": "Été", "code": "SUN-1"})
		api.Shop{Server: server}.Create(vars{"name": "Sunday", "code": "REST"})
		for typed, want := range map[string][]string{"sun": {"Sunday", "Été"}, "ÉTÉ": {"Été"}, "rest": {"Sunday"}, "dayrest": nil} {
			assert.Equal(t, want, admin.Must(couponSearch, vars{"search": typed}).Texts("coupons.nodes.#.name"), typed)
		}
	})
}

func TestASearchReadsOnAConnectionOfTheReportsLane(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	admin := site.Start().Admin()
	waitingToRead := func(columns string) int {
		return site.Count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%" + columns + "%'")
	}
	unlock := api.HoldLock(t, site, "LOCK TABLE audit_entries, coupons")
	const lightReaders = 4
	var reads []func() *kit.Reply
	for range lightReaders {
		reads = append(reads, admin.Begin(`{ auditLog { nodes { at } } }`))
	}
	kit.Eventually(t, "the light readers are taken", func() bool { return waitingToRead("audit_entries") == lightReaders })

	reads = append(reads, admin.Begin(couponSearch, vars{"search": "a"}))
	kit.Eventually(t, "the search has a reader", func() bool { return waitingToRead("number%name%code") == 1 })
	unlock()
	for _, read := range reads {
		assert.Equal(t, kit.OK, read().Outcome(), "the search began while they waited, and not after they had timed out")
	}
}

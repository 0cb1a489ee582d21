package polls

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

const secretVote = `mutation($id: ID!, $options: [ID!]!, $key: String) { pollVote(id: $id, optionIds: $options, idempotencyKey: $key) {
	ballot { id optionIds receipt } poll { viewerBallot { optionIds receipt } options { votes } } ` + api.RefusalFields + ` } }`

var (
	secretOfThree = vars{"secret": true, "voterIds": []string{"ann", "bob", "cy"}}
	longKey       = strings.Repeat("k", 20)
)

func TestOnlyItsSenderGetsASecretBallotsReceipt(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, ann := api.CreatePoll(server, secretOfThree), server.As("ann")
		api.AssertRefused(t, ann.Do(secretVote, poll.Keyed(longKey[1:], 0)), "INVALID", "idempotencyKey")

		cast := ann.Must(secretVote, poll.Keyed(longKey, 0))
		assert.Len(t, cast.Text("pollVote.ballot.receipt"), 16)
		assert.Equal(t, "[]", cast.Get("pollVote.ballot.optionIds").Raw)
		const hidden = `{"viewerBallot":{"optionIds":[],"receipt":null},"options":[{"votes":null},{"votes":null},{"votes":null}]}`
		assert.JSONEq(t, hidden, cast.Get("pollVote.poll").Raw)
		assert.JSONEq(t, hidden, poll.Fields(ann, "viewerBallot { optionIds receipt } options { votes }"))
		assert.JSONEq(t, `{"options":[{"votes":null},{"votes":null},{"votes":null}]}`, poll.Fields(server.Admin(), "options { votes }"))

		site.FlushRedis()
		assert.Equal(t, cast.Get("pollVote.ballot").Raw, ann.Retry(secretVote, poll.Keyed(longKey, 1)).Get("pollVote.ballot").Raw, "other choices are a repeat too")
		api.AssertRefused(t, ann.Do(secretVote, poll.Keyed(longKey+"2", 0)), "ALREADY_VOTED")
		assert.NotEqual(t, cast.Text("pollVote.ballot.receipt"), server.As("bob").Must(secretVote, poll.Keyed(longKey, 2)).Text("pollVote.ballot.receipt"))

		closed := server.Admin().Must(api.PollClose, vars{"id": poll.ID})
		assert.Equal(t, []int{1, 0, 1}, closed.Ints("pollClose.poll.options.#.votes"))
		repeat := ann.Must(secretVote, poll.Keyed(longKey, 1))
		assert.Equal(t, cast.Text("pollVote.ballot.id"), repeat.Text("pollVote.ballot.id"))
		assert.Equal(t, "null", repeat.Get("pollVote.ballot.receipt").Raw)
	})
}

func TestASecretPollIsSealedHoweverItCloses(t *testing.T) {
	for way, end := range map[string]func(kit.Tapped, api.Poll){
		"close":  func(server kit.Tapped, poll api.Poll) { server.Admin().Must(api.PollClose, vars{"id": poll.ID}) },
		"remove": func(server kit.Tapped, poll api.Poll) { server.Admin().Must(api.PollRemove, vars{"id": poll.ID}) },
		"earlier deadline": func(server kit.Tapped, poll api.Poll) {
			server.AdvanceClock(time.Minute)
			server.Admin().Must(api.PollUpdate, poll.Update(vars{"closesAt": time.Now().Add(time.Second)}))
		},
		"clock": func(server kit.Tapped, poll api.Poll) {
			server.AdvanceClock(2 * time.Hour)
			poll.Read(server.Anonymous())
		},
	} {
		t.Run(way, func(t *testing.T) {
			kit.Each(t, func(t *testing.T, site *kit.Site) {
				tap := kit.NewTap(t, "poll")
				tap.SetClock(time.Now())
				server := site.StartTapped(tap)
				poll := api.CreatePoll(server.Server, secretOfThree, vars{"closesAt": time.Now().Add(time.Hour)})
				receipt := server.As("ann").Must(secretVote, poll.Ballot(1)).Text("pollVote.ballot.receipt")
				api.AssertVerified(t, site)
				end(server, poll)

				assert.Equal(t, 1, site.Count("votes WHERE secret IS NULL AND address IS NULL AND option_ids = ' '"))
				assert.Equal(t, 1, site.Count("sealed_ballots WHERE ballots = '"+receipt+" "+poll.Options[1]+"'"))
				assert.Equal(t, 1, site.Count("polls WHERE settled AND finalized_at IS NOT NULL AND ballots_digest IS NOT NULL"))
				assert.NotEqual(t, kit.OK, server.Admin().Do(api.PollOpen, vars{"id": poll.ID}).Outcome())
				api.AssertVerified(t, site)
			})
		})
	}
}

func TestTheCloseComparesSecretBallotsWithTheResult(t *testing.T) {
	const complaint = "ballots do not give its result"
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		whole, altered := api.CreatePoll(server, secretOfThree), api.CreatePoll(server, secretOfThree)
		server.As("ann").Must(secretVote, whole.Ballot(0))
		server.Admin().Must(api.PollClose, vars{"id": whole.ID})
		assert.NotContains(t, server.Log(), complaint)

		server.As("ann").Must(secretVote, altered.Ballot(0))
		site.Exec("UPDATE votes SET secret = ? WHERE target_id = ?", "RECEIPT "+altered.Options[1], altered.ID)
		server.Admin().Must(api.PollClose, vars{"id": altered.ID})
		assert.Regexp(t, "level=ERROR.*"+complaint+".*poll="+altered.ID, server.Log())
		assert.Zero(t, site.Count("votes WHERE secret IS NOT NULL"), "it is sealed all the same")
		api.AssertDifferences(t, site, "poll "+altered.ID+": options: the counters in SQL are not what the secret ballots give")
	})
}

func TestOnceTheEmbeddedServerStopsItsFilesHaveAReceiptOnlyInTheList(t *testing.T) {
	t.Parallel()
	site := kit.Embedded(t)
	server := site.Start()
	poll := api.CreatePoll(server, secretOfThree)
	receipt := server.As("ann").Must(secretVote, poll.Ballot(0)).Text("pollVote.ballot.receipt")
	// This connection leaves a copy of the row behind, as a move from page to page can. It stays open, so SQLite keeps its log too.
	site.Exec("PRAGMA secure_delete = 0")
	site.Exec("CREATE TABLE old AS SELECT * FROM votes")
	site.Exec("DROP TABLE old")
	server.Admin().Must(api.PollClose, vars{"id": poll.ID})
	server.Stop()

	files, err := filepath.Glob(filepath.Join(site.Settings.DataDir, "*"))
	require.NoError(t, err)
	copies := 0
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		copies += strings.Count(string(content), receipt)
	}
	assert.Equal(t, 1, copies)
}

func TestASecretDraftIsNotSealedByItsDeadline(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.CreatePoll(server, secretOfThree, vars{"draft": true, "opensAt": time.Now().Add(-time.Hour), "closesAt": time.Now().Add(-time.Minute)})
		assert.Equal(t, "OPEN", server.Admin().Must(api.PollOpen, vars{"id": poll.ID}).Text("pollOpen.poll.status"))
		server.As("ann").Must(secretVote, poll.Ballot(0))
	})
}

func TestASecretPollHasNoVoidsAndNoTimeline(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		const void = `mutation($filter: VoteFilter!) { votesVoid(filter: $filter, atMost: 1, reason: "test") { count ` + api.RefusalFields + ` } }`
		server := site.Start()
		secret, open := api.CreatePoll(server, secretOfThree), api.CreatePoll(server)
		server.As("ann").Must(secretVote, secret.Ballot(0))
		server.As("ann").Must(api.PollVote, open.Ballot(0))

		assert.Equal(t, "LOCKED", server.Admin().Do(void, vars{"filter": vars{"pollId": secret.ID}}).Outcome())
		assert.Equal(t, "LOCKED", server.Admin().Do(`query($id: ID!) { poll(id: $id) { timeline { votes } } }`, vars{"id": secret.ID}).Outcome())
		assert.Equal(t, 1, server.Admin().Must(void, vars{"filter": vars{"voterIds": []string{"ann"}}}).Int("votesVoid.count"))
		assert.Equal(t, []int{1, 1}, secret.Totals(server.Admin()))
	})
}

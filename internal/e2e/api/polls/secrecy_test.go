package polls

import (
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

// The last member's ballot is cast by the first, as their proxy.
var secretVoters = []string{"voter-ann", "voter-bob", "voter-cy"}

// Two secret polls get the same ballots from the same members, in the same order, but handed out differently. So their counts differ
// after the first ballot and are equal at the close. Whatever anyone can read must be the same for both at every step, since any
// difference would tell of who chose what. What has no twin, such as the log and the stores, is searched for receipts and choices.
func TestNothingLinksAVoterToTheirChoice(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Settings.MetricsAddr = "127.0.0.1:0"
		sent := receiveWebhook(t, site)
		server, schema := api.BehindProxy(site).Start(), api.Schema(t)
		members := createRoll(server, vars{"userId": secretVoters[0], "weight": "7"}, vars{"userId": secretVoters[1]},
			vars{"userId": secretVoters[2], "proxyId": secretVoters[0]}, vars{"userId": "voter-absent"})
		for _, kind := range []string{"CHOICE", "RATING"} {
			rules := vars{"kind": kind, "secret": true, "rollId": members, "weighted": false}
			one, other := holdSecretPoll(t, site, server, rules, 0, 0, 1), holdSecretPoll(t, site, server, rules, 1, 0, 0)
			for _, p := range []*secretPoll{one, other} {
				// The opening's body may be made before or after any ballot, so it has no twin.
				p.seen["the webhook's close"] = sent("POLL_CLOSED", p.ID)
			}
			require.ElementsMatch(t, slices.Collect(maps.Keys(one.seen)), slices.Collect(maps.Keys(other.seen)))
			for what, text := range one.seen {
				assert.Equal(t, one.withoutChance(text), other.withoutChance(other.seen[what]), what)
			}

			common := slices.Concat(strings.Split(server.Log(), "\n"), scrapeMetrics(t, server), site.DumpRedis(), site.DumpSQL(),
				[]string{sent("POLL_OPENED", one.ID), sent("POLL_OPENED", other.ID)}, strings.Split(api.Download(t, server, server.Admin(), "events").Body, "\n"))
			for _, operation := range []string{
				`{ auditLog(first: 100) { nodes { ` + api.EveryField(schema, "AuditEntry", 1) + ` } } }`,
				`{ votes(filter: {voterIds: ["` + strings.Join(secretVoters, `","`) + `"]}) { nodes { ` + api.EveryField(schema, "Vote", 1) + ` } } }`,
			} {
				common = append(common, server.Admin().Must(operation).Texts("*.nodes")...)
			}
			one.assertUnlinked(t, common)
			other.assertUnlinked(t, common)
		}
	})
}

// secretPoll is a poll with all that was read of it. Nobody chooses its last option.
type secretPoll struct {
	api.Poll
	receipts []string
	// seen has each text by when it was read, by whom and how.
	seen map[string]string
}

func holdSecretPoll(t *testing.T, site *kit.Site, server *kit.Server, rules vars, choices ...int) *secretPoll {
	cursor := server.Admin().Must(`{ events { pageInfo { endCursor } } }`).Text("events.pageInfo.endCursor")
	p := &secretPoll{Poll: api.CreatePoll(server, rules), seen: map[string]string{}}
	admin, show := server.Admin(), api.CreateShow(server, p.Poll)
	show.Present(p.Poll)
	schema := api.Schema(t)
	fields := api.EveryField(schema, "Poll", 3)
	// The staff can make any voter's token, so what a voter can read later is no secret either.
	readers := []*kit.Client{admin, server.As("overlay", identity.Display), server.Anonymous(), server.As(secretVoters[0]), server.As(secretVoters[1])}
	look := func(step, status string, ballots int) {
		note := func(what string, reply *kit.Reply) {
			require.NoError(t, reply.Err, what)
			errors := gjson.Get(reply.Body, "errors.#.message").Array()
			if data := gjson.Get(reply.Body, "data"); data.Exists() {
				// Fields are resolved at the same time, so their errors come in any order.
				slices.SortFunc(errors, func(a, b gjson.Result) int { return strings.Compare(a.Str, b.Str) })
				reply = &kit.Reply{Body: fmt.Sprint(data.Raw, errors)}
			}
			p.seen[step+": "+what] = reply.Body
		}
		for _, reader := range readers {
			read := reader.Do(`query($id: ID!) { it: poll(id: $id) { `+fields+` } }`, vars{"id": p.ID})
			require.Equal(t, ballots, read.Int("it.ballotCount"), read)
			note("poll for "+reader.ID, read)
			// An older subscription may show a ballot's count before its row, which would be a difference by chance.
			watcher := reader.Watch(`subscription($id: ID!) { it: livePoll(id: $id) { `+fields+` } }`, vars{"id": p.ID})
			note("livePoll for "+reader.ID, watcher.Until(func(value *kit.Reply) bool {
				return value.Int("it.ballotCount") == ballots && value.Text("it.status") == status
			}))
			watcher.Close()
		}
		for position, option := range append([]any{nil}, p.Options[0], p.Options[1]) {
			filter := vars{"filter": vars{"pollId": p.ID, "optionId": option}}
			note(fmt.Sprint("votes by option ", position), admin.Do(`query($filter: VoteFilter!) { votes(filter: $filter) { totalCount nodes { `+
				api.EveryField(schema, "Vote", 1)+` } } voteSources(filter: $filter) { network votes voters } }`, filter))
			note(fmt.Sprint("a void by option ", position), admin.Do(api.VoidVotes, filter, vars{"atMost": 1}))
		}
		for _, file := range []string{"results.json", "rows.json", "results.csv"} {
			note("the poll's "+file, server.Fetch("/polls/"+p.ID+"/"+file+"?token="+readers[1].Token))
			note("the show's "+file, server.Fetch("/shows/"+show.Code+"/"+file))
		}
		for name, path := range map[string]string{"votes": "votes?poll=" + p.ID, "results": "results?poll=" + p.ID, "the show's results": "results?show=" + show.ID} {
			note("the export of "+name, api.Download(t, server, admin, path+"&format=jsonl"))
		}
		events := admin.Do(`query($after: String) { events(after: $after, first: 5) { nodes { id type at poll { `+api.EveryField(schema, "Poll", 2)+` } } } }`, vars{"after": cursor})
		require.Equal(t, p.ID, events.Text("events.nodes.0.poll.id"), events)
		p.seen[step+": events"] = events.Get("events").Raw
		note("the audit log", admin.Must(api.AuditQuery, vars{"id": p.ID}))
	}

	var guesses []func() *kit.Reply
	for i, choice := range choices {
		sender, ballot := server.As(secretVoters[i%2]).From(fmt.Sprint("203.0.113.", i)), vars{"key": rand.Text()}
		if i == 2 {
			ballot["for"] = secretVoters[i]
		}
		cast := sender.Must(castForReceipt, p.Ballot(choice), ballot)
		receipt := cast.Text("pollVote.ballot.receipt")
		require.Len(t, receipt, 16)
		// Whoever has the key must not be able to test a guess at the choice by repeating it.
		guess := func() *kit.Reply { return sender.Do(castForReceipt, p.Ballot(0), ballot) }
		p.seen[fmt.Sprint("ballot ", i)] = strings.ReplaceAll(cast.Body+guess().Body, receipt, "its own receipt")
		p.receipts, guesses = append(p.receipts, receipt), append(guesses, guess)
		look(fmt.Sprint("after ballot ", i), "OPEN", i+1)
		if i == 0 {
			// A wrong counter makes verify say what the ballots add up to.
			var counts string
			site.Scan(&counts, "SELECT option_votes FROM polls WHERE id = ?", p.ID)
			site.Exec("UPDATE polls SET option_votes = '[5,5,5]' WHERE id = ?", p.ID)
			complaint := site.Run("verify")
			assert.Contains(t, complaint.Stdout, p.ID)
			p.seen["verify"] = complaint.Stdout + complaint.Stderr
			site.Exec("UPDATE polls SET option_votes = ? WHERE id = ?", counts, p.ID)
		}
	}

	p.seen["the close"] = admin.Must(api.PollClose, vars{"id": p.ID}).Body
	look("after the close", "CLOSED", len(choices))
	list := api.Columns(t, server.Fetch("/polls/"+p.ID+"/ballots.csv").Body)
	assert.Equal(t, slices.Sorted(slices.Values(p.receipts)), list["receipt"], "the list must not keep the order of casting")
	assert.Len(t, list, 3)
	for i, guess := range guesses {
		p.seen[fmt.Sprint("a late repeat of ballot ", i)] = guess().Body
	}
	api.AssertVerified(t, site)
	return p
}

// chance matches what differs between any two polls: times, random ids, the ids of ballots and events, and the digest.
var chance = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|\b[a-z2-7]{20}\b|"id":"\d+"|\bevt_\w+|\b[0-9a-f]{64}\b`)

func (p *secretPoll) withoutChance(text string) string {
	for position, id := range p.Options {
		text = strings.ReplaceAll(text, id, fmt.Sprint("option ", position))
	}
	return chance.ReplaceAllString(text, "*")
}

// assertUnlinked allows a receipt only in the sealed list, and a chosen option only there or among all of the poll's options.
func (p *secretPoll) assertUnlinked(t *testing.T, texts []string) {
	sealed := 0
	for _, text := range slices.Concat(texts, slices.Collect(maps.Values(p.seen))) {
		has := func(sought string) bool { return strings.Contains(text, sought) }
		if list, isList := strings.CutPrefix(text, "sealed_ballots.ballots: "); isList && has(p.receipts[0]) {
			sealed++
			assert.True(t, slices.IsSorted(strings.Split(strings.TrimSpace(list), "\n")), list)
			assert.Regexp(t, `^(\w{16} [a-z2-7]{20}\n?){3}$`, list)
			continue
		}
		assert.False(t, slices.ContainsFunc(p.receipts, has), "a receipt is in %s", text)
		assert.False(t, (has(p.Options[0]) || has(p.Options[1])) && !has(p.Options[2]), "a choice is in %s", text)
		assert.False(t, has("203.0.113.") || has("ffffcb0071"), "a voter's address is in %s", text)
	}
	assert.Equal(t, 1, sealed, "the search reaches the stores")
}

// receiveWebhook gives the site's next server a webhook. The function that it returns waits for the body of a poll's event.
func receiveWebhook(t *testing.T, site *kit.Site) func(what, pollID string) string {
	var bodies sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			bodies.Store(gjson.GetBytes(body, "type").Str+gjson.GetBytes(body, "data.pollId").Str, string(body))
		}
	}))
	t.Cleanup(receiver.Close)
	site.Settings.WebhookURL, site.Settings.WebhookSecret = receiver.URL, "whsec_"+strings.Repeat("A", 32)
	return func(what, pollID string) string {
		var body any
		kit.Eventually(t, "the webhook has sent "+what, func() (has bool) { body, has = bodies.Load(what + pollID); return has })
		return fmt.Sprint(body)
	}
}

func scrapeMetrics(t *testing.T, server *kit.Server) []string {
	response, err := server.HTTP.Get(server.MetricsURL)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return strings.Split(string(text), "\n")
}

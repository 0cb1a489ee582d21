package polls

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const ballotForResults = `mutation($id: ID!, $options: [ID!]!, $key: String) { pollVote(id: $id, optionIds: $options, idempotencyKey: $key) {
	poll { ballotCount viewerBallotsLeft viewerBallot { optionIds } options { votes percent } } userErrors { code } } }`

// inOneBatch makes a new poll, and has Lua decide all the ballots that cast begins in one batch. It returns their replies.
func inOneBatch(t *testing.T, server kit.Tapped, settings vars, cast func(api.Poll) []func() *kit.Reply) (poll api.Poll, replies []*kit.Reply) {
	t.Helper()
	kit.Eventually(t, "the ballots share a batch", func() bool {
		poll, replies = api.CreatePoll(server.Server, settings), nil
		// The sender waits for this batch while the others queue.
		caught := server.Catch(kit.BatchScript)
		first := server.As("first").Begin(api.PollVote, poll.Keyed("k", 0))
		held, waiting := caught(), cast(poll)
		server.Admin().Must(`{ polls { totalCount } }`)
		caught = server.Catch(kit.BatchScript)
		held.Pass()
		next := caught()
		commands := next.Args()[len(next.Args())-1]
		next.Pass()
		first()
		for _, reply := range waiting {
			replies = append(replies, reply())
		}
		return len(gjson.Parse(fmt.Sprintf("%s", commands)).Array()) == len(waiting)
	})
	return poll, replies
}

func TestCallersInOneBatchEachSeeOnlyWhatIsForThem(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.StartTapped(kit.NewTap(t, "poll"))
		const hidden, shown = `[null,null,null]`, `[2,1,1]`
		for visibility, want := range map[string][]string{
			"AFTER_VOTE": {shown, hidden, shown, shown, shown},
			"HIDDEN":     {hidden, hidden, shown, hidden, hidden},
		} {
			poll, replies := inOneBatch(t, server, vars{"resultsVisibility": visibility, "ballotsPerVoter": 2}, func(poll api.Poll) []func() *kit.Reply {
				return []func() *kit.Reply{
					server.As("voter").Begin(ballotForResults, poll.Keyed("k", 1)),
					server.As("refused").Begin(ballotForResults, poll.Keyed("k", 0, 1)),
					server.As("boss", identity.Admin).Begin(ballotForResults, poll.Keyed("k", 2)),
					server.As("first").Begin(ballotForResults, poll.Keyed("again", 0)),
					server.As("first").Begin(ballotForResults, poll.Keyed("k", 0)),
				}
			})
			var counts []string
			for _, reply := range replies {
				counts = append(counts, reply.Get("pollVote.poll.options.#.votes").Raw)
				assert.Equal(t, reply.IsNull("pollVote.poll.options.0.votes"), reply.IsNull("pollVote.poll.options.0.percent"))
			}
			assert.Equal(t, want, counts, visibility)
			for i, left := range []int{1, 2, 1, 0} {
				assert.Equal(t, left, replies[i].Int("pollVote.poll.viewerBallotsLeft"), "caller %d", i)
			}
			for i, chosen := range [][]string{poll.Options[1:2], nil, poll.Options[2:], poll.Options[:1]} {
				assert.Equal(t, chosen, replies[i].Texts("pollVote.poll.viewerBallot.optionIds"), "caller %d", i)
			}
		}
	})
}

func TestCallersInOneBatchEachGetTheFieldsThatTheyAskedFor(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.StartTapped(kit.NewTap(t, "poll"))
		asking := func(variables, poll string) string {
			return `mutation($id: ID!, $options: [ID!]!` + variables + `) { pollVote(id: $id, optionIds: $options) { poll { ` + poll + ` } } }`
		}
		optional := asking(", $all: Boolean!", "options { votes canWin @include(if: $all) }")
		_, replies := inOneBatch(t, server, nil, func(poll api.Poll) []func() *kit.Reply {
			return []func() *kit.Reply{
				server.As("a").Begin(asking("", "options { votes }"), poll.Ballot(0)),
				server.As("b").Begin(asking("", "options { n: votes }"), poll.Ballot(0)),
				server.As("c").Begin(asking("", "options { n: votes } options { ... on PollOption { __typename } }"), poll.Ballot(0)),
				server.As("d").Begin(optional, api.Merged(poll.Ballot(0), vars{"all": true})),
				server.As("e").Begin(optional, api.Merged(poll.Ballot(0), vars{"all": false})),
			}
		})
		for i, want := range []string{`{"votes":6}`, `{"n":6}`, `{"n":6,"__typename":"PollOption"}`, `{"votes":6,"canWin":true}`, `{"votes":6}`} {
			assert.Equal(t, want, replies[i].Get("pollVote.poll.options.0").Raw)
		}
	})
}

func TestADirectiveGoesByEachRequestsOwnVariables(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll := api.CreatePoll(server)
		for _, all := range slices.Repeat([]bool{true, false}, 10) {
			reply := server.Anonymous().Must(`query($id: ID!, $all: Boolean!) { poll(id: $id) { id question @include(if: $all) } }`, vars{"id": poll.ID, "all": all})
			assert.Equal(t, all, reply.Get("poll.question").Exists())
		}
	})
}

func TestReadersOfOneRankingEachSeeOnlyWhatIsForThem(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		older, newer := api.PostArticle(server.As("ann@example.com")), api.PostArticle(server.As("bob"))
		server.As("voter").Must(api.ArticleVote, vars{"id": older})
		const page = `{ articles(order: NEW) { nodes { id viewerHasVoted votes n: score posterId __typename } } }`
		node := func(id string, voted bool, votes int, poster string) string {
			return fmt.Sprintf(`{"id":"%s","viewerHasVoted":%t,"votes":%d,"n":%d,"posterId":%s,"__typename":"Article"}`, id, voted, votes, 432*votes, poster)
		}
		readers := []*kit.Client{server.Anonymous(), server.As("voter"), server.As("ann@example.com"), server.Admin()}
		want := []string{node(older, false, 2, "null"), node(older, true, 2, "null"), node(older, true, 2, `"ann@example.com"`), node(older, false, 2, `"ann@example.com"`)}
		api.AtOnce(80, func(i int) *kit.Reply {
			reply := readers[i%4].Do(page)
			assert.Equal(t, "["+node(newer, false, 1, `"bob"`)+","+want[i%4]+"]", reply.Get("articles.nodes").Raw)
			return reply
		})
		assert.Equal(t, "[{},{}]", readers[0].Must(`{ articles { nodes { id @skip(if: true) } } }`).Get("articles.nodes").Raw)
	})
}

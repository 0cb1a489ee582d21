//go:build unix && !race

package failure

import (
	"context"
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// electionTime is how long a secret poll stays open in a trial, so that many faults meet a sealing.
const electionTime = 1200 * time.Millisecond

const (
	createElection = `mutation($roll: ID, $closesAt: Time) { it: pollCreate(input: {question: "Who?", options: [{label: "Ann"}, {label: "Bo"}],
		rollId: $roll, weighted: false, secret: true, closesAt: $closesAt}) { poll { id options { id } } userErrors { code } } }`
	electionFields = `status ballotsDigest finalizedAt ballotCount options { votes }`
	closeElection  = `mutation($id: ID!) { it: pollClose(id: $id) { poll { ` + electionFields + ` } userErrors { code } } }`
	readElection   = `query($id: ID!) { poll(id: $id) { ` + electionFields + ` } }`
)

// election is a secret poll on the motion's roll. An elector always has the same key and choice in it, so the test knows what the sealed list must hold.
type election struct {
	id      string
	options []string
	// The trial's mutex guards these. shownDigests come from the replies that showed the poll as closed.
	ballots      []secretBallot
	shownDigests []string
}

type secretBallot struct {
	elector          int
	outcome, receipt string
}

func (e *election) vars() kit.Vars { return kit.Vars{"id": e.id} }

func (e *election) choiceOf(elector int) string { return e.options[elector%3%2] }

// openElection returns nil unless the server has made the poll.
func (r *trial) openElection(server *kit.Process, closesAt *time.Time) *election {
	made := server.Admin().Try(createElection, kit.Vars{"roll": r.rollID, "closesAt": closesAt})
	if made.Outcome() != kit.OK {
		// A slow server finds that the closing time has passed.
		assert.True(r.t, unsettled(made.Outcome()) || (closesAt != nil && time.Now().After(*closesAt)), "a secret poll was refused: %s", made)
		return nil
	}
	e := &election{id: made.Text("it.poll.id"), options: made.Texts("it.poll.options.#.id")}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.elections = append(r.elections, e)
	return e
}

func (r *trial) castSecretly(server *kit.Process, e *election, elector int) secretBallot {
	reply := server.As(electorID(elector)).Try(`mutation($id: ID!, $option: ID!, $key: String) {
		it: pollVote(id: $id, optionIds: [$option], idempotencyKey: $key) { ballot { receipt } poll { `+electionFields+` } userErrors { code } } }`,
		kit.Vars{"id": e.id, "option": e.choiceOf(elector), "key": fmt.Sprint(e.id, "-", elector)})
	r.noteShown(e, reply, "it.poll")
	ballot := secretBallot{elector, reply.Outcome(), reply.Text("it.ballot.receipt")}
	r.mu.Lock()
	defer r.mu.Unlock()
	e.ballots = append(e.ballots, ballot)
	return ballot
}

// noteShown checks that a reply shows a secret poll either as open with no counts, or as closed and sealed.
func (r *trial) noteShown(e *election, reply *kit.Reply, path string) {
	if !reply.Get(path + ".status").Exists() {
		return
	}
	closed, digest := reply.Text(path+".status") == "CLOSED", reply.Text(path+".ballotsDigest")
	assert.Equal(r.t, []bool{closed, closed, closed}, []bool{digest != "", !reply.IsNull(path + ".finalizedAt"), !reply.IsNull(path + ".options.0.votes")},
		"a digest, a time of finalizing and counts go with the close: %s", reply)
	if closed {
		r.mu.Lock()
		defer r.mu.Unlock()
		e.shownDigests = append(e.shownDigests, digest)
	}
}

// holdElections runs one secret poll after another. Half close by the clock, and an admin closes the rest, while ballots still come.
func (r *trial) holdElections(ctx context.Context, random *rand.Rand) {
	for ; ctx.Err() == nil; time.Sleep(thinkTime) {
		server, ends, byClock := pick(random, r.servers).process.Load(), time.Now().Add(electionTime), random.IntN(2) == 0
		if server == nil {
			continue
		}
		e := r.openElection(server, map[bool]*time.Time{true: &ends}[byClock])
		if e == nil {
			continue
		}
		if !byClock {
			r.electionCalls.Go(func() {
				time.Sleep(time.Until(ends))
				r.noteShown(e, server.Admin().Try(closeElection, e.vars()), "it.poll")
			})
		}
		for ; time.Until(ends) > -2*thinkTime; time.Sleep(thinkTime) {
			if server, elector := pick(random, r.servers).process.Load(), random.IntN(electors); server != nil {
				r.electionCalls.Go(func() { r.castSecretly(server, e, elector) })
			}
		}
	}
}

// checkElection closes a secret poll, unless it has closed, and compares its published list with what the electors were told and with SQL's voters.
func (r *trial) checkElection(server *kit.Process, e *election) {
	t := r.t
	if server.Anonymous().Retry(readElection, e.vars()).Text("poll.status") != "CLOSED" {
		server.Admin().Retry(closeElection, e.vars())
	}
	shown := server.Anonymous().Retry(readElection, e.vars())
	r.noteShown(e, shown, "poll")
	require.True(t, r.isSealed(e), "%s is not sealed: %s", e.id, shown)
	published := server.Fetch("/polls/" + e.id + "/ballots.csv").Body
	for _, digest := range e.shownDigests {
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(published))), digest, "a digest that was shown, and the list's own")
	}
	rows, err := csv.NewReader(strings.NewReader(published)).ReadAll()
	require.NoError(t, err)
	choiceIn, listed, expected := map[string]string{}, make([]int, len(e.options)), make([]int, len(e.options))
	for _, row := range rows[1:] {
		choiceIn[row[0]] = row[1]
		listed[slices.Index(e.options, row[1])]++
	}

	var voters []string
	r.site.Scan(&voters, "SELECT voter_id FROM votes WHERE target_id = ?", e.id)
	for elector, own := range groupBy(e.ballots, func(b secretBallot) int { return b.elector }) {
		rowCount := len(where(voters, func(id string) bool { return id == electorID(elector) }))
		expected[slices.Index(e.options, e.choiceOf(elector))] += rowCount
		mayCount := slices.ContainsFunc(own, func(b secretBallot) bool { return b.outcome == kit.OK || unknown(b.outcome) })
		receipts := groupBy(where(own, func(b secretBallot) bool { return b.receipt != "" }), func(b secretBallot) string { return b.receipt })
		if !assert.True(t, len(receipts) <= 1 && (rowCount == 0 || rowCount == 1 && mayCount), "%d rows in SQL after %+v", rowCount, own) {
			r.report.doubled++
		}
		for _, b := range own {
			r.report.outcomes[b.outcome]++
			// After the close a repeat has no receipt.
			whole := rowCount > 0 && (b.receipt == "" || choiceIn[b.receipt] == e.choiceOf(elector))
			if (b.outcome == kit.OK || b.outcome == "ALREADY_VOTED") && !assert.True(t, whole, "acknowledged, and not in SQL or not in the list: %+v", b) {
				r.report.lost++
			}
			assert.True(t, unsettled(b.outcome) || slices.Contains([]string{kit.OK, "ALREADY_VOTED", "VOTING_CLOSED"}, b.outcome), "refused for no reason: %+v", b)
		}
	}
	assert.Equal(t, expected, listed, "the voters' choices, and the list's")
	assert.Equal(t, expected, shown.Ints("poll.options.#.votes"), "the voters' choices, and the counts")
	assert.Equal(t, []int{len(voters), len(voters)}, []int{len(choiceIn), shown.Int("poll.ballotCount")}, "the receipts and the ballots")
	r.report.meeting["sealed polls"]++
	r.report.meeting["sealed ballots"] += len(voters)
}

// isSealed fails unless SQL has a secret poll either open, with every ballot's choice in its row, or sealed, with no choice in any.
func (r *trial) isSealed(e *election) bool {
	type parts struct {
		Settled, Finalized, HasDigest, HasList bool
		Ballots, BallotCount, WithChoices      int
	}
	var found parts
	r.site.Scan(&found, `SELECT settled, finalized_at IS NOT NULL AS finalized, ballots_digest IS NOT NULL AS has_digest, ballot_count,
		EXISTS (SELECT FROM sealed_ballots WHERE poll_id = polls.id) AS has_list, rows.*
		FROM polls, LATERAL (SELECT count(*) AS ballots, count(secret) AS with_choices FROM votes WHERE target_id = polls.id) AS rows WHERE id = ?`, e.id)
	n := found.Ballots
	require.Contains(r.t, []parts{{false, false, false, false, n, n, n}, {true, true, true, true, n, n, 0}}, found, "the poll is neither open and whole nor sealed and whole")
	return found.HasList
}

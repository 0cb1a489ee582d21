//go:build unix && !race

package failure

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// The motion is a weighted poll on a roll. Members and their proxies vote while clerks add, change and strike off those members.
const (
	// shareWeight is what one share weighs, in ten-thousandths. With so many digits, any rounding of a sum shows.
	shareWeight = 1234_5677
	maxShares   = 200
	// A request's proxy is 0 for none, or else one of so many.
	proxiesPerMember = 2
	// The clients pick from a window of members that slides with their own progress, so each member meets several changes.
	membersAtWork, plansPerMember = 2, 5
	// electors are on the roll from the start, with one share each, and never change. They vote only in the secret polls.
	electors = 30
)

func decimal(shares int) string {
	weight := shares * shareWeight
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%d.%04d", weight/10_000, weight%10_000), "0"), ".")
}

func electorID(number int) string { return fmt.Sprint("elector", number) }

// proxyID is empty for no proxy.
func (q request) proxyID() string {
	if q.proxy == 0 {
		return ""
	}
	return fmt.Sprintf("proxy%d-of-%d", q.proxy, q.user)
}

func (r *trial) createMotion(admin *kit.Client) {
	var members []kit.Vars
	for number := range electors {
		members = append(members, kit.Vars{"userId": electorID(number), "weight": decimal(1)})
	}
	r.rollID = admin.Must(`mutation($members: [MemberInput!]!) { rollCreate(input: {name: "Members", members: $members}) { roll { id } userErrors { code } } }`,
		kit.Vars{"members": members}).Text("rollCreate.roll.id")
	made := admin.Must(`mutation($roll: ID) { it: pollCreate(input: {question: "Agreed?", kind: MOTION, rollId: $roll, options: [{label: "For"}, {label: "Against"}]}) {
		poll { id options { id } } userErrors { code } } }`, kit.Vars{"roll": r.rollID})
	r.ids[motion], r.motionOptions = made.Text("it.poll.id"), made.Texts("it.poll.options.#.id")
}

func (r *trial) planMotion(random *rand.Rand, roll int) (request, []action) {
	firstMember := int(r.motionPlans.Add(1)) / plansPerMember
	q := request{entity: motion, user: firstMember + random.IntN(membersAtWork), proxy: random.IntN(1 + proxiesPerMember)}
	switch {
	case roll < 10:
		return q, []action{strikeOff}
	case roll < 40:
		return q, []action{weightedBallot}
	}
	if q.shares = 1 + random.IntN(maxShares); roll < 65 {
		return q, []action{enrol}
	}
	return q, []action{enrol, weightedBallot}
}

// motionMutation is mutation for the motion.
func (r *trial) motionMutation(c *call) (field, selection string, byStaff bool) {
	proxy, member := "null", "null"
	if c.proxy != 0 {
		proxy, member = strconv.Quote(c.proxyID()), strconv.Quote(c.userID())
	}
	switch c.action {
	case enrol:
		return fmt.Sprintf(`rollUpdate(id: %q, input: {put: [{userId: %q, weight: %q, proxyId: %s}]})`, r.rollID, c.userID(), decimal(c.shares), proxy), "", true
	case strikeOff:
		return fmt.Sprintf(`rollUpdate(id: %q, input: {remove: [%q]})`, r.rollID, c.userID()), "", true
	default:
		return fmt.Sprintf(`pollVote(id: %q, optionIds: [%q], onBehalfOf: %s)`, r.ids[motion], r.motionOptions[c.user%2], member), "record: ballot { id }", false
	}
}

// rollState is the part of a state that only the motion has. For each member it has their shares, or 0 if they are not on the roll, and their proxy.
type rollState struct{ shares, proxies cells }

func (s state) applyToMotion(c *call) (string, state) {
	shares, hasVoted := int(s.shares.at(c.user)), s.counted.at(c.user) != 0
	if c.action != weightedBallot {
		// Whoever has voted stays eligible, with the weight that they voted with.
		if !hasVoted {
			s.eligibleShares += c.shares - shares
		}
		s.shares, s.proxies = s.shares.with(c.user, byte(c.shares)), s.proxies.with(c.user, byte(c.proxy))
		return kit.OK, s
	}
	mayVote := shares != 0 && (c.proxy == 0 || c.proxy == int(s.proxies.at(c.user)))
	switch {
	// Either refusal is true of a caller who may not vote for a member who already has.
	case hasVoted && (mayVote || c.outcome == "ALREADY_VOTED"):
		return "ALREADY_VOTED", s
	case !mayVote:
		return "NOT_ELIGIBLE", s
	}
	s.castShares += shares
	return kit.OK, s.adding(c.user, 1)
}

// motionArchive is what SQL has of the motion at the end of a trial.
type motionArchive struct {
	ballots []voteRow
	// truth is what the motion's liveFields must show.
	truth string
	figures
}

func (r *trial) readMotion() (a motionArchive) {
	r.site.Scan(&a.ballots, "SELECT id, voter_id, option_ids, status, address, weight, COALESCE(cast_by, '') AS cast_by FROM votes WHERE target_id = ?", r.ids[motion])
	var eligibleWeight int
	r.site.Scan(&eligibleWeight, "SELECT eligible_weight FROM polls WHERE id = ?", r.ids[motion])
	require.Zero(r.t, eligibleWeight%shareWeight, "the eligible weight is %d", eligibleWeight)
	sharesFor := map[string]int{}
	for _, row := range a.ballots {
		require.Zero(r.t, row.Weight%shareWeight, "a ballot has a weight that no member had: %+v", row)
		sharesFor[row.OptionIDs] += row.Weight / shareWeight
		a.castShares += row.Weight / shareWeight
	}
	a.count, a.eligibleShares = len(a.ballots), eligibleWeight/shareWeight
	a.truth = fmt.Sprintf(`{"ballotCount":%d,"castWeight":%q,"eligibleWeight":%q,"options":[{"weight":%q},{"weight":%q}]}`,
		a.count, decimal(a.castShares), decimal(a.eligibleShares), decimal(sharesFor[r.motionOptions[0]]), decimal(sharesFor[r.motionOptions[1]]))
	return a
}

// checkProxies finds each ballot under its member's name, and with the proxy who sent it.
func (r *trial) checkProxies(a motionArchive) {
	for _, c := range where(r.history, func(c *call) bool { return c.action == weightedBallot }) {
		for _, row := range where(a.ballots, c.made) {
			assert.Equal(r.t, []string{c.userID(), c.proxyID()}, []string{row.VoterID, row.CastBy}, "the voter and the proxy of %s", c)
		}
	}
}

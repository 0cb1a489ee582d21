//go:build unix && !race

package failure

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	firstStock = 10
	// timeBetweenFaults lets the clients load what the last fault emptied, so that the next has something to lose.
	timeBetweenFaults = 300 * time.Millisecond
)

// trial is one article, poll, coupon, offer and motion on a new testbed, a series of secret polls, perhaps a crowd on many others, a few faults, and then the checks.
// Short histories keep porcupine's search short.
type trial struct {
	*testbed
	followers
	faults        []fault
	random        *rand.Rand
	began         time.Time
	ids           map[entity]string
	options       []string
	codes         []string
	rollID        string
	motionOptions []string
	// electionCalls are the requests in secret polls that are under way.
	electionCalls sync.WaitGroup
	// recoveryTimeout is how long votes may take to flow again before the trial fails.
	recoveryTimeout time.Duration

	// crowd is nil in a quiet trial.
	crowd *crowd
	// burstTargets has the targets of each burst, by the index of the fault that it comes before.
	burstTargets map[int][]*target
	// checkpointLock is set while a burst waits for its fault.
	checkpointLock *pgx.Conn
	// aged has the articles that ageBoard last found, by the key that lists their generation's heads.
	aged map[string][]string

	numbers, motionPlans, clerkNumbers atomic.Int64
	// mayBeStale is set once there have been two masters.
	mayBeStale atomic.Bool
	// afterRecovery is what the last fault leaves until the other servers have recovered.
	afterRecovery func()
	hintWires     map[*server]*tripwire
	// writes are the clerk's acknowledged ones.
	writes []*write

	mu      sync.Mutex
	history []*call
	// claims are the acknowledged ones.
	claims []request
	// changes are those that could follow the acknowledged ballots.
	changes []request
	// sales are the acknowledged applies that no client has set out to cancel.
	sales     []request
	elections []*election
	report    *report
}

func newTrial(t *testing.T, p plan, random *rand.Rand) *trial {
	r := &trial{testbed: newTestbed(t, p), faults: p.faults, random: random, began: time.Now(), recoveryTimeout: kit.Timeout, report: newReport(), hintWires: map[*server]*tripwire{}}
	r.report.trials[p.load]++
	if p.load != quiet {
		r.crowd = newCrowd(t, random, len(p.faults))
		if p.load == bursts {
			r.planBursts()
		}
		r.crowd.seed(r.site)
	}
	r.startReceiver()
	r.startServers()
	made := r.servers[0].process.Load().Admin().Must(`mutation($limit: Int!, $stock: Int!) {
		articlePost(input: {title: "A title", link: "https://example.com/"}) { article { id } }
		pollCreate(input: {question: "Which?", options: [{label: "A"}, {label: "B"}], ballotsPerVoter: $limit, allowChange: true}) { poll { id options { id } } }
		couponCreate(input: {name: "Ten off", currency: "USD", amountOff: "10", endsAt: "2200-01-01T00:00:00Z", totalCount: $stock, claimsPerUser: $limit}) {
			coupon { id } } }`, kit.Vars{"limit": limitPerUser, "stock": firstStock})
	require.Equal(t, kit.OK, made.Outcome())
	r.ids = map[entity]string{article: made.Text("articlePost.article.id"), poll: made.Text("pollCreate.poll.id"), coupon: made.Text("couponCreate.coupon.id")}
	r.options = made.Texts("pollCreate.poll.options.#.id")
	r.createOffer(r.servers[0].process.Load().Admin())
	r.createMotion(r.servers[0].process.Load().Admin())
	for _, s := range r.servers {
		r.watch(s)
	}
	return r
}

// liveFields select the figures that truth works out from the rows.
var liveFields = map[entity]string{
	article: `liveArticles(ids: [%q]) { votes }`,
	poll:    `livePoll(id: %q) { status ballotCount voterCount options { votes } }`,
	coupon:  `liveCoupon(id: %q) { totalCount leftCount usedCount }`,
	offer:   `liveCoupon(id: %q) { leftCount usedCount }`,
	motion:  `livePoll(id: %q) { ballotCount castWeight eligibleWeight options { weight } }`,
}

func (r *trial) watch(s *server) {
	s.watchers = map[entity]*kit.Watcher{}
	for on, field := range liveFields {
		s.watchers[on] = s.process.Load().Anonymous().Watch("subscription { it: " + fmt.Sprintf(field, r.ids[on]) + " }")
		require.Equal(r.t, kit.OK, s.watchers[on].Next().Outcome())
	}
}

// drainWatchers keeps a slow trial from filling their buffers, and their servers from taking them for gone.
func (r *trial) drainWatchers() {
	for _, s := range r.servers {
		for _, watcher := range s.watchers {
			watcher.Latest()
		}
	}
}

func (r *trial) restart(s *server) {
	r.launch(s)
	r.watch(s)
}

func (r *trial) play() {
	ctx, stop := context.WithCancel(r.t.Context())
	var clients sync.WaitGroup
	defer func() {
		stop()
		r.unlockCheckpoint()
		r.finishFault()
		clients.Wait()
		r.electionCalls.Wait()
		if r.crowd != nil {
			r.crowd.senders.Wait()
		}
	}()
	if r.crowd != nil {
		r.crowd.start(ctx, rand.New(rand.NewPCG(r.random.Uint64(), 0)), r.servers)
	}
	for home := range r.servers {
		for _, on := range slices.Concat(entities, []entity{offer, motion}) {
			random := rand.New(rand.NewPCG(r.random.Uint64(), 0))
			clients.Go(func() { r.work(ctx, random, home, on) })
		}
	}
	chair := rand.New(rand.NewPCG(r.random.Uint64(), 0))
	clients.Go(func() { r.holdElections(ctx, chair) })
	clerk := rand.New(rand.NewPCG(r.random.Uint64(), 0))
	clients.Go(func() { r.clerk(ctx, clerk) })
	clients.Go(func() { r.follow(ctx) })
	for i, f := range r.faults {
		time.Sleep(timeBetweenFaults)
		r.drainWatchers()
		if targets := r.burstTargets[i]; targets != nil {
			r.burst(targets)
		}
		if r.crowd != nil {
			r.ageBoard()
		}
		f.inject(r)
		r.unlockCheckpoint()
		r.report.recoveries[f.name] = append(r.report.recoveries[f.name], r.awaitVotes(f.name))
		if r.finishFault() {
			r.awaitVotes("the return of the server in " + f.name)
		}
	}
}

func (r *trial) finishFault() bool {
	afterRecovery := r.afterRecovery
	if r.afterRecovery = nil; afterRecovery != nil {
		afterRecovery()
	}
	return afterRecovery != nil
}

// awaitVotes returns how long it takes until every running server has settled a vote, a ballot and a claim.
func (r *trial) awaitVotes(after string) time.Duration {
	const repeatAfter = 50 * time.Millisecond
	start := time.Now()
	var probes sync.WaitGroup
	var stuck atomic.Bool
	for _, s := range r.servers {
		for on, act := range map[entity]action{article: vote, poll: ballot, coupon: claim} {
			probes.Go(func() {
				for q := (request{entity: on, action: act, user: r.firstUser() + usersAtWork}); s.freezes.Load()%2 == 0; time.Sleep(repeatAfter) {
					if c := r.send(s, q); c == nil || !unsettled(c.outcome) {
						return
					}
					if time.Since(start) > r.recoveryTimeout {
						stuck.Store(true)
						return
					}
				}
			})
		}
	}
	probes.Wait()
	require.False(r.t, stuck.Load(), "votes did not flow again after %s", after)
	return time.Since(start)
}

func (r *trial) check() {
	// A server's batches are decided in order, so no earlier one can take effect after these.
	r.awaitVotes("the trial")
	found := r.readArchive()
	r.checkRecords(found)
	r.checkProxies(found.motion)
	r.checkWrites()
	for _, e := range r.elections {
		r.checkElection(r.servers[0].process.Load(), e)
	}
	if r.crowd != nil {
		r.checkCrowd()
	}
	for on, truth := range found.truth() {
		r.checkHistory(on, found)
		for i, s := range r.servers {
			shown := s.watchers[on].Latest
			if !assert.Eventually(r.t, func() bool { return shown().Get("it").Raw == truth }, kit.Timeout, timeBetweenFaults/10) {
				r.t.Fatalf("the watcher of the %s on server %d ended on %s, not %s", on, i, shown(), truth)
			}
		}
	}
	r.checkEvents()
	r.verify()
}

func (r *trial) verify() {
	verified := r.site.Run("verify")
	assert.Zero(r.t, verified.Status, "ovation verify: %s%s", verified.Stdout, verified.Stderr)
}
